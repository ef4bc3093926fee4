// The review dialog: takes a game, has it judged in a Worker, and shows the result.

import { startSearcher } from "../engine/start.js";
import { causeText } from "./causes.js";
import { byId, dialogById, make, write } from "./dom.js";
import { linkTo, share } from "./link.js";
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
 * 2048verse's format is defined in UTF-8 and in Latin-1.
 *
 * @param {File} file
 */
async function textOf(file) {
  if (file.size > MAX_BYTES) throw new Error("a record takes at most 64 MiB");
  /** @type {(encoding: string) => Promise<string>} */
  const read = (encoding) =>
    new Promise((resolve, reject) => {
      const reader = new FileReader();
      reader.onload = () => resolve(String(reader.result));
      reader.onerror = () => reject(reader.error);
      reader.readAsText(file, encoding);
    });
  const text = await read("utf-8");
  return text.includes("\ufffd") ? read("latin1") : text;
}

export class Coach {
  #dialog = dialogById("coach");
  #progress = /** @type {HTMLProgressElement} */ (byId("coach-progress"));
  #listener;
  /** @type {string | undefined} The record whose review the dialog holds. */
  #held;
  /** That of the review under way. Aborting it ends the Worker. */
  #work = new AbortController();

  /** @param {Listener} listener */
  constructor(listener) {
    this.#listener = listener;
    this.#dialog.addEventListener("close", () => {
      if (this.#dialog.open) return;
      this.#work.abort();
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
    this.#work.abort();
    this.#work = new AbortController();
    if (!this.#dialog.open) this.#dialog.showModal();
    this.#draw("", false);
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
    this.#draw(say("review.working"), true);
    this.#progress.removeAttribute("value");
    try {
      const judged = await this.#judged(source, signal);
      this.#draw("", false);
      this.#show(judged);
    } catch (error) {
      if (signal.aborted) return;
      this.#draw(say("review.failed", { cause: causeText(error) }), false);
      byId("coach-status").scrollIntoView({ block: "nearest" });
    }
    noteReview(this.#held);
  }

  /**
   * @param {string} status
   * @param {boolean} isWorking
   */
  #draw(status, isWorking) {
    write("coach-status", status);
    this.#progress.hidden = !isWorking;
    for (const id of ["coach-result", "coach-import"]) byId(id).hidden = isWorking;
    // The arrow keys step through a review that has the focus.
    const review = byId("coach-result").firstElementChild;
    if (review instanceof HTMLElement) review.focus({ preventScroll: true });
  }

  /** @param {Judged} judged */
  #show(judged) {
    showReview(byId("coach-result"), judged.review, (board) => {
      this.#dialog.close();
      this.#listener.tryAgain(board);
    });
    byId("coach-result").append(this.#keepsakes(judged.record));
    this.#held = JSON.stringify(judged.record);
    this.#listener.reviewed(judged);
  }

  /**
   * @param {string | File} source
   * @param {AbortSignal} signal
   */
  async #judged(source, signal) {
    const text = typeof source === "string" ? source : await textOf(source);
    const searcher = await startSearcher();
    try {
      signal.throwIfAborted();
      signal.addEventListener("abort", () => searcher.close());
      return await searcher.review(text, (done) => (this.#progress.value = done));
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

  /** @param {GameRecord} record */
  #keepsakes(record) {
    const save = make("button", say("review.save"));
    save.addEventListener("click", () => {
      const href = URL.createObjectURL(new Blob([`${JSON.stringify(record)}\n`]));
      Object.assign(make("a"), {
        href,
        download: `${record.size}-game${record.game}.json`,
      }).click();
      URL.revokeObjectURL(href);
    });
    const copy = make("button", say("review.copy"));
    copy.addEventListener("click", async () => {
      const link = `${linkTo({ ...record, daily: false })}#moves=${record.moves}`;
      write(
        "coach-status",
        say((await share(link)) ? "notice.copied" : "notice.share_link", { link }),
      );
    });
    // A link holds neither given tiles nor unusual ones.
    copy.hidden = "tiles" in record || record.spawns[4] !== 0.1 || record.spawns[2] !== 0.9;
    return Object.assign(make("div", save, copy), { className: "row" });
  }
}
