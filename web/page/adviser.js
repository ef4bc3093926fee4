// Hints and autoplay: keeps the engine's answer in step with a game that may move on meanwhile.

import { createHintEngine } from "../engine/index.js";

/** @import { Direction, Hint, HintEngine, Position } from "../engine/index.js" */

/**
 * @typedef {object} Listener
 * @property {() => void} answered
 * @property {(direction: Direction) => void} play
 * @property {(error: unknown) => void} failed
 */

/** The pause before each move of autoplay. */
const SPEEDS = [
  { name: "slow", ms: 700 },
  { name: "steady", ms: 220 },
  { name: "fast", ms: 50 },
  { name: "turbo", ms: 0 },
];

export class Adviser {
  hinting = false;
  autoplaying = false;
  speed = SPEEDS[1];
  /** @type {Hint | null} For the position being followed. */
  hint = null;

  #listener;
  /** @type {Promise<HintEngine> | null} */
  #engine = null;
  /** @type {Position | null} */
  #position = null;
  /** @type {Set<string>} The sizes with a question under way. */
  #asking = new Set();
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;

  /** @param {Listener} listener */
  constructor(listener) {
    this.#listener = listener;
  }

  get active() {
    return this.hinting || this.autoplaying;
  }

  nextSpeed() {
    this.speed = SPEEDS[(SPEEDS.indexOf(this.speed) + 1) % SPEEDS.length];
  }

  stop() {
    this.hinting = this.autoplaying = false;
  }

  /**
   * To be called after every change, of the game or of the settings here.
   *
   * @param {Position | null} position Null while no move can be made.
   */
  follow(position) {
    clearTimeout(this.#timer);
    if (position !== this.#position) this.hint = null;
    this.#position = position;
    if (!position || !this.active) return;
    const move = this.hint?.move;
    if (!this.hint) this.#ask(position);
    else if (move && this.autoplaying) this.#later(position, move);
  }

  /**
   * @param {Position} position
   * @param {Direction} move
   */
  #later(position, move) {
    const play = () => position === this.#position && this.#listener.play(move);
    // Even a timer of no length waits some milliseconds. The Worker's answer is pause enough.
    if (this.speed.ms > 0) this.#timer = setTimeout(play, this.speed.ms);
    else queueMicrotask(play);
  }

  /**
   * One question at a time, so that quick play builds no queue of stale ones; but one for each
   * size, since a model that is slow to come must not hold up the others.
   *
   * @param {Position} position
   */
  async #ask(position) {
    const { size, board, spawns } = position;
    if (this.#asking.has(size)) return;
    this.#asking.add(size);
    try {
      // A site's own model may have learned other tiles than this game has.
      const hint = await (await this.#startedEngine()).hint(board, { spawns });
      if (position === this.#position) this.hint = hint;
    } catch (error) {
      if (size === this.#position?.size) {
        this.stop();
        this.#listener.failed(error);
      }
    }
    this.#asking.delete(size);
    this.#listener.answered();
  }

  /** After a failure, the next question tries again. */
  #startedEngine() {
    this.#engine ??= createHintEngine().catch((error) => {
      this.#engine = null;
      throw error;
    });
    return this.#engine;
  }
}
