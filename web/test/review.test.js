// Reviews and the board editor, on the page and in the command's report.

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";

import { storageWith } from "./support/games.js";
import { g2048, nativeHint } from "./support/native.js";
import { useSite } from "./support/visitor.js";

const site = useSite();
const [RECORD] = g2048(["replay", "--size", "3x3", "--game", "1", "--agent", "corner"]);
const [REVIEW] = g2048(["analyse", "-"], JSON.stringify(RECORD));
const WORST = REVIEW.moves[REVIEW.worst[0] - 1];

const shownBoard = async (page) =>
  (await page.locator(".review .tiles div").allInnerTexts()).map(Number);

/** Checks that the command's review is on show, at its worst move, and can be stepped through. */
async function assertReviewed(page) {
  await page.getByText(`Accuracy ${(100 * REVIEW.accuracy).toFixed(1)}%`).waitFor();
  assert.deepEqual(await shownBoard(page), WORST.board.flat());
  assert.match(await page.locator(".values .best").innerText(), new RegExp(WORST.best));
  assert.ok((await page.locator(".plot .key").count()) >= REVIEW.grades.blunder);
  await page.keyboard.press("End");
  assert.deepEqual(await shownBoard(page), RECORD.board.flat());
  await page.keyboard.press("ArrowLeft");
  assert.deepEqual(await shownBoard(page), REVIEW.moves.at(-1).board.flat());
  await page
    .getByRole("button", { name: `Move ${WORST.number}`, exact: true })
    .first()
    .click();
}

test("a finished game is reviewed, and tried again from its worst move", async (t) => {
  const stored = storageWith({ size: "3x3", game: "1", moves: RECORD.moves });
  const visitor = await site.visit(t, "?size=3x3&game=1", { stored });
  await visitor.click("Review");
  await assertReviewed(visitor.page);
  await visitor.click("Try again from here");
  assert.deepEqual(await visitor.board(), WORST.board);

  const letter = WORST.best[0].toUpperCase();
  await visitor.play(letter);
  await visitor.reload();
  const [end] = g2048(["replay", `${visitor.page.url()}#moves=${letter}`]);
  assert.deepEqual(await visitor.board(), end.board);
  const { alone } = JSON.parse((await visitor.storage()).g2048);
  assert.equal(alone["3x3"].score, RECORD.score);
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
  await visitor.click("End here");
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
  await page.evaluate(() => {
    const bytes = Uint8Array.from("4x4-1_¾û0¾ûg¤Â2", (letter) => letter.charCodeAt(0));
    const dataTransfer = { files: [new File([bytes], "game.vrs")] };
    dispatchEvent(Object.assign(new Event("drop"), { dataTransfer }));
  });
  await page.locator(".review h3", { hasText: "Move 1" }).waitFor();
  assert.deepEqual((await shownBoard(page)).slice(4, 8), [2, 2, 0, 0]);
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

test("a board is set up and given a hint, and a bad tile is named", async (t) => {
  const visitor = await site.visit(t, "?size=3x3&game=1");
  await visitor.click("Set up a board");
  await visitor.click("Clear");
  await visitor.page.getByLabel("Row 1, column 1").fill("1,024");
  await visitor.page.getByLabel("Row 2, column 3").fill("6");
  await visitor.click("Ask for a hint");
  assert.match(await visitor.text("editor-status"), /`6` at row 2, column 3/);
  await visitor.page.getByLabel("Row 2, column 3").fill("8");
  await visitor.click("Ask for a hint");
  const best = await visitor.page.locator(".arrow.best").getAttribute("id");
  assert.equal(best, nativeHint("1024 0 0/0 0 8/0 0 0").move);
  assert.deepEqual(await visitor.board(), nativeHint("1024 0 0/0 0 8/0 0 0").board);
});

test("the command's report shows the same review", async (t) => {
  const file = join(site.folder, "report.html");
  g2048(["analyse", "-", "--html", file], JSON.stringify(RECORD));
  const visitor = await site.visit(t, "");
  await visitor.page.goto(new URL("report.html", visitor.url).href);
  await assertReviewed(visitor.page);
});
