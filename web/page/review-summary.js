// What a review says of the whole game. The command's report holds this file too.

import { button, classed, make } from "./dom.js";
import { keyed } from "./review-curve.js";
import { table } from "./table.js";
import { countText } from "./text.js";
import { chanceText, costText, luckText } from "./verdict.js";
import { say } from "./words.js";

/** @import { Reviewed } from "./review-view.js" */
/** @import { Verdict } from "./verdict.js" */
/** @typedef {(index: number) => void} Show Shows the board after so many of the review's moves. */

const OF_A_STAGE = [
  "stage.tile",
  "stage.result",
  "stage.lowest",
  "stage.mistakes",
  "stage.blunders",
];

/**
 * The board to open at: that of the turning point, which for bad luck has the new tile on it.
 *
 * @param {Reviewed} review
 */
export function turningIndex({ moves, worst, turning_point }) {
  const first = moves[0].number;
  const number = turning_point?.number ?? worst[0] ?? first;
  return number - first + Number(turning_point?.cause === "luck");
}

/**
 * @param {Reviewed} review
 * @param {Show} show
 */
export function headline(review, show) {
  const { moves, accuracy, turning_point } = review;
  if (accuracy === null) return [make("p", say("review.ungraded"))];
  const title = make("h3", say("review.accuracy", { percent: `${(100 * accuracy).toFixed(1)}%` }));
  if (!turning_point) return [title, make("p", say("story.none"))];
  const { number, cause } = turning_point;
  const move = moves[number - moves[0].number];
  const [grade, played, best] = [`grade.${move.grade}`, `way.${move.played}`, `way.${move.best}`];
  const blame = () =>
    say("story.blame", { grade: say(grade), played: say(played), best: say(best) });
  const story = cause === "luck" ? luckText(move) : `${blame()} ${costText(move)}`;
  const name = say("story.turn", { number: countText(number) });
  const jump = classed(
    "link",
    button(name, () => show(turningIndex(review))),
  );
  return [title, make("p", jump, " ", story)];
}

/**
 * A stage is the moves that were played for one tile.
 *
 * @param {Reviewed} review
 * @param {Show} show
 */
function stageTable({ moves, board, over, accuracy }, show) {
  const top = Math.max(...board.flat());
  const rows = [...new Set(moves.map(({ next_tile }) => next_tile))].map((tile) => {
    const own = moves.filter(({ next_tile }) => next_tile === tile);
    const chanceOf = (/** @type {Verdict} */ move) => move.best_chance ?? Infinity;
    const lowest = own.reduce((one, other) => (chanceOf(other) < chanceOf(one) ? other : one));
    const { best_chance, number } = lowest;
    const jump = () => show(number - moves[0].number);
    const count = (/** @type {string} */ grade) =>
      accuracy === null ? "–" : countText(own.filter((move) => move.grade === grade).length);
    return [
      String(tile),
      say(top >= tile ? "stage.made" : over ? "stage.lost" : "stage.open"),
      best_chance === null ? "–" : classed("link", button(chanceText(best_chance), jump)),
      count("mistake"),
      count("blunder"),
    ];
  });
  return table("stage.title", OF_A_STAGE, rows);
}

/**
 * The moves to jump to, the stages, and the count of each grade.
 *
 * @param {Reviewed} review
 * @param {Show} show
 */
export function details(review, show) {
  const { moves, worst, unluckiest, grades, accuracy } = review;
  /** @type {(title: string, numbers: number[], later: number) => HTMLElement[]} */
  const jumps = (title, numbers, later) => {
    const buttons = numbers.map((number) => {
      const jump = () => show(number - moves[0].number + later);
      return button(countText(number), jump, say("review.move", { number }));
    });
    const line = classed("jumps", make("div", make("span", say(title)), ...buttons));
    return numbers.length > 0 ? [line] : [];
  };
  const counts = Object.entries(grades).map(([grade, count]) =>
    keyed(grade, say("review.count", { count: countText(count), grade: say(`grade.${grade}`) })),
  );
  return [
    ...jumps("review.costliest", worst, 0),
    ...jumps("review.unluckiest", unluckiest, 1),
    ...stageTable(review, show),
    ...(accuracy === null ? [] : [classed("legend", make("p", ...counts))]),
  ];
}
