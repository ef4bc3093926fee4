// The page's words, in the site's language. The command's report holds this file too.

import { STRINGS } from "./settings.js";
import { dateText, sizeText } from "./text.js";

/**
 * @param {string} key
 * @param {Record<string, unknown>} values For each `{name}` in the string.
 */
export function say(key, values = {}) {
  return STRINGS[key].replace(/\{(\w+)\}/g, (_, name) => String(values[name]));
}

/** @param {import("./game.js").GameName} name */
export function gameText({ size, game, daily, start }) {
  if (daily) return say("game.daily", { date: dateText(game) });
  return say(start ? "game.from_board" : "game.numbered", { size: sizeText(size), game });
}
