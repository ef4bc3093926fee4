// Sends each day's first result until the server has it, and fetches its standing.

import { dailyChallenge } from "../engine/rules.js";
import { notify } from "./notices.js";
import { isUnfinished } from "./saved.js";
import { maySend, send } from "./sending.js";
import { HAS_SERVER } from "./settings.js";
import { placedText } from "./standing.js";
import { dateText } from "./text.js";

/** @import { Game, SavedGame } from "./game.js" */
/** @import { DailyResult } from "./saved.js" */
/** @import { Store } from "./store.js" */

/**
 * @typedef {{ score: number, players: number, top_percent: number, reached_2048: number,
 *   scores: { from: number, to: number | null, players: number }[] }} Standing
 */

const HOUR_MS = 3_600_000;
const DAY_MS = 24 * HOUR_MS;
/** As long as the server keeps a day's ranking. */
const DAYS_KEPT = 60;
/** The pause after a failure doubles up to the longest, which is also the age of a standing. */
const [SHORTEST_PAUSE_MS, LONGEST_PAUSE_MS] = [2000, 60_000];
/** The statuses with which the server turns a result down. */
const REFUSALS = [400, 403, 413, 422];

/** Anew for each day, so that days cannot be linked. `randomUUID` would need HTTPS. */
const newId = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

/**
 * @param {string} day A game number.
 * @param {string} today A date, as the server writes it.
 */
const daysSince = (day, today) => (Date.parse(today) - Date.parse(dateText(day))) / DAY_MS;

export class Ranking {
  /** @type {Map<string, Standing>} By game number. */
  standings = new Map();

  #store;
  #changed;
  /** @type {Map<string, { due: number, failures: number }>} The requests, by their subject. */
  #turns = new Map();
  /** @type {string | null} The day whose standing is on show. */
  #shownDay = null;
  /** @type {number | undefined} How far the host's clock is ahead of this device's. */
  #skewMs;

  /**
   * @param {Store} store
   * @param {() => void} changed
   */
  constructor(store, changed) {
    this.#store = store;
    this.#changed = changed;
    addEventListener("online", () => this.#turns.clear());
  }

  /**
   * The result that stands for a game's day, if this is a finished challenge and sending is on.
   *
   * @param {Game} game
   */
  resultOf({ name, isOver }) {
    return name.daily && isOver && maySend() ? this.#store.get("result", name.game) : undefined;
  }

  /**
   * Whether the last request about a day failed.
   *
   * @param {string} day
   */
  isFailing(day) {
    return Boolean(this.#turns.get(day)?.failures);
  }

  /**
   * Why an attempt at a day's challenge will not be ranked; null if it will.
   *
   * @param {string} day
   * @param {boolean} helped
   */
  obstacle(day, helped) {
    if (!HAS_SERVER) return "no_server";
    if (!maySend()) return "off";
    if (this.#store.get("result", day)) return "second";
    if (helped) return "helped";
    return daysSince(day, this.#today) > 1 ? "closed" : null;
  }

  /**
   * Makes a game its day's result, if it can be. That of a closed day still learns its place.
   *
   * @param {SavedGame} game
   */
  enter({ daily, game: day, helped, score, moves, ms }) {
    if (!daily || ![null, "closed"].includes(this.obstacle(day, helped))) return;
    for (const [old] of this.#store.all("result").slice(0, 1 - DAYS_KEPT)) {
      this.#store.remove("result", old);
    }
    const claim = { moves, seconds: Math.round(ms / 1000), id: newId() };
    this.#store.set("result", day, { score, state: "unsent", claim });
  }

  /**
   * Enters yesterday's challenge as it stands, if it was left unfinished and no tab is playing it.
   *
   * @param {(SavedGame & { at: number })[]} games Those that are not on show.
   */
  enterAbandoned(games) {
    for (const game of games.filter((one) => one.daily && isUnfinished(one))) {
      if (daysSince(game.game, this.#today) === 1 && Date.now() - game.at > HOUR_MS) {
        this.enter(game);
      }
    }
  }

  /**
   * To be called often. It makes the requests that are due.
   *
   * @param {Game} game The one on show.
   */
  follow(game) {
    this.#shownDay = this.resultOf(game) ? game.name.game : null;
    if (document.hidden || !maySend()) return;
    for (const [day, { state }] of this.#store.all("result")) {
      if (state === "unsent" || day === this.#shownDay) this.lookUp(day);
    }
    if (game.name.daily && this.#skewMs === undefined) {
      this.#inTurn("clock", () => this.#setClock());
    }
  }

  /**
   * Brings a day's standing up to date, unless that was just tried.
   *
   * @param {string} day
   */
  async lookUp(day) {
    const result = this.#store.get("result", day);
    if (!result || result.state === "refused" || !maySend()) return;
    const isUnsent = result.state === "unsent";
    await this.#inTurn(day, () =>
      isUnsent ? this.#submit(day, result) : this.#fetch(day, result),
    );
  }

  /**
   * @param {string} subject
   * @param {() => Promise<boolean>} request Says whether it was settled.
   */
  async #inTurn(subject, request) {
    const turn = this.#turns.get(subject) ?? { due: 0, failures: 0 };
    if (performance.now() < turn.due) return;
    this.#turns.set(subject, turn);
    turn.due = Infinity;
    const isSettled = await request();
    const pause = isSettled ? Infinity : SHORTEST_PAUSE_MS * 2 ** turn.failures;
    turn.due = performance.now() + Math.min(pause, LONGEST_PAUSE_MS);
    turn.failures = isSettled ? 0 : turn.failures + 1;
    this.#changed();
  }

  get #today() {
    return dailyChallenge(Date.now() + (this.#skewMs ?? 0)).day;
  }

  /** Reads the time from one of the page's own files, so that nothing is sent to learn it. */
  async #setClock() {
    const file = await fetch(import.meta.url, { method: "HEAD", cache: "no-store" }).catch(
      () => null,
    );
    if (file) this.#skewMs = Date.parse(file.headers.get("Date") ?? "") - Date.now() || 0;
    return file !== null;
  }

  /**
   * @param {string} day
   * @param {DailyResult} unsent
   */
  async #submit(day, { score, claim }) {
    const answer = await send("daily", { day: dateText(day), ...claim });
    const isCounted = this.#take(day, answer);
    // The server names its date only if the day is not open. With a fast clock, that is yet to come.
    const age = daysSince(day, answer?.reply?.today);
    if (!isCounted && (age < 0 || !REFUSALS.includes(answer?.status ?? 0))) return false;
    const uncounted = age > 0 ? "late" : "refused";
    /** @type {DailyResult} */
    const result = { score, state: isCounted ? "counted" : uncounted };
    this.#store.set("result", day, result);
    if (result.state === "late") await this.#fetch(day, result);
    if (day !== this.#shownDay) notify(placedText(day, result, this.standings.get(day)), "placed");
    return true;
  }

  /**
   * @param {string} day
   * @param {DailyResult} result
   */
  async #fetch(day, { score }) {
    return this.#take(day, await send(`daily/${dateText(day)}?score=${score}`));
  }

  /**
   * @param {string} day
   * @param {Awaited<ReturnType<typeof send>>} answer
   */
  #take(day, answer) {
    // A server that has lost its data has no players, not even this one.
    const isStanding = answer?.status === 200 && answer.reply?.players > 0;
    if (isStanding) this.standings.set(day, answer.reply);
    return isStanding;
  }
}
