// What a review teaches, and how it comes in two steps.

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";

import { shareText } from "../page/text.js";
import { g2048 } from "./support/native.js";
import { useSite } from "./support/visitor.js";

const site = useSite();
const [RECORD] = g2048(["replay", "--game", "1", "--agent", "expectimax:depth=1"]);
const analyse = (record, ...flags) => g2048(["analyse", "-", ...flags], JSON.stringify(record))[0];

/** The command's report, which has the page's viewer and only the final result. */
async function report(t, record) {
  const review = analyse(record, "--html", join(site.folder, "report.html"));
  const { page, url } = await site.visit(t, "");
  await page.goto(`${url}report.html`);
  return { page, review };
}

/** The row and the column of the tile that has a mark. */
const marked = (page, kind, columns) =>
  page.locator(`.review .tiles .${kind}`).evaluate((tile, width) => {
    const cell = [...tile.parentElement.children].indexOf(tile);
    return [Math.floor(cell / width) + 1, (cell % width) + 1];
  }, columns);

test("it opens at the turning point, sums up each stage, and falls to zero", async (t) => {
  const [record] = g2048(["replay", "--size", "3x3", "--game", "1", "--agent", "builtin"]);
  const { page, review } = await report(t, record);
  const { number, cause } = review.turning_point;
  assert.equal(
    Number(await page.getByRole("slider").inputValue()),
    number - Number(cause === "move"),
  );

  const tiles = [...new Set(review.moves.map((move) => move.next_tile))];
  assert.ok(tiles.length > 1);
  const expected = tiles.map((tile) => {
    const own = review.moves.filter((move) => move.next_tile === tile);
    const count = (grade) => own.filter((move) => move.grade === grade).length;
    const lowest = shareText(Math.max(1e-6, Math.min(...own.map((move) => move.best_chance))));
    return [
      tile,
      tile <= review.max_tile ? "made" : "lost",
      lowest,
      count("mistake"),
      count("blunder"),
    ].join("\t");
  });
  assert.deepEqual(await page.locator(".review tbody tr").allInnerTexts(), expected);

  const points = (await page.locator(".plot polyline").getAttribute("points")).split(" ");
  const heights = points.map((point) => 1 - point.split(",")[1] / 100);
  const chances = [...review.moves.map((move) => move.best_chance), 0];
  assert.equal(heights.length, chances.length);
  assert.ok(heights.every((height, index) => Math.abs(height - chances[index]) < 0.001));
});

test("it marks the tile of bad luck", async (t) => {
  const { page, review } = await report(t, RECORD);
  const unlucky = review.moves[review.unluckiest[0] - 1];
  const [row, column, tile] = unlucky.new_tile;
  await page
    .getByRole("button", { name: `Move ${unlucky.number}`, exact: true })
    .last()
    .click();
  await page
    .locator(".remarks")
    .getByText(`Bad luck: the new ${tile} in row ${row}, column ${column}`)
    .waitFor();
  assert.deepEqual(await marked(page, "luck", 4), [row, column]);
});

test("it marks the corner that a move frees", async (t) => {
  const start = "16384 8192 4096 2/2048 1024 512 4/2 8 4 0/0 0 2 0";
  const [record] = g2048(["replay", "--game", "1", "--board", start, "--moves", "D"]);
  const { page } = await report(t, record);
  await page.locator(".remarks").getByText("It frees the corner of the 16384.").waitFor();
  assert.deepEqual(await marked(page, "corner", 4), [1, 1]);
});

/** Runs in the page, and holds back each review's final result until `release()`. */
function holdFinalResults() {
  const released = new Promise((resolve) => (globalThis.release = resolve));
  Worker.prototype.addEventListener = function (type, listener) {
    const held = (event) =>
      event.data?.result?.done ? released.then(() => listener(event)) : listener(event);
    EventTarget.prototype.addEventListener.call(this, type, held);
  };
}

test("a first result is shown while it is checked, and only the final one is kept", async (t) => {
  const prepare = (context) => context.addInitScript(holdFinalResults);
  const visitor = await site.visit(t, `?game=1#moves=${RECORD.moves}`, { prepare });
  const { page } = visitor;
  await page.getByText("Still checking").waitFor();
  await page.keyboard.press("Home");
  await page.keyboard.press("ArrowRight");
  assert.equal(await page.getByText("Unluckiest tiles").count(), 0);
  assert.deepEqual([await visitor.entries("review"), await visitor.entries("miss")], [{}, {}]);

  await page.evaluate(() => globalThis.release());
  await page.getByText("Unluckiest tiles").waitFor();
  assert.ok(await page.getByText("Still checking").isHidden());
  await page.keyboard.press("ArrowRight");
  assert.match(await page.locator(".about h3").innerText(), /^Move 3\b/);
  const kept = Object.values(await visitor.entries("review"));
  assert.deepEqual(
    kept.map(({ accuracy }) => accuracy),
    [analyse(RECORD).accuracy],
  );
});

test("a first result that is closed is help, and does not come back unchecked", async (t) => {
  const prepare = (context) => context.addInitScript(holdFinalResults);
  const visitor = await site.visit(t, `?game=1#moves=${RECORD.moves.slice(0, 9)}`, { prepare });
  await visitor.page.getByText("Still checking").waitFor();
  await visitor.click("Close");
  assert.match(await visitor.text("best-name"), /helped/);
  await visitor.click("Review a game");
  assert.equal(await visitor.page.locator(".review").count(), 0);
});

test("a size without a model gets no grades, and says so", async (t) => {
  const [{ moves }] = g2048(["replay", "--size", "2x7", "--game", "1", "--agent", "corner"]);
  const visitor = await site.visit(t, `?size=2x7&game=1#moves=${moves}`);
  await visitor.checked();
  const text = await visitor.text("coach-result");
  assert.match(text, /they get no grades/);
  assert.doesNotMatch(text, /Accuracy|blunder|points|null|NaN/);
  await visitor.click("Close");
  await visitor.reload();
  assert.equal((await visitor.records("Other reviews"))[0][2], "–");
  assert.equal(await visitor.text("notices"), "");
});

const START = [
  [2, 0, 0],
  [0, 4, 0],
  [0, 0, 16],
];
const IMPORTED = {
  "given tiles": {
    game: "0",
    start: START,
    moves: "RD",
    tiles: [
      [1, 1, 4],
      [1, 2, 2],
    ],
  },
  "unusual tiles": { size: "3x3", game: "5", spawns: { 2: 0.75, 8: 0.25 }, moves: "LDRU" },
  "a board of its own": { game: "5", start: START, moves: "RD" },
};

for (const [kind, given] of Object.entries(IMPORTED)) {
  test(`a game with ${kind} has a link, which the page and the command read`, async (t) => {
    const visitor = await site.visit(t, "", { permissions: ["clipboard-read", "clipboard-write"] });
    await visitor.paste(JSON.stringify(given));
    await visitor.checked();
    await visitor.click("Copy a link to it");
    await visitor.page.getByText("Link copied").waitFor();
    const link = await visitor.page.evaluate(() => navigator.clipboard.readText());
    const [record] = g2048(["replay", JSON.stringify(given)]);
    assert.deepEqual(g2048(["replay", `See ${link}.`]), [record]);

    const friend = await site.visit(t, link);
    await friend.checked();
    assert.deepEqual(Object.values(await friend.entries("review"))[0].record, record);
  });
}
