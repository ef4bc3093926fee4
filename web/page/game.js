// One game. The module knows the rules; this adds what a person's game has besides.

/** @import { Direction, Rows } from "../engine/index.js" */
/** @import { Module } from "../engine/module.js" */

/**
 * @typedef {{ size: string, game: string, daily: boolean }} GameName
 *
 * @typedef {object} Progress
 * @property {string} moves The letters U, R, D and L. Replaying them restores the board.
 * @property {number} ms The time played.
 * @property {boolean} helped Whether a hint or autoplay was used.
 * @property {boolean} continued Whether the player kept going after the win.
 * @property {boolean} ended Whether the player ended it early.
 *
 * @typedef {GameName & Progress & { score: number, top: number, over: boolean }} SavedGame
 *
 * @typedef {object} Position
 * @property {string} size
 * @property {string} game
 * @property {number} goal
 * @property {Rows} board
 * @property {number} score
 * @property {number} top
 * @property {Direction[]} legal
 *
 * @typedef {{ position: Position, reward: number, travels: { from: number, to: number }[] }} Step
 */

/** @type {Direction[]} */
export const DIRECTIONS = ["up", "right", "down", "left"];

export class Game {
  #module;
  /** @type {string[]} The moves taken back, the next one to redo last. */
  #undone = [];

  /**
   * Takes over the module's one game. Throws, and leaves that game, if the module refuses this one.
   *
   * @param {Module} module
   * @param {GameName & Partial<Progress>} start
   */
  constructor(module, start) {
    this.#module = module;
    this.moves = start.moves ?? "";
    /** @type {Position} */
    this.position = module.call("start_game", { ...start, moves: this.moves });
    /** @type {GameName} */
    this.name = { size: this.position.size, game: this.position.game, daily: start.daily };
    this.ms = start.ms ?? 0;
    this.helped = start.helped ?? false;
    this.continued = start.continued ?? false;
    this.ended = start.ended ?? false;
  }

  /** @returns {"playing" | "won" | "over" | "ended"} */
  get phase() {
    if (this.ended) return "ended";
    if (this.position.top >= this.position.goal && !this.continued) return "won";
    return this.position.legal.length > 0 ? "playing" : "over";
  }

  get canUndo() {
    return !this.name.daily && this.moves !== "";
  }

  get canRedo() {
    return this.phase === "playing" && this.#undone.length > 0;
  }

  get canEnd() {
    return this.moves !== "" && (this.phase === "playing" || this.phase === "won");
  }

  /**
   * @param {Direction} direction
   * @returns {Step | null} Null if the move cannot be made.
   */
  move(direction) {
    return this.#step(direction[0].toUpperCase());
  }

  /** Takes back the last move, or the decision to end the game. */
  undo() {
    if (!this.canUndo) return;
    if (this.ended) {
      this.ended = false;
      return;
    }
    this.#undone.push(this.moves.slice(-1));
    this.moves = this.moves.slice(0, -1);
    this.position = this.#module.call("undo");
  }

  redo() {
    return this.canRedo ? this.#step(this.#undone[this.#undone.length - 1]) : null;
  }

  /** @returns {SavedGame} */
  saved() {
    const { moves, helped, continued, ended, phase } = this;
    const { score, top } = this.position;
    const over = phase === "over" || phase === "ended";
    const ms = Math.round(this.ms);
    return { ...this.name, moves, ms, helped, continued, ended, score, top, over };
  }

  /** @param {string} letter */
  #step(letter) {
    /** @type {Step | null} */
    const step = this.phase === "playing" ? this.#module.call("step", letter) : null;
    if (step) {
      if (this.#undone.pop() !== letter) this.#undone = [];
      this.moves += letter;
      this.position = step.position;
    }
    return step;
  }
}

/**
 * @param {GameName} one
 * @param {GameName} other
 */
export function isSameGame(one, other) {
  return one.size === other.size && one.game === other.game && one.daily === other.daily;
}

/**
 * @param {string} size
 * @returns {GameName}
 */
export function randomGame(size) {
  // Short enough to read out, and below the numbers that models are trained on.
  return { size, game: String(1 + Math.floor(Math.random() * 9_999_999)), daily: false };
}

/**
 * Today's challenge: its number is the date in Japan, which is always nine hours ahead of UTC.
 *
 * @returns {GameName}
 */
export function dailyGame() {
  const date = new Date(Date.now() + 9 * 3_600_000).toISOString().slice(0, 10);
  return { size: "4x4", game: date.replaceAll("-", ""), daily: true };
}
