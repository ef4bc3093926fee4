// The tables in the records dialog.

import { byId, make } from "./dom.js";
import { linkTo } from "./link.js";
import { isUnfinished } from "./saved.js";
import { countText, dateText, gameText, sizeText, timeText } from "./text.js";

/** @import { Best, Saved } from "./saved.js" */

const DAYS_SHOWN = 14;

/** @param {Saved} saved */
export function drawRecords({ alone, helped, daily, games }) {
  const days = sorted(daily).reverse().slice(0, DAYS_SHOWN);
  const bySize = (/** @type {Record<string, Best>} */ records) =>
    sorted(records).map(([size, best]) => row(sizeText(size), best));
  const unfinished = games.filter(isUnfinished).map((game) => {
    const link = make("a", gameText(game));
    link.href = linkTo(game);
    return row(link, { ...game, moves: game.moves.length });
  });
  const tables = [
    table("On your own", "Size", bySize(alone)),
    table("With hints or autoplay", "Size", bySize(helped)),
    table(
      "Daily challenge",
      "Day",
      days.map(([game, best]) => row(dateText(game), best)),
    ),
    table("Unfinished games", "Carry on", unfinished),
  ].flat();
  const nothing = make("p", "Nothing yet: make a move.");
  byId("record-tables").replaceChildren(...(tables.length > 0 ? tables : [nothing]));
}

/** @param {Record<string, Best>} records */
function sorted(records) {
  return Object.entries(records).sort(([one], [other]) => one.localeCompare(other));
}

/**
 * @param {Node | string} name
 * @param {Best} best
 */
function row(name, { score, top, moves, ms }) {
  const cells = [name, countText(score), String(top), countText(moves), timeText(ms)];
  return make("tr", ...cells.map((cell) => make("td", cell)));
}

/**
 * @param {string} caption
 * @param {string} firstTitle
 * @param {HTMLElement[]} rows
 */
function table(caption, firstTitle, rows) {
  if (rows.length === 0) return [];
  const titles = [firstTitle, "Score", "Top tile", "Moves", "Time"];
  const head = make("thead", make("tr", ...titles.map((title) => make("th", title))));
  return [make("table", make("caption", caption), head, make("tbody", ...rows))];
}
