// Links: ?size=4x4&game=7&view=flat, ?board=2+0/0+4, or ?daily. With #moves=LDR they open a review.

import { spawnsText } from "../engine/question.js";
import { HAS_DAILY } from "./game.js";
import { say } from "./words.js";

/** @import { GameRecord } from "../engine/searcher.js" */
/** @import { GameName } from "./game.js" */

/**
 * @typedef {"3d" | "flat"} View
 * @typedef {{ size?: string, game?: string, daily?: string, view?: View, board?: string }} Link
 */

/**
 * How to read each parameter.
 *
 * @type {Record<string, (text: string) => string | null>}
 */
const PARAMETERS = {
  size: (text) => {
    const sides = /^([2-8])(?:[x×]([2-8]))?$/.exec(text);
    return sides && `${sides[1]}x${sides[2] ?? sides[1]}`;
  },
  game: (text) => (/^\d+$/.test(text) && BigInt(text) < 2n ** 64n ? String(BigInt(text)) : null),
  daily: (text) => (/^(\d{8})?$/.test(text) ? text : null),
  view: (text) => (text === "3d" || text === "flat" ? text : null),
  board: (text) => (/^[\d /]+$/.test(text) ? text : null),
};

/** What sites add to the links that they pass on, which is no fault of the link's. */
const TRACKING = /^(utm_|mc_|_)|(clid|braid|shid)$|^(igsh|ref|ref_src|si|source)$/;

/** What a mail or a chat takes into a link from the sentence around it. */
const SENTENCE_END = /([.,;!)]|%E3%80%8[12].*|%EF%BC%8[19].*)+$/i;

/** More than this would cover the board. */
const MAX_FAULTS = 3;

/**
 * @param {string} search
 * @returns {{ link: Link, faults: string[] }} Each fault is about a parameter that was left out.
 */
export function readLink(search) {
  /** @type {Record<string, string>} */
  const link = {};
  const faults = [];
  for (const [name, text] of new URLSearchParams(search.replace(SENTENCE_END, ""))) {
    if (!Object.hasOwn(PARAMETERS, name)) {
      if (!TRACKING.test(name)) faults.push(say("link.strange", { name: quoted(name) }));
      continue;
    }
    const expected = say(`link.${name}`);
    const value = PARAMETERS[name](text.trim().toLowerCase());
    if (value === null) faults.push(say("link.invalid", { name, text: quoted(text), expected }));
    else if ((link[name] ??= value) !== value) faults.push(say("link.twice", { name }));
  }
  if ("daily" in link && !HAS_DAILY) {
    faults.push(say("link.no_daily"));
    delete link.daily;
  }
  if ("daily" in link && (link.size ?? "4x4") !== "4x4") {
    faults.push(say("link.daily_size", { text: quoted(link.size) }));
  }
  if ("daily" in link && "game" in link) {
    faults.push(say("link.daily_game", { text: quoted(link.game) }));
  }
  if ("daily" in link && "board" in link) {
    faults.push(say("link.daily_board"));
  }
  return { link, faults: faults.slice(0, MAX_FAULTS) };
}

/**
 * The query of the first link in a text that names a board or a game, or null.
 *
 * @param {string} text
 */
export function queryIn(text) {
  const query = /\?(?:[^\s#]*&)?(?:board|game|daily)\b[!$-;=?-~]*/.exec(text)?.[0];
  return query?.replace(SENTENCE_END, "") ?? null;
}

/**
 * The board of the link in a text, or else the text itself.
 *
 * @param {string} text
 */
export function boardIn(text) {
  return new URLSearchParams(queryIn(text) ?? "").get("board") ?? text;
}

/** @param {string} text */
function quoted(text) {
  return `“${text.slice(0, 30)}”`;
}

/**
 * It names no view: a friend has a taste of their own.
 *
 * @param {GameName} name
 */
export function linkTo({ size, game, daily, start }) {
  const url = new URL(location.href);
  url.search = String(new URLSearchParams(daily ? { daily: game } : { size, game }));
  url.hash = "";
  if (start) url.searchParams.set("board", start.map((row) => row.join(" ")).join("/"));
  return url.href;
}

/**
 * The link to a game's review. One that its number does not repeat is all in the fragment, whose
 * length no server limits, and opens no game behind its review.
 *
 * @param {GameRecord} record
 */
export function linkToReview(record) {
  const { moves, spawns, tiles } = record;
  const [page, query] = linkTo({ ...record, daily: false }).split("?");
  const isUsual = spawns[2] === 0.9 && spawns[4] === 0.1;
  if (isUsual && !tiles) return `${page}?${query}#moves=${moves}`;
  const digits = tiles?.map(
    ([row, column, tile]) => `${row}${column}${Math.log2(tile).toString(36)}`,
  );
  const rest = `spawns=${spawnsText(spawns)}&tiles=${digits?.join("") ?? ""}`;
  return `${page}?#moves=${moves}&${query}&${rest}`.replace(/&tiles=$/, "");
}

/**
 * @param {string} text
 * @returns {Promise<boolean>} Whether it was copied. Plain HTTP has no clipboard, and a user may deny it.
 */
export async function share(text) {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    return false;
  }
}
