// Version 1 of the storage, as the released page wrote it.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { fillStorage } from "./support/browser.js";
import { useSite } from "./support/visitor.js";

const fixture = (name) => readFileSync(new URL(`data/${name}.json`, import.meta.url), "utf8");
/** With only the keys that are needed, and with all. */
const [BARE, FULL] = [fixture("storage-v1"), fixture("storage-v1-full")];
const site = useSite();

async function assertWhole(visitor) {
  const firstCells = async (table) => (await visitor.records(table)).map(([name]) => name);
  assert.deepEqual(await firstCells("Unfinished games"), [
    "4×4 game 1",
    "3×3 game 3, from a board",
  ]);
  assert.deepEqual(await firstCells("Finished games"), [
    "3×3 game 2",
    "Daily challenge 2027-01-01",
  ]);
  assert.deepEqual(await visitor.records("Games and wins"), [
    ["3×3", "1", "0", "0"],
    ["4×4", "2", "0", "0"],
  ]);
  await visitor.assertAt("4x4", 1, "LDRDL");
}

test("all of it is brought in, once, and stays where it was", async (t) => {
  const visitor = await site.visit(t, "", { stored: { g2048: FULL } });
  const old = JSON.parse(FULL);
  await assertWhole(visitor);
  await visitor.reload();
  await assertWhole(visitor);
  for (const kind of ["alone", "helped", "daily"]) {
    assert.deepEqual(await visitor.entries(kind), old[kind]);
  }
  assert.deepEqual(await visitor.entries("result"), old.results);
  assert.equal(await visitor.text("views [aria-pressed=true]"), "Flat");
  assert.equal(await visitor.text("notices"), "");
  await visitor.click("Redo");
  await visitor.reload();
  await visitor.assertAt("4x4", 1, "LDRDLU");
  await visitor.go("?size=3x3&game=2");
  await visitor.click("Try again");
  assert.match(await visitor.text("best-name"), /helped/i);
  assert.equal((await visitor.storage()).g2048, FULL);
});

test("it opens without the keys that may be missing", async (t) => {
  const g2048 = BARE.replace('"helped":false', '"helped":true');
  const visitor = await site.visit(t, "", { stored: { g2048 } });
  await visitor.assertAt("4x4", 1, "LDRDLU");
  assert.equal(await visitor.text("notices"), "");
  const days = await visitor.records("Daily challenge");
  assert.deepEqual(days, [["2026-12-24", "512", "64", "70", "1:00"]]);
  for (const name of ["End here", "Try again"]) await visitor.click(name);
  assert.match(await visitor.text("best-name"), /helped/i);
});

test("in a full storage it opens whole, and is copied once there is room", async (t) => {
  const visitor = await site.visit(t, "?game=9");
  await visitor.page.evaluate((text) => {
    localStorage.clear();
    localStorage.g2048 = text;
  }, FULL);
  await visitor.page.evaluate(fillStorage);
  // Room for a part of the copy.
  await visitor.page.evaluate(() => (localStorage.filler = localStorage.filler.slice(400)));
  for (const isFull of [true, true, false]) {
    if (!isFull) await visitor.page.evaluate(() => localStorage.removeItem("filler"));
    await visitor.go("./");
    assert.equal(/full or blocked/.test(await visitor.text("notices")), isFull);
    await assertWhole(visitor);
  }
});

test("play in a tab of the old page is taken over, and takes nothing back", async (t) => {
  const visitor = await site.visit(t, "", { stored: { g2048: FULL } });
  const oldTab = await visitor.page.context().newPage();
  await oldTab.goto(`${visitor.url}page/icon.svg`);
  const old = JSON.parse(FULL);
  const playThere = (moves) => {
    Object.assign(old.games[0], { moves, undone: "" });
    old.tally["4x4"].started++;
    return oldTab.evaluate((text) => (localStorage.g2048 = text), JSON.stringify(old));
  };
  await playThere("LDRDLU");
  await visitor.waitForMoves(6);
  await visitor.page.bringToFront();
  await visitor.play("RD");
  await playThere("LDRDLUD");
  await visitor.page.waitForFunction(() => localStorage["g2048.2.tally.4x4"].includes(":4,"));
  await visitor.reload();
  await visitor.assertAt("4x4", 1, "LDRDLURD");
  const games = (await visitor.records("Unfinished games")).filter(
    ([name]) => name === "4×4 game 1",
  );
  assert.deepEqual(games.map((row) => row[3]).sort(), ["7", "8"]);
  assert.deepEqual((await visitor.records("Games and wins"))[1], ["4×4", "4", "0", "0"]);
});

const FAULTS = {
  "cut short": [BARE.slice(0, 100), /damaged/, 0],
  "of another shape": ["[1, 2]", /damaged/, 0],
  "of a newer version": [BARE.replace('"version":1', '"version":3'), /newer version/, 0],
  "with a bad field": [BARE.replace('"ms":83000', '"ms":"long"'), /damaged/, 20480],
  "with an illegal move": [BARE.replace("LDRDLU", "ULD"), /move 1 cannot be made/, 20480],
};

for (const [fault, [g2048, message, best]] of Object.entries(FAULTS)) {
  test(`data ${fault} is named once and left as it is, and what is sound is used`, async (t) => {
    const visitor = await site.visit(t, "", { stored: { g2048 } });
    assert.match(await visitor.text("notices"), message);
    assert.equal(await visitor.number("best"), best);
    await visitor.play("LDRU");
    const board = await visitor.board();
    await visitor.reload();
    assert.deepEqual([await visitor.board(), await visitor.text("notices")], [board, ""]);
    assert.equal((await visitor.storage()).g2048, g2048);
  });
}
