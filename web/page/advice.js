// The values on the arrows, and the line below them.

import { byId, write } from "./dom.js";
import { DIRECTIONS, isPastDaily } from "./game.js";
import { dateText, sizeText, valueText } from "./text.js";
import { say } from "./words.js";

/** @import { Hint } from "../engine/index.js" */
/** @import { Adviser } from "./adviser.js" */
/** @import { Game } from "./game.js" */

/**
 * @param {Game} game
 * @param {Adviser} adviser
 */
export function drawAdvice(game, adviser) {
  const hint = adviser.active ? adviser.hint : null;
  for (const direction of DIRECTIONS) {
    const move = hint?.moves[direction];
    const label = move ? valueText(move.value, hint.unit) : say("advice.blocked");
    write(`${direction}-value`, hint ? label : "");
    byId(direction).dataset.unit = (move && hint.unit) || "";
    byId(direction).classList.toggle("best", hint?.move === direction);
  }
  if (hint && !adviser.autoplaying) write("announcer", bestText(hint.move));
  write("advice", hint ? aboutHint(hint, game.name.size) : aboutGame(game, adviser.active));
}

/**
 * @param {Hint} hint
 * @param {string} size
 */
function aboutHint({ move, unit, goal, at_least, downgraded, notice, depth }, size) {
  const parts = [
    bestText(move),
    notice && say("advice.no_model", { size: sizeText(size) }),
    downgraded && say("advice.downgraded"),
    unit && say(`advice.${unit}${at_least ? "_at_least" : ""}`, { tile: goal }),
    depth && say("advice.depth", { depth }),
  ];
  return parts.filter(Boolean).join(" ");
}

/** @param {Hint["move"]} move */
function bestText(move) {
  return move ? say("advice.best", { way: say(`way.${move}`) }) : say("advice.over");
}

/**
 * @param {Game} game
 * @param {boolean} asked Whether a hint is on its way.
 */
function aboutGame({ name, phase, position, isWon }, asked) {
  if (phase === "over" || phase === "ended") return say(`advice.${phase}`);
  if (phase === "playing" && asked) return say("advice.thinking");
  if (isPastDaily(name)) return say("advice.past_daily", { date: dateText(name.game) });
  if (name.daily) return say("advice.daily");
  if (isWon) return say("advice.won");
  return say("advice.goal", { tile: position.goal });
}
