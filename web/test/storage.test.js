// What the browser keeps.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { storageWith } from "./support/games.js";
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
  assert.deepEqual(Object.keys(await visitor.storage()), ["g2048"]);
});

test("Redo outlasts a reload, another size and a press of the present one", async (t) => {
  const visitor = await site.visit(t, "?game=1");
  await visitor.play("LDRD");
  for (const key of "uuuu") await visitor.page.keyboard.press(key);
  for (const name of ["5×5", "4×4", "Redo", "4×4", "Redo"]) await visitor.click(name);
  await visitor.reload();
  for (const key of "rrr") await visitor.page.keyboard.press(key);
  await visitor.assertAt("4x4", 1, "LDRD");
});

test("only a move in a 21st game drops the oldest unfinished one", async (t) => {
  const games = Array.from({ length: 20 }, (_, age) => {
    return { size: "4x4", game: String(20 - age), moves: "L" };
  });
  const visitor = await site.visit(t, "?size=5", { stored: storageWith(...games) });
  const unfinished = async () => {
    await visitor.click("Records");
    const names = await visitor.page.locator("#record-tables a").allInnerTexts();
    await visitor.click("Close");
    return [names.length, names.at(-1)];
  };
  for (const name of ["3×3", "Daily challenge", "New game"]) await visitor.click(name);
  assert.deepEqual(await unfinished(), [20, "4×4 game 1"]);
  await visitor.play("LDRU");
  assert.deepEqual(await unfinished(), [20, "4×4 game 2"]);
});

const changed = (from, to) => FIRST_VERSION.replace(from, to);
const FAULTS = {
  "cut short": [FIRST_VERSION.slice(0, 100), /damaged/, 0],
  "of another shape": ["[1, 2]", /damaged/, 0],
  "that is null": ["null", /damaged/, 0],
  "of a newer version": [changed('"version":1', '"version":2'), /newer version/, 0],
  "with a bad field": [changed('"ms":83000', '"ms":"long"'), /damaged/, 20480],
  "with an illegal move": [changed("LDRDLU", "ULD"), /move 1, up, is illegal/, 20480],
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

test("the notice of a full storage goes when there is room again", async (t) => {
  const visitor = await site.visit(t, "?game=1");
  await visitor.page.evaluate(() => {
    let filler = "";
    for (let size = 2 ** 23; size >= 1; size /= 2) {
      try {
        filler = localStorage.filler = filler + "x".repeat(size);
      } catch {
        // Half as much may fit.
      }
    }
  });
  await visitor.play("LD");
  assert.match(await visitor.text("notices"), /full or blocked/);
  await visitor.page.evaluate(() => localStorage.removeItem("filler"));
  await visitor.play("R");
  assert.equal(await visitor.text("notices"), "");
  await visitor.reload();
  await visitor.assertAt("4x4", 1, "LDR");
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
