// Shows a review, with a board to step through. The command's report holds this file too.

import { make, setVariables } from "./dom.js";
import { makeCurve } from "./review-curve.js";
import { countText, valueText } from "./text.js";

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
 *   size: string, score: number, board: Rows, over: boolean, accuracy: number, story: string,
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

/**
 * @param {HTMLElement} board
 * @param {Rows} rows
 * @param {ReviewedMove | undefined} before The move that led here, whose new tile is ringed.
 */
function fillBoard(board, rows, before) {
  setVariables(board, { rows: rows.length, columns: rows[0].length });
  const [newRow, newColumn] = before?.new_tile ?? [];
  const cells = rows.flatMap((tiles, row) =>
    tiles.map((tile, column) => {
      const cell = make("div", tile ? String(tile) : "");
      cell.dataset.rank = String(tile && Math.round(Math.log2(tile)));
      cell.classList.toggle("new", row + 1 === newRow && column + 1 === newColumn);
      setVariables(cell, { length: String(tile).length });
      return cell;
    }),
  );
  board.replaceChildren(...cells);
}

/** @param {ReviewedMove} move */
function valueList(move) {
  const items = WAYS.map((way) => {
    const value = move[way];
    const roles = [way === move.played && "played", way === move.best && "best"].filter(Boolean);
    const item = make(
      "li",
      make("b", `${ARROWS[way]} ${way}`),
      make("em", roles.join(", ")),
      make("span", value === null ? "blocked" : valueText(value, move.unit)),
    );
    return classed(way === move.best ? "best" : way === move.played ? move.grade : "", item);
  });
  return classed("values", make("ul", ...items));
}

/** @param {ReviewedMove} move */
function remarks({ unit, goal, at_least, loss, ratio, luck_ratio, new_tile: [row, column, tile] }) {
  const meaning = {
    points: "Values are the points to come.",
    chance: `Values are the chances of making a ${goal}${at_least ? ", at least" : ""}.`,
    heuristic: "Values are ratings, not points.",
  };
  const luck = (luck_ratio ?? 1) - 1;
  const came = `the ${tile} that came at row ${row}, column ${column}`;
  const parts = [
    meaning[unit],
    loss > 0 && `The move cost ${percentText(1 - ratio)}.`,
    luck <= -NOTABLE_LUCK && `Bad luck: ${came} cost ${percentText(-luck)}.`,
    luck >= NOTABLE_LUCK && `Good luck: ${came} gained ${percentText(luck)}.`,
  ];
  return make("p", parts.filter(Boolean).join(" "));
}

/** @param {ReviewedMove} move */
function aboutMove(move) {
  const title = make("h3", `Move ${countText(move.number)} `);
  title.append(classed(`key ${move.grade}`, make("span", move.grade)));
  return [title, make("p", `Score ${countText(move.score)}`), valueList(move), remarks(move)];
}

/** @param {Reviewed} review */
function summary({ accuracy, story, grades }) {
  const counts = Object.entries(grades).map(([grade, count]) =>
    classed(`key ${grade}`, make("span", `${countText(count)} ${grade}`)),
  );
  const title = make("h3", `Accuracy ${(100 * accuracy).toFixed(1)}%`);
  return classed("summary", make("div", title, make("p", story), make("p", ...counts)));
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
  slider.setAttribute("aria-label", "Move");
  slider.addEventListener("input", () => show(slider.valueAsNumber));
  const retry = classed(
    "primary",
    button("Try again from here", () => tryAgain?.(moves[shown]?.board ?? review.board)),
  );

  /** @param {number} index The number of moves before the board. */
  function show(index) {
    shown = Math.max(0, Math.min(index, moves.length));
    const move = moves.at(shown);
    const end = [
      make("h3", review.over ? "Game over" : "The last board"),
      make("p", `Score ${countText(review.score)}`),
    ];
    fillBoard(board, move?.board ?? review.board, moves[shown - 1]);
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
      button(countText(one), () => show(one - first), `Move ${one}`),
    );
    return numbers.length > 0
      ? [classed("jumps", make("div", make("span", title), ...buttons))]
      : [];
  };
  const steps = make(
    "div",
    button("‹", () => show(shown - 1), "Previous move"),
    slider,
    button("›", () => show(shown + 1), "Next move"),
  );
  const view = make(
    "div",
    summary(review),
    curve.element,
    classed("steps", steps),
    classed("position", make("div", make("div", board), make("div", about, retry))),
    ...jumps("Costliest moves", worst),
    ...jumps("Unluckiest tiles", unluckiest),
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
