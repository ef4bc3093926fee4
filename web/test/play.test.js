// Playing on the page, in Chromium.

import assert from "node:assert/strict";
import { test } from "node:test";

import { Module } from "../engine/module.js";
import { PHONE } from "./support/browser.js";
import { playOut, storageWith, wonGame } from "./support/games.js";
import { g2048, serve } from "./support/native.js";
import { useSite } from "./support/visitor.js";

const GAME = "?size=4x4&game=1";
const site = useSite();

test("arrows, WASD, buttons and drags make the native game's moves", async (t) => {
  const visitor = await site.visit(t, GAME);
  await visitor.play("U");
  await visitor.assertAt("4x4", 1, "");
  await visitor.play("LDRU");
  for (const key of "asdW") await visitor.page.keyboard.press(key);
  for (const name of ["Left", "Down", "Right", "Up"]) await visitor.click(name);
  const { mouse } = visitor.page;
  for (const [across, down] of [
    [5, 5],
    [-90, 20],
    [10, 90],
    [90, 0],
    [0, -90],
  ]) {
    await mouse.move(400, 350);
    await mouse.down();
    await mouse.move(400 + across, 350 + down, { steps: 5 });
    await mouse.up();
  }
  await visitor.assertAt("4x4", 1, "LDRU".repeat(4));
  assert.equal(await visitor.number("top"), Math.max(...(await visitor.board()).flat()));
});

test("a phone plays by swipe, and every size and view fits its width", async (t) => {
  const visitor = await site.visit(t, GAME, PHONE);
  const { page } = visitor;
  const screen = await page.context().newCDPSession(page);
  const touch = (type, ...touchPoints) =>
    screen.send("Input.dispatchTouchEvent", { type, touchPoints });
  for (const end of [
    { x: 80, y: 300 },
    { x: 180, y: 400 },
  ]) {
    await touch("touchStart", { x: 180, y: 300 });
    await touch("touchMove", end);
    await touch("touchEnd");
  }
  await page.locator("#moves", { hasText: "2" }).waitFor();
  await visitor.assertAt("4x4", 1, "LD");

  for (const size of ["3×3", "3×4", "5×5", "6×6", "7×7", "8×8"]) {
    await visitor.click(size);
    const board = await visitor.board();
    assert.equal(`${board.length}×${board[0].length}`, size);
    for (const view of ["Flat", "3D"]) {
      await visitor.click(view);
      const outside = await page.locator("main *").evaluateAll((all, width) => {
        const sticksOut = ({ left, right }) => left < 0 || right > width;
        return all
          .filter((one) => sticksOut(one.getBoundingClientRect()))
          .map((one) => one.outerHTML);
      }, PHONE.viewport.width);
      assert.deepEqual(outside, []);
    }
  }
});

test("tiles slide from where they were, and merged halves go", async (t) => {
  const visitor = await site.visit(t, GAME, { reducedMotion: "no-preference" });
  // Game 1 opens with two tiles in the second column.
  const shifts = await visitor.page.evaluate(() => {
    document.getElementById("right").click();
    return [...document.querySelectorAll(".sliding")].map((tile) => {
      const [animation] = tile.getAnimations();
      animation.pause();
      const shift = parseFloat(getComputedStyle(tile).translate);
      return Math.round(shift / (tile.offsetLeft / 3));
    });
  });
  assert.deepEqual(shifts, [-2, -2]);
  await visitor.play("DLURDLUR");
  await visitor.page.waitForFunction(() => !document.querySelector(".leaving"));
  await visitor.assertAt("4x4", 1, "RDLURDLUR");
});

test("undo goes back to the start, and each move brings its tile again", async (t) => {
  const visitor = await site.visit(t, GAME);
  await visitor.play("LDRDLU");
  await visitor.click("Undo");
  await visitor.assertAt("4x4", 1, "LDRDL");
  await visitor.play("U");
  await visitor.assertAt("4x4", 1, "LDRDLU");
  for (const key of "uuuuuuuu") await visitor.page.keyboard.press(key);
  await visitor.assertAt("4x4", 1, "");
  for (const key of "rrr") await visitor.page.keyboard.press(key);
  await visitor.click("Redo");
  await visitor.assertAt("4x4", 1, "LDRD");
  await visitor.play("U");
  await visitor.page.keyboard.press("r");
  await visitor.assertAt("4x4", 1, "LDRDU");
});

test("a hint shows all four values, and follows the game", async (t) => {
  const visitor = await site.visit(t, GAME);
  await visitor.click("Hint");
  for (const next of "LD") {
    await visitor.page.locator(".arrow.best").waitFor();
    const [{ move, moves }] = g2048(["hint", JSON.stringify(await visitor.board())]);
    assert.equal(await visitor.page.locator(".arrow.best").getAttribute("id"), move);
    for (const [direction, facts] of Object.entries(moves)) {
      if (facts === null) assert.equal(await visitor.text(`${direction} small`), "blocked");
      else assert.ok(Math.abs((await visitor.number(`${direction} small`)) - facts.value) <= 0.5);
    }
    await visitor.play(next);
  }
  await visitor.click("Hint");
  assert.equal(await visitor.text("up small"), "");
});

