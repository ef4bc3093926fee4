// Shows a round of practice in the place of the game.

import { adviceText, drawArrows } from "./advice.js";
import { drawBoard } from "./board.js";
import { byId, enable, write } from "./dom.js";
import { DIRECTIONS } from "./game.js";
import { waitingMisses } from "./notebook.js";
import { countText } from "./text.js";
import { chanceText, costText, worthOf } from "./verdict.js";
import { say } from "./words.js";

/** @import { Step } from "../engine/index.js" */
/** @import { Advice } from "./advice.js" */
/** @import { Round } from "./round.js" */
/** @import { Store } from "./store.js" */
/** @import { Verdict } from "./verdict.js" */

/**
 * @param {Round} round
 * @param {Store} store
 * @param {Step | null} step The move just made, whose verdict is still to come.
 */
export function drawRound(round, store, step = null) {
  const { position, phase, verdict, goal, tally } = round;
  const advice = round.isRevealed && verdict && !step ? adviceOf(verdict) : null;
  drawBoard(position.board, step);
  drawArrows(phase === "playing" ? position.legal : [], advice);
  if (step) return;
  write("set-name", say(`set.${round.set}`));
  write("goal", goal === null ? "" : say("practice.goal", { tile: goal }));
  write("right-moves", `${countText(tally.moves - tally.misses)}/${countText(tally.moves)}`);
  write("to-repeat", countText(waitingMisses(store, round.set).length));
  const text = advice ? adviceText(advice) : aboutRound(round);
  write("advice", text);
  write("announcer", `${text} ${byId("board").ariaLabel}`);
  byId("play").dataset.phase = phase;
  enable("retry", phase === "missed");
  enable("reveal", round.canRetry && !advice);
  byId("retry").classList.toggle("primary", phase === "missed");
  byId("next").classList.toggle("primary", phase === "made" || phase === "lost");
}

/**
 * @param {Verdict} verdict
 * @returns {Advice}
 */
function adviceOf(verdict) {
  const worths = DIRECTIONS.map((way) => [way, worthOf(verdict, way)]);
  return { ...verdict, move: verdict.best, moves: Object.fromEntries(worths) };
}

/** @param {Round} round */
function aboutRound({ goal, phase, verdict, isRepeat, canRetry, hasMended }) {
  if (goal === null) return say("advice.thinking");
  if (!verdict) return say(isRepeat ? "practice.repeat" : "practice.start");
  const { grade, chance, played } = verdict;
  if (grade === null) return say("review.ungraded");
  const graded = say("practice.graded", {
    way: say(`button.${played}`),
    grade: say(`grade.${grade}`),
  });
  if (phase === "missed") return `${graded} ${costText(verdict)}`;
  if (canRetry) return say("practice.again", { way: say(`way.${played}`) });
  const outlook =
    phase === "playing"
      ? chance !== null && say("practice.chance", { tile: goal, chance: chanceText(chance) })
      : say(`practice.${phase}`, { tile: goal });
  return [graded, hasMended && say("practice.mended"), outlook].filter(Boolean).join(" ");
}
