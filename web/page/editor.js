// The dialog in which a position is set up.

import { causeText } from "./causes.js";
import { byId, dialogById, make, setVariables, write } from "./dom.js";
import { boardIn } from "./link.js";
import { say } from "./words.js";

/** @import { Rows } from "../engine/index.js" */
/** @import { Module } from "../engine/module.js" */

export class Editor {
  #dialog = dialogById("editor");
  #module;
  /** @type {HTMLInputElement[][]} */
  #fields = [];

  /**
   * @param {Module} module
   * @param {(board: Rows, hinting: boolean) => void} play
   */
  constructor(module, play) {
    this.#module = module;
    for (const [id, hinting] of Object.entries({ "editor-hint": true, "editor-play": false })) {
      byId(id).addEventListener("click", () => {
        const board = this.#read(this.#written());
        if (!board) return;
        this.#dialog.close();
        play(board, hinting);
      });
    }
    byId("editor-clear").addEventListener("click", () => {
      this.#fill(this.#fields.map((row) => row.map(() => 0)));
    });
    this.#dialog.addEventListener("input", () => write("editor-status", ""));
    this.#dialog.addEventListener("paste", (event) => {
      const text = event.clipboardData?.getData("text") ?? "";
      // One word is one tile, and is left to its field.
      if (!/\W/.test(text.trim())) return;
      event.preventDefault();
      event.stopPropagation();
      const board = this.#read(text);
      if (board) this.#fill(board);
    });
  }

  /** @param {Rows} board */
  open(board) {
    this.#fill(board);
    if (!this.#dialog.open) this.#dialog.showModal();
  }

  /**
   * Opens with the board that a text holds, if it is one.
   *
   * @param {string} text
   */
  offer(text) {
    const board = this.#read(text);
    if (board) this.open(board);
    return board !== null;
  }

  /** As JSON, in which each field stays one cell whatever was typed. */
  #written() {
    const tile = (/** @type {HTMLInputElement} */ { value }) => value.replace(/[\s,]/g, "") || "0";
    return JSON.stringify(this.#fields.map((row) => row.map(tile)));
  }

  /**
   * @param {string} text
   * @returns {Rows | null} Null after a fault, which is shown.
   */
  #read(text) {
    try {
      /** @type {Rows} */
      const board = this.#module.call("read_board", boardIn(text));
      if (board.flat().some(Boolean)) return board;
      write("editor-status", say("editor.empty"));
    } catch (error) {
      write("editor-status", say("editor.fault", { cause: causeText(error) }));
    }
    return null;
  }

  /** @param {Rows} board */
  #fill(board) {
    this.#fields = board.map((tiles, row) => tiles.map((tile, column) => field(tile, row, column)));
    setVariables(byId("editor-cells"), { columns: board[0].length });
    byId("editor-cells").replaceChildren(...this.#fields.flat());
    write("editor-status", "");
  }
}

/**
 * @param {number} tile
 * @param {number} row
 * @param {number} column
 */
function field(tile, row, column) {
  const input = Object.assign(make("input"), { inputMode: "numeric", value: `${tile || ""}` });
  input.setAttribute("aria-label", say("label.cell", { row: row + 1, column: column + 1 }));
  input.className = "digits";
  const restyle = () => {
    setVariables(input, { length: input.value.length });
    const rank = Math.log2(Number(input.value));
    input.dataset.rank = String(Number.isInteger(rank) ? rank : 0);
  };
  input.addEventListener("input", restyle);
  input.addEventListener("focus", () => input.select());
  restyle();
  return input;
}
