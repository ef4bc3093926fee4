// What the player can do: the game on show, its advice, its clock and its saving.

import { Adviser } from "./adviser.js";
import { causeText } from "./causes.js";
import { dailyGame, gameFrom, isPastDaily, isSameGame, randomGame } from "./game.js";
import { isHinted } from "./hinted.js";
import { migrate } from "./migration.js";
import { keepMisses } from "./notebook.js";
import { mention, notify, withdraw } from "./notices.js";
import { askToEnd } from "./question.js";
import { Ranking } from "./ranking.js";
import { keepReview } from "./reviews.js";
import { Screen } from "./screen.js";
import { Shelf } from "./shelf.js";
import { report, reportGame } from "./statistics.js";
import { Store } from "./store.js";
import { noteGame, shownHere } from "./tab.js";
import { say } from "./words.js";

/** @import { Direction, Rows } from "../engine/index.js" */
/** @import { Module } from "../engine/module.js" */
/** @import { Judged } from "../engine/searcher.js" */
/** @import { Game, Step } from "./game.js" */
/** @import { Link, View } from "./link.js" */

/** A longer gap between ticks means that the machine slept, which is not time played. */
const LONGEST_TICK_MS = 5000;

export class Session {
  adviser = new Adviser({
    answered: () => this.#refresh(),
    play: (direction) => this.#autoplay(direction),
    failed: (error) => {
      notify(say("notice.no_hint", { cause: causeText(error) }), "hint");
      report({ event: "failure", part: "hint" });
    },
  });

  store = new Store();
  ranking = new Ranking(this.store, () => this.#screen.draw(null));

  /** Whether practice has the board, while the game waits. */
  isAside = false;

  #screen = new Screen(this);
  #lastTick = performance.now();
  /** Whether help has been noted since the game came on show. */
  #helpIsNoted = false;

  /**
   * @param {Module} module
   * @param {Link} link
   */
  constructor(module, link) {
    migrate(this.store);
    this.shelf = new Shelf(module, this.store);
    /** @type {View} */
    this.view = link.view ?? this.#usualView;
    /** @type {Game} */
    this.game = this.shelf.linked(link, shownHere().game);
    this.#entered();
  }

  /** Whether the game's score counts as helped, or will with the next move. */
  get isHelped() {
    const { helped, isOver, name } = this.game;
    return helped || (!isOver && isHinted(this.store, name));
  }

  /** @param {Direction} direction */
  move(direction) {
    this.#byHand(() => this.game.move(direction, this.isHelped));
  }

  undo() {
    this.#byHand(() => this.game.undo());
  }

  redo() {
    this.#byHand(() => this.game.redo());
  }

  end() {
    const { name, canEnd, position } = this.game;
    const end = () => this.#end();
    if (name.daily && canEnd) askToEnd(position.score, this.#awaitsRank, { end });
    else end();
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
    this.store.set("view", "", view);
    this.noteTab();
    this.#refresh();
  }

  /** @param {boolean} isAside */
  setAside(isAside) {
    if (isAside === this.isAside) return;
    this.#countTime();
    this.isAside = isAside;
    this.adviser.stop();
    this.save();
    this.#refresh();
  }

  newGame() {
    // On "You win!", this is the player's answer to the question whether to keep going.
    if (this.#awaitsRank && this.game.phase === "won") this.#end();
    this.#switchTo(() => this.shelf.start(randomGame(this.game.name.size)));
  }

  tryAgain() {
    if (!this.#wasBehind()) this.#switchTo(() => this.shelf.start(this.game.name));
  }

  /** @param {string} id That of a stored game. */
  open(id) {
    const left = this.store.get("game", id);
    if (left && id !== this.game.id) this.#switchTo(() => this.shelf.restore(left));
  }

  /** @param {string} size */
  chooseSize(size) {
    const { name } = this.game;
    if (size === name.size && !name.daily && !name.start) return;
    this.#switchTo(() => this.shelf.ofSize(size));
  }

  /**
   * Starts a game from a board, with new tiles that the player has not seen.
   *
   * @param {Rows} board
   * @param {boolean} hinting
   */
  setUp(board, hinting) {
    this.#switchTo(() => this.shelf.start(gameFrom(board)), hinting);
  }

  /** The board on show, unless a hint on it would help with the daily challenge. */
  boardToEdit() {
    const { name, isOver, position } = this.game;
    this.#byHand(() => {});
    return position.board.map((row) => row.map((tile) => (name.daily && !isOver ? 0 : tile)));
  }

  /** The record of a finished game; else null. */
  recordToReview() {
    this.#byHand(() => {});
    const { name, moves, isOver } = this.game;
    return isOver && moves !== "" ? JSON.stringify({ ...name, moves }) : null;
  }

  /**
   * A review is help for any further play of its game from its first result on. The last is kept.
   *
   * @param {Judged} judged
   */
  reviewed(judged) {
    const { record, review, done } = judged;
    if (done) {
      keepReview(this.store, judged);
      keepMisses(this.store, judged);
    }
    this.shelf.noteHelp(record, record.start ? [record.start, review.board] : []);
    this.#refresh();
  }

  /** Enters today's challenge, or leaves it. */
  toggleDaily() {
    if (isSameGame(this.game.name, dailyGame())) this.chooseSize(this.game.name.size);
    else this.#switchTo(() => this.shelf.resume(dailyGame()));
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
    const reached = this.shelf.keep(this.game);
    reportGame(this.game, reached);
    if (!reached.includes("end")) return;
    this.ranking.enter(this.game.saved());
    this.ranking.follow(this.game);
  }

  /** Takes over what another tab has made of this game, and says whether there was anything. */
  catchUp() {
    const game = this.shelf.movedOn(this.game);
    if (!game) return false;
    this.game = game;
    this.adviser.autoplaying = false;
    this.#refresh();
    return true;
  }

  /** Has a reload come back to this game and view. */
  noteTab() {
    const { id, name } = this.game;
    noteGame({ id, ...name }, this.view === this.#usualView ? null : this.view);
  }

  get #usualView() {
    return this.store.get("view") ?? "3d";
  }

  /** Whether this is a challenge under way, which would be ranked if it ended now. */
  get #awaitsRank() {
    const { name, canEnd, helped } = this.game;
    return name.daily && canEnd && this.ranking.obstacle(name.game, helped) === null;
  }

  #end() {
    this.#byHand(() => {
      if (this.game.canEnd) this.game.ended = true;
    });
  }

