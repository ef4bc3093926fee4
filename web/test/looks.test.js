// What fits on a screen, and what can be read.

import assert from "node:assert/strict";
import { test } from "node:test";

import { storageWith, wonGame } from "./support/games.js";
import { useSite } from "./support/visitor.js";

/** Small phones under their browser's bars, upright and turned; a tablet; a laptop. */
const SCREENS = ["320x500", "375x553", "360x740", "568x270", "740x340", "768x950", "1280x600"];
const site = useSite();

test("the board, the hint and its button are seen together on every screen", async (t) => {
  const { moves, position } = await wonGame("4x4");
  const game = { size: "4x4", game: position.game, moves, continued: true, ms: 4_000_000 };
  const visitor = await site.visit(t, "", { stored: storageWith(game) });
  const { page } = visitor;
  await visitor.hint();
  for (const screen of SCREENS) {
    const [width, height] = screen.split("x").map(Number);
    await page.setViewportSize({ width, height });
    for (let view = 0; view < 2; view++) {
      await page.keyboard.press("v");
      const parts = page.locator("header *, .stats dd, #board, .tile span, .play *");
      const outside = await parts.evaluateAll((all) => {
        scrollTo(0, 0);
        const sticksOut = ({ left, top, right, bottom }) =>
          left < 0 || top < 0 || right > innerWidth || bottom > innerHeight;
        return all.filter((one) => sticksOut(one.getBoundingClientRect())).map(({ id }) => id);
      });
      assert.deepEqual(outside, [], screen);
    }
  }
});

/** WCAG 2's relative luminance of a colour such as `rgb(1, 2, 3)`. */
function luminance(colour) {
  const linear = (part) => (part <= 0.04045 ? part / 12.92 : ((part + 0.055) / 1.055) ** 2.4);
  const [red, green, blue] = colour.match(/\d+/g).map((part) => linear(part / 255));
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
}

test("every tile's digits have a contrast of at least 3:1", async (t) => {
  const { page } = await site.visit(t, "?view=flat");
  const colours = await page.evaluate(() => {
    const tile = document.querySelector(".tile");
    return Array.from({ length: 18 }, (_, index) => {
      tile.dataset.rank = index + 1;
      const { color, backgroundColor } = getComputedStyle(tile.firstChild);
      return [color, backgroundColor];
    });
  });
  for (const [index, pair] of colours.entries()) {
    const [dark, light] = pair.map(luminance).sort((one, other) => one - other);
    const contrast = (light + 0.05) / (dark + 0.05);
    assert.ok(contrast >= 3, `${2 ** (index + 1)} has ${contrast}`);
  }
});
