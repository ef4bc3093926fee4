// Chances and verdicts in a player's words. The command's report holds this file too.

import { countText, shareText, shortText, valueText } from "./text.js";
import { say } from "./words.js";

/** @import { Direction, Rows } from "../engine/index.js" */

/**
 * One of the `moves` of `g2048 analyse --json`.
 *
 * @typedef {Record<Direction, number | null> & {
 *   number: number, board: Rows, score: number, played: Direction, best: Direction,
 *   grade: string | null, graded_by: "chance" | "value" | null, cost: number | null,
 *   reason: Reason | null, next_tile: number, chance: number | null, best_chance: number | null,
 *   chances: Record<Direction, number | null>, value: number, real_points: boolean,
 *   new_tile: [number, number, number], luck_share: number | null,
 * }} Verdict
 * @typedef {{ kind: string, risk?: number, tile?: number, cell?: [number, number] }} Reason
 * @typedef {{ chance: number | null, value: number | null }} Worth
 */

/** No chance is written as closer than this to none or to all, unless it is exactly that. */
const DOUBT = 1e-6;
/** From here on, the risks of two moves differ more plainly than their chances. */
const SAFE = 0.99;

/** @param {Verdict} verdict */
export const isMiss = ({ grade }) => grade === "mistake" || grade === "blunder";

/** @param {number} chance It is 0 or 1 only where the engine knows that exactly. */
function doubted(chance) {
  return chance === 0 || chance === 1 ? chance : Math.min(Math.max(chance, DOUBT), 1 - DOUBT);
}

/** @param {number} chance */
export function chanceText(chance) {
  return shareText(doubted(chance));
}

/** @param {Worth} worth */
function isRisk({ chance }) {
  return chance !== null && chance >= SAFE && chance < 1;
}

/**
 * What a move is worth: its chance, near 1 as a risk, or failing that its value.
 *
 * @param {Worth} worth
 * @param {boolean} isPoints
 */
export function worthText(worth, isPoints) {
  const { chance, value } = worth;
  if (chance === null) {
    if (value === null) return "–";
    return isPoints ? `${valueText(value)} ${say("advice.points_unit")}` : valueText(value);
  }
  if (!isRisk(worth)) return chanceText(chance);
  const games = Number((1 / (1 - doubted(chance))).toPrecision(2));
  return say("chance.risk", { games: games < 1e4 ? countText(games) : shortText(games) });
}

/**
 * What the figures of `worthText` mean.
 *
 * @param {Worth[]} worths
 * @param {{ next_tile: number, real_points: boolean }} board
 */
export function legendText(worths, { next_tile: tile, real_points }) {
  if (worths.some(isRisk)) return say("advice.risk", { tile });
  if (worths.some(({ chance }) => chance !== null)) return say("advice.chance", { tile });
  return say(real_points ? "advice.points" : "advice.heuristic");
}

/**
 * @param {Verdict} verdict
 * @param {Direction} way
 * @returns {Worth | null} Null for a move that slides nothing.
 */
export function worthOf(verdict, way) {
  const [chance, value] = [verdict.chances[way], verdict[way]];
  return (chance ?? value) === null ? null : { chance, value };
}

/**
 * What a move cost, and why. Empty for a best move and for one without a grade.
 *
 * @param {Verdict} verdict
 */
export function costText({ cost, graded_by, chance, best_chance, next_tile, reason }) {
  if (!cost) return "";
  const [from, to] = [best_chance, chance].map((one) => chanceText(one ?? 0));
  const loss =
    graded_by === "chance"
      ? from !== to && say("cost.chance", { tile: next_tile, from, to })
      : say("cost.worth", { percent: chanceText(cost) });
  const why = reason && say(`reason.${reason.kind}`, { ...reason, often: oftenText(reason.risk) });
  return [why, loss].filter(Boolean).join(" ");
}

/**
 * What the tile after a move cost or gained.
 *
 * @param {Verdict} verdict
 */
export function luckText({ luck_share, graded_by, next_tile, new_tile: [row, column, tile] }) {
  const share = luck_share ?? 0;
  const of = say(graded_by === "chance" ? "story.chance" : "story.worth", { tile: next_tile });
  const came = { tile, row, column, of, percent: chanceText(Math.abs(share)) };
  return say(share < 0 ? "luck.bad" : "luck.good", came);
}

function oftenText(risk = 1) {
  if (risk >= 0.95) return say(risk < 1 ? "often.nearly" : "often.always");
  if (risk < 0.15) return say("often.once", { times: Math.round(1 / risk) });
  const times = say("often.numbers").split(" ")[Math.round(10 * risk) - 2];
  return say("often.tenths", { times });
}
