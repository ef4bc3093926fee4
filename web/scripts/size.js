// The engine's download size.

import { readFileSync, readdirSync } from "node:fs";
import { gzipSync } from "node:zlib";

/** The module and the scripts, each compressed by itself at gzip's default level. */
export function compressedEngineBytes() {
  const folder = new URL("../engine/", import.meta.url);
  const names = readdirSync(folder).filter((name) => /\.(js|wasm)$/.test(name));
  const sizes = names.map((name) => gzipSync(readFileSync(new URL(name, folder))).length);
  return sizes.reduce((sum, size) => sum + size);
}
