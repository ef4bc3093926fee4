// Shows a review, with a board to step through. The command's report holds this file too.

import { fillDiagram } from "./diagram.js";
import { make } from "./dom.js";
import { makeCurve } from "./review-curve.js";
import { countText, valueText } from "./text.js";
import { say } from "./words.js";

/** @import { Direction, Rows, Unit } from "../engine/index.js" */

/**
 * The object of `g2048 analyse --json`.
 *
 * @typedef {Record<Direction, number | null> & {
 *   number: number, board: Rows, score: number, played: Direction, best: Direction, loss: number,
 *   grade: string, ratio: number, value: number, unit: Unit, goal: number | null,
 *   at_least: boolean,
 *   new_tile: [number, number, number], luck: number | null, luck_ratio: number | null,
 * }} ReviewedMove
 * @typedef {{
 *   size: string, score: number, board: Rows, over: boolean, accuracy: number,
 *   turning_point: { number: number, cause: "luck" | "move" } | null,
 *   grades: Record<string, number>, worst: number[], unluckiest: number[], moves: ReviewedMove[],
 * }} Reviewed
 */

/** @type {Record<Direction, string>} */
const ARROWS = { up: "↑", right: "→", down: "↓", left: "←" };
const WAYS = /** @type {Direction[]} */ (Object.keys(ARROWS));
/** A tile that changes the game's worth by less is not worth a word. */
const NOTABLE_LUCK = 0.025;

/** @param {number} share */
const percentText = (share) => `${(100 * share).toFixed(share < 0.001 ? 3 : 1)}%`;

/**
 * @template {HTMLElement} Made
 * @param {string} className
 * @param {Made} element
 */
const classed = (className, element) => Object.assign(element, { className });

/**
 * @param {string} label
 * @param {() => void} action
 */
function button(label, action, name = "") {
  const made = make("button", label);
  if (name) made.setAttribute("aria-label", name);
  made.addEventListener("click", action);
  return made;
}

/** @param {ReviewedMove} move */
function valueList(move) {
  const items = WAYS.map((way) => {
    const value = move[way];
    const roles = [
      way === move.played && say("review.played"),
      way === move.best && say("grade.best"),
    ].filter(Boolean);
    const item = make(
      "li",
      make("b", `${ARROWS[way]} ${say(`way.${way}`)}`),
      make("em", roles.join(", ")),
      make("span", value === null ? say("advice.blocked") : valueText(value, move.unit)),
    );
    return classed(way === move.best ? "best" : way === move.played ? move.grade : "", item);
  });
  return classed("values", make("ul", ...items));
}

/** @param {ReviewedMove} move */
function remarks({ unit, goal, at_least, loss, ratio, luck_ratio, new_tile: [row, column, tile] }) {
  const luck = (luck_ratio ?? 1) - 1;
  const came = { tile, row, column, percent: percentText(Math.abs(luck)) };
  const parts = [
    say(`review.${unit}${at_least ? "_at_least" : ""}`, { tile: goal }),
    loss > 0 && say("review.cost", { percent: percentText(1 - ratio) }),
    luck <= -NOTABLE_LUCK && say("review.bad_luck", came),
    luck >= NOTABLE_LUCK && say("review.good_luck", came),
  ];
  return make("p", parts.filter(Boolean).join(" "));
}

/** @param {number} score */
const scoreLine = (score) => make("p", say("review.score", { score: countText(score) }));

/** @param {ReviewedMove} move */
function aboutMove(move) {
  const title = make("h3", say("review.move", { number: countText(move.number) }), " ");
  title.append(classed(`key ${move.grade}`, make("span", say(`grade.${move.grade}`))));
  return [title, scoreLine(move.score), valueList(move), remarks(move)];
}

/**
 * The review's own `story`, in the site's language.
 *
 * @param {Reviewed} review
 */
function storyText({ moves, turning_point }) {
  if (!turning_point) return say("story.none");
  const { number, cause } = turning_point;
  const { grade, played, best, goal, ratio, luck_ratio, new_tile } =
    moves[number - moves[0].number];
  const [row, column, tile] = new_tile;
  const kept = cause === "luck" ? (luck_ratio ?? ratio) : ratio;
  return say(`story.${cause}`, {
    number,
    row,
    column,
    tile,
    grade: say(`grade.${grade}`),
    played: say(`way.${played}`),
    best: say(`way.${best}`),
    percent: `${Math.round(100 * (1 - kept))}%`,
    worth: say(goal ? "story.chance" : "story.worth", { tile: goal }),
  });
}

/** @param {Reviewed} review */
function summary(review) {
  const counts = Object.entries(review.grades).map(([grade, count]) => {
    const text = say("review.count", { count: countText(count), grade: say(`grade.${grade}`) });
    return classed(`key ${grade}`, make("span", text));
  });
  const percent = `${(100 * review.accuracy).toFixed(1)}%`;
  const title = make("h3", say("review.accuracy", { percent }));
  return classed("summary", make("div", title, make("p", storyText(review)), make("p", ...counts)));
}

/**
 * @param {HTMLElement} root
 * @param {Reviewed} review
 * @param {(board: Rows) => void} [tryAgain] Offered on each board that has a move.
 */
export function showReview(root, review, tryAgain) {
  const { moves, worst, unluckiest } = review;
  const first = moves[0].number;
  let shown = 0;

  const board = classed("tiles", make("div"));
  const about = classed("about", make("div"));
  const curve = makeCurve(review, show);
  const slider = Object.assign(make("input"), { type: "range", min: "0", max: `${moves.length}` });
  slider.setAttribute("aria-label", say("review.slider"));
  slider.addEventListener("input", () => show(slider.valueAsNumber));
  const retry = classed(
    "primary",
    button(say("review.retry"), () => tryAgain?.(moves[shown]?.board ?? review.board)),
  );

  /** @param {number} index The number of moves before the board. */
  function show(index) {
    shown = Math.max(0, Math.min(index, moves.length));
    const move = moves.at(shown);
    const end = [
      make("h3", say(review.over ? "result.over" : "review.last")),
      scoreLine(review.score),
    ];
    fillDiagram(board, move?.board ?? review.board, moves[shown - 1]?.new_tile);
    about.replaceChildren(...(move ? aboutMove(move) : end));
    slider.value = String(shown);
    curve.pointAt(shown);
    retry.hidden = !tryAgain || (!move && review.over);
  }

  /**
   * @param {string} title
   * @param {number[]} numbers
   */
  const jumps = (title, numbers) => {
    const buttons = numbers.map((one) =>
      button(countText(one), () => show(one - first), say("review.move", { number: one })),
    );
    return numbers.length > 0
      ? [classed("jumps", make("div", make("span", title), ...buttons))]
      : [];
  };
  const steps = make(
    "div",
    button("‹", () => show(shown - 1), say("review.previous")),
    slider,
    button("›", () => show(shown + 1), say("review.next")),
  );
  const view = make(
    "div",
    summary(review),
    curve.element,
    classed("steps", steps),
    classed("position", make("div", make("div", board), make("div", about, retry))),
    ...jumps(say("review.costliest"), worst),
    ...jumps(say("review.unluckiest"), unluckiest),
  );
  about.setAttribute("aria-live", "polite");
  view.tabIndex = -1;
  view.addEventListener("keydown", (event) => {
    const target = { ArrowLeft: shown - 1, ArrowRight: shown + 1, Home: 0, End: moves.length }[
      event.key
    ];
    if (target === undefined || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    show(target);
  });
  root.replaceChildren(classed("review", view));
  show((worst[0] ?? first) - first);
  view.focus({ preventScroll: true });
}
