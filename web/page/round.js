// One position of practice, played on to its goal. It is no game: it is not kept, and sets no record.

import { Play } from "../engine/rules.js";
import { gameFrom } from "./game.js";
import { keepMiss, keepRound, mendMiss, missKey } from "./notebook.js";
import { isMiss } from "./verdict.js";

/** @import { Direction, Rows } from "../engine/index.js" */
/** @import { Module } from "../engine/module.js" */
/** @import { Store } from "./store.js" */
/** @import { Verdict } from "./verdict.js" */

export class Round {
  /** @type {number | null} The position's next tile, once the engine has named it. */
  goal = null;
  /** @type {Verdict | null} That of the last move, which stays while it is tried again. */
  verdict = null;
  /** Whether that move mended an earlier mistake. */
  hasMended = false;
  /** Whether that move is a miss, and stands on the board. */
  isStopped = false;
  /** Whether the chances of the board that was missed are on show. */
  isRevealed = false;
  /** Of first attempts. */
  tally = { moves: 0, misses: 0 };

  #play;
  #store;
  #id = Math.random().toString(36).slice(2);
  /** @type {string | null} The board of the last move, on which another is no first attempt. */
  #tried = null;

  /**
   * @param {Module} module
   * @param {Store} store
   * @param {string} set
   * @param {{ board: Rows, spawns?: Record<number, number>, isRepeat: boolean }} drawn
   */
  constructor(module, store, set, { board, spawns, isRepeat }) {
    this.#play = new Play(module, { ...gameFrom(board), spawns });
    this.#store = store;
    this.set = set;
    this.isRepeat = isRepeat;
  }

  get position() {
    return this.#play.position;
  }

  /** @returns {"missed" | "made" | "lost" | "playing"} */
  get phase() {
    if (this.isStopped) return "missed";
    if (this.position.top >= (this.goal ?? Infinity)) return "made";
    return this.position.legal.length > 0 ? "playing" : "lost";
  }

  /** Whether the last move was a miss, be it taken back or not. */
  get canRetry() {
    return this.verdict !== null && isMiss(this.verdict);
  }

  /** @param {Direction} direction */
  move(direction) {
    return this.phase === "playing" ? this.#play.move(direction) : null;
  }

  /** Takes the last move back. Repeating it brings the same tile. */
  takeBack() {
    this.#play.undo();
    this.isStopped = false;
  }

  /** @param {Verdict} verdict That of the move just made. */
  note(verdict) {
    const { board } = verdict;
    const isFirst = this.#tried !== missKey(board) && verdict.grade !== null;
    this.#tried = missKey(board);
    this.verdict = verdict;
    this.isStopped = isMiss(verdict);
    this.isRevealed = false;
    this.hasMended = isFirst && !this.isStopped && mendMiss(this.#store, board);
    if (!isFirst) return;
    const { set, tally, position } = this;
    if (this.isStopped) keepMiss(this.#store, { board, spawns: position.spawns, set });
    tally.moves++;
    tally.misses += Number(this.isStopped);
    keepRound(this.#store, this.#id, { set, ...tally, at: Date.now() });
  }
}
