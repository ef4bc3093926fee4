// Links and the daily challenge.

import assert from "node:assert/strict";
import { test } from "node:test";

import { useSite } from "./support/visitor.js";

/** The last second of 2026 in Japan, and the next. */
const BEFORE_MIDNIGHT = new Date("2026-12-31T14:59:59Z");
const MIDNIGHT = new Date("2026-12-31T15:00:00Z");

const site = useSite();

test("a shared link gives a friend the same game", async (t) => {
  const permissions = ["clipboard-read", "clipboard-write"];
  const sharer = await site.visit(t, "?size=5", { permissions });
  const opening = await sharer.board();
  await sharer.play("LDRU");
  await sharer.click("Share");
  await sharer.page.getByText("Link copied").waitFor();
  const link = await sharer.page.evaluate(() => navigator.clipboard.readText());

  const friend = await site.visit(t, link);
  assert.deepEqual(await friend.board(), opening);
  await friend.play("LDRU");
  assert.deepEqual(await friend.board(), await sharer.board());
});

test("a link sets size, view and any 64-bit game number", async (t) => {
  const game = "18446744073709551615";
  const visitor = await site.visit(t, `?size=3X4&game=${game}&view=flat&utm_source=mail`);
  await visitor.assertAt("3x4", game, "");
  const transform = () =>
    visitor.page.locator("#board").evaluate((board) => getComputedStyle(board).transform);
  assert.equal(await transform(), "none");
  assert.equal(await visitor.text("notices"), "");
  await visitor.go("?view=3d");
  assert.match(await transform(), /^matrix3d/);
});

test("following a link keeps the game that was in progress", async (t) => {
  const visitor = await site.visit(t, "?game=1");
  await visitor.play("LDR");
  await visitor.go("?game=2");
  await visitor.assertAt("4x4", 2, "");
  await visitor.click("Records");
  await visitor.page.getByRole("link", { name: "4×4 game 1" }).click();
  await visitor.page.locator("#game-name", { hasText: "game 1" }).waitFor();
  await visitor.assertAt("4x4", 1, "LDR");
});

test("a bookmark opens the current game, and the view that a link gave", async (t) => {
  const visitor = await site.visit(t, "?game=1&view=flat");
  await visitor.play("LDR");
  const bookmark = visitor.page.url();
  await visitor.click("5×5");
  await visitor.play("LDRU");
  const later = await visitor.inNewTab(bookmark);
  assert.deepEqual(await later.board(), await visitor.board());
  assert.equal(await later.text("views [aria-pressed=true]"), "Flat");
});

test("a garbled link is explained, as text, and play goes on", async (t) => {
  const visitor = await site.visit(t, "?game=1");
  await visitor.play("LD");
  const links = {
    "?size=9x9": /size, “9x9”, is not a board size/,
    "?game=-1": /game, “-1”, is not a game number/,
    "?game=18446744073709551616": /is not a game number/,
    "?game=<b>1e3</b>": /“<b>1e3<\/b>”/,
    "?daily=soon&view=4d": /“soon”[^]*“4d”/,
    "?size=%E0%A4%A": /is not a board size/,
    "?seed=7": /does not know the link's “seed”/,
    "?constructor": /does not know the link's “constructor”/,
    "?game=1&game=2": /a second game/,
  };
  for (const [link, message] of Object.entries(links)) {
    await visitor.go(link);
    assert.match(await visitor.text("notices"), message);
    await visitor.assertAt("4x4", 1, "LD");
  }
});

test("a link that took in the end of its sentence opens its game", async (t) => {
  const visitor = await site.visit(t, "");
  for (const end of [".", ").", "。", "。どう？"]) {
    await visitor.go(`?size=3x3&game=7${end}`);
    assert.equal(await visitor.text("notices"), "");
    await visitor.assertAt("3x3", 7, "");
  }
});

