// Games by their numbers, for the page and for an operator's own view. index.d.ts describes them.

import { Module } from "./module.js";
import { spawnsText } from "./question.js";

/** @import { Direction, GameOptions, Position, Step } from "./index.js" */

/** Japan has no summer time. */
const JAPAN_AHEAD_MS = 9 * 3_600_000;
const LETTERS = new Map(Object.entries({ up: "U", right: "R", down: "D", left: "L" }));

/** @type {WeakMap<Module, Play>} A module holds one game, and any other is played again there. */
const held = new WeakMap();

export class Play {
  #module;
  #record;

  /**
   * @param {Module} module
   * @param {GameOptions} options
   */
  constructor(module, { size = "4x4", game = randomGameNumber(), moves = "", start, spawns } = {}) {
    if (typeof game === "number" && !Number.isSafeInteger(game)) {
      throw new TypeError("give the game number as a whole number, or a large one as a string");
    }
    this.#module = module;
    this.#record = { size, game: String(game), start, spawns: spawns && spawnsText(spawns) };
    /** @type {Position} */
    this.position = module.call("start_game", { ...this.#record, moves });
    this.moves = moves.toUpperCase().replace(/[^URDL]/g, "");
    held.set(module, this);
  }

  /**
   * @param {Direction} direction
   * @returns {Step | null}
   */
  move(direction) {
    const letter = LETTERS.get(direction);
    if (!letter) throw new TypeError(`\`${direction}\` is not up, right, down or left`);
    const step = this.#call("step", letter);
    if (!step) return null;
    this.moves += letter;
    this.position = step.position;
    return step;
  }

  undo() {
    if (this.moves === "") return false;
    this.position = this.#call("undo");
    this.moves = this.moves.slice(0, -1);
    return true;
  }

  /**
   * @param {"step" | "undo"} operation
   * @param {string} [letter]
   */
  #call(operation, letter) {
    if (held.get(this.#module) !== this) {
      this.#module.call("start_game", { ...this.#record, moves: this.moves });
      held.set(this.#module, this);
    }
    return this.#module.call(operation, letter);
  }
}

/** @type {typeof import("./index.js").loadRules} */
export async function loadRules() {
  const module = await Module.load();
  return {
    newGame(options = {}) {
      const { start } = options;
      const size = options.size ?? (start && `${start.length}x${start[0]?.length}`);
      return new Play(module, { ...options, size });
    },
  };
}

/** Short enough to read out, and below the numbers that models are trained on. */
export function randomGameNumber() {
  return String(1 + Math.floor(Math.random() * 9_999_999));
}

/** @type {typeof import("./index.js").dailyChallenge} */
export function dailyChallenge(time = Date.now()) {
  const day = new Date(Number(time) + JAPAN_AHEAD_MS).toISOString().slice(0, 10);
  return { size: "4x4", game: day.replaceAll("-", ""), day };
}
