// The values on the arrows, and the line below them.

import { byId, write } from "./dom.js";
import { DIRECTIONS, isPastDaily } from "./game.js";
import { dateText, sizeText, valueText } from "./text.js";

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
    const label = move ? valueText(move.value, hint.unit) : "blocked";
    write(`${direction}-value`, hint ? label : "");
    byId(direction).dataset.unit = (move && hint.unit) || "";
    byId(direction).classList.toggle("best", hint?.move === direction);
  }
  if (hint && !adviser.autoplaying) write("announcer", `Best: ${hint.move}.`);
  write("advice", hint ? aboutHint(hint, game.name.size) : aboutGame(game, adviser.active));
}

/**
 * @param {Hint} hint
 * @param {string} size
 */
function aboutHint({ move, unit, goal, at_least, downgraded, notice, depth }, size) {
  const meaning = {
    points: "The model expects this many more points.",
    chance: `These are the chances of making a ${goal}${at_least ? ", at least" : ""}.`,
    heuristic: "These are ratings, not points.",
  };
  const parts = [
    `Best: ${move}.`,
    notice && `No model plays ${sizeText(size)}.`,
    downgraded && "Large tiles count half.",
    unit && meaning[unit],
    depth && `Depth ${depth}.`,
  ];
  return parts.filter(Boolean).join(" ");
}

/**
 * @param {Game} game
 * @param {boolean} asked Whether a hint is on its way.
 */
function aboutGame({ name, phase, position }, asked) {
  if (phase === "over") return "No move is left.";
  if (phase === "ended") return "You ended this game.";
  if (phase === "playing" && asked) return "Thinking…";
  if (isPastDaily(name)) {
    return `This is the challenge of ${dateText(name.game)}. Daily challenge opens the new one.`;
  }
  if (name.daily) return "The same game for everybody today, with no undo and no hints.";
  if (position.top >= position.goal) return "You have won. How far can you go?";
  return `Join equal tiles to reach ${position.goal}.`;
}
