// Takes games out of the storage and puts them back, in step with the browser's other tabs.

import { Game, dailyGame, gameFrom, isPastDaily, isSameGame, randomGame } from "./game.js";
import { notify } from "./notices.js";
import { count, isUnfinished, remember, wasHelped } from "./saved.js";
import { SIZES } from "./settings.js";
import { Store } from "./store.js";
import { dateText, errorText } from "./text.js";
import { say } from "./words.js";

/** @import { Module } from "../engine/module.js" */
/** @import { GameName, SavedGame } from "./game.js" */
/** @import { Link } from "./link.js" */

export class Shelf {
  store = new Store();

  #module;
  /** The progress of the game on show, as this tab last stored it or found it stored. */
  #agreed = "";

  /** @param {Module} module */
  constructor(module) {
    this.#module = module;
  }

  /**
   * @param {Link} link
   * @returns {GameName}
   */
  linked({ size, game, daily, board }) {
    const games = this.#open();
    const today = dailyGame();
    if (daily !== undefined) {
      // A challenge that was begun before midnight may be finished after it.
      const begun = games.find((one) => one.daily && one.game === daily && isUnfinished(one));
      if (!begun && daily !== "" && daily !== today.game) {
        notify(say("notice.daily_closed", { date: dateText(daily) }));
      }
      return begun ?? today;
    }
    const setUp = board === undefined ? null : this.#setUp(board);
    if (setUp) return { ...setUp, game: game ?? setUp.game };
    if (game !== undefined) return { size: size ?? "4x4", game, daily: false };
    if (size !== undefined) return this.ofSize(size);
    const [latest] = games;
    if (!latest) return randomGame(SIZES.includes("4x4") ? "4x4" : SIZES[0]);
    return isPastDaily(latest) && !isUnfinished(latest) ? today : latest;
  }

  /** @param {string} board */
  #setUp(board) {
    try {
      return gameFrom(this.#module.call("read_board", board));
    } catch (error) {
      notify(say("link.bad_board", { cause: errorText(error) }));
      return null;
    }
  }

  /** @param {string} size */
  ofSize(size) {
    const isUsual = (/** @type {SavedGame} */ { daily, start }) => !daily && !start;
    return this.#open().find((game) => game.size === size && isUsual(game)) ?? randomGame(size);
  }

  /**
   * The game from where it was left, or else from its start.
   *
   * @param {GameName} name
   */
  resume(name) {
    const left = this.#open().find((game) => isSameGame(game, name));
    return left ? this.#restore(left) : this.start(name);
  }

  /** @param {GameName} name */
  start({ size, game, daily, start }) {
    const helped = wasHelped(this.store.latest(), { size, game });
    return new Game(this.#module, { size, game, daily, start, helped });
  }

  /**
   * The game on show as another tab has left it, or null if none has changed it.
   *
   * @param {GameName} name
   */
  movedOn(name) {
    const stored = this.store.latest().games.find((game) => isSameGame(game, name));
    // What a failing storage holds is older than this tab's game.
    if (!stored || this.store.failing || progressOf(stored) === this.#agreed) return null;
    const game = this.#restore(stored);
    this.#agreed = progressOf(stored);
    return game;
  }

  /**
   * Stores the game on show. A tab that only looks on leaves the storage to the one that plays.
   *
   * @param {Game} game
   * @returns The milestones that it has newly passed.
   */
  keep(game) {
    const reached = game.newMilestones();
    const saved = game.saved();
    if (progressOf(saved) === this.#agreed && !this.store.changedHere) return reached;
    this.#agreed = progressOf(saved);
    this.store.update((all) => {
      remember(all, saved);
      count(all, saved, reached);
    });
    return reached;
  }

  /** The games to come back to: the latest, and the unfinished ones. */
  #open() {
    return this.store.latest().games.filter((game, age) => age === 0 || isUnfinished(game));
  }

  /** @param {SavedGame} left */
  #restore(left) {
    try {
      const helped = wasHelped(this.store.saved, left);
      return new Game(this.#module, { ...left, helped });
    } catch (error) {
      notify(say("storage.game_damaged", { cause: errorText(error) }));
      this.store.distrust();
      this.store.update((all) => (all.games = all.games.filter((one) => !isSameGame(one, left))));
      return this.start(left.daily ? dailyGame() : randomGame(left.size));
    }
  }
}

/**
 * All of a game but its clock, which runs in every tab that shows it.
 *
 * @param {SavedGame} saved
 */
function progressOf({ size, game, daily, start, moves, undone = "", helped, continued, ended }) {
  return [size, game, daily, start, moves, undone, helped, continued, ended].join();
}
