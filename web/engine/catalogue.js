// A folder's index.json. It tells a size that has no model from a model that has gone missing.

import { withFile } from "./files.js";

const VERSION = 1;

/** @typedef {Map<string, { model: URL, endgames: URL | null }>} Catalogue The files of each size. */

/**
 * @param {URL} folder
 * @returns {Promise<Catalogue>}
 */
export function readCatalogue(folder) {
  const base = new URL(folder);
  if (!base.pathname.endsWith("/")) base.pathname += "/";
  return withFile(new URL("index.json", base), (bytes) => {
    const { version, sizes, endgames = [] } = JSON.parse(new TextDecoder().decode(bytes)) ?? {};
    if (version > VERSION) {
      throw new Error(`it has version ${version}, and this engine reads version ${VERSION}`);
    }
    const isList = Array.isArray(sizes) && sizes.every((size) => /^[2-8]x[2-8]$/.test(size));
    if (version !== VERSION || !isList || !Array.isArray(endgames)) {
      throw new Error(`expected a list of models, such as {"version": 1, "sizes": ["4x4"]}`);
    }
    const files = (/** @type {string} */ size) => ({
      model: new URL(`${size}.hint`, base),
      endgames: endgames.includes(size) ? new URL(`${size}.endgames`, base) : null,
    });
    return new Map(sizes.map((size) => [size, files(size)]));
  });
}
