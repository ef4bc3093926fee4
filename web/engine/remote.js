// The engine in a Worker, so that loading and searching never stall the page.

import { MODULE_URL } from "./module.js";

/** @import { Hint } from "./index.js" */
/** @import { Question } from "./question.js" */

/**
 * @typedef {object} Call
 * @property {(result: any) => void} resolve
 * @property {(error: Error) => void} reject
 * @property {(share: number) => void} [report]
 */

export class RemoteSearcher {
  #worker;
  #lastId = 0;
  /** @type {Map<number, Call>} */
  #waiting = new Map();
  /** @type {Error | null} */
  #stopped = null;

  /** @param {Worker} worker */
  constructor(worker) {
    this.#worker = worker;
    worker.addEventListener("message", ({ data: { id, result, error, progress } }) => {
      const call = this.#waiting.get(id);
      if (progress !== undefined) return call?.report?.(progress);
      this.#waiting.delete(id);
      if (error === undefined) call?.resolve(result);
      else call?.reject(new Error(error));
    });
    worker.addEventListener("error", ({ message }) => {
      this.#stop(`the hint engine's Worker failed: ${message ?? "worker.js could not be loaded"}`);
    });
  }

  /** Null where a browser allows no Worker: for an engine from another origin than the page's. */
  static start() {
    // Trying would not tell: Firefox refuses such a Worker later, by an event.
    if (MODULE_URL.origin !== globalThis.origin) return null;
    return new RemoteSearcher(
      new Worker(new URL("./worker.js", import.meta.url), { type: "module" }),
    );
  }

  /**
   * @param {string} models
   * @returns {Promise<void>}
   */
  open(models) {
    return this.#ask({ models });
  }

  /**
   * @param {Question} question
   * @returns {Promise<Hint>}
   */
  hint(question) {
    return this.#ask({ question });
  }

  /**
   * @param {string} record
   * @param {(share: number) => void} report
   * @returns {Promise<import("./searcher.js").Judged>}
   */
  review(record, report) {
    return this.#ask({ record }, report);
  }

  close() {
    this.#stop("the hint engine is closed");
  }

  /**
   * @param {object} message
   * @param {Call["report"]} [report]
   * @returns {Promise<any>}
   */
  #ask(message, report) {
    if (this.#stopped) return Promise.reject(this.#stopped);
    return new Promise((resolve, reject) => {
      const id = ++this.#lastId;
      this.#waiting.set(id, { resolve, reject, report });
      this.#worker.postMessage({ id, ...message });
    });
  }

  /** @param {string} reason */
  #stop(reason) {
    this.#stopped = new Error(reason);
    this.#worker.terminate();
    for (const { reject } of this.#waiting.values()) reject(this.#stopped);
    this.#waiting.clear();
  }
}
