// The native binary, which `cargo build` has to have built, unless `G2048_BINARY` names another.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";

export const ROOT = resolve(import.meta.dirname, "../../..");
const BINARY =
  process.env.G2048_BINARY ??
  resolve(ROOT, process.env.CARGO_TARGET_DIR ?? "target", "debug/g2048");

/**
 * Runs a command with `--json`.
 *
 * @param {string[]} words
 * @returns {any[]} The objects that it printed.
 */
export function g2048(words, input = "") {
  const options = { input, encoding: "utf8", maxBuffer: Infinity, stdio: "pipe" };
  const lines = execFileSync(BINARY, [...words, "--json"], options)
    .trim()
    .split("\n");
  return lines.map((line) => JSON.parse(line));
}

/**
 * The command's hint at the agent's own budget, which a single question would exceed.
 *
 * @param {string} board
 */
export function nativeHint(board, agent = "builtin") {
  return g2048(["hint", "--batch", "--agent", agent], board)[0];
}

/** A folder that lasts as long as this process. */
export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), "g2048-"));
  process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** A new folder from `g2048 site`. */
export function writeSite(flags = []) {
  return g2048(["site", "--out", scratchFolder(), ...flags])[0].out;
}

/**
 * Starts `g2048 serve` on a free port.
 *
 * @param {string[]} flags
 * @returns {Promise<{ url: string, close: () => void }>}
 */
export async function serve(flags = []) {
  const words = ["serve", "--port", "0", "--json", ...flags];
  const server = spawn(BINARY, words, { stdio: ["ignore", "pipe", "inherit"] });
  const close = () => server.kill();
  process.on("exit", close);
  server.on("exit", () => process.off("exit", close));
  const [first] = await Promise.race([
    once(createInterface(server.stdout), "line"),
    once(server, "exit"),
  ]);
  if (typeof first !== "string") throw new Error(`g2048 serve ended with status ${first}`);
  return { url: JSON.parse(first).url, close };
}
