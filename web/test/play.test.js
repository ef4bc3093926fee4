// Playing on the page.

import assert from "node:assert/strict";
import { test } from "node:test";

import { IS_FIREFOX, PHONE } from "./support/browser.js";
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
});

test("letter keys work on other keyboard layouts", async (t) => {
  const visitor = await site.visit(t, GAME);
  /** Each press is what the key types, and the QWERTY letter in its place. */
  const type = (presses) =>
    visitor.page.evaluate((all) => {
      for (const [key, place] of all) {
        dispatchEvent(new KeyboardEvent("keydown", { key, code: `Key${place}` }));
      }
    }, presses.split(" "));
  const layouts = {
    Russian: ["фA ыS вD цW", "гU", "кR"],
    Colemak: ["aA sD dG wW", "uI", "rS"],
    AZERTY: ["qA sS dD zW", "uU", "rR"],
    Dvorak: ["aA oS eD ,W", "uF", "rO"],
  };
  for (const [cross, undo, redo] of Object.values(layouts)) {
    await type(`${cross} ${undo} ${undo} ${redo}`);
    await visitor.assertAt("4x4", 1, "LDR");
    await type(`${undo} ${undo} ${undo}`);
  }
  // Dvorak's B and Colemak's K are where QWERTY has N.
  await type("bN kN");
  assert.equal(await visitor.text("game-name"), "4×4 game 1");
});

const skip = IS_FIREFOX && "the tests' driver has no fingers there";

test("a phone plays by swipe, and every size and view fits its width", { skip }, async (t) => {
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

test("a swipe is kept from the browser, so the tap after it counts", { skip }, async (t) => {
  const visitor = await site.visit(t, GAME, PHONE);
  const screen = await visitor.page.context().newCDPSession(visitor.page);
  const touch = (type, ...touchPoints) =>
    screen.send("Input.dispatchTouchEvent", { type, touchPoints });
  await visitor.page.evaluate(() => {
    addEventListener("touchmove", (event) => (globalThis.isKept = event.defaultPrevented));
  });
  const { x, y } = await visitor.page.locator("#down").boundingBox();
  await touch("touchStart", { x: 300, y: 300 });
  for (const across of [250, 180, 100, 20]) await touch("touchMove", { x: across, y: 300 });
  await touch("touchEnd");
  await touch("touchStart", { x: x + 20, y: y + 20 });
  await touch("touchEnd");
  await visitor.waitForMoves(2);
  await visitor.assertAt("4x4", 1, "LD");
  assert.equal(await visitor.page.evaluate(() => globalThis.isKept), true);
});

test("Space does not press again the button that was clicked", async (t) => {
  const visitor = await site.visit(t, GAME);
  await visitor.click("New game");
  const name = await visitor.text("game-name");
  await visitor.page.keyboard.press("Space");
  assert.equal(await visitor.text("game-name"), name);
});

test("the menu closes on a choice and on a click beside it, but not on the speed", async (t) => {
  const visitor = await site.visit(t, GAME);
  const menu = visitor.page.locator("#menu");
  await visitor.click("» Steady");
  assert.ok(await menu.isVisible());
  await visitor.page.mouse.click(5, 5);
  assert.ok(await menu.isHidden());
  await visitor.click("Autoplay");
  assert.ok(await menu.isHidden());
  await visitor.click("Stop");
  assert.equal(await visitor.page.locator("#autoplay").getAttribute("aria-pressed"), "false");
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

test("by keyboard alone: end here, a new game, the records", async (t) => {
  const visitor = await site.visit(t, GAME);
  const { page } = visitor;
  const tabTo = async (id, key = "Tab") => {
    for (let tabs = 0; (await page.evaluate(() => document.activeElement.id)) !== id; tabs++) {
      assert.ok(tabs < 40, `Tab does not reach #${id}`);
      await page.keyboard.press(key);
    }
    await page.keyboard.press("Enter");
  };
  await visitor.play("LDRULDRU");
  const score = await visitor.number("score");
  await tabTo("show-menu");
  await tabTo("end");
  await visitor.play("LDRU");
  assert.equal(await visitor.text("result-title"), "Game ended");
  await visitor.assertAt("4x4", 1, "LDRULDRU");

  await tabTo("new", "Shift+Tab");
  await tabTo("show-menu");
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
