// What fits on a screen, and what can be read.

import assert from "node:assert/strict";
import { test } from "node:test";

import { storageWith, wonGame } from "./support/games.js";
import { useSite } from "./support/visitor.js";

/** Small phones under their browser's bars, upright and turned; a tablet; a laptop. */
const SCREENS = ["320x500", "375x553", "390x720", "568x270", "740x340", "768x950", "1280x600"];
const site = useSite();

/** The ids, or else the texts, of the elements that a first screen does not hold whole. */
const outside = (page, selector) =>
  page.locator(selector).evaluateAll((all) => {
    scrollTo(0, 0);
    const sticksOut = ({ left, top, right, bottom }) =>
      left < 0 || top < 0 || right > innerWidth || bottom > innerHeight;
    const found = all.filter((one) => sticksOut(one.getBoundingClientRect()));
    return found.map((one) => one.id || one.textContent);
  });

/** Calls `check` on each screen, in both views. */
async function onEveryScreen(page, check) {
  for (const screen of SCREENS) {
    const [width, height] = screen.split("x").map(Number);
    await page.setViewportSize({ width, height });
    for (let view = 0; view < 2; view++) {
      await page.keyboard.press("v");
      await check(screen);
    }
  }
}

const { moves, position } = await wonGame("4x4");
const WON = { size: "4x4", game: position.game, moves, ms: 4_000_000 };

test("the board, the score, the hint and eight buttons are all of the first screen", async (t) => {
  const visitor = await site.visit(t, "", { stored: storageWith({ ...WON, continued: true }) });
  const { page } = visitor;
  await visitor.hint();
  assert.equal(await page.getByRole("button").count(), 8);
  await onEveryScreen(page, async (screen) => {
    assert.deepEqual(await outside(page, "main *"), [], screen);
  });
});

test("a result is seen together with the last board, and covers none of it", async (t) => {
  const { page } = await site.visit(t, "", { stored: storageWith({ ...WON, ended: true }) });
  await onEveryScreen(page, async (screen) => {
    assert.deepEqual(await outside(page, "main *"), [], screen);
    const board = await page.locator("#board").boundingBox();
    const result = await page.locator("#result").boundingBox();
    assert.ok(result.y >= board.y + board.height || result.x >= board.x + board.width, screen);
  });
});

test("a miss in practice is seen together with its board on every screen", async (t) => {
  const visitor = await site.visit(t, "");
  site.host.replaced.set("page/drills/2048.txt", "1024 512 256 128/8 4 32 64/32 16 4 8/4 8 2 2");
  await visitor.click("Practice");
  await visitor.page.getByRole("button", { name: "Reaching 2048" }).click();
  await visitor.settled();
  await visitor.play("R");
  await visitor.page.getByText("It dies").first().waitFor();
  await onEveryScreen(visitor.page, async (screen) => {
    assert.deepEqual(await outside(visitor.page, "main *"), [], screen);
  });
});

test("on 8x8 at 320 pixels, 131072 is whole and no text is under 10 pixels", async (t) => {
  const board = Array(8).fill("131072+65536+1024+128+2+0+0+0").join("/");
  const visitor = await site.visit(t, `?board=${board}`, { viewport: { width: 320, height: 568 } });
  const unreadable = () =>
    visitor.page.locator("body *").evaluateAll((all) => {
      const hasText = (one) => one.value || [...one.childNodes].some(({ data }) => data?.trim());
      const isSmall = (one) => parseFloat(getComputedStyle(one).fontSize) < 10;
      const isCut = (one) =>
        one.matches("input.digits")
          ? one.scrollWidth > one.clientWidth
          : one.matches(".digits") && one.offsetWidth > one.parentElement.offsetWidth;
      const found = all.filter((one) => hasText(one) && (isSmall(one) || isCut(one)));
      return found.filter((one) => one.checkVisibility()).map((one) => one.outerHTML);
    });
  await visitor.hint();
  assert.deepEqual(await unreadable(), []);
  for (const name of ["Flat", "Set up a board"]) await visitor.click(name);
  assert.deepEqual(await unreadable(), []);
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
