// Hints and autoplay on the page.

import assert from "node:assert/strict";
import { test } from "node:test";

import { storageWith } from "./support/games.js";
import { g2048, nativeHint, serve } from "./support/native.js";
import { useSite } from "./support/visitor.js";

const GAME = "?size=4x4&game=1";
const site = useSite();

/** Checks an arrow's words against a chance, to the digits that they have. */
function assertShows(label, chance) {
  const [, games, unit] = /^fails 1 in ([\d,.]+)([KM]?)$/.exec(label) ?? [];
  if (chance < 0.99) return assert.ok(Math.abs(parseFloat(label) - 100 * chance) <= 0.05, label);
  const shown = Number(games.replace(",", "")) * { "": 1, K: 1e3, M: 1e6 }[unit];
  assert.ok(Math.abs(shown * (1 - chance) - 1) <= 0.05, `${label} for ${chance}`);
}

test("a hint shows each move's chance, and follows the game", async (t) => {
  const visitor = await site.visit(t, GAME);
  for (const link of [GAME, "?board=1024+512+256+128/8+4+32+64/32+16+4+8/4+8+2+2"]) {
    await visitor.go(link);
    await visitor.click("Hint");
    for (const next of "LU") {
      await visitor.page.locator(".arrow.best").waitFor();
      const { move, moves } = nativeHint(JSON.stringify(await visitor.board()));
      assert.equal(await visitor.page.locator(".arrow.best").getAttribute("id"), move);
      for (const [direction, facts] of Object.entries(moves)) {
        const label = await visitor.text(`${direction} small`);
        if (facts === null) assert.equal(label, "blocked");
        else assertShows(label, facts.chance);
      }
      assert.match(
        await visitor.text("advice"),
        /^Best: \w+\. These are the chances of making 2048[^.]*\.$/,
      );
      await visitor.play(next);
    }
  }
  await visitor.click("Hint");
  assert.equal(await visitor.text("up small"), "");
});

test("a hint says where it is the heuristic's, and while the model is missing", async (t) => {
  const visitor = await site.visit(t, "?size=2x7&game=1");
  await visitor.click("Hint");
  await visitor.page.locator("#advice", { hasText: /ratings.*Hints on 2×7 are rough/ }).waitFor();

  site.host.replaced.set("models/4x4.hint", null);
  await visitor.go(GAME);
  await visitor.click("Hint");
  await visitor.page.locator("#notices", { hasText: "4x4.hint did not load" }).waitFor();
  await visitor.play("L");
  await visitor.assertAt("4x4", 1, "L");

  site.host.replaced.clear();
  await visitor.hint();
  assert.equal(await visitor.text("notices"), "");
});

test("autoplay plays the native agent's game, and its record stands apart", async (t) => {
  const visitor = await site.visit(t, "?size=3x3&game=5");
  for (const name of ["» Steady", "» Fast", "Autoplay"]) await visitor.click(name);
  const result = visitor.page.locator("#result");
  await result.waitFor();
  if ((await visitor.text("result-title")) === "You win!") await visitor.click("Keep going");
  await result.getByText("Game over").waitFor();
  const [end] = g2048(["replay", "--size", "3x3", "--game", "5", "--agent", "builtin"]);
  assert.deepEqual([await visitor.board(), await visitor.number("score")], [end.board, end.score]);
  const [alone, helped] = [await visitor.entries("alone"), await visitor.entries("helped")];
  assert.deepEqual([alone, helped["3x3"].score], [{}, end.score]);
});

test("g2048 serve shows a page that gives hints", async (t) => {
  const server = await serve();
  t.after(server.close);
  const page = await site.browser.newPage();
  t.after(() => page.close());
  await page.goto(`${server.url}?size=3&game=1`);
  await page.getByRole("button", { name: "Hint" }).click();
  assert.match(
    await page.locator("#advice", { hasText: "Best" }).innerText(),
    /chances of making 512/,
  );
});

