// The values on the arrows, and the line below them.

import { byId, enable, write } from "./dom.js";
import { DIRECTIONS, isPastDaily } from "./game.js";
import { dateText, sizeText } from "./text.js";
import { legendText, worthText } from "./verdict.js";
import { say } from "./words.js";

/** @import { Direction, Hint } from "../engine/index.js" */
/** @import { Session } from "./session.js" */
/** @import { Worth } from "./verdict.js" */

/**
 * @typedef {Pick<Hint, "move" | "next_tile" | "real_points">
 *   & { moves: Record<Direction, Worth | null> }} Advice
 */

/** @param {Session} session */
export function drawAdvice(session) {
  const { game, adviser } = session;
  const hint = adviser.active ? adviser.hint : null;
  drawArrows(game.phase === "playing" ? game.position.legal : [], hint);
  if (hint && !adviser.autoplaying) write("announcer", bestText(hint.move));
  const notice = hint?.notice ? say("advice.no_model", { size: sizeText(game.name.size) }) : "";
  write("advice", hint ? `${adviceText(hint)} ${notice}`.trim() : aboutGame(session));
}

/**
 * @param {Direction[]} legal
 * @param {Advice | null} advice
 */
export function drawArrows(legal, advice) {
  for (const direction of DIRECTIONS) {
    const move = advice?.moves[direction];
    const label = move ? worthText(move, advice.real_points) : say("advice.blocked");
    write(`${direction}-value`, advice ? label : "");
    enable(direction, legal.includes(direction));
    byId(direction).classList.toggle("best", advice?.move === direction);
  }
}

/** @param {Advice} advice */
export function adviceText(advice) {
  const worths = Object.values(advice.moves).filter((move) => move !== null);
  return `${bestText(advice.move)} ${legendText(worths, advice)}`;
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
