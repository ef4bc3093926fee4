// The player's best games, and counts of games and wins.

/** @import { Milestone, SavedGame } from "./game.js" */
/** @import { Best, Entries } from "./saved.js" */
/** @import { Store } from "./store.js" */

/** @type {Entries["tally"]} */
export const NO_TALLY = { started: 0, wins: 0, helpedWins: 0 };

/**
 * Enters a game as it stands. One from a board sets no record.
 *
 * @param {Store} store
 * @param {SavedGame} game
 * @param {Milestone[]} reached Those that it has newly passed.
 */
export function credit(store, game, reached) {
  const { size, helped, score, top, moves, ms } = game;
  if (moves === "" || game.start) return;
  const best = { score, top, moves: moves.length, ms };
  improve(store, helped ? "helped" : "alone", size, best);
  if (game.daily && !helped) improve(store, "daily", game.game, best);

  const [isStart, isWin] = [reached.includes("start"), reached.includes("win")];
  if (!isStart && !isWin) return;
  const tally = { ...(store.get("tally", size) ?? NO_TALLY) };
  if (isStart) tally.started++;
  if (isWin) tally[helped ? "helpedWins" : "wins"]++;
  // A game that was saved without its milestones was never counted.
  tally.started = Math.max(tally.started, tally.wins + tally.helpedWins);
  store.set("tally", size, tally);
}

/**
 * The best score keeps its moves and time. The top tile may be another game's.
 *
 * @param {Store} store
 * @param {"alone" | "helped" | "daily"} kind
 * @param {string} name
 * @param {Best} rival
 */
export function improve(store, kind, name, rival) {
  const before = store.get(kind, name) ?? rival;
  const best = before.score >= rival.score ? before : rival;
  store.set(kind, name, { ...best, top: Math.max(before.top, rival.top) });
}
