// Usage statistics. The server takes only these values: server/src/events.rs lists them.

import { maySend, send } from "./sending.js";

/** @import { Game, Milestone } from "./game.js" */

const BATCH_MS = 5000;
const MOST_EVENTS = 100;

/** Each range by the number that it stays below. */
const LOADING_SECONDS = { "<1 s": 1, "1-3 s": 3, "3-10 s": 10, "10+ s": Infinity };
const MOVES = { "<100": 100, "100-299": 300, "300-999": 1000, "1k-3k": 3000, "3k+": Infinity };
const MINUTES = { "<1 min": 1, "1-5 min": 5, "5-20 min": 20, "20+ min": Infinity };

/** In this order, since each browser also names those after it. */
const BROWSERS = {
  edge: /Edg(A|iOS)?\//,
  other: /OPR\/|SamsungBrowser\//,
  firefox: /Firefox\/|FxiOS\//,
  chrome: /Chrome\/|CriOS\//,
  safari: /Safari\//,
};

/** @type {object[]} */
const waiting = [];

/**
 * @param {Record<string, number>} ranges
 * @param {number} value
 */
const rangeOf = (ranges, value) => Object.keys(ranges).find((name) => value < ranges[name]);

function equipment() {
  const known = Object.entries(BROWSERS).find(([, mark]) => mark.test(navigator.userAgent));
  const handheld = Math.min(screen.width, screen.height) < 600 ? "phone" : "tablet";
  const device = matchMedia("(pointer: coarse)").matches ? handheld : "desktop";
  return { device, browser: known?.[0] ?? "other" };
}

/** A batch is sent once: a lost one costs less than one that counts twice. */
function flush() {
  if (waiting.length > 0) send("events", { events: waiting.splice(0) });
}

/** @param {Record<string, string | undefined>} event */
export function report(event) {
  if (!maySend()) return;
  waiting.push({ ...event, ...equipment() });
  if (waiting.length === MOST_EVENTS || document.hidden) flush();
  else if (waiting.length === 1) setTimeout(flush, BATCH_MS);
}

export function reportLoading() {
  report({ event: "load", loading: rangeOf(LOADING_SECONDS, performance.now() / 1000) });
}

/**
 * @param {Game} game
 * @param {Milestone[]} reached
 */
export function reportGame({ name, moves, ms, helped, ended, madeGoal }, reached) {
  const unusual = name.daily ? "daily" : name.start && "board";
  const kind = { size: name.size, mode: unusual ?? "normal" };
  if (reached.includes("start")) report({ event: "start", ...kind });
  if (reached.includes("hint")) report({ event: "hint", ...kind });
  const hints = helped ? "with" : "without";
  if (reached.includes("win")) report({ event: "win", ...kind, hints });
  if (!reached.includes("end")) return;
  const unwon = ended ? "ended" : "lost";
  report({
    event: "end",
    ...kind,
    result: madeGoal ? "won" : unwon,
    moves: rangeOf(MOVES, moves.length),
    time: rangeOf(MINUTES, ms / 60_000),
    hints,
  });
}

document.addEventListener("visibilitychange", flush);
addEventListener("pagehide", flush);
