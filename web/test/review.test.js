// Reviews, on the page and in the command's report.

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";

import { shareText } from "../page/text.js";
import { storageWith } from "./support/games.js";
import { g2048 } from "./support/native.js";
import { useSite } from "./support/visitor.js";

const site = useSite();
const [RECORD] = g2048(["replay", "--size", "3x3", "--game", "1", "--agent", "corner"]);
const [REVIEW] = g2048(["analyse", "-"], JSON.stringify(RECORD));
const WORST = REVIEW.moves[REVIEW.worst[0] - 1];
const TURN = REVIEW.turning_point;
const ACCURACY = `Accuracy ${(100 * REVIEW.accuracy).toFixed(1)}%`;

const shownBoard = async (page) =>
  (await page.locator(".review .tiles div").allTextContents()).map(Number);

/** Checks that the command's review is on show and can be stepped through, and goes to its worst move. */
async function assertReviewed(page) {
  await page.getByText(ACCURACY).waitFor();
  await page.locator("#coach-progress").waitFor({ state: "hidden" });
  await page.getByRole("button", { name: `The game turned at move ${TURN.number}.` }).click();
  const turned = REVIEW.moves[TURN.number - Number(TURN.cause === "move")] ?? REVIEW;
  assert.deepEqual(await shownBoard(page), turned.board.flat());
  assert.equal(await page.locator(".plot .blunder").count(), REVIEW.grades.blunder);
  await page.keyboard.press("End");
  assert.deepEqual(await shownBoard(page), RECORD.board.flat());
  await page.keyboard.press("ArrowLeft");
  assert.deepEqual(await shownBoard(page), REVIEW.moves.at(-1).board.flat());
  await page
    .getByRole("button", { name: `Move ${WORST.number}`, exact: true })
    .first()
    .click();
  assert.deepEqual(await shownBoard(page), WORST.board.flat());
  assert.equal(await page.locator(".values .best b").getAttribute("aria-label"), WORST.best);
}

test("a finished game is reviewed, and tried again from its worst move", async (t) => {
  const stored = storageWith({ size: "3x3", game: "1", moves: RECORD.moves, over: true });
  const visitor = await site.visit(t, "?size=3x3&game=1", { stored });
  await visitor.click("Review");
  await assertReviewed(visitor.page);
  await visitor.click("Try again from here");
  assert.deepEqual(await visitor.board(), WORST.board);

  const letter = WORST.best[0].toUpperCase();
  await visitor.play(letter);
  await visitor.click("Review a game");
  await visitor.page.getByText(ACCURACY).waitFor();
  await visitor.click("Close");
  await visitor.reload();
  await visitor.click("Records");
  const link = await visitor.page.getByRole("link", { name: "from a board" }).getAttribute("href");
  const [end] = g2048(["replay", `${link}#moves=${letter}`]);
  assert.deepEqual(await visitor.board(), end.board);
  const row = await visitor.page.getByRole("table", { name: /^Finished games/ }).innerText();
  assert.ok(row.includes(shareText(REVIEW.accuracy)), row);
  await visitor.click("Review");
  await assertReviewed(visitor.page);
});

test("a review does not make the finished game a helped one", async (t) => {
  const stored = storageWith({ size: "3x3", game: "1", moves: RECORD.moves.slice(0, -1) });
  const visitor = await site.visit(t, "", { stored });
  await visitor.play(RECORD.moves.at(-1));
  await visitor.click("Review");
  await assertReviewed(visitor.page);
  for (const name of ["Close", "Undo", "Redo", "New game"]) await visitor.click(name);
  assert.equal((await visitor.entries("alone"))["3x3"].score, RECORD.score);
  assert.deepEqual(await visitor.entries("helped"), {});
});

test("a review link outlasts a reload and stray text, and is help for its game", async (t) => {
  const visitor = await site.visit(t, `?size=3x3&game=1#moves=${RECORD.moves}`);
  const { page } = visitor;
  await visitor.reload();
  await assertReviewed(page);
  await visitor.paste("see you at six");
  await page.getByText("That cannot be reviewed").waitFor();
  await assertReviewed(page);
  await visitor.reload();
  await assertReviewed(page);

  await visitor.click("Close");
  await visitor.play(RECORD.moves.slice(0, 9));
  assert.deepEqual(await visitor.entries("alone"), {});
  assert.equal((await visitor.entries("helped"))["3x3"].score, await visitor.number("score"));
  await visitor.reload();
  assert.ok(await page.locator("#coach").isHidden());
  for (const name of ["Records", "Review"]) await visitor.click(name);
  await assertReviewed(page);
});

