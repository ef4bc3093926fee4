// Practice on the page.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { storageWith } from "./support/games.js";
import { ROOT, g2048 } from "./support/native.js";
import { useSite } from "./support/visitor.js";

const site = useSite();

/** Down makes 2048 at once. */
const LAST_STEP = "1024 4 2 8/1024 8 4 2/4 2 8 4/2 4 2 8";
/** Up and down are blocked. Left opens a chain, and after right only a new 4 can merge. */
const TRAP = "1024 512 256 128/8 4 32 64/32 16 4 8/4 8 2 2";
const rowsOf = (board) => board.split("/").map((row) => row.split(" ").map(Number));
const verdictOf = (board, moves) =>
  g2048(["analyse", "--game", "1", "--board", board, "--moves", moves])[0].moves[0];

async function choose(visitor, set) {
  if (await visitor.page.locator("#practice").isHidden()) await visitor.click("Practice");
  await visitor.page.getByRole("button", { name: set }).click();
  await visitor.settled();
}

/** Opens a set whose only position is this one. */
function practise(visitor, board) {
  site.host.replaced.set("page/drills/2048.txt", `${board}\n`);
  return choose(visitor, "Reaching 2048");
}

async function press(visitor, keys) {
  for (const key of keys) await visitor.page.keyboard.press(key);
  await visitor.settled();
}

test("each shipped set draws one of its boards, with its next tile as the goal", async (t) => {
  const visitor = await site.visit(t, "");
  const sets = {
    2048: "Reaching 2048",
    block: "The block",
    snake: "The snake",
    broken: "A broken",
  };
  for (const [file, name] of Object.entries(sets)) {
    await choose(visitor, name);
    const board = await visitor.board();
    const lines = readFileSync(join(ROOT, `web/page/drills/${file}.txt`), "utf8").split("\n");
    assert.ok(lines.includes(board.map((row) => row.join(" ")).join("/")));
    assert.equal(
      await visitor.text("goal"),
      `Make ${Math.max(2048, 2 * Math.max(...board.flat()))}`,
    );
    await visitor.click("Done");
  }
});

test("a miss gets the review's verdict, stops play, and can be tried again", async (t) => {
  const visitor = await site.visit(t, "");
  await practise(visitor, TRAP);
  const { grade, best } = verdictOf(TRAP, "R");
  await press(visitor, "dasw");
  assert.match(
    await visitor.text("advice"),
    new RegExp(`^Right: ${grade}\\. It dies nine times in ten`),
  );
  assert.deepEqual(
    [await visitor.text("right-moves"), await visitor.text("to-repeat")],
    ["0/1", "1"],
  );

  await visitor.click("Try again");
  await visitor.settled();
  assert.deepEqual([await visitor.board(), await visitor.text("right small")], [rowsOf(TRAP), ""]);
  await visitor.click("Show best");
  assert.equal(await visitor.page.locator(".arrow.best").getAttribute("id"), best);
  await visitor.page.locator(".arrow.best").click();
  await visitor.settled();
  assert.match(await visitor.text("advice"), /: best\./);
  // A second attempt mends nothing.
  assert.deepEqual(
    [await visitor.text("right-moves"), await visitor.text("to-repeat")],
    ["0/1", "1"],
  );
});

test("a mistake comes back, also after a reload, until it is played right", async (t) => {
  const visitor = await site.visit(t, "");
  await practise(visitor, TRAP);
  await press(visitor, "d");
  await visitor.reload();
  await practise(visitor, LAST_STEP);
  assert.deepEqual(await visitor.board(), rowsOf(TRAP));
  await press(visitor, "dn");
  assert.deepEqual(await visitor.board(), rowsOf(LAST_STEP));
  await press(visitor, "s");
  assert.match(await visitor.text("advice"), /You made 2048!/);
  await press(visitor, "n");
  assert.match(await visitor.text("advice"), /went wrong here before/);
  await visitor.click(verdictOf(TRAP, "R").best.replace(/^./, (letter) => letter.toUpperCase()));
  await visitor.settled();
  assert.match(await visitor.text("advice"), /mended/);
  await press(visitor, "nn");
  assert.deepEqual(
    [await visitor.board(), await visitor.text("to-repeat")],
    [rowsOf(LAST_STEP), "0"],
  );

  await visitor.click("Done");
  const bars = await visitor.page
    .locator("#rounds li")
    .evaluateAll((all) => all.map(({ title }) => title));
  assert.deepEqual(
    bars,
    [0, 0, 1, 1].map((right) => `${right} of 1 moves right`),
  );
  assert.ok(await visitor.page.getByRole("button", { name: "Your own mistakes" }).isDisabled());
});

