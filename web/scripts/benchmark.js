// The browser's part of `scripts/benchmark`: `benchmark.js JOB INPUT` prints the job's seconds in Chromium.

import { readFileSync } from "node:fs";

import { launch } from "../test/support/browser.js";
import { serve } from "../test/support/native.js";

/** Runs in the page. A quick job is repeated for 200 ms, since the clock is coarse. */
async function timeJob({ job, input }) {
  const { createHintEngine, loadRules } = await import("/engine/index.js");
  const [rules, engine] = [await loadRules(), await createHintEngine()];
  const ways = ["up", "right", "down", "left"];
  const jobs = {
    step() {
      const game = rules.newGame({ size: "8x8", game: 1 });
      for (let move = 0; move < input; move++) game.move(ways[move % 4]);
    },
    record: () => rules.newGame({ size: input.size, game: input.game, moves: input.moves }),
    async hint() {
      for (const board of input) await engine.hint(board);
    },
  };
  if (job === "hint") await engine.hint(input[0]);
  const start = performance.now();
  let rounds = 0;
  for (; performance.now() - start < 200; rounds++) await jobs[job]();
  return (performance.now() - start) / rounds / 1000;
}

/** From opening a link to a game's review until that is complete, loading included. */
async function timeReview(page, url, { game, moves }) {
  await page.goto(`${url}?game=${game}#moves=${moves}`);
  const isDone = () =>
    document.querySelector(".review") &&
    document.querySelector("#coach-progress[hidden]") &&
    performance.now() / 1000;
  return (await page.waitForFunction(isDone, null, { timeout: 0 })).jsonValue();
}

const [job, given] = process.argv.slice(2);
const text = () => readFileSync(given, "utf8");
const readers = { step: () => Number(given), hint: () => text().trim().split("\n") };
const input = readers[job]?.() ?? JSON.parse(text());

const [server, browser] = await Promise.all([serve(), launch()]);
const page = await browser.newPage();
await page.goto(`${server.url}models/index.json`);
const timing =
  job === "analyse" ? timeReview(page, server.url, input) : page.evaluate(timeJob, { job, input });
console.log(await timing);
await browser.close();
server.close();
