// What the browser keeps, in Chromium.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { useSite } from "./support/visitor.js";

const FIRST_VERSION = readFileSync(new URL("data/storage-v1.json", import.meta.url), "utf8");
const site = useSite();

test("a reload carries on, with undo, view and each size's game", async (t) => {
  const visitor = await site.visit(t, "?size=4&game=1");
  await visitor.play("LDRD");
  await visitor.click("Flat");
  await visitor.click("5×5");
  await visitor.play("LDRU");
  const large = await visitor.board();
  await visitor.reload();
  assert.deepEqual(await visitor.board(), large);

  await visitor.go("./");
  assert.deepEqual(await visitor.board(), large);
  assert.equal(await visitor.text("views [aria-pressed=true]"), "Flat");
  await visitor.click("4×4");
  await visitor.play("L");
  await visitor.assertAt("4x4", 1, "LDRDL");
  for (const key of "uuu") await visitor.page.keyboard.press(key);
  await visitor.assertAt("4x4", 1, "LD");
  assert.deepEqual(Object.keys(await visitor.storage()), ["g2048"]);
});

test("the first version of the format opens", async (t) => {
  const visitor = await site.visit(t, "", { stored: FIRST_VERSION });
  await visitor.assertAt("4x4", 1, "LDRDLU");
  assert.equal(await visitor.number("best"), 20480);
  assert.equal(await visitor.text("notices"), "");
  await visitor.click("Records");
  assert.match(await visitor.text("record-tables"), /2026-12-24\s+512\s+64\s+70\s+1:00/);
});

const changed = (from, to) => FIRST_VERSION.replace(from, to);
const FAULTS = {
  "cut short": [FIRST_VERSION.slice(0, 100), /damaged/, 0],
  "of another shape": ["[1, 2]", /damaged/, 0],
  "that is null": ["null", /damaged/, 0],
  "of a newer version": [changed('"version":1', '"version":2'), /newer version/, 0],
  "with a bad field": [changed('"ms":83000', '"ms":"long"'), /damaged/, 20480],
  "with an illegal move": [changed("LDRDLU", "ULD"), /move 1, `U`, cannot be made/, 20480],
  "with a huge game number": [changed('"game":"1"', `"game":"${"9".repeat(30)}"`), /number/, 20480],
};

for (const [fault, [stored, message, best]] of Object.entries(FAULTS)) {
  test(`storage ${fault} is kept aside, and what is sound is used`, async (t) => {
    const visitor = await site.visit(t, "", { stored });
    assert.match(await visitor.text("notices"), message);
    assert.equal(await visitor.number("best"), best);
    await visitor.play("LDRU");
    const board = await visitor.board();
    await visitor.reload();
    assert.deepEqual([await visitor.board(), await visitor.text("notices")], [board, ""]);
    const storage = await visitor.storage();
    assert.deepEqual(Object.keys(storage).sort(), ["g2048", "g2048.kept.1"]);
    assert.equal(storage["g2048.kept.1"], stored);
  });
}

test("a second fault does not replace what the first left aside", async (t) => {
  const visitor = await site.visit(t, "?game=1", { stored: "first" });
  await visitor.page.evaluate(() => localStorage.setItem("g2048", "second"));
  await visitor.play("L");
  const storage = await visitor.storage();
  assert.deepEqual([storage["g2048.kept.1"], storage["g2048.kept.2"]], ["first", "second"]);
});

test("garbled storage that is too large to copy stays, and play goes on", async (t) => {
  const stored = "x".repeat(3_000_000);
  const visitor = await site.visit(t, "?game=1", { stored });
  await visitor.play("LD");
  await visitor.assertAt("4x4", 1, "LD");
  assert.match(await visitor.text("notices"), /full or blocked/);
  assert.ok((await visitor.storage()).g2048 === stored);
});

test("blocked storage is reported, and play goes on", async (t) => {
  const block = () =>
    Object.defineProperty(globalThis, "localStorage", {
      get() {
        throw new DOMException("denied", "SecurityError");
      },
    });
  const prepare = (context) => context.addInitScript(block);
  const visitor = await site.visit(t, "?game=1", { prepare });
  await visitor.play("LD");
  await visitor.click("3×3");
  await visitor.click("4×4");
  await visitor.assertAt("4x4", 1, "LD");
  assert.match(await visitor.text("notices"), /full or blocked/);
});

test("two tabs keep each other's games, and an idle one takes no progress back", async (t) => {
  const first = await site.visit(t, "?game=1");
  await first.play("LD");
  const second = await first.inNewTab("?game=1");
  await second.play("RD");
  await first.click("3×3");
  await first.play("LDRU");
  const small = await first.board();

  const third = await first.inNewTab("?size=4");
  await third.assertAt("4x4", 1, "LDRD");
  await third.click("3×3");
  assert.deepEqual(await third.board(), small);
});
