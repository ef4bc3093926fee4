// The engine in a Worker, so that loading and searching never stall the page.

import { MODULE_URL } from "./module.js";

/** @import { Hint } from "./index.js" */
/** @import { Question } from "./question.js" */

/**
 * @typedef {object} Call
 * @property {object} message
 * @property {(result: any) => void} resolve
 * @property {(error: Error) => void} reject
 * @property {(step: any) => void} [report]
 */

/** A search cannot be told to stop. One that outlasts its cancelling by this is worth a new Worker. */
const GRACE_MS = 100;

export class RemoteSearcher {
  #worker = this.#newWorker();
  #models = "";
  #isReopening = false;
  #lastId = 0;
  /** @type {Map<number, Call>} */
  #waiting = new Map();
  /** @type {Error | null} */
  #stopped = null;

  /** Null where a browser allows no Worker: for an engine from another origin than the page's. */
  static start() {
    // Trying would not tell: Firefox refuses such a Worker later, by an event.
    return MODULE_URL.origin === globalThis.origin ? new RemoteSearcher() : null;
  }

  #newWorker() {
    const worker = new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
    worker.addEventListener("message", ({ data: { id, result, error, progress } }) => {
      if (worker !== this.#worker) return;
      const call = this.#waiting.get(id);
      if (progress !== undefined) return call?.report?.(progress);
      this.#waiting.delete(id);
      if (error === undefined) call?.resolve(result);
      else call?.reject(new Error(error));
    });
    worker.addEventListener("error", ({ message }) => {
      this.#stop(`the hint engine's Worker failed: ${message ?? "worker.js could not be loaded"}`);
    });
    return worker;
  }

  /**
   * @param {string} models
   * @returns {Promise<void>}
   */
  open(models) {
    this.#models = models;
    return this.#ask({ models });
  }

  /**
   * @param {Question} question
   * @param {{ signal?: AbortSignal }} hooks
   * @returns {Promise<Hint>}
   */
  hint(question, { signal } = {}) {
    const id = this.#lastId + 1;
    const breakOff = () => setTimeout(() => this.#breakOff(id), GRACE_MS);
    const searching = () =>
      signal?.aborted ? breakOff() : signal?.addEventListener("abort", breakOff);
    const answer = this.#ask({ question, isCancellable: Boolean(signal) }, searching);
    return answer.finally(() => signal?.removeEventListener("abort", breakOff));
  }

  /**
   * @param {Uint8Array} record
   * @param {Call["report"]} report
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
      this.#waiting.set(id, { message, resolve, reject, report });
      if (!this.#isReopening) this.#worker.postMessage({ id, ...message });
    });
  }

  /**
   * Ends a search that still runs, and puts the other questions to a new Worker.
   *
   * @param {number} searchId
   */
  async #breakOff(searchId) {
    this.#waiting.get(searchId)?.reject(new Error("the hint was cancelled"));
    if (!this.#waiting.delete(searchId) || this.#isReopening) return;
    this.#worker.terminate();
    this.#worker = this.#newWorker();
    const opened = this.open(this.#models);
    this.#isReopening = true;
    await opened.catch((error) => this.#stop(error.message));
    this.#isReopening = false;
    for (const [id, { message }] of this.#waiting) this.#worker.postMessage({ id, ...message });
  }

  /** @param {string} reason */
  #stop(reason) {
    this.#stopped = new Error(reason);
    this.#worker.terminate();
    for (const { reject } of this.#waiting.values()) reject(this.#stopped);
    this.#waiting.clear();
  }
}
