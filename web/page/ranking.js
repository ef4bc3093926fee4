// Sends each day's first result until the server has it, and fetches its standing.

import { maySend, send } from "./sending.js";
import { dateText } from "./text.js";

/** @import { Game } from "./game.js" */
/** @import { DailyResult } from "./saved.js" */
/** @import { Store } from "./store.js" */

/**
 * @typedef {{ score: number, players: number, top_percent: number, reached_2048: number,
 *   scores: { from: number, to: number | null, players: number }[] }} Standing
 */

const DAYS_KEPT = 7;
/** The pause after a failure doubles up to the longest, which is also the age of a standing. */
const [SHORTEST_PAUSE_MS, LONGEST_PAUSE_MS] = [2000, 60_000];
/** The statuses with which the server turns a result down for good. */
const REFUSALS = [400, 403, 413, 422];

/** Anew for each day, so that days cannot be linked. `randomUUID` would need HTTPS. */
const newId = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

export class Ranking {
  /** @type {Map<string, Standing>} By game number. */
  standings = new Map();
  /** Whether the last request had no answer. */
  isFailing = false;

  #store;
  #changed;
  #isBusy = false;
  #due = 0;
  #pause = SHORTEST_PAUSE_MS;

  /**
   * @param {Store} store
   * @param {() => void} changed
   */
  constructor(store, changed) {
    this.#store = store;
    this.#changed = changed;
    addEventListener("online", () => (this.#due = 0));
  }

  /**
   * The result that stands for a game's day, if this is a finished challenge and sending is on.
   *
   * @param {Game} game
   */
  resultOf({ name, isOver }) {
    return name.daily && isOver && maySend() ? this.#store.saved.results?.[name.game] : undefined;
  }

  /** @param {Game} game It has just ended. */
  enter(game) {
    const { name, helped, position, moves, ms } = game;
    if (!name.daily || helped || !maySend()) return;
    const claim = { moves, seconds: Math.round(ms / 1000), id: newId() };
    this.#store.update((saved) => {
      /** @type {DailyResult} */
      const first = { score: position.score, state: "unsent", claim };
      // Keys that are numbers come in rising order.
      const results = Object.entries({ [name.game]: first, ...saved.results });
      saved.results = Object.fromEntries(results.slice(-DAYS_KEPT));
    });
    this.#due = 0;
    this.follow(game);
  }

  /**
   * To be called often. It makes the request that is due, if one is.
   *
   * @param {Game} game The one on show.
   */
  async follow(game) {
    if (this.#isBusy || performance.now() < this.#due || document.hidden || !maySend()) return;
    const unsent = Object.entries(this.#store.saved.results ?? {}).filter(
      ([, one]) => one.state === "unsent",
    );
    const shown = this.resultOf(game);
    if (unsent.length === 0 && shown?.state !== "counted") return;
    this.#isBusy = true;
    const requests = unsent.map(([day, result]) => this.#submit(day, result));
    if (shown?.state === "counted") requests.push(this.#refresh(game.name.game, shown));
    this.isFailing = (await Promise.all(requests)).includes(false);
    this.#due = performance.now() + (this.isFailing ? this.#pause : LONGEST_PAUSE_MS);
    this.#pause = this.isFailing ? Math.min(2 * this.#pause, LONGEST_PAUSE_MS) : SHORTEST_PAUSE_MS;
    this.#isBusy = false;
    this.#changed();
  }

  /**
   * @param {string} day A game number.
   * @param {DailyResult} result
   * @returns {Promise<boolean>} Whether it is settled.
   */
  async #submit(day, { score, claim }) {
    const answer = await send("daily", { day: dateText(day), ...claim });
    const isCounted = this.#take(day, answer);
    if (!isCounted && !REFUSALS.includes(answer?.status ?? 0)) return false;
    this.#store.update((saved) => {
      (saved.results ??= {})[day] = { score, state: isCounted ? "counted" : "refused" };
    });
    return true;
  }

  /**
   * @param {string} day
   * @param {DailyResult} result
   */
  async #refresh(day, { score }) {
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
