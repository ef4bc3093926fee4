// The review dialog: takes a game, has it judged in a Worker, and shows the result.

import { startSearcher } from "../engine/start.js";
import { byId, make, write } from "./dom.js";
import { linkTo, share } from "./link.js";
import { showReview } from "./review-view.js";
import { errorText } from "./text.js";
import { say } from "./words.js";

/** @import { Rows } from "../engine/index.js" */
/** @import { GameRecord } from "../engine/searcher.js" */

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
  #dialog = /** @type {HTMLDialogElement} */ (byId("coach"));
  #progress = /** @type {HTMLProgressElement} */ (byId("coach-progress"));
  #tryAgain;
  /** That of the review under way. Aborting it ends the Worker. */
  #work = new AbortController();

  /** @param {(board: Rows) => void} tryAgain */
  constructor(tryAgain) {
    this.#tryAgain = tryAgain;
    this.#dialog.addEventListener("close", () => this.#dialog.open || this.#work.abort());
    const text = /** @type {HTMLTextAreaElement} */ (byId("coach-text"));
    const picker = /** @type {HTMLInputElement} */ (byId("coach-file"));
    byId("coach-start").addEventListener("click", () => this.review(text.value));
    picker.addEventListener("change", () => {
      if (picker.files?.[0]) this.review(picker.files[0]);
      picker.value = "";
    });
    addEventListener("dragover", (event) => event.preventDefault());
    addEventListener("drop", (event) => this.#take(event, event.dataTransfer));
    addEventListener("paste", (event) => this.#take(event, event.clipboardData));
  }

  /** Opens the dialog, with no game. */
  open() {
    this.#work.abort();
    this.#work = new AbortController();
    byId("coach-result").replaceChildren();
    write("coach-status", "");
    this.#progress.hidden = true;
    byId("coach-import").hidden = false;
    if (!this.#dialog.open) this.#dialog.showModal();
  }

  /** @param {string | File} source Any record that `g2048 analyse` reads. */
  async review(source) {
    this.open();
    const { signal } = this.#work;
    byId("coach-import").hidden = true;
    write("coach-status", say("review.working"));
    this.#progress.hidden = false;
    this.#progress.removeAttribute("value");
    try {
      const { review, record } = await this.#judged(source, signal);
      write("coach-status", "");
      showReview(byId("coach-result"), review, (board) => {
        this.#dialog.close();
        this.#tryAgain(board);
      });
      byId("coach-result").append(this.#keepsakes(record));
    } catch (error) {
      if (signal.aborted) return;
      write("coach-status", say("review.failed", { cause: errorText(error) }));
    }
    this.#progress.hidden = true;
    byId("coach-import").hidden = false;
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
   * What is dropped or pasted anywhere but in a field is taken for a game.
   *
   * @param {Event} event
   * @param {DataTransfer | null} data
   */
  #take(event, data) {
    const isTyping = event.target instanceof Element && event.target.closest("input, textarea");
    const source = data?.files[0] ?? (isTyping ? "" : data?.getData("text"));
    if (!source) return;
    event.preventDefault();
    this.review(source);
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
