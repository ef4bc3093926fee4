// One game. The module knows the rules; this adds what a person's game has besides.

/** @import { Direction, Rows } from "../engine/index.js" */
/** @import { Module } from "../engine/module.js" */

/**
 * @typedef {object} GameName
 * @property {string} size
 * @property {string} game
 * @property {boolean} daily
 * @property {Rows} [start] The board that it was set up with.
 *
 * @typedef {object} Progress
 * @property {string} moves The letters U, R, D and L. Replaying them restores the board.
 * @property {string} [undone] The moves taken back, the next one to redo first.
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
 * @property {Record<number, number>} spawns
 * @property {number} goal
 * @property {Rows} board
 * @property {number} score
 * @property {number} top
 * @property {Direction[]} legal
 *
 * @typedef {object} Step
 * @property {Position} from
 * @property {Position} position
 * @property {number} reward
 * @property {{ from: number, to: number }[]} travels The way of each tile, from cell to cell.
 */

/** @type {Direction[]} */
export const DIRECTIONS = ["up", "right", "down", "left"];

export class Game {
  #module;
  #undone;

  /**
   * Takes over the module's one game. Throws, and leaves that game, if the module refuses this one.
   *
   * @param {Module} module
   * @param {GameName & Partial<Progress>} start
   */
  constructor(module, start) {
    this.#module = module;
    this.moves = start.moves ?? "";
    this.#undone = start.undone ?? "";
    /** @type {Position} */
    this.position = module.call("start_game", { ...start, moves: this.moves });
    /** @type {GameName} */
    this.name = { size: this.position.size, game: this.position.game, daily: start.daily };
    if (start.start) this.name.start = start.start;
    this.ms = start.ms ?? 0;
    this.helped = start.helped ?? false;
    this.continued =
      start.continued ?? start.start?.flat().some((tile) => tile >= this.position.goal) ?? false;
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
    return this.phase === "playing" && this.#undone !== "";
  }

  get isOver() {
    return this.phase === "over" || this.phase === "ended";
  }

  get canEnd() {
    return this.moves !== "" && !this.isOver;
  }

  get canBeHelped() {
    return !this.name.daily && !this.isOver;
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
    this.#undone = this.moves.slice(-1) + this.#undone;
    this.moves = this.moves.slice(0, -1);
    this.position = this.#module.call("undo");
  }

  redo() {
    return this.canRedo ? this.#step(this.#undone[0]) : null;
  }

  /** @returns {SavedGame} */
  saved() {
    const { moves, helped, continued, ended, isOver: over } = this;
    const { score, top } = this.position;
    const [undone, ms] = [this.#undone, Math.round(this.ms)];
    return { ...this.name, moves, undone, ms, helped, continued, ended, score, top, over };
  }

  /** @param {string} letter */
  #step(letter) {
    /** @type {Omit<Step, "from"> | null} */
    const step = this.phase === "playing" ? this.#module.call("step", letter) : null;
    if (!step) return null;
    const from = this.position;
    this.#undone = this.#undone.startsWith(letter) ? this.#undone.slice(1) : "";
    this.moves += letter;
    this.position = step.position;
    return { ...step, from };
  }
}

/**
 * @param {GameName} one
 * @param {GameName} other
 */
export function isSameGame(one, other) {
  const key = (/** @type {GameName} */ { size, game, daily, start }) =>
    `${[size, game, daily, start]}`;
  return key(one) === key(other);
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
 * @param {Rows} start
 * @returns {GameName}
 */
export function gameFrom(start) {
  return { ...randomGame(`${start.length}x${start[0].length}`), start };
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

/** @param {GameName} name */
export function isPastDaily(name) {
  return name.daily && !isSameGame(name, dailyGame());
}
