// The values on the arrows, and the line below them.

import { byId, write } from "./dom.js";
import { DIRECTIONS, isPastDaily } from "./game.js";
import { dateText, sizeText, valueText } from "./text.js";
import { say } from "./words.js";

/** @import { Hint } from "../engine/index.js" */
/** @import { Session } from "./session.js" */

/** @param {Session} session */
export function drawAdvice(session) {
  const { game, adviser } = session;
  const hint = adviser.active ? adviser.hint : null;
  for (const direction of DIRECTIONS) {
    const move = hint?.moves[direction];
    const label = move ? valueText(move.value, hint.unit) : say("advice.blocked");
    write(`${direction}-value`, hint ? label : "");
    byId(direction).classList.toggle("best", hint?.move === direction);
  }
  if (hint && !adviser.autoplaying) write("announcer", bestText(hint.move));
  write("advice", hint ? aboutHint(hint, game.name.size) : aboutGame(session));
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
 * Why the game on show is not ranked, if it is a challenge on a site with a ranking; else nothing.
 *
 * @param {Session} session
 */
export function aboutRanking({ game, ranking, isHelped }) {
  // The ranking's own panel speaks of a day that has its result.
  if (!game.name.daily || ranking.resultOf(game)) return "";
  const obstacle = ranking.obstacle(game.name.game, isHelped);
  return obstacle && obstacle !== "no_server" ? say(`unranked.${obstacle}`) : "";
}

/** @param {Session} session */
function aboutGame(session) {
  const { name, phase, position, isWon } = session.game;
  const unranked = aboutRanking(session);
  if (unranked) return unranked;
  if (phase === "playing" && session.adviser.active) return say("advice.thinking");
  if (isPastDaily(name)) return say("advice.past_daily", { date: dateText(name.game) });
  if (name.daily) return say("advice.daily");
  if (isWon) return say("advice.won");
  return say("advice.goal", { tile: position.goal });
}
