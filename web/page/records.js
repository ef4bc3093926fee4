// The tables in the records dialog.

import { byId, make } from "./dom.js";
import { linkTo } from "./link.js";
import { isUnfinished } from "./saved.js";
import { countText, dateText, sizeText, timeText } from "./text.js";
import { gameText, say } from "./words.js";

/** @import { Best, Saved } from "./saved.js" */

const DAYS_SHOWN = 14;
const OF_A_GAME = ["stat.score", "stat.top", "stat.moves", "stat.time"];
const OF_A_TALLY = ["records.games", "records.wins", "records.helped_wins"];

/** @param {Saved} saved */
export function drawRecords({ alone, helped, daily, games, tally = {} }) {
  const days = sorted(daily).reverse().slice(0, DAYS_SHOWN);
  const byDay = days.map(([game, best]) => row(dateText(game), best));
  const bySize = (/** @type {Record<string, Best>} */ records) =>
    sorted(records).map(([size, best]) => row(sizeText(size), best));
  const unfinished = games.filter(isUnfinished).map((game) => {
    const link = make("a", gameText(game));
    link.href = linkTo(game);
    return row(link, { ...game, moves: game.moves.length });
  });
  const counts = sorted(tally).map(([size, { started, wins, helpedWins }]) => [
    sizeText(size),
    ...[started, wins, helpedWins].map(countText),
  ]);
  const tables = [
    table("records.alone", ["records.size", ...OF_A_GAME], bySize(alone)),
    table("records.helped", ["records.size", ...OF_A_GAME], bySize(helped)),
    table("records.daily", ["records.day", ...OF_A_GAME], byDay),
    table("records.tally", ["records.size", ...OF_A_TALLY], counts),
    table("records.unfinished", ["records.carry_on", ...OF_A_GAME], unfinished),
  ].flat();
  const nothing = make("p", say("records.none"));
  byId("record-tables").replaceChildren(...(tables.length > 0 ? tables : [nothing]));
}

/**
 * @template Entry
 * @param {Record<string, Entry>} records
 */
function sorted(records) {
  return Object.entries(records).sort(([one], [other]) => one.localeCompare(other));
}

/**
 * @param {Node | string} name
 * @param {Best} best
 */
function row(name, { score, top, moves, ms }) {
  return [name, countText(score), String(top), countText(moves), timeText(ms)];
}

/**
 * @param {string} caption The key of a string, as the titles are.
 * @param {string[]} titles
 * @param {(Node | string)[][]} rows
 */
function table(caption, titles, rows) {
  if (rows.length === 0) return [];
  const head = make("thead", make("tr", ...titles.map((title) => make("th", say(title)))));
  const lines = rows.map((cells) => make("tr", ...cells.map((cell) => make("td", cell))));
  return [make("table", make("caption", say(caption)), head, make("tbody", ...lines))];
}
