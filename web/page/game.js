// One game. The module knows the rules; this adds what a person's game has besides.

import { Play, dailyChallenge, randomGameNumber } from "../engine/rules.js";
import { SIZES } from "./settings.js";

/** @import { Direction, Position, Rows } from "../engine/index.js" */
/** @import { Module } from "../engine/module.js" */

/**
 * @typedef {object} GameName
 * @property {string} size
 * @property {string} game
 * @property {boolean} daily
 * @property {Rows} [start] The board that it was set up with.
 *
 * @typedef {object} Progress
 * @property {string} id Tells this attempt from others at the same game.
 * @property {string} moves The letters U, R, D and L. Replaying them restores the board.
 * @property {string} [undone] The moves taken back, the next one to redo first.
 * @property {number} ms The time played.
 * @property {boolean} helped Whether a move was made after help had been seen.
 * @property {boolean} continued Whether the player kept going after the win.
 * @property {boolean} ended Whether the player ended it early.
 * @property {Milestone[]} [passed] Those that have been counted, which no undo takes back.
 *
 * @typedef {GameName & Progress & { score: number, top: number, over: boolean }} SavedGame
 *
 * @typedef {import("../engine/index.js").Step & { from: Position }} Step
 * @typedef {"start" | "hint" | "win" | "end"} Milestone
 */

/** @type {Direction[]} */
export const DIRECTIONS = ["up", "right", "down", "left"];

export const HAS_DAILY = SIZES.includes(dailyGame().size);

export class Game {
  #play;
  #undone;
  /** @type {Milestone[]} */
  #passed;

  /**
   * Throws if the module refuses the game.
   *
   * @param {Module} module
   * @param {GameName & Partial<Progress>} start
   */
  constructor(module, start) {
    this.#play = new Play(module, start);
    this.#undone = start.undone ?? "";
    /** @type {GameName} */
    this.name = { size: this.position.size, game: this.position.game, daily: start.daily };
    if (start.start) this.name.start = start.start;
    this.id = start.id ?? Math.random().toString(36).slice(2);
    this.ms = start.ms ?? 0;
    this.helped = start.helped ?? false;
    this.continued = start.continued ?? this.#beganWon;
    this.ended = start.ended ?? false;
    this.#passed = start.passed ?? this.#milestones();
  }

  get moves() {
    return this.#play.moves;
  }

  get position() {
    return this.#play.position;
  }

  get isWon() {
    return this.position.top >= this.position.goal;
  }

  /** A goal tile that was on the first board is no win of the player's. */
  get madeGoal() {
    return this.isWon && !this.#beganWon;
  }

  get #beganWon() {
    return this.name.start?.flat().some((tile) => tile >= this.position.goal) ?? false;
  }

  /** @returns {"playing" | "won" | "over" | "ended"} */
  get phase() {
    if (this.ended) return "ended";
    if (this.isWon && !this.continued) return "won";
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
   * @param {boolean} isHinted Whether help has been seen for this game.
   * @returns {Step | null} Null if the move cannot be made.
   */
  move(direction, isHinted) {
    const from = this.position;
    const step = this.phase === "playing" ? this.#play.move(direction) : null;
    if (!step) return null;
    const isRedo = this.#undone.startsWith(letterOf(direction));
    this.#undone = isRedo ? this.#undone.slice(1) : "";
    // A move that is made again was found before the help, or has counted already.
    this.helped ||= isHinted && !isRedo;
    return { ...step, from };
  }

  /** Takes back the last move, or the decision to end the game. */
  undo() {
    if (!this.canUndo) return;
    if (this.ended) {
      this.ended = false;
      return;
    }
    this.#undone = this.moves.slice(-1) + this.#undone;
    this.#play.undo();
  }

  redo() {
    const next = DIRECTIONS.find((direction) => letterOf(direction) === this.#undone[0]);
    return next ? this.move(next, false) : null;
  }

  /** Those that it has come to since this was last asked, each once in its life. */
  newMilestones() {
    const reached = this.#milestones().filter((one) => !this.#passed.includes(one));
    this.#passed = [...this.#passed, ...reached];
    return reached;
  }

  /** @returns {SavedGame} */
  saved() {
    const { moves, helped, continued, ended, isOver: over } = this;
    const { score, top } = this.position;
    const [undone, ms] = [this.#undone, Math.round(this.ms)];
    const progress = { moves, undone, ms, helped, continued, ended, passed: this.#passed };
    return { id: this.id, ...this.name, ...progress, score, top, over };
  }

  #milestones() {
    const isBegun = this.moves !== "";
    const reached = {
      start: isBegun,
      hint: this.helped,
      win: this.madeGoal,
      end: isBegun && this.isOver,
    };
    return /** @type {Milestone[]} */ (Object.keys(reached)).filter((one) => reached[one]);
  }
}

/** @param {Direction} direction */
function letterOf(direction) {
  return direction[0].toUpperCase();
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
  return { size, game: randomGameNumber(), daily: false };
}

/**
 * @param {Rows} start
 * @returns {GameName}
 */
export function gameFrom(start) {
  return { ...randomGame(`${start.length}x${start[0].length}`), start };
}

/** @returns {GameName} */
export function dailyGame() {
  const { size, game } = dailyChallenge();
  return { size, game, daily: true };
}

/** @param {GameName} name */
export function isPastDaily(name) {
  return name.daily && !isSameGame(name, dailyGame());
}
