// Practice: borrows the board from the game, and has each move graded as a review of that one move.

import { toQuestion } from "../engine/question.js";
import { startSearcher } from "../engine/start.js";
import { causeText } from "./causes.js";
import { byId } from "./dom.js";
import { Deck } from "./drills.js";
import { notify, withdraw } from "./notices.js";
import { drawRound } from "./practice-screen.js";
import { openSets } from "./practice-sets.js";
import { Round } from "./round.js";
import { say } from "./words.js";

/** @import { Direction } from "../engine/index.js" */
/** @import { Module } from "../engine/module.js" */
/** @import { Session } from "./session.js" */

export class Practice {
  #module;
  #session;
  /** @type {Deck | null} */
  #deck = null;
  /** @type {Round | null} */
  #round = null;
  /** @type {ReturnType<typeof startSearcher> | null} Open while practice lasts. */
  #searcher = null;
  /** What the player has asked for is done in turn, so a quick swipe waits for the last verdict. */
  #queue = Promise.resolve();
  #waiting = 0;

  /**
   * @param {Module} module
   * @param {Session} session
   */
  constructor(module, session) {
    this.#module = module;
    this.#session = session;
  }

  get isOn() {
    return this.#round !== null;
  }

  /** Offers the sets, with the player's progress. */
  open() {
    openSets(this.#session.store, (set) => {
      this.leave();
      this.#deck = new Deck(this.#module, this.#session.store, set);
      this.next();
    });
  }

  /** Gives the board back to the game. */
  leave() {
    this.#closeSearcher();
    [this.#deck, this.#round] = [null, null];
    [this.#queue, this.#waiting] = [Promise.resolve(), 0];
    byId("stage").ariaBusy = "false";
    this.#session.setAside(false);
  }

  finish() {
    this.leave();
    this.open();
  }

  next() {
    this.#inTurn(async (deck) => {
      const drawn = await deck.draw();
      if (deck !== this.#deck) return;
      if (!drawn) return this.finish();
      this.#round = new Round(this.#module, this.#session.store, deck.set, drawn);
      this.#session.setAside(true);
      this.#draw();
      await this.#nameGoal(this.#round);
    });
  }

  /** @param {Direction} direction */
  move(direction) {
    this.#withRound(async (round) => {
      await this.#nameGoal(round);
      const { size, game, spawns, board: start } = round.position;
      const step = round === this.#round && round.move(direction);
      if (!step) return;
      drawRound(round, this.#session.store, step);
      const record = JSON.stringify({ size, game, spawns, start, moves: direction[0] });
      try {
        const searcher = await this.#openSearcher();
        const { review } = await searcher.review(new TextEncoder().encode(record), () => {});
        round.note(review.moves[0]);
      } catch (error) {
        round.takeBack();
        throw error;
      }
    });
  }

  /** Takes a miss back, and shows each move's chance if `reveal`. */
  retry(reveal = false) {
    this.#withRound(async (round) => {
      if (!round.canRetry) return;
      if (round.isStopped) round.takeBack();
      round.isRevealed ||= reveal;
    });
  }

  /** @param {Round} round */
  async #nameGoal(round) {
    if (round.goal !== null) return;
    const { board, spawns } = round.position;
    const searcher = await this.#openSearcher();
    round.goal = (await searcher.hint(toQuestion(board, { spawns }), {})).next_tile;
  }

  /** @param {(round: Round) => Promise<void>} work For the round on show, and for no later one. */
  #withRound(work) {
    const round = this.#round;
    this.#inTurn(async () => {
      if (round && round === this.#round) await work(round);
    });
  }

  /** @param {(deck: Deck) => Promise<void>} work It is dropped if the player leaves first. */
  #inTurn(work) {
    const deck = this.#deck;
    if (!deck) return;
    this.#waiting++;
    byId("stage").ariaBusy = "true";
    this.#queue = this.#queue.then(async () => {
      try {
        if (deck === this.#deck) await work(deck);
        withdraw("practice");
      } catch (error) {
        if (deck !== this.#deck) return;
        notify(say("practice.failed", { cause: causeText(error) }), "practice");
        this.#closeSearcher();
      }
      if (deck !== this.#deck) return;
      byId("stage").ariaBusy = String(--this.#waiting > 0);
      this.#draw();
    });
  }

  #draw() {
    if (this.#round) drawRound(this.#round, this.#session.store);
  }

  #openSearcher() {
    return (this.#searcher ??= startSearcher());
  }

  #closeSearcher() {
    this.#searcher?.then(
      (searcher) => searcher.close(),
      () => {},
    );
    this.#searcher = null;
  }
}
