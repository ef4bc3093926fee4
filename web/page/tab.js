// What this tab shows. That is kept with its entry in the history, which a reload keeps and a
// bookmark does not: the address names no game, so a bookmark opens the player's current one.

/** @import { GameName } from "./game.js" */
/** @import { View } from "./link.js" */

/**
 * @typedef {object} Shown
 * @property {GameName & { id: string }} [game]
 * @property {string} [review] The record whose review is open.
 */

/** @returns {Shown} */
export function shownHere() {
  return history.state ?? {};
}

/**
 * @param {GameName & { id: string }} game
 * @param {View | null} view For the address, if it is not the player's usual one.
 */
export function noteGame(game, view) {
  const address = `${location.pathname}${view ? `?view=${view}` : ""}`;
  history.replaceState({ ...shownHere(), game }, "", `${location.origin}${address}`);
}

/** @param {string | undefined} review */
export function noteReview(review) {
  history.replaceState({ ...shownHere(), review }, "");
}