test("a review's mistakes are practised, and once mended do not return with it", async (t) => {
  const link = `?game=1&board=${TRAP.replaceAll(" ", "+")}#moves=R`;
  const visitor = await site.visit(t, link);
  await visitor.checked();
  await visitor.click("Close");
  await choose(visitor, "Your own mistakes");
  assert.deepEqual(await visitor.board(), rowsOf(TRAP));
  await visitor.play(verdictOf(TRAP, "R").best[0].toUpperCase());
  await visitor.settled();
  await visitor.click("Next");
  await visitor.page.getByText("None is waiting").waitFor();
  await visitor.go(link);
  await visitor.checked();
  assert.deepEqual(
    Object.values(await visitor.entries("miss")).map(({ mended }) => mended),
    [true],
  );
});

test("practice leaves games and records as they were, and gives the board back", async (t) => {
  const stored = storageWith({ size: "3x3", game: "1", moves: "RL", ended: true });
  const visitor = await site.visit(t, "", { stored });
  const before = await visitor.storage();
  await practise(visitor, TRAP);
  await press(visitor, "dhprus");
  for (const name of ["Done", "Close"]) await visitor.click(name);
  await visitor.assertAt("3x3", 1, "RL");
  assert.ok(await visitor.page.locator("#result").isVisible());
  const after = Object.entries(await visitor.storage());
  const others = after.filter(([key]) => !/^g2048\.2\.(miss|practice)\./.test(key));
  assert.deepEqual(Object.fromEntries(others), before);
  assert.equal(after.length, others.length + 2);
});

test("the game's clock stands still during practice", async (t) => {
  const prepare = async (context) => {
    await context.clock.install({ time: 0 });
    await context.clock.pauseAt(3_600_000);
  };
  const visitor = await site.visit(t, "?game=1", { prepare });
  await visitor.play("L");
  await visitor.page.clock.runFor(2000);
  await practise(visitor, TRAP);
  await visitor.page.clock.runFor(9000);
  await visitor.click("Done");
  assert.equal(await visitor.text("time"), "0:02");
});

test("two tabs that practise at once keep each other's rounds and mistakes", async (t) => {
  const first = await site.visit(t, "");
  const second = await first.inNewTab("");
  await practise(first, TRAP);
  await practise(second, TRAP.replace("8 4 32", "2 4 32"));
  await Promise.all([press(first, "d"), press(second, "d")]);
  await first.hearFrom(second);
  for (const kind of ["miss", "practice"]) {
    assert.equal(Object.keys(await first.entries(kind)).length, 2);
  }
});

test("a damaged mistake is kept aside, and a file that is missing is named", async (t) => {
  const miss = {
    board: [
      [3, 0],
      [0, 2],
    ],
    set: "mistakes",
    mended: false,
    at: 1,
  };
  const stored = { "g2048.2.miss.a": JSON.stringify(miss), "g2048.2.practice.b": "{}" };
  const visitor = await site.visit(t, "?game=1", { stored });
  await visitor.click("Practice");
  assert.match(await visitor.text("notices"), /damaged/);
  assert.deepEqual([await visitor.entries("miss"), await visitor.entries("practice")], [{}, {}]);

  site.host.replaced.set("page/drills/2048.txt", null);
  await choose(visitor, "Reaching 2048");
  assert.match(await visitor.text("notices"), /2048\.txt did not load/);
  await visitor.assertAt("4x4", 1, "");

  site.host.replaced.set("models/4x4.hint", null);
  await practise(visitor, LAST_STEP);
  assert.match(await visitor.text("notices"), /4x4\.hint did not load/);
  site.host.replaced.delete("models/4x4.hint");
  await press(visitor, "s");
  assert.match(await visitor.text("advice"), /You made 2048!/);
  assert.doesNotMatch(await visitor.text("notices"), /did not load/);
});
