// The engine in an operator's own page, from a subfolder and without MIME types.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { startHost } from "./support/host.js";
import { ROOT, nativeHint } from "./support/native.js";
import { useSite } from "./support/visitor.js";

const BOARD = "128 64 8 2/4 16 2 0/2 4 0 0/2 0 0 0";
const EXPECTED = nativeHint(BOARD);
const site = useSite();

/** A page that holds nothing but the import. */
async function operatorPage(t) {
  const { page } = await site.visit(t, "");
  site.host.replaced.set(
    "own.html",
    `<link rel="icon" href="page/icon.svg"><script type="module">
       import { createHintEngine } from "./engine/index.js";
       globalThis.create = createHintEngine;
     </script>`,
  );
  await page.goto(`${site.host.url}own.html`);
  return page;
}

/** The hint, or the message of its rejection. */
function ask(page, options) {
  const asking = async ([board, engineOptions]) => {
    globalThis.engine ??= await globalThis.create("models", engineOptions);
    return globalThis.engine.hint(board);
  };
  return page.evaluate(asking, [BOARD, options]).catch((error) => error.message);
}

test("the page of the manual's walk-through gives its hint", async (t) => {
  const { page } = await site.visit(t, "");
  const guide = readFileSync(join(ROOT, "docs/guides/site.md"), "utf8");
  site.host.replaced.set("mine.html", guide.match(/```html\n([^]*?)```/)[1]);
  await page.goto(`${site.host.url}mine.html`);
  await page.getByRole("button", { name: "Hint" }).click();
  assert.equal(await page.locator("output:not(:empty)").textContent(), "down");
});

test("a page searches in a Worker, and loads only the model asked for", async (t) => {
  const page = await operatorPage(t);
  site.host.asked.length = 0;
  assert.deepEqual(await ask(page), EXPECTED);
  assert.deepEqual(
    site.host.asked.filter((name) => name.endsWith(".hint")),
    ["models/4x4.hint"],
  );
  const timed = await page.evaluate((board) => globalThis.engine.hint(board, { ms: 20 }), BOARD);
  assert.deepEqual(timed.moves[timed.move].afterstate, EXPECTED.moves[timed.move].afterstate);

  const [worker, ...others] = page.workers();
  assert.deepEqual([worker.url(), others], [`${site.host.url}engine/worker.js`, []]);
  const closed = new Promise((resolve) => worker.on("close", resolve));
  const message = await page.evaluate((board) => {
    const endless = globalThis.engine.hint(board, { ms: 3_600_000, cutoff: 0 });
    globalThis.engine.close();
    return endless.catch((error) => error.message);
  }, BOARD);
  assert.match(message, /closed/);
  await closed;
});

test("a page can do without a Worker", async (t) => {
  const page = await operatorPage(t);
  assert.deepEqual(await ask(page, { worker: false }), EXPECTED);
  assert.deepEqual(page.workers(), []);
});

test("an engine from another origin searches without a Worker", async (t) => {
  const [other, page] = await Promise.all([startHost(site.folder), site.browser.newPage()]);
  t.after(() => Promise.all([other.close(), page.close()]));
  other.replaced.set("own.html", "<title>Elsewhere</title>");
  await page.goto(`${other.url}own.html`);
  const asking = async ([engine, board]) =>
    (await (await import(engine)).createHintEngine()).hint(board);
  const hint = await page.evaluate(asking, [`${site.host.url}engine/index.js`, BOARD]);
  assert.deepEqual(hint, EXPECTED);
});

test("the engine runs inside a Worker of the page's own", async (t) => {
  const page = await operatorPage(t);
  site.host.replaced.set(
    "own.js",
    `import { createHintEngine } from "./engine/index.js";
     postMessage(await (await createHintEngine("models/")).hint("${BOARD}"));`,
  );
  const hint = await page.evaluate(() => {
    const worker = new Worker("own.js", { type: "module" });
    return new Promise((resolve) => (worker.onmessage = ({ data }) => resolve(data)));
  });
  assert.deepEqual(hint, EXPECTED);
});

test("each missing or damaged file rejects by name", async (t) => {
  const page = await operatorPage(t);
  const faults = [
    ["engine/worker.js", null, /worker\.js could not be loaded/],
    ["engine/g2048.wasm", null, /g2048\.wasm: there is no such file/],
    ["engine/g2048.wasm", "garbage", /g2048\.wasm: .*magic/],
    ["models/index.json", null, /index\.json: there is no such file/],
    ["models/4x4.hint", null, /4x4\.hint: there is no such file \(HTTP 404\)/],
    ["models/4x4.hint", "some text that is no model", /4x4\.hint: /],
  ];
  for (const [name, contents, message] of faults) {
    site.host.replaced.set(name, contents);
    assert.match(await ask(page), message);
    site.host.replaced.delete(name);
  }
  assert.deepEqual(await ask(page), EXPECTED);
});

test("a cancelled hint rejects at once, and its search holds up no other", async (t) => {
  const page = await operatorPage(t);
  const outcomes = await page.evaluate(async (board) => {
    const engine = await globalThis.create("models");
    await engine.hint(board);
    const outcome = (hint) => hint.catch((error) => error.name);
    const endless = (signal) => outcome(engine.hint(board, { ms: 3_000_000, signal }));
    const queued = new AbortController();
    const hints = [
      endless(AbortSignal.timeout(200)),
      endless(queued.signal),
      endless(AbortSignal.abort()),
    ];
    queued.abort();
    return Promise.all([...hints, engine.hint(board, { signal: new AbortController().signal })]);
  }, BOARD);
  assert.deepEqual(outcomes, ["TimeoutError", "AbortError", "AbortError", EXPECTED]);
});
