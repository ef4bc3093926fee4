// A caller's board and options as text, which the module checks as the command line does.

/** @import { Board, HintOptions } from "./index.js" */
/** @typedef {{ board: string, options: string[] }} Question */

/**
 * @param {Board} board
 * @param {HintOptions} options
 * @returns {Question}
 */
export function toQuestion(board, options) {
  if (typeof board !== "string" && (typeof board !== "object" || board === null)) {
    throw new TypeError("give the board as an array of rows, such as [[2, 0], [0, 4]]");
  }
  if (typeof options !== "object" || options === null) {
    throw new TypeError("give the options as an object, such as { ms: 20 }");
  }
  const given = Object.entries(options).filter(([, value]) => value !== undefined);
  return {
    board: typeof board === "string" ? board : JSON.stringify(board, plain),
    options: given.map(([key, value]) => `${key}=${value}`),
  };
}

/**
 * JSON has no typed arrays or big integers, and would turn NaN into null: an empty cell.
 *
 * @param {string} _key
 * @param {unknown} value
 * @returns {unknown}
 */
function plain(_key, value) {
  if (ArrayBuffer.isView(value)) return Object.values(value);
  if (typeof value === "bigint") return Number(value);
  return typeof value === "number" && !Number.isFinite(value) ? String(value) : value;
}