test("safe moves differ, and no chance is rounded to certain or impossible", async (t) => {
  const { page } = await site.visit(t, "");
  const cases = [
    [{ chance: 0.8255 }, "82.5%"],
    [{ chance: 0.9995 }, "fails 1 in 2,000"],
    [{ chance: 0.99998 }, "fails 1 in 50K"],
    [{ chance: 1 - 1e-12 }, "fails 1 in 1M"],
    [{ chance: 1 }, "100%"],
    [{ chance: 0.00003 }, "0.003%"],
    [{ chance: 1e-12 }, "0.0001%"],
    [{ chance: 0 }, "0%"],
    [{ chance: null, value: 1403 }, "1,403"],
    [{ chance: null, value: 1403, isPoints: true }, "1,403 pts"],
    [{ chance: null, value: null }, "–"],
  ];
  const texts = await page.evaluate(async (all) => {
    const { worthText } = await import("./page/verdict.js");
    return all.map(([worth]) => worthText(worth, worth.isPoints));
  }, cases);
  assert.deepEqual(
    texts,
    cases.map(([, text]) => text),
  );
});

test("in Turbo, every picture holds a board with its own chances", async (t) => {
  // A quick machine wins within 20 pictures, and the win must not stop the game.
  const stored = storageWith({ size: "4x4", game: "1", moves: "LD", continued: true });
  const visitor = await site.visit(t, GAME, { stored });
  await visitor.hint();
  for (const name of ["» Steady", "» Fast", "Autoplay"]) await visitor.click(name);
  const pictures = await visitor.page.evaluate(async () => {
    const seen = new Map();
    while (seen.size < 20 && document.getElementById("result").hidden) {
      await new Promise(requestAnimationFrame);
      const board = document.getElementById("board").ariaLabel;
      const best = document.querySelector(".arrow.best");
      seen.set(board, [best?.id, best?.lastElementChild.textContent]);
    }
    return [...seen];
  });
  await visitor.page.keyboard.press("p");
  assert.equal(pictures.length, 20);
  const rows = (label) => label.match(/(?<=: )[\d, ]+/g).join("/");
  const boards = pictures.map(([label]) => rows(label).replaceAll(",", ""));
  const answers = g2048(["hint", "--batch"], boards.join("\n"));
  for (const [index, { move, moves }] of answers.entries()) {
    const [, [best, label]] = pictures[index];
    assert.equal(best, move);
    assertShows(label, moves[move].chance);
  }
});

test("a model that does not come holds up no other size", async (t) => {
  const visitor = await site.visit(t, GAME);
  const { promise, release } = heldBack();
  site.host.replaced.set("models/4x4.hint", promise);
  await visitor.click("Hint");
  assert.equal(await visitor.text("advice"), "Thinking…");
  await visitor.click("3×3");
  await visitor.hint();

  // Its failure is no news on another size.
  release(null);
  site.host.replaced.clear();
  await visitor.play("LDRU");
  await visitor.page.locator(".arrow.best").waitFor();
  assert.equal(await visitor.text("notices"), "");
});

function heldBack() {
  let release;
  return { promise: new Promise((resolve) => (release = resolve)), release };
}

test("a game whose hints were seen is never played on one's own", async (t) => {
  const visitor = await site.visit(t, "?game=20270101", { time: new Date("2027-01-01T03:00Z") });
  const playHelped = async () => {
    await visitor.play("LDRU");
    assert.match(await visitor.text("best-name"), /helped/i);
  };
  await visitor.hint();
  await playHelped();
  for (const name of ["End here", "Try again"]) await visitor.click(name);
  await playHelped();
  await visitor.go("?daily");
  await playHelped();
  assert.deepEqual([await visitor.entries("alone"), await visitor.entries("daily")], [{}, {}]);
});

test("a hint counts from the next new move on", async (t) => {
  const visitor = await site.visit(t, GAME);
  await visitor.play("LDRDL");
  const score = await visitor.number("score");
  await visitor.hint();
  for (const name of ["Undo", "Redo", "End here"]) await visitor.click(name);
  assert.deepEqual(await visitor.entries("helped"), {});
  assert.equal(await visitor.text("best-name"), "Best");

  await visitor.click("Undo");
  await visitor.play("URDL");
  assert.equal((await visitor.entries("helped"))["4x4"].score, await visitor.number("score"));
  assert.equal((await visitor.entries("alone"))["4x4"].score, score);
});