test("a hint says where it is the heuristic's, and where the model is missing", async (t) => {
  const visitor = await site.visit(t, "?size=7&game=1");
  await visitor.click("Hint");
  await visitor.page.locator("#advice", { hasText: "No model plays 7×7" }).waitFor();

  site.host.replaced.set("models/4x4.hint", null);
  await visitor.go(GAME);
  await visitor.click("Hint");
  await visitor.page.locator("#notices", { hasText: "4x4.hint: there is no such file" }).waitFor();
  await visitor.play("L");
  await visitor.assertAt("4x4", 1, "L");
});

test("autoplay plays the native agent's game, and its record stands apart", async (t) => {
  const visitor = await site.visit(t, "?size=3x3&game=5");
  for (const name of ["» Steady", "» Fast", "Autoplay"]) await visitor.click(name);
  const overlay = visitor.page.locator("#overlay");
  await overlay.waitFor();
  if ((await visitor.text("overlay-title")) === "You win!") await visitor.click("Keep going");
  await overlay.getByText("Game over").waitFor();
  const [end] = g2048(["replay", "--size", "3x3", "--game", "5", "--agent", "builtin"]);
  assert.deepEqual([await visitor.board(), await visitor.number("score")], [end.board, end.score]);
  const { alone, helped } = JSON.parse((await visitor.storage()).g2048);
  assert.deepEqual([alone, helped["3x3"].score], [{}, end.score]);
});

for (const [size, goal] of [
  ["3x3", 512],
  ["4x4", 2048],
]) {
  test(`${goal} wins on ${size}, once, and the player can keep going`, async (t) => {
    const { moves, position } = await wonGame(size);
    const { game } = position;
    const visitor = await site.visit(t, "?view=flat", {
      stored: storageWith({ size, game, moves: moves.slice(0, -1) }),
    });
    const overlay = visitor.page.locator("#overlay");
    assert.ok(await overlay.isHidden());
    await visitor.play(`${moves.at(-1)}LDRU`);
    assert.equal(await visitor.text("overlay-title"), "You win!");
    assert.equal(await visitor.number("top"), goal);
    await visitor.assertAt(size, game, moves);

    await visitor.page.keyboard.press("Enter");
    await visitor.reload();
    assert.ok(await overlay.isHidden());
    const next = position.legal[0][0].toUpperCase();
    await visitor.play(next);
    await visitor.assertAt(size, game, moves + next);
  });
}

test("a lost game can be taken back, or tried again", async (t) => {
  const plan = { size: "3x3", game: 1, options: ["depth=1"] };
  const { moves } = playOut(await Module.load(), plan, () => false);
  const stored = storageWith({ size: "3x3", game: "1", moves, continued: true });
  const visitor = await site.visit(t, "", { stored });
  assert.equal(await visitor.text("overlay-title"), "Game over");
  await visitor.click("Undo");
  assert.ok(await visitor.page.locator("#overlay").isHidden());
  await visitor.play(moves.at(-1));
  await visitor.click("Try again");
  await visitor.assertAt("3x3", 1, "");
  assert.ok((await visitor.number("best")) > 0);
});

test("by keyboard alone: end here, a new game, the records", async (t) => {
  const visitor = await site.visit(t, GAME);
  const { page } = visitor;
  const tabTo = async (id) => {
    for (let tabs = 0; (await page.evaluate(() => document.activeElement.id)) !== id; tabs++) {
      assert.ok(tabs < 40, `Tab does not reach #${id}`);
      await page.keyboard.press("Tab");
    }
    await page.keyboard.press("Enter");
  };
  await visitor.play("LDRULDRU");
  const score = await visitor.number("score");
  await tabTo("end");
  await visitor.play("LDRU");
  assert.equal(await visitor.text("overlay-title"), "Game ended");
  await visitor.assertAt("4x4", 1, "LDRULDRU");

  await page.keyboard.press("Enter");
  await tabTo("show-records");
  await visitor.play("LDRU");
  assert.match(await visitor.text("record-tables"), new RegExp(`4×4\\s+${score}\\s+\\d+\\s+8\\s`));
  await page.keyboard.press("Escape");
  assert.deepEqual([await visitor.number("moves"), await visitor.number("best")], [0, score]);
});

test("the clock runs from the first move to the end", async (t) => {
  const prepare = async (context) => {
    await context.clock.install({ time: 0 });
    await context.clock.pauseAt(3_600_000);
  };
  const visitor = await site.visit(t, GAME, { prepare });
  const { clock } = visitor.page;
  await clock.runFor(9000);
  await visitor.play("L");
  await clock.runFor(65_000);
  await visitor.page.locator("#end").dispatchEvent("click");
  await clock.runFor(9000);
  await visitor.reload();
  assert.equal(await visitor.text("time"), "1:05");
});

test("g2048 serve shows a page that gives hints", async (t) => {
  const server = await serve();
  t.after(server.close);
  const page = await site.browser.newPage();
  t.after(() => page.close());
  await page.goto(`${server.url}?size=3&game=1`);
  await page.getByRole("button", { name: "Hint" }).click();
  assert.match(await page.locator("#advice", { hasText: "Best" }).innerText(), /model expects/);
});
