// The engine on the current thread.

import { readCatalogue } from "./catalogue.js";
import { withFile } from "./files.js";
import { Module } from "./module.js";

/** @import { Hint } from "./index.js" */
/** @import { Question } from "./question.js" */

export class Searcher {
  /** @type {Module | null} */
  #module = null;
  /** @type {Map<string, URL>} */
  #catalogue = new Map();
  /** @type {Map<string, Promise<void>>} */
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
   * @returns {Promise<Hint>}
   */
  async hint(question) {
    await this.#need(this.#opened().call("check_question", question));
    return this.#opened().call("hint", question);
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
   * Loads a size's model once, if it has one. After a failure, the next hint tries again.
   *
   * @param {string} size
   */
  #need(size) {
    const url = this.#catalogue.get(size);
    if (url && !this.#loads.has(size)) {
      const load = this.#load(url, size);
      load.catch(() => this.#loads.delete(size));
      this.#loads.set(size, load);
    }
    return this.#loads.get(size);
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
