// A site in an operator's own language, sizes and article.

import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { moduleWithModels, playOut, storageWith } from "./support/games.js";
import { ROOT, g2048 } from "./support/native.js";
import { useSite } from "./support/visitor.js";

const TITLE = "<i>パズル</i>";
const site = useSite(["--strings", "ja", "--sizes", "3x3,5x5", "--title", TITLE]);

test("the page is in Japanese throughout, with the operator's sizes and title", async (t) => {
  const visitor = await site.visit(t, "");
  const { page } = visitor;
  assert.deepEqual([await page.title(), await visitor.text("title")], [TITLE, TITLE]);
  assert.equal((await visitor.board()).length, 3);
  await visitor.openMenu();
  assert.deepEqual(await page.locator("#sizes button").allInnerTexts(), ["3×3", "5×5"]);
  assert.ok(await page.locator("#daily").isHidden());
  await visitor.click("閉じる");
  await visitor.play("LDRULDRU");
  for (const name of ["ここで終了", "記録", "閉じる", "振り返る"]) await visitor.click(name);
  await page.locator(".review").waitFor();
  const words = (await page.locator("body").textContent()).match(/[a-z{}]{3,}/gi);
  const names = ["JavaScript", "Web", "next", "verse", "Global", "Privacy", "Control"];
  assert.deepEqual(
    words.filter((word) => !names.includes(word)),
    [],
  );
});

test("the cause of a fault is in Japanese too", async (t) => {
  const visitor = await site.visit(t, "?board=2+6/0+0");
  assert.match(await visitor.text("notices"), /1行2列の「6」はタイルではありません/);
  await visitor.go("?size=3x3&game=1#moves=X");
  await visitor.page.getByText("1手目の「X」は方向ではありません").waitFor();
});

test("no Japanese heading breaks inside a word at 320 pixels", async (t) => {
  const visitor = await site.visit(t, "?size=3x3&game=1", {
    viewport: { width: 320, height: 568 },
  });
  const broken = () =>
    visitor.page.locator("h2, h3, th, caption").evaluateAll((all) =>
      all.flatMap(({ firstChild: text }) => {
        const words = [...(text?.data ?? "").matchAll(/[\p{L}ー]+/gu)];
        const isBroken = ({ 0: word, index }) => {
          const range = new Range();
          range.setStart(text, index);
          range.setEnd(text, index + word.length);
          return range.getClientRects().length > 1;
        };
        return words.filter(isBroken).map(([word]) => word);
      }),
    );
  await visitor.play("LDRULDRU");
  for (const name of ["ここで終了", "記録"]) await visitor.click(name);
  assert.deepEqual(await broken(), []);
  await visitor.page.evaluate(() => document.getElementById("ending").showModal());
  assert.deepEqual(await broken(), []);
});

test("a site without 4x4 opens no daily challenge, by link or from the storage", async (t) => {
  const stored = storageWith({ size: "4x4", game: "20270101", moves: "L", daily: true });
  const visitor = await site.visit(t, "", { stored });
  assert.equal((await visitor.board()).length, 3);
  await visitor.go("?daily");
  assert.equal((await visitor.board()).length, 3);
  assert.match(await visitor.text("notices"), /このサイトにはチャレンジがありません/);
  assert.ok("seeded0" in (await visitor.entries("game")));
});

test("every string that the page names exists", () => {
  const strings = JSON.parse(readFileSync(join(ROOT, "web/strings/en.json")));
  const groups = new Set(Object.keys(strings).map((key) => key.split(".")[0]));
  const folder = join(ROOT, "web/page");
  const code = readdirSync(folder)
    .filter((name) => name.endsWith(".js"))
    .map((name) => readFileSync(join(folder, name), "utf8"));
  const named = [...code.join().matchAll(/"((\w+)\.\w+)"/g)].filter((one) => groups.has(one[2]));
  assert.ok(named.length > 80);
  assert.deepEqual(
    named.map((one) => one[1]).filter((key) => !(key in strings)),
    [],
  );
});

test("in an article, the arrows scroll while the board is out of view", async (t) => {
  const visitor = await site.visit(t, "");
  const { page } = visitor;
  site.host.replaced.set(
    "article.html",
    `<link rel="icon" href="page/icon.svg"><iframe src="./?size=3x3&game=1" width="1000" height="700">
     </iframe><div style="height: 4000px"></div>`,
  );
  await page.goto(`${site.host.url}article.html`);
  const frame = page.frameLocator("iframe");
  const scrollTo = (top) =>
    page.evaluate(async (y) => {
      scroll(0, y);
      for (let count = 0; count < 6; count++) await new Promise(requestAnimationFrame);
    }, top);
  await frame.locator("#board").click();
  await scrollTo(1500);
  await visitor.play("DD");
  await page.waitForFunction(() => scrollY > 1500);
  assert.equal(await frame.locator("#moves").innerText(), "0");
  await page.waitForTimeout(500);
  await scrollTo(0);
  await visitor.play("DU");
  assert.notEqual(await frame.locator("#moves").innerText(), "0");
});

test("eval --site plays the games that the module plays", async () => {
  const module = await moduleWithModels();
  for (const size of ["3x3", "5x5"]) {
    const words = [
      "eval",
      "--site",
      site.folder,
      "--size",
      size,
      "--games",
      "7-7",
      "--max-moves",
      "600",
    ];
    const [{ agents }] = g2048(words)[0].evaluations;
    const { position } = playOut(
      module,
      { size, game: 7, options: [] },
      (_, moves) => moves === 600,
    );
    assert.equal(agents[0].score.max, position.score);
  }
});
