// Winning, losing and ending a game.

import assert from "node:assert/strict";
import { test } from "node:test";

import { Module } from "../engine/module.js";
import { playOut, storageWith, wonGame } from "./support/games.js";
import { useSite } from "./support/visitor.js";

const plan = { size: "3x3", game: 1, options: ["depth=1"] };
const { moves: LOSING } = playOut(await Module.load(), plan, () => false);
const storedAt = (moves) => storageWith({ size: "3x3", game: "1", moves, continued: true });
const site = useSite();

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
    const result = visitor.page.locator("#result");
    assert.ok(await result.isHidden());
    await visitor.play(`${moves.at(-1)}LDRU`);
    assert.equal(await visitor.text("result-title"), "You win!");
    assert.equal(Math.max(...(await visitor.board()).flat()), goal);
    await visitor.assertAt(size, game, moves);

    await visitor.page.locator("#keep-going[aria-disabled=false]").waitFor();
    await visitor.page.keyboard.press("Enter");
    await visitor.reload();
    assert.ok(await result.isHidden());
    const next = position.legal[0][0].toUpperCase();
    await visitor.play(next);
    await visitor.assertAt(size, game, moves + next);
  });
}

test("a lost game can be taken back, or tried again", async (t) => {
  const visitor = await site.visit(t, "", { stored: storedAt(LOSING) });
  assert.equal(await visitor.text("result-title"), "Game over");
  await visitor.click("Undo");
  assert.ok(await visitor.page.locator("#result").isHidden());
  await visitor.play(LOSING.at(-1));
  await visitor.click("Try again");
  await visitor.assertAt("3x3", 1, "");
  assert.ok((await visitor.number("best")) > 0);
});

test("presses that were meant for the board leave the result on show", async (t) => {
  const prepare = async (context) => {
    await context.clock.install({ time: 0 });
    await context.clock.pauseAt(3_600_000);
  };
  const visitor = await site.visit(t, "", { stored: storedAt(LOSING.slice(0, -1)), prepare });
  const { keyboard, mouse, clock } = visitor.page;
  const arrow = { U: "up", R: "right", D: "down", L: "left" }[LOSING.at(-1)];
  await visitor.page.locator(`#${arrow}`).focus();
  for (const key of ["Enter", "Enter", "Space"]) await keyboard.press(key);
  const tap = async (id) => {
    const { x, y, width, height } = await visitor.page.locator(`#${id}`).boundingBox();
    await mouse.click(x + width / 2, y + height / 2);
  };
  await clock.runFor(5000);
  await keyboard.press("Enter");
  await visitor.assertAt("3x3", 1, LOSING);

  await keyboard.press("u");
  await visitor.play(LOSING.at(-1));
  await tap("result-undo");
  await tap("try-again");
  await visitor.assertAt("3x3", 1, LOSING);
  await clock.runFor(5000);
  await tap("try-again");
  await visitor.assertAt("3x3", 1, "");
});

test("a lost game offers no help, until its last move is taken back", async (t) => {
  const visitor = await site.visit(t, "", { stored: storedAt(LOSING) });
  for (const [id, key] of Object.entries({ hint: "h", autoplay: "p" })) {
    await visitor.page.keyboard.press(key);
    const button = visitor.page.locator(`#${id}`);
    assert.deepEqual(
      [await button.isDisabled(), await button.getAttribute("aria-pressed")],
      [true, "false"],
    );
  }
  await visitor.click("Undo");
  await visitor.hint();
});

test("each of two won games shows its own totals", async (t) => {
  const won = [await wonGame("3x3"), await wonGame("4x4")];
  const games = won.map(({ moves, position: { size, game } }) => ({ size, game, moves }));
  const visitor = await site.visit(t, "", { stored: storageWith(...games) });
  for (const { position } of [...won, ...won]) {
    await visitor.click(position.size.replace("x", "×"));
    const totals = `${position.score.toLocaleString("en")} points and a ${position.top} tile`;
    assert.ok((await visitor.text("result-text")).startsWith(totals));
  }
});

test("games and wins are counted once, whatever is taken back", async (t) => {
  const { moves, position } = await wonGame("3x3");
  const stored = storageWith({ size: "3x3", game: position.game, moves: moves.slice(0, -1) });
  const visitor = await site.visit(t, "", { stored });
  await visitor.play(moves.at(-1));
  await visitor.page.keyboard.press("u");
  await visitor.reload();
  await visitor.play(moves.at(-1));
  await visitor.page.keyboard.press("n");
  await visitor.play("LDRU");
  assert.deepEqual(await visitor.records("Games and wins"), [["3×3", "2", "1", "0"]]);
});

test("a win after End here and Undo counts, and so does one that is left at once", async (t) => {
  const { moves, position } = await wonGame("3x3");
  const game = { size: "3x3", game: position.game, moves: moves.slice(0, -1), passed: ["start"] };
  const visitor = await site.visit(t, "", { stored: storageWith(game) });
  for (const name of ["End here", "Undo"]) await visitor.click(name);
  await visitor.play(moves.at(-1));
  await visitor.click("New game");
  assert.deepEqual(await visitor.records("Games and wins"), [["3×3", "1", "1", "0"]]);
});

test("End here asks first in the daily challenge, which has no undo", async (t) => {
  const visitor = await site.visit(t, "?daily");
  await visitor.play("LDRU");
  await visitor.click("End here");
  assert.match(await visitor.text("ending-text"), /cannot be undone/);
  // The answer that has the focus is the harmless one.
  await visitor.page.keyboard.press("Enter");
  assert.ok(await visitor.page.locator("#result").isHidden());
  await visitor.endDaily();
  assert.equal(await visitor.text("result-title"), "Game ended");
});

test("the result's card shares the score with a link to the game", async (t) => {
  const prepare = (context) =>
    context.addInitScript(() => {
      const value = { writeText: async (text) => (globalThis.copied = text) };
      Object.defineProperty(navigator, "clipboard", { value });
    });
  const visitor = await site.visit(t, "", { stored: storedAt(LOSING), prepare });
  await visitor.page.locator("#result-share").click();
  const copied = await visitor.page.evaluate(() => globalThis.copied);
  const result = await visitor.text("result-text");
  assert.equal(copied, `2048, 3×3 game 1: ${result} ${site.host.url}?size=3x3&game=1`);
});
