// The engine on the current thread.

import { readCatalogue } from "./catalogue.js";
import { withFile } from "./files.js";
import { Module } from "./module.js";

/** @import { Catalogue } from "./catalogue.js" */
/** @import { Hint, Rows } from "./index.js" */
/** @import { Question } from "./question.js" */

/**
 * @typedef {{ size: string, game: string, moves: string, spawns: Record<number, number>,
 *   start?: Rows, tiles?: number[][] }} GameRecord The record that `g2048 play` saves.
 * @typedef {{ review: any, record: GameRecord, done: boolean }} Judged
 * @typedef {{ progress: number } & (Judged | { review?: undefined })} Checking
 */

export class Searcher {
  /** @type {Module | null} */
  #module = null;
  /** @type {Catalogue} */
  #catalogue = new Map();
  /** @type {Map<URL, Promise<void>>} */
  #loads = new Map();

  /** @param {string} models The URL of a folder of models, or of one. */
  async open(models) {
    const url = new URL(models);
    if (url.pathname.toLowerCase().endsWith(".hint")) {
      this.#module = await Module.load();
      await this.#load(url, null);
    } else {
      [this.#module, this.#catalogue] = await Promise.all([Module.load(), readCatalogue(url)]);
    }
  }

  /**
   * @param {Question} question
   * @param {{ signal?: AbortSignal, searching?: () => void }} hooks
   * @returns {Promise<Hint>}
   */
  async hint(question, { signal, searching } = {}) {
    await this.#provide(this.#opened().call("check_question", question));
    signal?.throwIfAborted();
    searching?.();
    return this.#opened().call("hint", question);
  }

  /**
   * @param {Uint8Array} record Any that `g2048 analyse` reads.
   * @param {(step: Checking) => void} report
   * @returns {Promise<Judged>}
   */
  async review(record, report) {
    await this.#provide(this.#opened().call("start_review", record));
    for (;;) {
      const step = this.#opened().call("advance_review");
      if (step.done) return step;
      report(step);
    }
  }

  /** @param {{ size: string, endgames: boolean }} needs */
  async #provide(needs) {
    const transposed = needs.size.split("x").reverse().join("x");
    const size = this.#catalogue.has(needs.size) ? needs.size : transposed;
    const { model, endgames } = this.#catalogue.get(size) ?? {};
    if (model) await this.#once(model, () => this.#load(model, size));
    if (endgames) this.#opened().call("expect_endgames", size);
    if (endgames && needs.endgames) {
      const read = (/** @type {Uint8Array} */ bytes) => this.#opened().call("read_endgames", bytes);
      await this.#once(endgames, () => withFile(endgames, read));
    }
  }

  get memoryBytes() {
    return this.#opened().memoryBytes;
  }

  close() {
    this.#module = null;
  }

  #opened() {
    if (!this.#module) throw new Error("the hint engine is closed");
    return this.#module;
  }

  /**
   * Loads a file once. After a failure, the next hint tries again.
   *
   * @param {URL} url
   * @param {() => Promise<void>} load
   */
  #once(url, load) {
    if (!this.#loads.has(url)) {
      const loading = load();
      loading.catch(() => this.#loads.delete(url));
      this.#loads.set(url, loading);
    }
    return this.#loads.get(url);
  }

  /**
   * @param {URL} url
   * @param {string | null} size The size that the model has to be for.
   */
  #load(url, size) {
    return withFile(url, (bytes) => {
      this.#opened().call("read_model", bytes);
      this.#opened().call("use_model", size);
    });
  }
}
