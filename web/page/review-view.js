// Shows a review, with a board to step through. The command's report holds this file too.

import { fillDiagram } from "./diagram.js";
import { button, classed, make, setVariables } from "./dom.js";
import { keyed, makeCurve } from "./review-curve.js";
import { details, headline, turningIndex } from "./review-summary.js";
import { countText } from "./text.js";
import { costText, legendText, luckText, worthOf, worthText } from "./verdict.js";
import { say } from "./words.js";

/** @import { Direction, Rows } from "../engine/index.js" */
/** @import { Verdict } from "./verdict.js" */

/**
 * The object of `g2048 analyse --json`.
 *
 * @typedef {{
 *   size: string, score: number, board: Rows, over: boolean, accuracy: number | null,
 *   turning_point: { number: number, cause: "luck" | "move" } | null,
 *   grades: Record<string, number>, worst: number[], unluckiest: number[], moves: Verdict[],
 * }} Reviewed
 */

/** @type {Record<Direction, string>} */
const ARROWS = { up: "↑", right: "→", down: "↓", left: "←" };
const WAYS = /** @type {Direction[]} */ (Object.keys(ARROWS));
/** A tile that changes the game's chance or worth by less is not worth a word. */
const NOTABLE_LUCK = 0.025;

/** @param {number} score */
const scoreLine = (score) => make("small", say("review.score", { score: countText(score) }));

/** @param {Verdict} move */
function aboutMove(move) {
  const { number, grade, played, best } = move;
  const title = make("h3", say("review.move", { number: countText(number) }), " ");
  if (grade) title.append(keyed(grade, say(`grade.${grade}`)));
  const worths = WAYS.map((way) => worthOf(move, way));
  const items = WAYS.map((way, place) => {
    const worth = worths[place];
    const roles = [way === played && say("review.played"), way === best && say("grade.best")];
    const item = make(
      "li",
      Object.assign(make("b", ARROWS[way]), { role: "img", ariaLabel: say(`way.${way}`) }),
      make("span", worth ? worthText(worth, move.real_points) : say("advice.blocked")),
      make("em", roles.filter(Boolean).join(", ")),
    );
    return classed(way === best ? "best" : way === played ? (grade ?? "good") : "", item);
  });
  const legend = legendText(
    worths.filter((worth) => worth !== null),
    move,
  );
  return [
    title,
    scoreLine(move.score),
    classed("values", make("ul", ...items)),
    make("small", legend),
  ];
}

/**
 * @param {HTMLElement} root
 * @param {Reviewed} review
 * @param {(board: Rows) => void} [tryAgain] Offered on each board that has a move.
 * @returns {(later: Reviewed) => void} Puts a later review of the game in its place, at the same move.
 */
export function showReview(root, review, tryAgain) {
  const last = review.moves.length;
  let shown = turningIndex(review);
  /** @type {ReturnType<typeof makeCurve>} */
  let curve;

  const [summary, chart, board, about, remarks, rest] = [
    "summary",
    "curve",
    "tiles",
    "about",
    "remarks",
    "details",
  ].map((name) => classed(name, make("div")));
  const slider = Object.assign(make("input"), { type: "range", min: "0", max: `${last}` });
  slider.setAttribute("aria-label", say("review.slider"));
  slider.addEventListener("input", () => show(slider.valueAsNumber));
  const retry = button(say("review.retry"), () =>
    tryAgain?.(review.moves[shown]?.board ?? review.board),
  );

  /** @param {number} index The number of moves before the board. */
  function show(index) {
    shown = Math.max(0, Math.min(index, last));
    /** @type {(Verdict | undefined)[]} */
    const [before, move] = [review.moves[shown - 1], review.moves[shown]];
    const lucky = Math.abs(before?.luck_share ?? 0) >= NOTABLE_LUCK ? before : undefined;
    const marks = { new: before?.new_tile, luck: lucky?.new_tile, corner: move?.reason?.cell };
    fillDiagram(board, move?.board ?? review.board, marks);
    const end = [
      make("h3", say(review.over ? "result.over" : "review.last")),
      scoreLine(review.score),
    ];
    about.replaceChildren(...(move ? aboutMove(move) : end));
    remarks.replaceChildren(
      make("p", move ? costText(move) : ""),
      make("p", lucky ? luckText(lucky) : ""),
    );
    slider.value = String(shown);
    curve.pointAt(shown);
    retry.hidden = !tryAgain || (!move && review.over);
  }

  /** @param {number} index */
  function jump(index) {
    show(index);
    position.scrollIntoView({ block: "nearest" });
  }

  /** @param {Reviewed} later */
  function update(later) {
    const hadFocus = view.contains(document.activeElement);
    review = later;
    curve = makeCurve(review, show);
    summary.replaceChildren(...headline(review, jump));
    chart.replaceChildren(curve.element);
    rest.replaceChildren(...details(review, jump));
    show(shown);
    if (hadFocus && !view.contains(document.activeElement)) view.focus({ preventScroll: true });
  }

  const steps = make(
    "div",
    button("‹", () => show(shown - 1), say("review.previous")),
    slider,
    button("›", () => show(shown + 1), say("review.next")),
  );
  const words = make("div", about, remarks, classed("primary", retry));
  const position = classed("position", make("div", make("div", board), words));
  setVariables(position, { columns: review.board[0].length });
  const view = make("div", summary, chart, classed("steps", steps), position, rest);
  words.setAttribute("aria-live", "polite");
  view.tabIndex = -1;
  view.addEventListener("keydown", (event) => {
    const target = { ArrowLeft: shown - 1, ArrowRight: shown + 1, Home: 0, End: last }[event.key];
    if (target === undefined || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    show(target);
  });
  root.replaceChildren(classed("review", view));
  update(review);
  view.focus({ preventScroll: true });
  return update;
}
