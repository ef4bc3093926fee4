// Takes the picture of the play page that the README shows.

import { join } from "node:path";

import { Module } from "../engine/module.js";
import { launch, seedStorage } from "../test/support/browser.js";
import { playOut, storageWith } from "../test/support/games.js";
import { ROOT, serve } from "../test/support/native.js";

// The heuristic plays up to the position, so that new models change only the hint.
const plan = { size: "4x4", game: 7, options: ["depth=2"] };
const isPretty = ({ top, board }) => top >= 1024 && new Set(board.flat()).size >= 11;
const { moves } = playOut(await Module.load(), plan, isPretty);

const [server, browser] = await Promise.all([serve(), launch()]);
const context = await browser.newContext({ viewport: { width: 1160, height: 690 } });
await seedStorage(context, storageWith({ size: plan.size, game: String(plan.game), moves }));
const page = await context.newPage();
await page.goto(server.url);
await page.locator(".tile").first().waitFor();
await page.keyboard.press("h");
await page.locator(".arrow.best").waitFor();
await page.screenshot({ path: join(ROOT, "docs/images/play.png") });
await browser.close();
server.close();