const LIVE = RECORD.moves.slice(0, 20);
const ASKINGS = {
  "a hint on its board": [true, (visitor) => visitor.click("Ask for a hint")],
  "a hint on its board with one tile changed": [
    true,
    async (visitor) => {
      await visitor.page.getByLabel("Row 2, column 2").fill("256");
      await visitor.click("Ask for a hint");
    },
  ],
  "a hint after playing on from its board": [
    true,
    async (visitor) => {
      await visitor.click("Play from here");
      await visitor.play("LDRU");
      await visitor.click("Hint");
    },
  ],
  "a hint on another board": [
    false,
    async (visitor) => {
      await visitor.click("Clear");
      await visitor.page.getByLabel("Row 2, column 2").fill("256");
      await visitor.click("Ask for a hint");
    },
  ],
};

for (const [asking, [isHelp, ask]] of Object.entries(ASKINGS)) {
  test(`${asking} is ${isHelp ? "" : "no "}help for the live game`, async (t) => {
    const stored = storageWith({ size: "3x3", game: "1", moves: LIVE });
    const visitor = await site.visit(t, "", { stored });
    await visitor.click("Set up a board");
    await ask(visitor);
    await visitor.page.locator(".arrow.best").waitFor();
    await visitor.click("3×3");
    await visitor.play(RECORD.moves[LIVE.length]);
    await visitor.assertAt("3x3", 1, RECORD.moves.slice(0, LIVE.length + 1));
    assert.deepEqual(Object.keys(await visitor.entries("helped")), isHelp ? ["3x3"] : []);
  });
}

test("a review of the live game's boards is help for it", async (t) => {
  const stored = storageWith({ size: "3x3", game: "1", moves: LIVE });
  const visitor = await site.visit(t, "", { stored });
  const boards = REVIEW.moves.slice(5, LIVE.length + 1).map(({ board }) => board);
  await visitor.click("Review a game");
  await visitor.page.locator("#coach-text").fill(JSON.stringify(boards));
  await visitor.click("Review this text");
  await visitor.checked();
  await visitor.click("Close");
  assert.match(await visitor.text("best-name"), /helped/i);
  assert.equal((await visitor.records("Other reviews"))[0][0], "3×3 game from elsewhere");
});

test("the daily challenge is reviewed only once it has ended, and is then helped", async (t) => {
  const visitor = await site.visit(t, "?daily");
  await visitor.play("LDRD");
  await visitor.click("Review a game");
  assert.ok(await visitor.page.locator("#coach-progress").isHidden());
  await visitor.page.keyboard.press("Escape");
  await visitor.click("Set up a board");
  const fields = await visitor.page.locator("#editor-cells input").all();
  assert.deepEqual(await Promise.all(fields.map((one) => one.inputValue())), Array(16).fill(""));
  await visitor.page.keyboard.press("Escape");
  await visitor.endDaily();
  await visitor.click("Review");
  await visitor.page.getByRole("heading", { name: "Accuracy" }).waitFor();
  await visitor.page.keyboard.press("Escape");
  await visitor.click("Try again");
  assert.match(await visitor.text("best-name"), /helped/i);
});

test("a link, a pasted text and a dropped file are reviewed, and a bad one is named", async (t) => {
  const visitor = await site.visit(t, `?size=3x3&game=1#moves=${RECORD.moves}`);
  const { page } = visitor;
  await assertReviewed(page);

  await page.locator("#coach-text").fill("2 0/0 2\n0 2/2 2\n8 8/8 8");
  await visitor.click("Review this text");
  await page.getByText("move 2 cannot be").waitFor();
  const replay = "4x4-1_¾û0¾ûg¤Â2";
  for (const bytes of [
    Buffer.from(replay, "latin1"),
    Buffer.from(replay, "utf8"),
    Buffer.from(`\ufeff${replay}`, "utf16le"),
  ]) {
    await visitor.go("?game=1");
    await page.evaluate(
      (all) => {
        const dataTransfer = { files: [new File([Uint8Array.from(all)], "game.vrs")] };
        dispatchEvent(Object.assign(new Event("drop"), { dataTransfer }));
      },
      [...bytes],
    );
    await page.locator(".review h3", { hasText: "Move 1" }).waitFor();
    assert.deepEqual((await shownBoard(page)).slice(4, 8), [2, 2, 0, 0]);
  }
});

test("the page saves the record that the command does", async (t) => {
  const visitor = await site.visit(t, `?size=3x3&game=1#moves=${RECORD.moves}`);
  await visitor.page.evaluate(() => {
    URL.createObjectURL = (blob) => ((globalThis.saved = blob), "#");
    HTMLAnchorElement.prototype.click = () => {};
  });
  await visitor.click("Save the game");
  assert.deepEqual(JSON.parse(await visitor.page.evaluate(() => globalThis.saved.text())), RECORD);
});

test("the command's report shows the same review", async (t) => {
  const file = join(site.folder, "report.html");
  g2048(["analyse", "-", "--html", file], JSON.stringify(RECORD));
  const visitor = await site.visit(t, "");
  await visitor.page.goto(new URL("report.html", visitor.url).href);
  await assertReviewed(visitor.page);
});
