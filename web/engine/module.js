// Calls into the WebAssembly module. src/exports.rs is the other half.

import { withFile } from "./files.js";

/**
 * @typedef {"read_model" | "use_model" | "expect_endgames" | "read_endgames"
 *   | "check_question" | "hint" | "start_game" | "step" | "undo"
 *   | "read_board" | "start_review" | "advance_review"} Operation
 * @typedef {Record<Operation, () => number> & {
 *   memory: WebAssembly.Memory,
 *   reserve: (length: number) => number,
 *   reply_length: () => number,
 * }} Exports
 */

/** Bundlers know this form, and put the address of their own copy here. */
export const MODULE_URL = new URL("./g2048.wasm", import.meta.url);

export class Module {
  #exports;

  /** @param {Exports} exports */
  constructor(exports) {
    this.#exports = exports;
  }

  static load(url = MODULE_URL) {
    // From bytes, because compiling a stream insists on a MIME type.
    return withFile(url, async (bytes) => {
      const host = { now: () => performance.now() };
      const { instance } = await WebAssembly.instantiate(bytes, { host });
      return new Module(/** @type {Exports} */ (instance.exports));
    });
  }

  /** The memory never shrinks, so this is also its peak. */
  get memoryBytes() {
    return this.#exports.memory.buffer.byteLength;
  }

  /**
   * @param {Operation} operation
   * @param {unknown} input A file's bytes, or a value to pass as JSON.
   * @returns {any} The reply. A refusal is thrown.
   */
  call(operation, input = null) {
    const { memory, reserve, reply_length } = this.#exports;
    const bytes =
      input instanceof Uint8Array ? input : new TextEncoder().encode(JSON.stringify(input));
    // Any call may grow the memory, which replaces its buffer, so views are made afterwards.
    const inputAt = reserve(bytes.length) >>> 0;
    new Uint8Array(memory.buffer, inputAt).set(bytes);
    const replyAt = this.#exports[operation]() >>> 0;
    const text = new TextDecoder().decode(new Uint8Array(memory.buffer, replyAt, reply_length()));
    const reply = JSON.parse(text);
    if ("error" in reply) throw new Error(reply.error);
    return reply.ok;
  }
}
