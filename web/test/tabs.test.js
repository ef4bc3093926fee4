// One game in two tabs.

import assert from "node:assert/strict";
import { test } from "node:test";

import { useSite } from "./support/visitor.js";

const time = new Date("2027-01-01T03:00:00Z");
const site = useSite();

/** As in a tab that the browser has put to sleep, the page hears of no other tab. */
function deafen(context) {
  return context.addInitScript(() => {
    for (const type of ["storage", "visibilitychange"]) {
      addEventListener(type, (event) => event.stopImmediatePropagation(), true);
    }
  });
}

/** Waits until one tab's storage has what the other has written. */
async function shareStorage(writer, reader) {
  const { g2048 } = await writer.storage();
  await reader.page.waitForFunction((text) => localStorage.g2048 === text, g2048, { polling: 20 });
}

test("two tabs keep each other's games, and an idle one takes no progress back", async (t) => {
  const first = await site.visit(t, "?game=1");
  await first.play("LD");
  const second = await first.inNewTab("?game=1");
  await second.play("RD");
  await first.waitForMoves(4);
  await first.click("3×3");
  await first.play("LDRU");
  const small = await first.board();

  const third = await first.inNewTab("?size=4");
  await third.assertAt("4x4", 1, "LDRD");
  await third.click("3×3");
  assert.deepEqual(await third.board(), small);
});

test("each tab follows the other's moves and undos, and plays on from there", async (t) => {
  const first = await site.visit(t, "?game=1");
  const second = await first.inNewTab("?game=1");
  await second.play("LDRD");
  await first.waitForMoves(4);
  await first.play("L");
  await second.waitForMoves(5);
  await second.click("Undo");
  await first.waitForMoves(4);
  await first.click("Redo");
  await first.assertAt("4x4", 1, "LDRDL");
});

for (const key of ["ArrowDown", "u", "h", "v"]) {
  test(`a tab that slept catches up, and ${key} takes nothing back`, async (t) => {
    const sleeper = await site.visit(t, "?game=1", { prepare: deafen });
    await sleeper.play("L");
    const player = await sleeper.inNewTab("?game=1");
    await player.play("DRDLU");
    await shareStorage(player, sleeper);
    await sleeper.page.keyboard.press(key);
    await sleeper.reload();
    await sleeper.assertAt("4x4", 1, "LDRDLU");
  });
}

test("a tab that slept cannot take back the end of a daily challenge", async (t) => {
  const sleeper = await site.visit(t, "?daily", { time, prepare: deafen });
  await sleeper.play("LD");
  const player = await sleeper.inNewTab("?daily");
  await player.play("RULD");
  const board = await player.board();
  await player.click("End here");
  await player.click("3×3");
  await shareStorage(player, sleeper);
  await sleeper.play("U");
  assert.match(await sleeper.text("notices"), /moved on in another tab/);
  assert.equal(await sleeper.text("overlay-title"), "Game ended");
  assert.deepEqual(await sleeper.board(), board);
});
