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

  /**
   * Follows a link from another page.
   *
   * @param {string} link
   */
  async go(link) {
    const url = new URL(link, this.url).href;
    // Going to the address that is open would be a reload.
    if (url === this.page.url()) await this.page.goto(`${this.url}page/icon.svg`);
    await this.page.goto(url);
    return this.#ready();
  }

  async reload() {
    await this.page.reload();
    return this.#ready();
  }

  async #ready() {
    await this.page.locator(".tile").first().waitFor();
    return this;
  }

  /** @param {string} link */
  async inNewTab(link) {
    return new Visitor(await this.page.context().newPage(), this.url).go(link);
  }

  /** @param {string} moves The letters U, R, D and L. */
  async play(moves) {
    for (const letter of moves) await this.page.keyboard.press(KEYS[letter]);
  }

  /**
   * Presses a button, and looks in the menu for one that the screen does not have.
   *
   * @param {string} name
   */
  async click(name) {
    const button = this.page.getByRole("button", { name, exact: true }).last();
    const inMenu = this.page.locator("#menu :is(.list, .choice)").getByText(name, { exact: true });
    if ((await button.count()) === 0 && (await inMenu.count()) > 0) await this.openMenu();
    await button.click();
  }

  openMenu() {
    return this.page.locator("#show-menu").click();
  }

  /**
   * Pastes a text outside any field.
   *
   * @param {string} text
   */
  paste(text, selector = "body") {
    return this.page.locator(selector).evaluate((target, pasted) => {
      const clipboardData = { files: [], getData: () => pasted };
      target.dispatchEvent(Object.assign(new Event("paste", { bubbles: true }), { clipboardData }));
    }, text);
  }

  async endDaily() {
    await this.click("End here");
    await this.click("End it");
  }

  /**
   * The cells of a table under Records, by row.
   *
   * @param {string} name
   */
  async records(name) {
    await this.click("Records");
    const rows = this.page.getByRole("table", { name, exact: true }).locator("tbody tr");
    const cells = await rows.evaluateAll((all) =>
      all.map((row) => [...row.cells].map((cell) => cell.textContent)),
    );
    await this.click("Close");
    return cells;
  }

  /** Turns hints on, and waits for the first. */
  async hint() {
    await this.click("Hint");
    await this.page.locator(".arrow.best").waitFor();
  }

  /** Waits for a review's final result. */
  async checked() {
    await this.page.locator(".review").waitFor();
    await this.page.locator("#coach-progress").waitFor({ state: "hidden" });
  }

  /** Waits until practice has done all that it was asked. */
  settled() {
    return this.page.locator("#stage[aria-busy=false]").waitFor({ state: "attached" });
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
   * The stored entries of one kind, by name.
   *
   * @param {string} kind
   */
  async entries(kind) {
    const start = `g2048.2.${kind}.`;
    const found = Object.entries(await this.storage()).filter(([key]) => key.startsWith(start));
    return Object.fromEntries(
      found.map(([key, text]) => [key.slice(start.length), JSON.parse(text)]),
    );
  }

  /**
   * Waits until this tab's storage has what another has written.
   *
   * @param {Visitor} writer
   */
  async hearFrom(writer) {
    const hasAll = (texts) =>
      Object.entries(texts).every(([key, text]) => localStorage[key] === text);
    await this.page.waitForFunction(hasAll, await writer.storage(), { polling: 20 });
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
