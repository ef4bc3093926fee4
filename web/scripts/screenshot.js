// Takes the pictures of the play page that the docs show.

import { join } from "node:path";

import { dailyChallenge, loadRules } from "../engine/index.js";
import { Module } from "../engine/module.js";
import { launch, seedStorage } from "../test/support/browser.js";
import { playOut, storageWith } from "../test/support/games.js";
import { ROOT, serve } from "../test/support/native.js";

// The heuristic plays up to the position, so that new models change only the hint.
const plan = { size: "4x4", game: 7, options: ["depth=2"] };
const isPretty = ({ top, board }) => top >= 1024 && new Set(board.flat()).size >= 11;
const { moves } = playOut(await Module.load(), plan, isPretty);

const [server, browser] = await Promise.all([serve(["--rate-limit", "0"]), launch()]);
const context = await browser.newContext({ viewport: { width: 1160, height: 690 } });
await seedStorage(context, storageWith({ size: plan.size, game: String(plan.game), moves }));
const page = await context.newPage();
await page.goto(server.url);
await page.locator(".tile").first().waitFor();
await page.keyboard.press("h");
await page.locator(".arrow.best").waitFor();
await page.screenshot({ path: join(ROOT, "docs/images/play.png") });

// The day's other players are the heuristic, each with its own share of random moves.
const [rules, module, daily] = [await loadRules(), await Module.load(), dailyChallenge()];
function sloppyGame(slips) {
  const game = rules.newGame(daily);
  while (game.position.legal.length > 0) {
    const { board, legal } = game.position;
    const { move } = module.call("hint", { board: JSON.stringify(board), options: ["depth=1"] });
    game.move(Math.random() < slips ? legal[Math.floor(Math.random() * legal.length)] : move);
  }
  return game.moves;
}
for (let player = 0; player < 300; player++) {
  const result = { day: daily.day, moves: sloppyGame((player / 300) ** 3), seconds: player };
  await fetch(`${server.url}api/daily`, { method: "POST", body: JSON.stringify(result) });
}
await page.goto(`${server.url}?daily`);
await page.locator(".tile").first().waitFor();
const keys = { U: "w", R: "d", D: "s", L: "a" };
for (const letter of sloppyGame(0.03)) await page.keyboard.press(keys[letter]);
await page.locator("#try-again[aria-disabled=false]").waitFor();
await page.screenshot({ path: join(ROOT, "docs/images/ranking.png") });
await browser.close();
server.close();
