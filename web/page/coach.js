// The review dialog: takes a game, has it judged in a Worker, and shows the result.

import { startSearcher } from "../engine/start.js";
import { causeText } from "./causes.js";
import { button, byId, classed, dialogById, make, write } from "./dom.js";
import { linkToReview, share } from "./link.js";
import { showReview } from "./review-view.js";
import { noteReview } from "./tab.js";
import { say } from "./words.js";

/** @import { Rows } from "../engine/index.js" */
/** @import { GameRecord, Judged } from "../engine/searcher.js" */

/**
 * @typedef {object} Listener
 * @property {(judged: Judged) => void} reviewed
 * @property {(board: Rows) => void} tryAgain
 * @property {(text: string) => boolean} takes Whether a text without moves is of use elsewhere.
 */

/** The module's own limit, which spares reading a larger file. */
const MAX_BYTES = 64 * 2 ** 20;

/**
 * A record as the module takes it. Only Windows' UTF-16, which names itself, is converted.
 *
 * @param {string | File} source
 * @returns {Promise<Uint8Array>}
 */
async function bytesOf(source) {
  if (typeof source === "string") return new TextEncoder().encode(source);
  if (source.size > MAX_BYTES) throw new Error("a record takes at most 64 MiB");
  const bytes = new Uint8Array(await source.arrayBuffer());
  const wide = { "255,254": "utf-16le", "254,255": "utf-16be" }[bytes.subarray(0, 2).join()];
  return wide ? bytesOf(new TextDecoder(wide).decode(bytes)) : bytes;
}

export class Coach {
  #dialog = dialogById("coach");
  #progress = /** @type {HTMLProgressElement} */ (byId("coach-progress"));
  #listener;
  /** @type {string | undefined} The record whose review the dialog holds. */
  #held;
  /** That of the review under way. Aborting it ends the Worker. */
  #work = new AbortController();
  /** @type {ReturnType<typeof showReview> | null} Updates a first result that is on show. */
  #update = null;

  /** @param {Listener} listener */
  constructor(listener) {
    this.#listener = listener;
    this.#dialog.addEventListener("close", () => {
      if (this.#dialog.open) return;
      this.#breakOff();
      noteReview(undefined);
    });
    const text = /** @type {HTMLTextAreaElement} */ (byId("coach-text"));
    const picker = /** @type {HTMLInputElement} */ (byId("coach-file"));
    byId("coach-start").addEventListener("click", () => this.#bring(text.value));
    picker.addEventListener("change", () => {
      if (picker.files?.[0]) this.review(picker.files[0]);
      picker.value = "";
    });
    addEventListener("dragover", (event) => event.preventDefault());
    addEventListener("drop", (event) => this.#take(event, event.dataTransfer));
    addEventListener("paste", (event) => this.#take(event, event.clipboardData));
  }

  /** Opens the dialog, with the review that it last showed. */
  open() {
    this.#breakOff();
    if (!this.#dialog.open) this.#dialog.showModal();
    this.#draw("");
    noteReview(this.#held);
  }

  /**
   * Reviews what the address held, which a reload must find even before the review is done.
   *
   * @param {string} link
   */
  follow(link) {
    this.review(link);
    noteReview(link);
  }

  /**
   * The last review stays, unless this one succeeds.
   *
   * @param {string | File} source Any record that `g2048 analyse` reads.
   */
  async review(source) {
    this.open();
    const { signal } = this.#work;
    this.#draw(say("review.working"), "working");
    this.#progress.removeAttribute("value");
    try {
      await this.#judge(source, signal);
    } catch (error) {
      if (signal.aborted) return;
      this.#breakOff();
      this.#draw(say("review.failed", { cause: causeText(error) }));
      byId("coach-status").scrollIntoView({ block: "nearest" });
      noteReview(this.#held);
    }
  }

  /** Ends the review under way. A first result that was never checked does not stay. */
  #breakOff() {
    this.#work.abort();
    this.#work = new AbortController();
    if (!this.#update) return;
    byId("coach-result").replaceChildren();
    [this.#update, this.#held] = [null, undefined];
  }

  /**
   * @param {string} status
   * @param {"working" | "checking" | "idle"} phase
   */
  #draw(status, phase = "idle") {
    write("coach-status", status);
    byId("coach-result").hidden = phase === "working";
    byId("coach-checking").hidden = phase !== "checking";
    byId("coach-import").hidden = phase !== "idle";
    this.#progress.hidden = phase === "idle";
    // The arrow keys step through a review that has the focus.
    const review = byId("coach-result").firstElementChild;
    if (review instanceof HTMLElement && !this.#update) review.focus({ preventScroll: true });
  }

  /** @param {Judged} judged */
  #show(judged) {
    const { review, record, done } = judged;
    this.#draw("", done ? "idle" : "checking");
    if (this.#update) {
      this.#update(review);
    } else {
      this.#update = showReview(byId("coach-result"), review, (board) => {
        this.#dialog.close();
        this.#listener.tryAgain(board);
      });
      byId("coach-result").append(keepsakes(record));
    }
    if (done) this.#update = null;
    this.#held = JSON.stringify(record);
    noteReview(this.#held);
    this.#listener.reviewed(judged);
  }

  /**
   * @param {string | File} source
   * @param {AbortSignal} signal
   */
  async #judge(source, signal) {
    const bytes = await bytesOf(source);
    const searcher = await startSearcher();
    try {
      signal.throwIfAborted();
      signal.addEventListener("abort", () => searcher.close());
      const judged = await searcher.review(bytes, (step) => {
        this.#progress.value = step.progress;
        if (step.review && !signal.aborted) this.#show(step);
      });
      this.#show(judged);
    } finally {
      searcher.close();
    }
  }

  /**
   * What is dropped or pasted anywhere but in a field is taken for a game, unless it would
   * break off a review.
   *
   * @param {Event} event
   * @param {DataTransfer | null} data
   */
  #take(event, data) {
    const isTyping = event.target instanceof Element && event.target.closest("input, textarea");
    const source = data?.files[0] ?? (isTyping ? "" : data?.getData("text"));
    if (!source) return;
    event.preventDefault();
    if (!this.#dialog.open || this.#progress.hidden) this.#bring(source);
  }

  /** @param {string | File} source */
  #bring(source) {
    if (typeof source === "string" && this.#listener.takes(source)) this.#dialog.close();
    else this.review(source);
  }
}

/** @param {GameRecord} record */
function keepsakes(record) {
  const save = () => {
    const href = URL.createObjectURL(new Blob([`${JSON.stringify(record)}\n`]));
    Object.assign(make("a"), { href, download: `${record.size}-game${record.game}.json` }).click();
    URL.revokeObjectURL(href);
  };
  const copy = async () => {
    const link = linkToReview(record);
    const isCopied = await share(link);
    write("coach-status", say(isCopied ? "notice.copied" : "notice.share_link", { link }));
  };
  return classed(
    "row",
    make("div", button(say("review.save"), save), button(say("review.copy"), copy)),
  );
}
