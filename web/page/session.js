// What the player can do: the game on show, its advice, its clock and its saving.

import { Adviser } from "./adviser.js";
import { Game, dailyGame, isSameGame, randomGame } from "./game.js";
import { linkTo } from "./link.js";
import { notify } from "./notices.js";
import { isUnfinished, remember } from "./saved.js";
import { Screen } from "./screen.js";
import { Store } from "./store.js";
import { dateText, errorText } from "./text.js";

/** @import { Direction } from "../engine/index.js" */
/** @import { Module } from "../engine/module.js" */
/** @import { GameName, Step } from "./game.js" */
/** @import { Link, View } from "./link.js" */

/** A longer gap between ticks means that the machine slept, which is not time played. */
const LONGEST_TICK_MS = 5000;

export class Session {
  store = new Store(notify);
  adviser = new Adviser({
    answered: () => this.#refresh(),
    play: (direction) => this.#autoplay(direction),
    failed: (error) => notify(`There is no hint. ${errorText(error)}`),
  });

  #module;
  #screen = new Screen(this);
  #lastTick = performance.now();
  /** The game as it was last saved. An idle tab must not write it over another tab's progress. */
  #lastSaved = "";

  /**
   * @param {Module} module
   * @param {Link} link
   */
  constructor(module, link) {
    this.#module = module;
    /** @type {View} */
    this.view = link.view ?? this.store.saved.view;
    /** @type {Game} */
    this.game = this.#resume(this.#linkedGame(link));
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
    this.game.continued = true;
    this.save();
    this.#refresh();
  }

  /** @param {"hinting" | "autoplaying"} help */
  toggle(help) {
    if (this.game.name.daily) return;
    this.adviser[help] = !this.adviser[help];
    this.save();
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
    this.#switchTo(() => this.#resume(randomGame(this.game.name.size)));
  }

  tryAgain() {
    this.#switchTo(() => new Game(this.#module, this.game.name));
  }

  /** @param {string} size */
  chooseSize(size) {
    this.#switchTo(() => this.#resume(this.#gameOfSize(size)));
  }

  /** Enters today's challenge, or leaves it. */
  toggleDaily() {
    if (isSameGame(this.game.name, dailyGame())) this.chooseSize(this.game.name.size);
    else this.#switchTo(() => this.#resume(dailyGame()));
  }

  /** Runs the clock, and saves what autoplay has played. */
  tick() {
    this.#countTime();
    if (this.adviser.autoplaying) this.save();
    this.#screen.drawStats();
  }

  save() {
    const game = this.game.saved();
    const apartFromTime = JSON.stringify({ ...game, ms: 0 });
    if (apartFromTime === this.#lastSaved && !this.#isAsStored()) return;
    this.#lastSaved = apartFromTime;
    this.store.update((saved) => remember(saved, game));
  }

  /** Whether no other tab has saved a game since this one did. */
  #isAsStored() {
    return JSON.stringify({ ...this.store.latest().games[0], ms: 0 }) === this.#lastSaved;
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
    if (adviser.active && adviser.hint && !game.helped) {
      game.helped = true;
      this.save();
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
    this.save();
    this.#showLink();
    this.#refresh();
  }

  #showLink() {
    history.replaceState(null, "", linkTo(this.game.name, this.view));
  }

  /**
   * @param {Link} link
   * @returns {GameName}
   */
  #linkedGame({ size, game, daily }) {
    const { games } = this.store.latest();
    const today = dailyGame();
    if (daily !== undefined) {
      // A challenge that was begun before midnight may be finished after it.
      const begun = games.find((one) => one.daily && one.game === daily && isUnfinished(one));
      if (!begun && daily !== "" && daily !== today.game) {
        notify(`The challenge of ${dateText(daily)} is not open. This is today's.`);
      }
      return begun ?? today;
    }
    if (game !== undefined) return { size: size ?? "4x4", game, daily: false };
    if (size !== undefined) return this.#gameOfSize(size);
    return games[0] ?? randomGame("4x4");
  }

  /** @param {string} size */
  #gameOfSize(size) {
    const fits = (/** @type {GameName} */ game) => game.size === size && !game.daily;
    return this.store.latest().games.find(fits) ?? randomGame(size);
  }

  /**
   * The game from where it was left, or else from its start.
   *
   * @param {GameName} name
   */
  #resume(name) {
    const isIt = (/** @type {GameName} */ game) => isSameGame(game, name);
    const left = this.store.latest().games.find(isIt);
    try {
      return new Game(this.#module, left ?? name);
    } catch (error) {
      if (!left) throw error;
      notify(`The saved game is damaged, and has been kept aside: ${errorText(error)}.`);
      this.store.distrust();
      this.store.update((saved) => (saved.games = saved.games.filter((game) => !isIt(game))));
      return new Game(this.#module, name.daily ? dailyGame() : randomGame(name.size));
    }
  }
}
