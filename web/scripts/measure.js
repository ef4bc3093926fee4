// Prints the engine's figures in Chromium. Arguments go to `g2048 serve`, such as --model FILE.

import { launch } from "../test/support/browser.js";
import { MODEL_SIZES } from "../test/support/games.js";
import { g2048, serve } from "../test/support/native.js";
import { compressedEngineBytes } from "./size.js";

const MOVES = 2000;
const REVIEWED_MOVES = 1000;

/** Runs in the page: follows the engine's hints through games 1, 2, ... and times each. */
async function timeHints({ size, moves }) {
  const { createHintEngine } = await import("/engine/index.js");
  const { Module } = await import("/engine/module.js");
  const rules = await Module.load();
  globalThis.engine ??= await createHintEngine();
  const times = [];
  for (let game = 1; times.length <= moves; game++) {
    let position = rules.call("start_game", { size, game: String(game), moves: "" });
    while (position.legal.length > 0 && times.length <= moves) {
      const start = performance.now();
      const { move } = await globalThis.engine.hint(position.board);
      times.push(performance.now() - start);
      position = rules.call("step", move[0]).position;
    }
  }
  return times;
}

/** Runs in the Worker, whose searcher is this very one. */
async function memoryBytes() {
  return (await import("/engine/worker.js")).searcher.memoryBytes;
}

const [server, browser] = await Promise.all([serve(process.argv.slice(2)), launch()]);
const megabytes = async (page) =>
  ((await page.workers()[0].evaluate(memoryBytes)) / 1e6).toFixed(1);

async function blankPage() {
  const page = await browser.newPage();
  await page.goto(`${server.url}models/index.json`);
  return page;
}

console.log(
  `Chromium ${browser.version()}; ${MOVES} hints a size, from the page to the Worker and back.\n`,
);
console.log("| Size | First hint, with loading | Mean | 99th percentile | Memory |");
console.log("|---|---:|---:|---:|---:|");
const shared = await blankPage();
for (const size of MODEL_SIZES) {
  const page = await blankPage();
  const [first, ...times] = await page.evaluate(timeHints, { size, moves: MOVES });
  times.sort((one, other) => one - other);
  const mean = times.reduce((sum, time) => sum + time) / MOVES;
  const figures = [first, mean, times[MOVES * 0.99]].map((ms) => `${ms.toFixed(1)} ms`);
  console.log(`| ${size} | ${figures.join(" | ")} | ${await megabytes(page)} MB |`);
  await page.close();
  await shared.evaluate(timeHints, { size, moves: 1 });
}
console.log(`\nMemory with every model loaded: ${await megabytes(shared)} MB.`);

const [game] = g2048(["replay", "--game", "1", "--agent", "expectimax:depth=2"]);
const moves = game.moves.slice(0, REVIEWED_MOVES);
const reviewing = await browser.newPage();
await reviewing.goto(`${server.url}?game=1#moves=${moves}`);
const secondsUntil = async (selector) => {
  const isThere = (wanted) => document.querySelector(wanted) && performance.now() / 1000;
  return (
    await (await reviewing.waitForFunction(isThere, selector, { timeout: 0 })).jsonValue()
  ).toFixed(1);
};
const glance = await secondsUntil(".review");
const last = await secondsUntil("#coach-progress[hidden]");
console.log(
  `A link to a review of ${moves.length} moves: a first result in ${glance} s, all in ${last} s.`,
);
console.log(`Module and scripts, gzipped: ${(compressedEngineBytes() / 1e3).toFixed(0)} kB.`);
await browser.close();
server.close();
