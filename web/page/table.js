// A table with a caption. The command's report holds this file too.

import { make } from "./dom.js";
import { say } from "./words.js";

/**
 * @param {string} caption The key of a string, as the titles are.
 * @param {string[]} titles
 * @param {(Node | string)[][]} rows
 * @returns No element if there is no row.
 */
export function table(caption, titles, rows) {
  if (rows.length === 0) return [];
  const head = make("thead", make("tr", ...titles.map((title) => make("th", say(title)))));
  const lines = rows.map((cells) => make("tr", ...cells.map((cell) => make("td", cell))));
  return [make("table", make("caption", say(caption)), head, make("tbody", ...lines))];
}
