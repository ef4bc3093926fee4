// The games that help has been seen for. It counts for the moves made after it, in any tab or attempt.

/** @import { Rows } from "../engine/index.js" */
/** @import { Store } from "./store.js" */

const MOST_HINTED = 1000;

/** @param {{ size: string, game: string }} name */
export const hintedName = ({ size, game }) => `${size}/${game}`;

/**
 * @param {Store} store
 * @param {{ size: string, game: string }} name
 */
export function isHinted(store, name) {
  return store.get("hinted")?.includes(hintedName(name)) ?? false;
}

/**
 * @param {Store} store
 * @param {string[]} names From `hintedName`.
 */
export function noteHinted(store, names) {
  const known = store.get("hinted") ?? [];
  const added = new Set(names.filter((name) => !known.includes(name)));
  if (added.size > 0) store.set("hinted", "", [...added, ...known].slice(0, MOST_HINTED));
}

/**
 * Whether advice on one board is advice on a game's own: they are the same, but for a change of at
 * most one cell for every four of the game's tiles.
 *
 * @param {Rows} asked
 * @param {Rows} own Of the same size.
 */
export function isAbout(asked, own) {
  const [askedCells, ownCells] = [asked.flat(), own.flat()];
  const changes = ownCells.filter((tile, cell) => tile !== askedCells[cell]).length;
  return 4 * changes <= ownCells.filter(Boolean).length;
}
