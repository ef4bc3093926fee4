// What a player reads when something fails.

import assert from "node:assert/strict";
import { test } from "node:test";

import { useSite } from "./support/visitor.js";

const site = useSite();

test("a script that does not load is told from a browser without JavaScript", async (t) => {
  const { page } = await site.visit(t, "");
  for (const script of ["page/main.js", "page/board.js"]) {
    site.host.replaced.clear();
    site.host.replaced.set(script, null);
    await page.reload();
    await page.getByText("Part of the game did not load").waitFor();
    assert.doesNotMatch(await page.locator("body").innerText(), /JavaScript/);
  }
});

test("a module that is missing or damaged is named", async (t) => {
  const { page } = await site.visit(t, "");
  for (const [contents, cause] of [
    [null, "g2048.wasm did not load"],
    ["junk", "g2048.wasm is damaged"],
  ]) {
    site.host.replaced.set("engine/g2048.wasm", contents);
    await page.reload();
    await page.getByText(cause).waitFor();
  }
});

test("each fault of a game has its cause in a player's words", async (t) => {
  const visitor = await site.visit(t, "");
  const causes = {
    " ": "it is empty",
    hello: "it is no saved game",
    "?game=1#moves=LDX": "move 3, “X”, is no direction",
    "?game=1#moves=U": "move 1 cannot be made by the rules",
    "?game=1#moves=": "the game has no moves yet",
    "?game=1#moves=L\n\n?game=2#moves=L": "it holds 2 games",
    "?size=9x9&game=1#moves=L": "do not make a board",
    "4x4-1_¾û0¾ûg¤Â": "it breaks off in move 1",
    REPLAY_v1RPL_B64_AAAA: "it is damaged or incomplete",
    '{"version": 9, "game": 1, "moves": ""}': "a newer version",
  };
  await visitor.click("Review a game");
  for (const [text, cause] of Object.entries(causes)) {
    await visitor.page.locator("#coach-text").fill(text);
    await visitor.click("Review this text");
    await visitor.page.getByText("That cannot be reviewed").waitFor();
    assert.match(await visitor.text("coach-status"), new RegExp(cause));
  }
});

test("each fault of a board has its cause in a player's words", async (t) => {
  const visitor = await site.visit(t, "");
  const causes = {
    "2 six/0 4": "“six” in row 1, column 2 is no tile",
    "2 0 0/0 4/0 0 2": "row 2 is not as long as the first",
    "2 4 8 16 32": "do not make a board",
    "2 0\n0 4\n\n4 0\n0 2": "the rows of one board",
  };
  await visitor.click("Set up a board");
  for (const [text, cause] of Object.entries(causes)) {
    await visitor.paste(text, "#editor");
    assert.match(await visitor.text("editor-status"), new RegExp(cause));
  }
});
