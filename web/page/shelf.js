// Takes games out of the storage and puts them back, in step with the browser's other tabs.

import { credit } from "./bests.js";
import { causeText } from "./causes.js";
import {
  Game,
  HAS_DAILY,
  dailyGame,
  gameFrom,
  isPastDaily,
  isSameGame,
  randomGame,
} from "./game.js";
import { hintedName, isAbout, noteHinted } from "./hinted.js";
import { notify } from "./notices.js";
import { isUnfinished, progressOf, tooLong, tooMany } from "./saved.js";
import { SIZES } from "./settings.js";
import { dateText } from "./text.js";
import { say } from "./words.js";

/** @import { Rows } from "../engine/index.js" */
/** @import { Module } from "../engine/module.js" */
/** @import { GameName, SavedGame } from "./game.js" */
/** @import { Link } from "./link.js" */
/** @import { Store } from "./store.js" */

export class Shelf {
  #module;
  #store;
  /** The progress of the game on show, as this tab last stored it or found it stored. */
  #agreed = "";
  /** Whether this tab made that progress. */
  #playsHere = false;

  /**
   * @param {Module} module
   * @param {Store} store
   */
  constructor(module, store) {
    this.#module = module;
    this.#store = store;
  }

  /** Those that this site can open, from the current game back. */
  games() {
    return this.#all().filter((game) => HAS_DAILY || !game.daily);
  }

  /**
   * The game that the page opens with.
   *
   * @param {Link} link
   * @param {GameName & { id: string }} [shown] What the tab showed before it was reloaded.
   */
  linked({ size, game, daily, board }, shown) {
    if (daily !== undefined) return this.#daily(daily);
    const setUp = board === undefined ? null : this.#setUp(board);
    if (setUp) return this.resume({ ...setUp, game: game ?? setUp.game });
    if (game !== undefined) return this.resume({ size: size ?? "4x4", game, daily: false });
    if (size !== undefined) return this.ofSize(size);
    if (shown && (HAS_DAILY || !shown.daily)) {
      const left = this.#store.get("game", shown.id);
      return left ? this.restore(left) : new Game(this.#module, shown);
    }
    const [latest] = this.games();
    if (!latest) return this.start(randomGame(SIZES.includes("4x4") ? "4x4" : SIZES[0]));
    return isPastDaily(latest) && !isUnfinished(latest) ? this.#daily("") : this.restore(latest);
  }

  /** @param {string} size */
  ofSize(size) {
    const open = this.games().filter((game, age) => age === 0 || isUnfinished(game));
    const left = open.find((game) => game.size === size && !game.daily && !game.start);
    return left ? this.restore(left) : this.start(randomGame(size));
  }

  /**
   * The attempt at a game that is under way, or else the latest, or else a new one.
   *
   * @param {GameName} name
   */
  resume(name) {
    const attempts = this.games().filter((game) => isSameGame(game, name));
    const left = attempts.find(isUnfinished) ?? attempts[0];
    return left ? this.restore(left) : this.start(name);
  }

  /** @param {GameName} name */
  start({ size, game, daily, start }) {
    return new Game(this.#module, { size, game, daily, start });
  }

  /** @param {SavedGame} left */
  restore(left) {
    try {
      return new Game(this.#module, left);
    } catch (error) {
      notify(say("storage.game_damaged", { cause: causeText(error) }));
      this.#store.setAside("game", left.id);
      return this.start(left.daily ? dailyGame() : randomGame(left.size));
    }
  }

  /**
   * Makes a game the one on show. A stored one is not written, as another tab may be playing it.
   *
   * @param {Game} game
   */
  show(game) {
    this.#agree(game.saved(), false);
    if (!this.#store.get("game", game.id)) this.#put(game.saved());
    this.makeCurrent(game);
    this.#prune(game.id);
  }

  /** @param {Game} game */
  makeCurrent({ id }) {
    if (this.#store.get("recent")?.[0] === id) return;
    this.#store.set("recent", "", [...new Set([id, ...this.#all().map((game) => game.id)])]);
  }

  /**
   * The game on show as another tab has left it, or null if none has changed it.
   *
   * @param {Game} game
   */
  movedOn({ id }) {
    const stored = this.#store.get("game", id);
    if (!stored || progressOf(stored) === this.#agreed) return null;
    this.#agree(stored, false);
    return this.restore(stored);
  }

  /**
   * Stores the game on show. A tab that only looks on leaves that to the one that plays.
   *
   * @param {Game} game
   * @returns The milestones that it has newly passed.
   */
  keep(game) {
    if (!this.#playsHere && progressOf(game.saved()) === this.#agreed) return [];
    const reached = game.newMilestones();
    const saved = game.saved();
    this.#agree(saved, true);
    this.#put(saved);
    credit(this.#store, saved, reached);
    return reached;
  }

  /**
   * Notes help for a game number, and for each unfinished game that stands at one of some boards.
   *
   * @param {{ size: string, game: string }} name
   * @param {Rows[]} boards Those that were brought from outside the numbered game.
   */
  noteHelp(name, boards) {
    const isHelped = (/** @type {SavedGame} */ game) =>
      isUnfinished(game) &&
      game.size === name.size &&
      boards.some((board) => isAbout(board, this.restore(game).position.board));
    noteHinted(this.#store, [name, ...this.#all().filter(isHelped)].map(hintedName));
  }

  /** @param {SavedGame} saved */
  #put(saved) {
    this.#store.set("game", saved.id, { ...saved, at: Date.now() });
  }

  #all() {
    const recent = this.#store.get("recent") ?? [];
    const games = this.#store.all("game").map(([, game]) => game);
    return games.sort((one, other) => recent.indexOf(one.id) - recent.indexOf(other.id));
  }

  /**
   * @param {SavedGame} saved
   * @param {boolean} playsHere
   */
  #agree(saved, playsHere) {
    this.#agreed = progressOf(saved);
    this.#playsHere = playsHere;
  }

  /** @param {string} day A game number, or empty for today. */
  #daily(day) {
    const today = dailyGame();
    const name = { ...today, game: day || today.game };
    // Another day's challenge cannot be begun, but it can be finished, or looked at again.
    const isBegun = this.games().some((game) => isSameGame(game, name) && game.moves !== "");
    if (isBegun || !isPastDaily(name)) return this.resume(name);
    notify(say("notice.daily_closed", { date: dateText(day) }));
    return this.resume(today);
  }

  /** @param {string} board */
  #setUp(board) {
    try {
      return gameFrom(this.#module.call("read_board", board));
    } catch (error) {
      notify(say("link.bad_board", { cause: causeText(error) }));
      return null;
    }
  }

  /**
   * Each sort of game has room of its own, so that no sort displaces another.
   *
   * @param {string} shown The id of a game that stays.
   */
  #prune(shown) {
    const others = this.#all().filter((game) => game.id !== shown);
    const [unfinished, finished] = [others.filter(isUnfinished), others.filter(({ over }) => over)];
    const sorts = [unfinished, finished].flatMap((games) => [
      games.filter((game) => game.daily),
      games.filter((game) => game.start),
      games.filter((game) => !game.daily && !game.start),
    ]);
    const unplayed = others.filter((game) => !isUnfinished(game) && !game.over);
    for (const { id } of [...unplayed, ...sorts.flatMap(tooMany), ...tooLong(finished)]) {
      this.#store.remove("game", id);
    }
  }
}
