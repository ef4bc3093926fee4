// The format of what the browser keeps, and the changes made to it.

import { isSameGame } from "./game.js";

/** @import { Milestone, SavedGame } from "./game.js" */

/**
 * @typedef {{ score: number, top: number, moves: number, ms: number }} Best
 * @typedef {{ started: number, wins: number, helpedWins: number }} Tally
 *
 * @typedef {object} DailyResult The first game of a day that was finished.
 * @property {number} score
 * @property {"unsent" | "counted" | "refused"} state
 * @property {{ moves: string, seconds: number, id: string }} [claim] While it is unsent.
 *
 * @typedef {object} Saved
 * @property {number} version
 * @property {import("./link.js").View} view
 * @property {SavedGame[]} games The latest game, then earlier ones, newest first.
 * @property {Record<string, Best>} alone By size: the best game without hints or autoplay.
 * @property {Record<string, Best>} helped By size: the best game with them.
 * @property {Record<string, Best>} daily By game number.
 * @property {string[]} [hinted] The games that help was seen in, as `4x4/7`, newest first.
 * @property {Record<string, Tally>} [tally] By size.
 * @property {Record<string, DailyResult>} [results] By game number.
 */

export const VERSION = 1;
const MAX_UNFINISHED = 20;
/** A tab that slept through a game's end learns of it from these. */
const MAX_FINISHED = 3;
const MAX_HINTED = 1000;
const SIZE = /^[2-8]x[2-8]$/;
const DAY = /^\d{8}$/;

/** @param {unknown} value */
const isCount = (value) => Number.isSafeInteger(value) && Number(value) >= 0;

/**
 * @param {unknown} value
 * @param {RegExp} pattern
 */
const matches = (value, pattern) => typeof value === "string" && pattern.test(value);

/** @param {unknown} value */
const isHintedName = (value) => matches(value, /^[2-8]x[2-8]\/\d+$/);

/** @param {{ size: string, game: string }} name */
const hintedName = ({ size, game }) => `${size}/${game}`;

/** @param {unknown} rows */
const isBoard = (rows) =>
  Array.isArray(rows) && rows.every((row) => Array.isArray(row) && row.every(isCount));

/** @param {any} game */
function isGame(game) {
  return (
    matches(game?.size, SIZE) &&
    matches(game.game, /^\d+$/) &&
    [game.moves, game.undone ?? ""].every((moves) => matches(moves, /^[URDL]*$/)) &&
    (game.start === undefined || isBoard(game.start)) &&
    (game.passed === undefined || Array.isArray(game.passed)) &&
    [game.ms, game.score, game.top].every(isCount) &&
    [game.daily, game.helped, game.continued, game.ended, game.over].every(
      (flag) => typeof flag === "boolean",
    )
  );
}

/** @param {any} best */
const isBest = (best) => [best?.score, best?.top, best?.moves, best?.ms].every(isCount);

/** @param {any} tally */
const isTally = (tally) => [tally?.started, tally?.wins, tally?.helpedWins].every(isCount);

/** @param {any} result */
const isResult = (result) =>
  isCount(result?.score) && matches(result.state, /^(unsent|counted|refused)$/);

/**
 * @param {any} table
 * @param {RegExp} keys
 * @param {(entry: unknown) => boolean} isSound
 * @returns {Record<string, any>}
 */
function soundEntries(table, keys, isSound) {
  const entries = Object.entries(table ?? {});
  return Object.fromEntries(entries.filter(([key, entry]) => keys.test(key) && isSound(entry)));
}

/**
 * The sound parts of a value. Of one in another version, that is nothing.
 *
 * @param {any} value
 * @returns {Saved}
 */
export function salvage(value) {
  const found = value?.version === VERSION ? value : {};
  return {
    version: VERSION,
    view: found.view === "flat" ? "flat" : "3d",
    games: Array.isArray(found.games) ? found.games.filter(isGame) : [],
    alone: soundEntries(found.alone, SIZE, isBest),
    helped: soundEntries(found.helped, SIZE, isBest),
    daily: soundEntries(found.daily, DAY, isBest),
    hinted: Array.isArray(found.hinted) ? found.hinted.filter(isHintedName) : undefined,
    tally: found.tally ? soundEntries(found.tally, SIZE, isTally) : undefined,
    results: found.results ? soundEntries(found.results, DAY, isResult) : undefined,
  };
}

/** @param {SavedGame} game */
export function isUnfinished(game) {
  return Boolean(game.moves || game.undone) && !game.over;
}

/**
 * Whether help has shown this game's tiles, in any attempt at it.
 *
 * @param {Saved} saved
 * @param {{ size: string, game: string }} name
 */
export function wasHelped(saved, name) {
  return hintedGames(saved).includes(hintedName(name));
}

/** @param {Saved} saved */
function hintedGames({ games, hinted = [] }) {
  return [...games.filter((game) => game.helped).map(hintedName), ...hinted];
}

/**
 * Makes a game the latest, and enters it in the records.
 *
 * @param {Saved} saved
 * @param {SavedGame} game
 */
export function remember(saved, game) {
  const hinted = [...(game.helped ? [hintedName(game)] : []), ...hintedGames(saved)];
  saved.hinted = [...new Set(hinted)].slice(0, MAX_HINTED);
  const games = [game, ...saved.games.filter((other) => !isSameGame(other, game))];
  const unfinished = games.filter(isUnfinished).slice(0, MAX_UNFINISHED);
  const finished = games.filter(({ over }) => over).slice(0, MAX_FINISHED);
  saved.games = games.filter((one) => [game, ...unfinished, ...finished].includes(one));
  if (game.moves === "" || game.start) return;
  improve(game.helped ? saved.helped : saved.alone, game.size, game);
  if (game.daily && !game.helped) improve(saved.daily, game.game, game);
}

/**
 * Counts a game's start and its win.
 *
 * @param {Saved} saved
 * @param {SavedGame} game
 * @param {Milestone[]} reached
 */
export function count(saved, game, reached) {
  const [isStart, isWin] = [reached.includes("start"), reached.includes("win")];
  if (game.start || !(isStart || isWin)) return;
  const tally = ((saved.tally ??= {})[game.size] ??= { started: 0, wins: 0, helpedWins: 0 });
  if (isStart) tally.started++;
  if (isWin) tally[game.helped ? "helpedWins" : "wins"]++;
  // A game that was saved without its milestones was never counted.
  tally.started = Math.max(tally.started, tally.wins + tally.helpedWins);
}

/**
 * The best score keeps its moves and time. The top tile may be another game's.
 *
 * @param {Record<string, Best>} table
 * @param {string} key
 * @param {SavedGame} game
 */
function improve(table, key, { score, top, moves, ms }) {
  const before = table[key];
  const best = before?.score >= score ? before : { score, top, moves: moves.length, ms };
  table[key] = { ...best, top: Math.max(top, before?.top ?? 0) };
}
