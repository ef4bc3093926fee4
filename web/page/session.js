// What the player can do: the game on show, its advice, its clock and its saving.

import { Adviser } from "./adviser.js";
import { dailyGame, gameFrom, isSameGame, randomGame } from "./game.js";
import { linkTo } from "./link.js";
import { mention, notify, withdraw } from "./notices.js";
import { Ranking } from "./ranking.js";
import { Screen } from "./screen.js";
import { Shelf } from "./shelf.js";
import { report, reportGame } from "./statistics.js";
import { errorText } from "./text.js";
import { say } from "./words.js";

/** @import { Direction, Rows } from "../engine/index.js" */
/** @import { Module } from "../engine/module.js" */
/** @import { Game, Step } from "./game.js" */
/** @import { Link, View } from "./link.js" */

/** A longer gap between ticks means that the machine slept, which is not time played. */
const LONGEST_TICK_MS = 5000;

export class Session {
  adviser = new Adviser({
    answered: () => this.#refresh(),
    play: (direction) => this.#autoplay(direction),
    failed: (error) => {
      notify(say("notice.no_hint", { cause: errorText(error) }), "hint");
      report({ event: "failure", part: "hint" });
    },
  });

  #shelf;
  #screen = new Screen(this);
  #lastTick = performance.now();

  /**
   * @param {Module} module
   * @param {Link} link
   */
  constructor(module, link) {
    this.#shelf = new Shelf(module);
    this.store = this.#shelf.store;
    this.ranking = new Ranking(this.store, () => this.#screen.draw(null));
    /** @type {View} */
    this.view = link.view ?? this.store.saved.view;
    /** @type {Game} */
    this.game = this.#shelf.resume(this.#shelf.linked(link));
    this.#entered();
  }

  /** @param {Direction} direction */
  move(direction) {
    this.#byHand(() => this.game.move(direction));
  }

  undo() {
    this.#byHand(() => this.game.undo());
  }

  redo() {
    this.#byHand(() => this.game.redo());
  }

  end() {
    this.#byHand(() => {
      if (this.game.canEnd) this.game.ended = true;
    });
  }

  keepGoing() {
    if (this.#wasBehind()) return;
    this.game.continued = true;
    this.save();
    this.#refresh();
  }

  /** @param {"hinting" | "autoplaying"} help */
  toggle(help) {
    this.save();
    if (!this.game.canBeHelped) return;
    this.adviser[help] = !this.adviser[help];
    this.#refresh();
  }

  nextSpeed() {
    this.adviser.nextSpeed();
    this.#refresh();
  }

  /** @param {View} view */
  setView(view) {
    this.view = view;
    this.store.update((saved) => (saved.view = view));
    this.#showLink();
    this.#refresh();
  }

  newGame() {
    this.#switchTo(() => this.#shelf.resume(randomGame(this.game.name.size)));
  }

  tryAgain() {
    if (!this.#wasBehind()) this.#switchTo(() => this.#shelf.start(this.game.name));
  }

  /** @param {string} size */
  chooseSize(size) {
    const { name } = this.game;
    if (size === name.size && !name.daily && !name.start) return;
    this.#switchTo(() => this.#shelf.resume(this.#shelf.ofSize(size)));
  }

  /**
   * Starts a game from a board, with new tiles that the player has not seen.
   *
   * @param {Rows} board
   * @param {boolean} hinting
   */
  setUp(board, hinting) {
    this.#switchTo(() => this.#shelf.start(gameFrom(board)));
    if (hinting) this.toggle("hinting");
  }

  /** The board on show, unless a hint on it would help with the daily challenge. */
  boardToEdit() {
    const { name, isOver, position } = this.game;
    this.#byHand(() => {});
    return position.board.map((row) => row.map((tile) => (name.daily && !isOver ? 0 : tile)));
  }

  /** The record of a finished game; else null. A review is help to any later try at that game. */
  recordToReview() {
    this.#byHand(() => {});
    if (!this.game.isOver || this.game.moves === "") return null;
    this.game.helped = true;
    this.save();
    const { name, moves } = this.game;
    return JSON.stringify({ ...name, moves });
  }

  /** Enters today's challenge, or leaves it. */
  toggleDaily() {
    if (isSameGame(this.game.name, dailyGame())) this.chooseSize(this.game.name.size);
    else this.#switchTo(() => this.#shelf.resume(dailyGame()));
  }

  /** Runs the clock, saves what autoplay has played, keeps up with the ranking, and notices midnight. */
  tick() {
    this.#countTime();
    this.ranking.follow(this.game);
    if (this.adviser.autoplaying) this.save();
    else this.#screen.draw(null);
  }

  save() {
    if (this.catchUp()) return;
    const reached = this.#shelf.keep(this.game);
    reportGame(this.game, reached);
    if (reached.includes("end")) this.ranking.enter(this.game);
  }

  /** Takes over what another tab has made of this game, and says whether there was anything. */
  catchUp() {
    const game = this.#shelf.movedOn(this.game.name);
    if (!game) return false;
    this.game = game;
    this.adviser.autoplaying = false;
    this.#refresh();
    return true;
  }

  /** A tab that slept has missed the news. What was asked of its old board must not be done. */
  #wasBehind() {
    const behind = this.catchUp();
    if (behind) mention(say("notice.other_tab"));
    return behind;
  }

  #countTime() {
    const now = performance.now();
    const attended = !document.hidden || this.adviser.autoplaying;
    if (attended && this.game.moves !== "" && this.game.phase === "playing") {
      this.game.ms += Math.min(now - this.#lastTick, LONGEST_TICK_MS);
    }
    this.#lastTick = now;
  }

  /** @param {() => Step | null | void} change */
  #byHand(change) {
    if (this.#wasBehind()) return;
    this.#countTime();
    this.adviser.autoplaying = false;
    const step = change() ?? null;
    this.save();
    this.#refresh(step);
  }

  /** @param {Direction} direction */
  #autoplay(direction) {
    this.#countTime();
    const step = this.game.move(direction);
    if (this.game.phase === "over") this.adviser.autoplaying = false;
    if (this.game.phase !== "playing") this.save();
    this.#refresh(step);
  }

  /** @param {Step | null} step */
  #refresh(step = null) {
    const { game, adviser } = this;
    adviser.follow(game.phase === "playing" ? game.position : null);
    if (adviser.active && adviser.hint) {
      withdraw("hint");
      if (!game.helped) {
        game.helped = true;
        this.save();
      }
    }
    this.#screen.draw(step);
  }

  /** @param {() => Game} next */
  #switchTo(next) {
    this.save();
    this.game = next();
    this.#entered();
  }

  #entered() {
    // Help is asked for game by game, so that none counts as helped by accident.
    this.adviser.stop();
    this.#shelf.keep(this.game);
    this.#showLink();
    this.#refresh();
  }

  #showLink() {
    history.replaceState(null, "", linkTo(this.game.name, this.view));
  }
}
