// A game's value as a curve, with its mistakes marked. The command's report holds this file too.

import { make } from "./dom.js";
import { shortText } from "./text.js";
import { say } from "./words.js";

/** @import { Reviewed, ReviewedMove } from "./review-view.js" */

/** The picture is stretched to its box, so these are only its own units. */
const [WIDTH, HEIGHT] = [1000, 100];
/** More marks than this would hide the curve. */
const MOST_MARKS = 60;
const MARKED = ["inaccuracy", "mistake", "blunder"];

/**
 * @param {string} tag
 * @param {Record<string, string>} attributes
 */
function shape(tag, attributes) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  return made;
}

/**
 * Each move's height, from 0 to 1. Chances keep their own scale, beside that of the other values.
 *
 * @param {ReviewedMove[]} moves
 */
function scaled(moves) {
  const values = moves.filter(({ unit }) => unit !== "chance").map(({ value }) => value);
  values.sort((one, other) => one - other);
  // A heuristic's rating of a board near death is far below all others.
  const low = Math.min(0, values[Math.floor(values.length / 20)] ?? 0);
  const high = values.at(-1) ?? 0;
  const heights = moves.map(({ unit, value }) =>
    unit === "chance" ? value : Math.max(0, (value - low) / (high - low || 1)),
  );
  return { heights, low, high };
}

/**
 * @param {Reviewed} review
 * @param {(index: number) => void} choose Called with the move that was pointed at.
 */
export function makeCurve({ moves, worst, unluckiest }, choose) {
  const { heights, low, high } = scaled(moves);
  const across = (/** @type {number} */ index) => index / moves.length;
  const picture = shape("svg", { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, preserveAspectRatio: "none" });
  const legend = make("p");
  const isRated = high <= 0;
  const names = {
    value: say(isRated ? "curve.rating" : "curve.points", {
      low: shortText(low),
      high: shortText(high),
    }),
    chance: say("curve.chance"),
  };
  for (const [series, name] of Object.entries(names)) {
    const belongs = (/** @type {number} */ index) =>
      index >= 0 && (moves[index].unit === "chance") === (series === "chance");
    const steps = heights.map((height, index) => {
      if (!belongs(index)) return "";
      const [x, y] = [across(index) * WIDTH, (1 - height) * HEIGHT];
      return `${belongs(index - 1) ? "L" : "M"}${x.toFixed(1)} ${y.toFixed(1)}h0`;
    });
    if (!steps.some(Boolean)) continue;
    picture.append(shape("path", { class: series, d: steps.join("") }));
    legend.append(keyed(series, name));
  }

  const cursor = make("i");
  cursor.className = "cursor";
  const plot = make("div", picture, cursor);
  plot.className = "plot";
  const faults = moves.filter(({ grade }) => MARKED.includes(grade));
  faults.sort((one, other) => one.ratio - other.ratio);
  const isMarked = (/** @type {ReviewedMove} */ move, /** @type {number} */ place) =>
    place < MOST_MARKS || worst.includes(move.number);
  const marks = [
    ...moves
      .filter(({ number }) => unluckiest.includes(number))
      .map((move) => ({ move, kind: "luck" })),
    ...faults
      .filter(isMarked)
      .map((move) => ({ move, kind: move.grade }))
      .reverse(),
  ];
  for (const { move, kind } of marks) {
    const [mark, index] = [keyed(kind, ""), move.number - moves[0].number];
    mark.title = say("curve.mark", { number: move.number, grade: say(`grade.${kind}`) });
    mark.dataset.index = String(index);
    mark.style.left = `${100 * across(index)}%`;
    mark.style.bottom = `${100 * heights[index]}%`;
    plot.append(mark);
  }
  for (const kind of [...MARKED, "luck"].filter((one) => marks.some((mark) => mark.kind === one))) {
    legend.append(keyed(kind, say(`grade.${kind}`)));
  }
  plot.addEventListener("click", ({ target, clientX }) => {
    const { left, width } = plot.getBoundingClientRect();
    const marked = target instanceof HTMLElement ? target.dataset.index : undefined;
    choose(Number(marked ?? Math.round(((clientX - left) / width) * moves.length)));
  });

  const element = make("figure", legend, plot);
  element.className = "curve";
  return {
    element,
    /** @param {number} index */
    pointAt(index) {
      cursor.style.left = `${100 * across(index)}%`;
    },
  };
}

/**
 * @param {string} kind
 * @param {string} text
 */
function keyed(kind, text) {
  const key = make("span", text);
  key.className = `key ${kind}`;
  return key;
}
