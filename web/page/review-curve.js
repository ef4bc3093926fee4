// A game's chance as a curve, with its mistakes marked. The command's report holds this file too.

import { classed, make } from "./dom.js";
import { shortText } from "./text.js";
import { say } from "./words.js";

/** @import { Reviewed } from "./review-view.js" */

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
 * The height of each board but the last, from 0 to 1: its chance, or in a game without any its value.
 *
 * @param {Reviewed["moves"]} moves
 */
function scaled(moves) {
  if (moves.some(({ best_chance }) => best_chance !== null)) {
    let known = 1;
    const heights = moves.map(({ best_chance }) => (known = best_chance ?? known));
    return { heights, name: say("curve.next_tile") };
  }
  const values = moves.map(({ value }) => value).sort((one, other) => one - other);
  // A heuristic's rating of a board near death is far below all others.
  const [low, high] = [Math.min(0, values[Math.floor(values.length / 20)]), values.at(-1) ?? 0];
  const heights = moves.map(({ value }) => Math.max(0, (value - low) / (high - low || 1)));
  const key = moves.every(({ real_points }) => real_points) ? "curve.points" : "curve.rating";
  return { heights, name: say(key, { low: shortText(low), high: shortText(high) }) };
}

/**
 * The boards to mark, the most important last. Bad luck is seen on the board after its move.
 *
 * @param {Reviewed} review
 */
function marksOf({ moves, unluckiest }) {
  const first = moves[0].number;
  const faults = moves.filter(({ grade }) => MARKED.includes(grade ?? ""));
  faults.sort((one, other) => Number(one.cost) - Number(other.cost));
  return [
    ...unluckiest.map((number) => ({ number, index: number - first + 1, kind: "luck" })),
    ...faults
      .slice(-MOST_MARKS)
      .map(({ number, grade }) => ({ number, index: number - first, kind: String(grade) })),
  ];
}

/**
 * @param {Reviewed} review
 * @param {(index: number) => void} choose Called with the board that was pointed at.
 */
export function makeCurve(review, choose) {
  const { moves, over } = review;
  const { heights, name } = scaled(moves);
  heights.push(over ? 0 : (moves[moves.length - 1].chance ?? heights[moves.length - 1]));
  const across = (/** @type {number} */ index) => index / moves.length;
  const points = heights.map(
    (height, index) =>
      `${(across(index) * WIDTH).toFixed(1)},${((1 - height) * HEIGHT).toFixed(1)}`,
  );
  const picture = shape("svg", { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, preserveAspectRatio: "none" });
  picture.append(
    shape("polygon", { points: `0,${HEIGHT} ${points.join(" ")} ${WIDTH},${HEIGHT}` }),
    shape("polyline", { points: points.join(" ") }),
  );

  const cursor = classed("cursor", make("i"));
  const plot = classed("plot chance", make("div", picture, cursor));
  moves.forEach(({ next_tile }, index) => {
    const made = moves[index - 1]?.next_tile ?? next_tile;
    if (made === next_tile) return;
    const border = classed("border", make("i", String(made)));
    border.style.right = `${100 - 100 * across(index)}%`;
    plot.append(border);
  });
  const marks = marksOf(review);
  for (const { number, index, kind } of marks) {
    const mark = keyed(kind, "");
    mark.title = say("curve.mark", { number, grade: say(`grade.${kind}`) });
    mark.dataset.index = String(index);
    mark.style.left = `${100 * across(index)}%`;
    mark.style.bottom = `${100 * heights[index]}%`;
    plot.append(mark);
  }
  plot.addEventListener("click", ({ target, clientX }) => {
    const { left, width } = plot.getBoundingClientRect();
    const marked = target instanceof HTMLElement ? target.dataset.index : undefined;
    choose(Number(marked ?? Math.round(((clientX - left) / width) * moves.length)));
  });

  const kinds = [...MARKED, "luck"].filter((one) => marks.some(({ kind }) => kind === one));
  const legend = [keyed("chance", name), ...kinds.map((kind) => keyed(kind, say(`grade.${kind}`)))];
  return {
    element: make("figure", classed("legend", make("p", ...legend)), plot),
    /** @param {number} index */
    pointAt(index) {
      cursor.style.left = `${100 * across(index)}%`;
    },
  };
}

/**
 * A text after the mark of its kind.
 *
 * @param {string} kind
 * @param {string} text
 */
export function keyed(kind, text) {
  return classed(`key ${kind}`, make("span", text));
}
