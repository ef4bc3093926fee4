// Brings in version 1 of the storage, which had everything under one key. That key is only read:
// a tab of the old page may still be using it, and a full storage may have no room for the copy.
// So each step can be repeated, and takes only what is new.

import { NO_TALLY, improve } from "./bests.js";
import { isSameGame } from "./game.js";
import { hintedName, noteHinted } from "./hinted.js";
import { notify } from "./notices.js";
import { IS_SOUND, SIZE, fingerprint, isGame, matches, progressOf } from "./saved.js";
import { parse, storedText } from "./store.js";
import { say } from "./words.js";

/** @import { SavedGame } from "./game.js" */
/** @import { Best, DailyResult, Tally } from "./saved.js" */
/** @import { Store } from "./store.js" */

/**
 * @typedef {object} FirstVersion
 * @property {1} version
 * @property {import("./link.js").View} view
 * @property {Omit<SavedGame, "id">[]} games Newest first.
 * @property {Record<string, Best>} alone
 * @property {Record<string, Best>} helped
 * @property {Record<string, Best>} daily
 * @property {string[]} [hinted]
 * @property {Record<string, Tally>} [tally]
 * @property {Record<string, DailyResult>} [results]
 */

const KEY = "g2048";
const DAY = /^\d{8}$/;

/** @type {string[] | undefined} The entry `imported`, while the storage lacks some of the import. */
let unsaved;

/** @param {Store} store */
export function migrate(store) {
  const text = storedText(KEY);
  if (text === null) return;
  const [known, ...knownGames] = unsaved ?? store.get("imported") ?? [];
  if (fingerprint(text) === known) return;
  const value = parse(text);
  const old = salvage(value);
  if (JSON.stringify(old) !== JSON.stringify(value)) {
    notify(say(value?.version > 1 ? "storage.newer" : "storage.damaged"));
  }
  importGames(store, old.games, knownGames);
  importRecords(store, old);
  const imported = [fingerprint(text), ...old.games.map(printOf)];
  unsaved = store.failing ? imported : undefined;
  if (!store.failing) store.set("imported", "", imported);
}

/** @param {Omit<SavedGame, "id">} game */
const printOf = (game) => fingerprint(progressOf(game));

/**
 * A game that has moved on replaces its earlier copy. If that has been played on as well, both stay.
 *
 * @param {Store} store
 * @param {FirstVersion["games"]} games
 * @param {string[]} known The fingerprints of the games as they were last brought in.
 */
function importGames(store, games, known) {
  const stored = store.all("game").map(([, game]) => game);
  const untouched = stored.filter((game) => !game.over && known.includes(printOf(game)));
  const recent = store.get("recent") ?? [];
  const ids = [];
  for (const game of games.filter((one) => !known.includes(printOf(one)))) {
    const earlier = untouched.find((one) => isSameGame(one, game));
    const id = earlier?.id ?? printOf(game);
    // A full storage may have taken the game and not its place in the list, or the reverse.
    if (earlier || !store.get("game", id)) store.set("game", id, { ...game, id, at: Date.now() });
    if (earlier || !recent.includes(id)) ids.push(id);
  }
  store.set("recent", "", [...new Set([...ids, ...recent])]);
}

/**
 * @param {Store} store
 * @param {FirstVersion} old
 */
function importRecords(store, old) {
  if (!store.get("view")) store.set("view", "", old.view);
  const helped = old.games.filter((game) => game.helped).map(hintedName);
  noteHinted(store, [...helped, ...(old.hinted ?? [])]);
  for (const kind of /** @type {const} */ (["alone", "helped", "daily"])) {
    for (const [name, best] of Object.entries(old[kind])) improve(store, kind, name, best);
  }
  for (const [day, result] of Object.entries(old.results ?? {})) {
    if (!store.get("result", day)) store.set("result", day, result);
  }
  for (const [size, imported] of Object.entries(old.tally ?? {})) {
    const { imported: before = NO_TALLY, ...tally } = store.get("tally", size) ?? { ...NO_TALLY };
    for (const count of /** @type {const} */ (["started", "wins", "helpedWins"])) {
      tally[count] += Math.max(0, imported[count] - before[count]);
    }
    store.set("tally", size, { ...tally, imported });
  }
}

/**
 * The sound parts of a value. Of one in another version, that is nothing.
 *
 * @param {any} value
 * @returns {FirstVersion}
 */
function salvage(value) {
  const found = value?.version === 1 ? value : {};
  const isHintedName = (/** @type {unknown} */ name) => matches(name, /^[2-8]x[2-8]\/\d+$/);
  return {
    version: 1,
    view: found.view === "flat" ? "flat" : "3d",
    games: Array.isArray(found.games) ? found.games.filter(isGame) : [],
    alone: soundEntries(found.alone, SIZE, IS_SOUND.alone),
    helped: soundEntries(found.helped, SIZE, IS_SOUND.helped),
    daily: soundEntries(found.daily, DAY, IS_SOUND.daily),
    hinted: Array.isArray(found.hinted) ? found.hinted.filter(isHintedName) : undefined,
    tally: found.tally ? soundEntries(found.tally, SIZE, IS_SOUND.tally) : undefined,
    results: found.results ? soundEntries(found.results, DAY, IS_SOUND.result) : undefined,
  };
}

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
