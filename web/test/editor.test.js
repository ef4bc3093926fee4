// Setting up a board.

import assert from "node:assert/strict";
import { test } from "node:test";

import { nativeHint } from "./support/native.js";
import { useSite } from "./support/visitor.js";

const site = useSite();

const typed = (page) =>
  page.locator("#editor-cells input").evaluateAll((all) => all.map(({ value }) => Number(value)));

test("a board is set up and given a hint, and a bad tile is named", async (t) => {
  const visitor = await site.visit(t, "?size=3x3&game=1");
  await visitor.click("Set up a board");
  await visitor.click("Clear");
  await visitor.page.getByLabel("Row 1, column 1").fill("1,024");
  await visitor.page.getByLabel("Row 2, column 3").fill("6");
  await visitor.click("Ask for a hint");
  assert.match(await visitor.text("editor-status"), /“6” in row 2, column 3 is no tile/);
  await visitor.page.getByLabel("Row 2, column 3").fill("8");
  assert.equal(await visitor.text("editor-status"), "");
  await visitor.click("Ask for a hint");
  const best = await visitor.page.locator(".arrow.best").getAttribute("id");
  assert.equal(best, nativeHint("1024 0 0/0 0 8/0 0 0").move);
  assert.deepEqual(await visitor.board(), nativeHint("1024 0 0/0 0 8/0 0 0").board);
});

test("a board and a link to one open the editor, wherever they are pasted", async (t) => {
  const visitor = await site.visit(t, "?board=2+0/0+4&game=5");
  const { page } = visitor;
  await visitor.click("Records");
  const own = await page.getByRole("link", { name: "from a board" }).getAttribute("href");
  await visitor.click("Close");
  for (const [text, target, cells] of [
    ["8 0\n0 16", "body", [8, 0, 0, 16]],
    [`See ${own}.`, "#editor", [2, 0, 0, 4]],
    ["https://example.org/?board=4+4/0+2", "#editor", [4, 4, 0, 2]],
  ]) {
    await visitor.paste(text, target);
    assert.deepEqual(await typed(page), cells);
  }
  await visitor.click("Close");
  await visitor.click("Review a game");
  await page.locator("#coach-text").fill(own);
  await visitor.click("Review this text");
  assert.deepEqual(await typed(page), [2, 0, 0, 4]);
  await visitor.click("Play from here");
  assert.equal(await page.locator("dialog[open]").count(), 0);
});

test("the top row is on screen for a hint, however far the page was scrolled", async (t) => {
  const visitor = await site.visit(t, "", { viewport: { width: 320, height: 340 } });
  await visitor.click("Set up a board");
  assert.ok(await visitor.page.evaluate(() => (scrollTo(0, 999), scrollY > 0)));
  await visitor.click("Ask for a hint");
  assert.equal(await visitor.page.evaluate(() => scrollY), 0);
});
