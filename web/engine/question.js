// A caller's board and options as text, which the module checks as the command line does.

/** @import { Board, HintOptions } from "./index.js" */
/** @typedef {{ board: string, options: string[], spawns?: string }} Question */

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
  const { spawns, signal, ...search } = options;
  if (signal !== undefined && !(signal instanceof AbortSignal)) {
    throw new TypeError("give the signal as an AbortController's");
  }
  const given = Object.entries(search).filter(([, value]) => value !== undefined);
  return {
    board: typeof board === "string" ? board : JSON.stringify(board, plain),
    options: given.map(([key, value]) => `${key}=${value}`),
    spawns: spawns === undefined ? undefined : spawnsText(spawns),
  };
}

/** @param {NonNullable<HintOptions["spawns"]>} spawns */
export function spawnsText(spawns) {
  if (typeof spawns === "string") return spawns;
  if (Object.prototype.toString.call(spawns) !== "[object Object]") {
    throw new TypeError("give spawns as tiles with their chances, such as { 2: 0.9, 4: 0.1 }");
  }
  const entries = Object.entries(spawns);
  return entries.map(([tile, chance]) => `${tile}:${chance}`).join();
}

/**
 * JSON has no typed arrays or big integers, and would turn Infinity into null: an empty cell. So is
 * NaN in a pasted table, but from a program it is a slip.
 *
 * @param {string} _key
 * @param {unknown} value
 * @returns {unknown}
 */
function plain(_key, value) {
  if (ArrayBuffer.isView(value)) return Object.values(value);
  if (Number.isNaN(value)) throw new TypeError("`NaN` is not a tile");
  if (typeof value === "bigint") return Number(value);
  return typeof value === "number" && !Number.isFinite(value) ? String(value) : value;
}
