// Whole games, played by the WebAssembly module.

import { readFileSync } from "node:fs";
import { join } from "node:path";

import { dailyChallenge } from "../../engine/index.js";
import { Module } from "../../engine/module.js";
import { ROOT } from "./native.js";

const CATALOGUE = JSON.parse(readFileSync(join(ROOT, "web/models/index.json")));
/** @type {string[]} */
export const MODEL_SIZES = CATALOGUE.sizes;

/**
 * A module with every built-in model.
 *
 * @param {URL} [url]
 */
export async function moduleWithModels(url) {
  const module = await Module.load(url);
  for (const size of MODEL_SIZES) {
    module.call("read_model", readFileSync(join(ROOT, `checkpoints/${size}.hint`)));
    module.call("use_model", size);
  }
  for (const size of CATALOGUE.endgames) {
    module.call("expect_endgames", size);
    module.call("read_endgames", readFileSync(join(ROOT, `checkpoints/${size}.endgames`)));
  }
  return module;
}

/**
 * Follows the module's own hints until the game is over or `isEnough`.
 *
 * @param {Module} module
 * @param {{ size: string, game: number, options: string[] }} plan
 * @param {(position: any, moves: number) => boolean} isEnough
 */
export function playOut(module, { size, game, options }, isEnough) {
  let position = module.call("start_game", { size, game: String(game), moves: "" });
  const [hints, travels] = [[], []];
  let moves = "";
  while (position.legal.length > 0 && !isEnough(position, moves.length)) {
    const hint = module.call("hint", { board: JSON.stringify(position.board), options });
    const letter = hint.move[0].toUpperCase();
    const step = module.call("step", letter);
    hints.push(hint);
    travels.push(step.travels);
    moves += letter;
    position = step.position;
  }
  return { hints, travels, moves, position };
}

/**
 * The first game that the heuristic wins, which no change of models alters.
 *
 * @param {string} size
 */
export async function wonGame(size) {
  const module = await Module.load();
  const isWon = (position) => position.top >= position.goal;
  for (let game = 1; ; game++) {
    const played = playOut(module, { size, game, options: ["depth=3"] }, isWon);
    if (isWon(played.position)) return played;
  }
}

/** Moves that win today's challenge. Where the model loses, it tries again with a deeper search. */
export async function wonDaily() {
  const module = await moduleWithModels();
  const isWon = (position) => position.top >= position.goal;
  for (let depth = 1; ; depth++) {
    const plan = { ...dailyChallenge(), options: [`depth=${depth}`] };
    const { moves, position } = playOut(module, plan, isWon);
    if (isWon(position)) return moves;
  }
}

/**
 * The page's storage, holding these games, the latest first.
 *
 * @param {...{ size: string, game: string, moves: string }} given
 */
export function storageWith(...given) {
  const flags = { daily: false, helped: false, continued: false, ended: false, over: false };
  const games = given.map((game, age) => {
    return { id: `seeded${age}`, ...flags, at: 0, ms: 0, score: 0, top: 0, ...game };
  });
  const entries = games.map((game) => [`game.${game.id}`, game]);
  entries.push(["recent", games.map(({ id }) => id)]);
  return Object.fromEntries(entries.map(([key, one]) => [`g2048.2.${key}`, JSON.stringify(one)]));
}
