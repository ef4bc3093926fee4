// The format of what the browser keeps: the kinds of entry, and how a sound one is known.

/** @import { GameRecord } from "../engine/searcher.js" */
/** @import { SavedGame } from "./game.js" */

/**
 * @typedef {{ score: number, top: number, moves: number, ms: number }} Best
 * @typedef {{ started: number, wins: number, helpedWins: number }} Tally
 * @typedef {{ record: GameRecord, score: number, accuracy: number | null, at: number }} Reviewed
 *
 * @typedef {object} DailyResult The first game of a day that was finished or left.
 * @property {number} score
 * @property {"unsent" | "counted" | "late" | "refused"} state
 * @property {{ moves: string, seconds: number, id: string }} [claim] While it is unsent.
 *
 * @typedef {object} Miss A board on which the player made a mistake or a blunder.
 * @property {import("../engine/index.js").Rows} board
 * @property {GameRecord["spawns"]} spawns
 * @property {string} set The practice set that it comes back in, besides that of all mistakes.
 * @property {boolean} mended Whether it has since been played right at the first attempt.
 * @property {number} at When it was last seen.
 *
 * @typedef {{ set: string, moves: number, misses: number, at: number }} Practised
 *   The first attempts that were made from one position on.
 *
 * @typedef {object} Entries
 * @property {SavedGame & { at: number }} game By id, with the time when it was last played.
 * @property {string[]} recent The games' ids, from the current game back.
 * @property {Reviewed} review By `reviewKey`.
 * @property {Miss} miss By its board's fingerprint.
 * @property {Practised} practice By the round's id.
 * @property {Best} alone By size: the best game without hints or autoplay.
 * @property {Best} helped By size: the best game with them.
 * @property {Best} daily By game number.
 * @property {Tally & { imported?: Tally }} tally By size, with the part that version 1 counted.
 * @property {DailyResult} result By game number.
 * @property {string[]} hinted The games that help was seen for, as `4x4/7`, newest first.
 * @property {import("./link.js").View} view
 * @property {string[]} imported The fingerprints of version 1's data, and of each of its games.
 */

export const SIZE = /^[2-8]x[2-8]$/;

/** Of each sort of game, of reviews, and of rounds of practice. */
const MOST_KEPT = 50;
/** Of finished games, and of reviews: browsers hold 2.5 million in all, or more. */
const MOST_CHARACTERS = 500_000;

/** @param {unknown} value */
const isCount = (value) => Number.isSafeInteger(value) && Number(value) >= 0;

/**
 * @param {unknown} value
 * @param {RegExp} pattern
 */
export const matches = (value, pattern) => typeof value === "string" && pattern.test(value);

/** @param {unknown} list */
const isTexts = (list) => Array.isArray(list) && list.every((one) => typeof one === "string");

/** @param {unknown} rows */
const isBoard = (rows) =>
  Array.isArray(rows) && rows.every((row) => Array.isArray(row) && row.every(isCount));

/** @param {any} record */
const isRecord = (record) =>
  matches(record?.size, SIZE) &&
  matches(record.game, /^\d+$/) &&
  matches(record.moves, /^[URDL]*$/) &&
  (record.start === undefined || isBoard(record.start));

/**
 * Whether it has what a game has in every version.
 *
 * @param {any} game
 */
export const isGame = (game) =>
  isRecord(game) &&
  matches(game.undone ?? "", /^[URDL]*$/) &&
  (game.passed === undefined || Array.isArray(game.passed)) &&
  [game.ms, game.score, game.top].every(isCount) &&
  [game.daily, game.helped, game.continued, game.ended, game.over].every(
    (flag) => typeof flag === "boolean",
  );

/** @param {any} rows Whether the rules would take it. */
const isPlayable = (rows) =>
  isBoard(rows) &&
  SIZE.test(`${rows.length}x${rows[0]?.length}`) &&
  rows.every((/** @type {number[]} */ row) => row.length === rows[0].length && row.every(isTile));

/** @param {number} tile */
const isTile = (tile) => tile === 0 || (tile > 1 && Number.isInteger(Math.log2(tile)));

/** @param {any} best */
const isBest = (best) => [best?.score, best?.top, best?.moves, best?.ms].every(isCount);

/** @param {any} tally */
const isTally = (tally) => [tally?.started, tally?.wins, tally?.helpedWins].every(isCount);

/** @type {Record<keyof Entries, (value: any) => boolean>} */
export const IS_SOUND = {
  game: (game) => isGame(game) && typeof game.id === "string" && isCount(game.at),
  recent: isTexts,
  review: (review) =>
    isRecord(review?.record) &&
    [review.score, review.at].every(isCount) &&
    (review.accuracy === null || typeof review.accuracy === "number"),
  miss: (miss) =>
    isPlayable(miss?.board) &&
    typeof miss.set === "string" &&
    typeof miss.mended === "boolean" &&
    isCount(miss.at),
  practice: (round) =>
    [round?.moves, round?.misses, round?.at].every(isCount) &&
    round.misses <= round.moves &&
    typeof round.set === "string" &&
    round.moves > 0,
  alone: isBest,
  helped: isBest,
  daily: isBest,
  tally: (tally) => isTally(tally) && isTally(tally.imported ?? tally),
  result: (result) =>
    isCount(result?.score) && matches(result.state, /^(unsent|counted|late|refused)$/),
  hinted: isTexts,
  view: (view) => view === "3d" || view === "flat",
  imported: isTexts,
};

/**
 * A board that was set up is worth keeping even before its first move.
 *
 * @param {SavedGame} game
 */
export function isUnfinished({ moves, undone, start, over }) {
  return Boolean(moves || undone || start) && !over;
}

/**
 * All of a game but its clock, which runs in every tab that shows it.
 *
 * @param {Omit<SavedGame, "id">} saved
 */
export function progressOf(saved) {
  const { size, game, daily, start, moves, undone = "", helped, continued, ended } = saved;
  return [size, game, daily, start, moves, undone, helped, continued, ended].join();
}

/**
 * A short name for a text: its FNV-1a hash.
 *
 * @param {string} text
 */
export function fingerprint(text) {
  let hash = 0x811c9dc5;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  return (hash >>> 0).toString(36);
}

/**
 * The entries that have to go: the oldest, past the limit of their number.
 *
 * @template Entry
 * @param {Entry[]} entries Newest first.
 */
export function tooMany(entries) {
  return entries.slice(MOST_KEPT);
}

/**
 * The entries that have to go for the rest to fit. The longest go first, since one endless game
 * would otherwise displace all others.
 *
 * @template Entry
 * @param {Entry[]} entries
 */
export function tooLong(entries) {
  const measured = entries.map((entry) => ({ entry, length: JSON.stringify(entry).length }));
  measured.sort((one, other) => one.length - other.length);
  let total = 0;
  return measured
    .filter(({ length }) => (total += length) > MOST_CHARACTERS)
    .map((one) => one.entry);
}
