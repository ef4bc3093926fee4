// A person at the play page, who knows only what it shows.

import assert from "node:assert/strict";
import { after, before } from "node:test";

import { launch, seedStorage } from "./browser.js";
import { startHost } from "./host.js";
import { g2048, writeSite } from "./native.js";

const KEYS = { U: "ArrowUp", R: "ArrowRight", D: "ArrowDown", L: "ArrowLeft" };

/** Only a hang takes this long. */
const PATIENCE_MS = 40_000;

/** Gives a file's tests a browser, and the site that `flags` make on a host. */
export function useSite(flags = []) {
  const site = {
    /**
     * Opens the page in a new profile. The test fails on an uncaught error or an outside request.
     *
     * @param {import("node:test").TestContext} test
     * @param {string} query
     * @param {object} [options] `url` for another host, `stored`, `time`, `prepare(context)` and Playwright's own.
     */
    async visit(test, query, { url = site.host.url, stored, time, prepare, ...options } = {}) {
      const context = await site.browser.newContext({ reducedMotion: "reduce", ...options });
      const faults = [];
      context.setDefaultTimeout(PATIENCE_MS);
      context.on("weberror", (fault) => faults.push(fault.error().message));
      context.on("request", (request) => {
        if (!request.url().startsWith(url)) faults.push(request.url());
      });
      context.on("console", (message) => {
        if (message.text().includes("Content Security Policy")) faults.push(message.text());
      });
      test.after(async () => {
        await context.close();
        site.host.replaced.clear();
        assert.deepEqual(faults, []);
      });
      if (stored !== undefined) await seedStorage(context, stored);
      if (time !== undefined) await context.clock.setFixedTime(time);
      await prepare?.(context);
      return new Visitor(await context.newPage(), url).go(query);
    },
  };
  before(async () => {
    site.folder = writeSite(flags);
    [site.host, site.browser] = await Promise.all([startHost(site.folder), launch()]);
  });
  after(async () => {
    site.host?.close();
    await site.browser?.close();
  });
  return site;
}

class Visitor {
  /**
   * @param {import("playwright-core").Page} page
   * @param {string} url
   */
  constructor(page, url) {
    this.page = page;
    this.url = url;
  }

  /** @param {string} link */
  async go(link) {
    await this.page.goto(new URL(link, this.url).href);
    await this.page.locator(".tile").first().waitFor();
    return this;
  }

  reload() {
    return this.go(this.page.url());
  }

  /** @param {string} link */
  async inNewTab(link) {
    return new Visitor(await this.page.context().newPage(), this.url).go(link);
  }

  /** @param {string} moves The letters U, R, D and L. */
  async play(moves) {
    for (const letter of moves) await this.page.keyboard.press(KEYS[letter]);
  }

  /** @param {string} name */
  click(name) {
    return this.page.getByRole("button", { name, exact: true }).last().click();
  }

  /** Turns hints on, and waits for the first. */
  async hint() {
    await this.click("Hint");
    await this.page.locator(".arrow.best").waitFor();
  }

  /** @param {number} count */
  waitForMoves(count) {
    return this.page.locator("#moves").getByText(String(count), { exact: true }).waitFor();
  }

  /** @param {string} id */
  text(id) {
    return this.page.locator(`#${id}`).innerText();
  }

  /** @param {string} id */
  async number(id) {
    return Number((await this.text(id)).replaceAll(",", ""));
  }

  /** The rows of tiles, by where they are laid out. */
  board() {
    return this.page.evaluate(() => {
      const cells = [...document.querySelectorAll("#cells div")];
      const columns = new Set(cells.map((cell) => cell.offsetLeft)).size;
      const rows = Array.from({ length: cells.length / columns }, () => Array(columns).fill(0));
      const pitch = cells[1].offsetLeft - cells[0].offsetLeft;
      for (const tile of document.querySelectorAll(".tile:not(.leaving)")) {
        const [row, column] = [tile.offsetTop, tile.offsetLeft].map((at) => Math.round(at / pitch));
        rows[row][column] = Number(tile.textContent);
      }
      return rows;
    });
  }

  /** @returns {Promise<Record<string, string>>} */
  storage() {
    return this.page.evaluate(() => ({ ...localStorage }));
  }

  /**
   * Checks board, score and move count against the native binary's replay.
   *
   * @param {string} size
   * @param {number | string} game
   * @param {string} moves
   */
  async assertAt(size, game, moves) {
    const words = ["replay", "--size", size, "--game", String(game), "--moves", moves];
    const [{ board, score }] = g2048(words);
    const shown = [await this.board(), await this.number("score"), await this.number("moves")];
    assert.deepEqual(shown, [board, score, moves.length]);
  }
}
