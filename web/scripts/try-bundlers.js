// Builds a page around the packed package with each bundler, in the current folder, and asks it for a
// hint in a browser. `scripts/test-install` runs this.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, writeFileSync } from "node:fs";

import { launch } from "../test/support/browser.js";
import { startHost } from "../test/support/host.js";

const BUILDS = {
  vite: "vite build --base ./ --outDir vite --logLevel warn",
  webpack: "webpack ./main.js --mode production --output-path webpack --stats errors-only",
};

/** @param {string} command @param {string[]} words */
const run = (command, words) => execFileSync(command, words, { stdio: "inherit" });

writeFileSync("package.json", '{"type": "module"}');
run("npm", ["install", "--silent", process.argv[2], "vite@7", "webpack@5", "webpack-cli@6"]);
writeFileSync("index.html", '<!doctype html><script type="module" src="./main.js"></script>');
writeFileSync(
  "main.js",
  `import { createHintEngine } from "g2048-web";
   globalThis.hint = createHintEngine("models").then((engine) => engine.hint("2 4 8/0 0 0/0 0 0"));`,
);

const browser = await launch();
for (const [name, build] of Object.entries(BUILDS)) {
  run("npx", build.split(" "));
  cpSync("node_modules/g2048-web/models", `${name}/models`, { recursive: true });
  cpSync("index.html", `${name}/index.html`, { force: false });
  const [host, page] = [await startHost(name), await browser.newPage()];
  await page.goto(host.url);
  const { move, unit, notice } = await page.evaluate("hint");
  assert.deepEqual([move, notice, page.workers().length], ["down", undefined, 1], name);
  console.log(`${name}: ${move}, by ${unit}`);
  host.close();
}
await browser.close();