  /** A tab that slept has missed the news. What was asked of its old board must not be done. */
  #wasBehind() {
    const behind = this.catchUp();
    if (behind) mention(say("notice.other_tab"));
    return behind;
  }

  #countTime() {
    const now = performance.now();
    const attended = !this.isAside && (!document.hidden || this.adviser.autoplaying);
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
    this.shelf.makeCurrent(this.game);
    this.#refresh(step);
  }

  /** @param {Direction} direction */
  #autoplay(direction) {
    this.#countTime();
    const step = this.game.move(direction, true);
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
      const { name } = game;
      if (!this.#helpIsNoted) this.shelf.noteHelp(name, name.start ? [name.start] : []);
      this.#helpIsNoted = true;
    }
    this.#screen.draw(step);
  }

  /**
   * Leaves the game on show. A challenge is ranked first, unless the player will finish it later.
   *
   * @param {() => Game} next
   */
  #switchTo(next, hinting = false) {
    const leave = () => {
      this.save();
      this.game = next();
      this.#entered(hinting);
    };
    const end = () => {
      this.#end();
      leave();
    };
    const later = isPastDaily(this.game.name) ? undefined : leave;
    if (this.#awaitsRank) askToEnd(this.game.position.score, true, { end, later });
    else leave();
  }

  #entered(hinting = false) {
    const { game, adviser, shelf, ranking } = this;
    // Help is asked for game by game, so that none counts as helped by accident.
    adviser.stop();
    adviser.hinting = hinting && game.canBeHelped;
    this.#helpIsNoted = false;
    shelf.show(game);
    ranking.enterAbandoned(shelf.games().filter(({ id }) => id !== game.id));
    ranking.follow(game);
    this.noteTab();
    this.#refresh();
    scrollTo(0, 0);
  }
}