test("a pasted link without moves opens its game", async (t) => {
  const visitor = await site.visit(t, "?game=1");
  await visitor.paste("Try https://example.org/?size=3x3&game=7. It is hard.");
  await visitor.page.getByText("3×3 game 7").waitFor();
});

test("what does not go with the daily challenge is named", async (t) => {
  const visitor = await site.visit(t, "?daily&size=4&fbclid=x", { time: MIDNIGHT });
  assert.equal(await visitor.text("notices"), "");
  await visitor.go("?daily&size=5x5&game=7");
  assert.match(await visitor.text("notices"), /size, “5x5”[^]*game, “7”/);
  await visitor.assertAt("4x4", 20270101, "");
});

for (const timezoneId of ["America/Los_Angeles", "Asia/Tokyo", "Pacific/Kiritimati"]) {
  test(`the daily challenge changes at Japan's midnight, seen from ${timezoneId}`, async (t) => {
    const visitor = await site.visit(t, "?size=5", { time: BEFORE_MIDNIGHT, timezoneId });
    await visitor.click("Daily challenge");
    assert.equal(await visitor.text("game-name"), "Daily challenge 2026-12-31");
    await visitor.assertAt("4x4", 20261231, "");
    await visitor.page.clock.setFixedTime(MIDNIGHT);
    await visitor.click("Daily challenge");
    assert.equal(await visitor.text("game-name"), "Daily challenge 2027-01-01");
    await visitor.assertAt("4x4", 20270101, "");
  });
}

test("a challenge that was begun goes on after midnight; other past days are shut", async (t) => {
  const visitor = await site.visit(t, "?daily", { time: BEFORE_MIDNIGHT });
  await visitor.play("LDRU");
  const board = await visitor.board();
  await visitor.page.clock.setFixedTime(MIDNIGHT);
  await visitor.reload();
  assert.deepEqual(await visitor.board(), board);
  assert.equal(await visitor.text("game-name"), "Daily challenge 2026-12-31");
  await visitor.go("?daily=20261230");
  assert.match(await visitor.text("notices"), /2026-12-30 is not open/);
  await visitor.assertAt("4x4", 20270101, "");
});

test("a past day's challenge is never called today's, nor begun again", async (t) => {
  const visitor = await site.visit(t, "?daily", { time: BEFORE_MIDNIGHT });
  await visitor.play("LDRU");
  assert.match(await visitor.text("advice"), /today/);
  await visitor.page.clock.setFixedTime(MIDNIGHT);
  await visitor.page.locator("#advice", { hasText: "challenge of 2026-12-31" }).waitFor();
  await visitor.go("./");
  assert.match(await visitor.text("advice"), /challenge of 2026-12-31/);
  await visitor.endDaily();
  await visitor.reload();
  assert.equal(await visitor.text("game-name"), "Daily challenge 2026-12-31");
  assert.ok(await visitor.page.locator("#try-again").isHidden());
  await visitor.go("./");
  await visitor.assertAt("4x4", 20270101, "");
});

test("the daily challenge has no undo, hint or autoplay", async (t) => {
  const visitor = await site.visit(t, "?game=1", { time: MIDNIGHT });
  await visitor.click("Hint");
  await visitor.page.locator(".arrow.best").waitFor();
  await visitor.click("Daily challenge");
  await visitor.play("LDRU");
  const board = await visitor.board();
  for (const [id, key] of Object.entries({ undo: "u", hint: "h", autoplay: "p" })) {
    await visitor.page.keyboard.press(key);
    assert.equal(await visitor.page.locator("[aria-pressed=true]:is(#hint, #autoplay)").count(), 0);
    assert.ok(await visitor.page.locator(`#${id}`).isDisabled());
  }
  assert.deepEqual(await visitor.board(), board);
  assert.equal(await visitor.text("up small"), "");
  assert.deepEqual(Object.keys(await visitor.entries("daily")), ["20270101"]);
});
