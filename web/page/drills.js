// The sets of positions to practise, and which position comes next.

import { withFile } from "../engine/files.js";
import { MISTAKES, keepMiss, waitingMisses } from "./notebook.js";
import { SIZES } from "./settings.js";

/** @import { Rows } from "../engine/index.js" */
/** @import { Module } from "../engine/module.js" */
/** @import { Store } from "./store.js" */

/** Those in `drills/` are 4x4, and need its model. */
export const SETS = [
  ...(SIZES.includes("4x4") ? ["2048", "block", "snake", "broken"] : []),
  MISTAKES,
];

export class Deck {
  #module;
  #store;
  /** @type {string[]} The boards that have not been drawn yet. */
  #left = [];
  /** When the last position was drawn, if it was a new one. */
  #drawnAt = Infinity;

  /**
   * @param {Module} module
   * @param {Store} store
   * @param {string} set
   */
  constructor(module, store, set) {
    this.#module = module;
    this.#store = store;
    this.set = set;
  }

  /**
   * In a shipped set, an earlier mistake and a new position take turns.
   *
   * @returns {Promise<{ board: Rows, spawns?: Record<number, number>, isRepeat: boolean } | null>}
   *   Null once no mistake of the player's own is left.
   */
  async draw() {
    const [miss] = waitingMisses(this.#store, this.set);
    if (miss && (this.set === MISTAKES || miss.at < this.#drawnAt)) {
      this.#drawnAt = 0;
      keepMiss(this.#store, miss);
      return { ...miss, isRepeat: true };
    }
    if (this.set === MISTAKES) return null;
    if (this.#left.length === 0) {
      const file = new URL(`drills/${this.set}.txt`, import.meta.url);
      this.#left = await withFile(file, (bytes) =>
        new TextDecoder().decode(bytes).trim().split("\n"),
      );
    }
    const [line] = this.#left.splice(Math.floor(Math.random() * this.#left.length), 1);
    this.#drawnAt = Date.now();
    return { board: this.#module.call("read_board", line), isRepeat: false };
  }
}
