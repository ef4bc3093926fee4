// A folder's index.json. It tells a size that has no model from a model that has gone missing.

import { withFile } from "./files.js";

const VERSION = 1;

/**
 * @param {URL} folder
 * @returns {Promise<Map<string, URL>>} The model of each size.
 */
export function readCatalogue(folder) {
  const base = new URL(folder);
  if (!base.pathname.endsWith("/")) base.pathname += "/";
  return withFile(new URL("index.json", base), (bytes) => {
    const { version, sizes } = JSON.parse(new TextDecoder().decode(bytes)) ?? {};
    if (version > VERSION) {
      throw new Error(`it has version ${version}, and this engine reads version ${VERSION}`);
    }
    const isList = Array.isArray(sizes) && sizes.every((size) => /^[2-8]x[2-8]$/.test(size));
    if (version !== VERSION || !isList) {
      throw new Error(`expected a list of models, such as {"version": 1, "sizes": ["4x4"]}`);
    }
    return new Map(sizes.map((size) => [size, new URL(`${size}.hint`, base)]));
  });
}
