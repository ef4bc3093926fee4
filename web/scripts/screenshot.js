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

// A review and the practice of its mistakes, side by side as a phone shows them.
const phone = await browser.newPage({ viewport: { width: 390, height: 720 } });
const pictures = [];
const take = async () => pictures.push((await phone.screenshot()).toString("base64"));
const lost = playOut(await Module.load(), plan, () => false);
await phone.emulateMedia({ reducedMotion: "reduce" });
await phone.goto(`${server.url}?game=7&view=flat#moves=${lost.moves}`);
await phone.locator(".review").waitFor();
await phone.locator("#coach-progress").waitFor({ state: "hidden" });
await phone.locator(".summary button").click();
await take();
await phone.keyboard.press("Escape");
for (const button of ["#show-menu", "#practise"]) await phone.locator(button).click();
await phone.getByRole("button", { name: "Your own mistakes" }).click();
await phone.locator("#stage[aria-busy=false]").waitFor();
await take();
await phone.setViewportSize({ width: 800, height: 720 });
await phone.goto("about:blank");
const images = pictures.map((picture) => `<img src="data:image/png;base64,${picture}">`);
await phone.setContent(`<body style="margin: 0; display: flex; gap: 20px">${images.join("")}`);
await phone.screenshot({ path: join(ROOT, "docs/images/phone.png") });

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
