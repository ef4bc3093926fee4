// What the browser keeps.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { fillStorage } from "./support/browser.js";
import { storageWith } from "./support/games.js";
import { useSite } from "./support/visitor.js";

const FIXTURE = JSON.parse(readFileSync(new URL("data/storage-v2.json", import.meta.url)));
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
});

test("version 2 of the format opens whole", async (t) => {
  const visitor = await site.visit(t, "", { stored: FIXTURE });
  await visitor.assertAt("4x4", 1, "LDRDL");
  assert.equal(await visitor.text("views [aria-pressed=true]"), "Flat");
  const names = async (table) => (await visitor.records(table)).map((row) => row.slice(0, 2));
  assert.deepEqual(await names("On your own"), [["4×4", "24"]]);
  assert.deepEqual(await names("With hints or autoplay"), [["3×3", "16"]]);
  assert.deepEqual(await names("Daily ranking"), [["2027-01-01", "24"]]);
  assert.deepEqual(await names("Other reviews"), [["3×3 game 1", "4"]]);
  assert.equal((await names("Unfinished games")).length, 2);
  assert.equal((await names("Finished games")).length, 2);
  assert.equal(await visitor.text("notices"), "");
  assert.deepEqual(await visitor.storage(), FIXTURE);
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

const numbered = (count, game) =>
  Array.from({ length: count }, (_, age) => ({ size: "4x4", game: String(age + 1), ...game }));

test("each sort of game has room of its own, from which the oldest go", async (t) => {
  const start = [Array(4).fill(2), ...Array(3).fill(Array(4).fill(0))];
  const stored = storageWith(
    ...numbered(60, { moves: "L", start }),
    ...numbered(60, { moves: "L", ended: true, over: true }),
    ...numbered(50, { moves: "L" }),
    { size: "4x4", game: "20261224", moves: "L", daily: true },
  );
  const visitor = await site.visit(t, "?size=5", { stored });
  const counts = async () => {
    const names = (await visitor.records("Unfinished games")).map(([name]) => name);
    const sorts = [/from a board/, /^4×4 game \d+$/, /^Daily/];
    return sorts.map((sort) => names.filter((name) => sort.test(name)).length);
  };
  for (const name of ["3×3", "Daily challenge", "New game", "5×5"]) await visitor.click(name);
  assert.deepEqual(await counts(), [50, 50, 1]);
  assert.equal((await visitor.records("Finished games")).at(-1)[0], "4×4 game 50");
  await visitor.play("LDRU");
  await visitor.click("New game");
  assert.deepEqual(await counts(), [50, 49, 1]);
  assert.equal((await visitor.records("Unfinished games")).at(-2)[0], "4×4 game 49");
});

test("finished games that take too much room lose the longest, not the oldest", async (t) => {
  const lengths = [200_000, 400_000, 10];
  const games = numbered(3, { ended: true, over: true });
  games.forEach((game, age) => (game.moves = "L".repeat(lengths[age])));
  const visitor = await site.visit(t, "?size=5", { stored: storageWith(...games) });
  const names = (await visitor.records("Finished games")).map(([name]) => name);
  assert.deepEqual(names, ["4×4 game 1", "4×4 game 3"]);
});

test("each finished attempt stays under Records, and opens from there", async (t) => {
  const visitor = await site.visit(t, "?game=1");
  for (const moves of ["LDRD", "LD"]) {
    await visitor.play(moves);
    for (const name of ["End here", "Try again"]) await visitor.click(name);
  }
  await visitor.click("New game");
  await visitor.reload();
  await visitor.click("Records");
  await visitor.page.getByRole("link", { name: "4×4 game 1" }).nth(1).click();
  await visitor.assertAt("4x4", 1, "LDRD");
  assert.equal(await visitor.text("result-title"), "Game ended");
});

const GAME_KEY = "g2048.2.game.seeded0";
const SOUND = {
  ...storageWith({ size: "4x4", game: "1", moves: "LDRDLU" }),
  "g2048.2.alone.4x4": '{"score":20480,"top":2048,"moves":1010,"ms":900000}',
};
const changed = (from, to) => SOUND[GAME_KEY].replace(from, to);
const FAULTS = {
  "a game that is cut short": [GAME_KEY, SOUND[GAME_KEY].slice(0, 50), /damaged/],
  "a game that is null": [GAME_KEY, "null", /damaged/],
  "a game with a bad field": [GAME_KEY, changed('"ms":0', '"ms":"long"'), /damaged/],
  "a game with an illegal move": [GAME_KEY, changed("LDRDLU", "ULD"), /move 1 cannot be made/],
  "a game with a huge number": [GAME_KEY, changed('"1"', `"${"9".repeat(30)}"`), /number/],
  "a list of another shape": ["g2048.2.recent", "[1, 2]", /damaged/],
};

for (const [fault, [key, text, message]] of Object.entries(FAULTS)) {
  test(`${fault} is kept aside, and what is sound is used`, async (t) => {
    const visitor = await site.visit(t, "", { stored: { ...SOUND, [key]: text } });
    assert.match(await visitor.text("notices"), message);
    assert.equal(await visitor.number("best"), 20480);
    await visitor.play("LDRU");
    const board = await visitor.board();
    await visitor.reload();
    assert.deepEqual([await visitor.board(), await visitor.text("notices")], [board, ""]);
    const kept = Object.entries(await visitor.storage()).filter(([name]) => name.includes("kept"));
    assert.deepEqual(kept, [["g2048.kept.1", text]]);
  });
}

test("a second fault does not replace what the first left aside", async (t) => {
  const visitor = await site.visit(t, "?game=1", { stored: { "g2048.2.view": "first" } });
  await visitor.page.evaluate(() => localStorage.setItem("g2048.2.view", "second"));
  await visitor.click("Flat");
  const storage = await visitor.storage();
  assert.deepEqual([storage["g2048.kept.1"], storage["g2048.kept.2"]], ["first", "second"]);
});

test("a garbled entry that is too large to copy stays, and play goes on", async (t) => {
  const text = "x".repeat(3_000_000);
  const visitor = await site.visit(t, "?game=1", { stored: { "g2048.2.alone.4x4": text } });
  await visitor.play("LD");
  await visitor.assertAt("4x4", 1, "LD");
  assert.match(await visitor.text("notices"), /full or blocked/);
  assert.ok((await visitor.storage())["g2048.2.alone.4x4"] === text);
});

test("the notice of a full storage goes when there is room again", async (t) => {
  const visitor = await site.visit(t, "?game=1");
  await visitor.page.evaluate(fillStorage);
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
