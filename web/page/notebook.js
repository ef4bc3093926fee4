// What practice keeps: the mistakes that come back, and how each round went. Every one has a key of
// its own, so two tabs can practise at once.

import { fingerprint, tooMany } from "./saved.js";
import { isMiss } from "./verdict.js";

/** @import { Rows } from "../engine/index.js" */
/** @import { Judged } from "../engine/searcher.js" */
/** @import { Miss, Practised } from "./saved.js" */
/** @import { Store } from "./store.js" */
/** @import { Verdict } from "./verdict.js" */
/** @typedef {Pick<Miss, "board" | "spawns" | "set">} Exercise */

/** The set of the player's own mistakes. */
export const MISTAKES = "mistakes";

/** A careless game has hundreds, which would bury all others. */
const MOST_OF_A_REVIEW = 10;
const MOST_MISSES = 500;

/** @param {Rows} board */
export const missKey = (board) => fingerprint(board.join("/"));

/**
 * The mistakes that have not been played right yet, the longest unseen first.
 *
 * @param {Store} store
 */
export function waitingMisses(store, set = MISTAKES) {
  const misses = store.all("miss").map(([, miss]) => miss);
  const waiting = misses.filter((miss) => !miss.mended && (set === MISTAKES || miss.set === set));
  return waiting.sort((one, other) => one.at - other.at);
}

/**
 * Has a board come back, after all others that wait.
 *
 * @param {Store} store
 * @param {Exercise} exercise
 */
export function keepMiss(store, { board, spawns, set }) {
  const key = missKey(board);
  const first = store.get("miss", key)?.set ?? set;
  store.set("miss", key, { board, spawns, set: first, mended: false, at: Date.now() });
  const all = store.all("miss");
  all.sort(([, one], [, other]) => Number(one.mended) - Number(other.mended) || other.at - one.at);
  for (const [surplus] of all.slice(MOST_MISSES)) store.remove("miss", surplus);
}

/**
 * A mended mistake stays known, so that opening its review again does not bring it back.
 *
 * @param {Store} store
 * @param {Rows} board
 * @returns {boolean} Whether the board was waiting.
 */
export function mendMiss(store, board) {
  const miss = store.get("miss", missKey(board));
  if (!miss || miss.mended) return false;
  store.set("miss", missKey(board), { ...miss, mended: true });
  return true;
}

/**
 * Keeps a review's costliest mistakes.
 *
 * @param {Store} store
 * @param {Judged} judged
 */
export function keepMisses(store, { review, record: { spawns } }) {
  /** @type {Verdict[]} */
  const misses = review.moves.filter(isMiss);
  misses.sort((one, other) => Number(other.cost) - Number(one.cost));
  for (const { board } of misses.slice(0, MOST_OF_A_REVIEW)) {
    if (!store.get("miss", missKey(board))) keepMiss(store, { board, spawns, set: MISTAKES });
  }
}

/**
 * Oldest first.
 *
 * @param {Store} store
 */
export function keptRounds(store) {
  return store.all("practice").sort(([, one], [, other]) => one.at - other.at);
}

/**
 * @param {Store} store
 * @param {string} id
 * @param {Practised} round
 */
export function keepRound(store, id, round) {
  store.set("practice", id, round);
  for (const [surplus] of tooMany(keptRounds(store).reverse())) store.remove("practice", surplus);
}
