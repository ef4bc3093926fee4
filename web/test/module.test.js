// The committed module against its source, and against the native binary.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";

import { Module } from "../engine/module.js";
import { compressedEngineBytes } from "../scripts/size.js";
import { MODEL_SIZES, moduleWithModels, playOut } from "./support/games.js";
import { ROOT, g2048, scratchFolder } from "./support/native.js";

const COMMITTED = join(ROOT, "web/engine/g2048.wasm");
const HEURISTIC_SIZES = ["2x2", "2x5", "4x6"];
const SIZES = [...MODEL_SIZES, ...HEURISTIC_SIZES];

/** Up to 4x4 a game is played to its end. On larger boards a good one has none. */
const moveLimit = (size) => (/[5-8]/.test(size) ? 600 : 100_000);

test("the committed module is what the source builds", async () => {
  const rebuilt = join(scratchFolder(), "g2048.wasm");
  execFileSync(join(ROOT, "scripts/build-wasm"), [rebuilt], { stdio: "pipe" });
  const [committed, fresh] = await Promise.all(
    [COMMITTED, rebuilt].map(async (file) => {
      const compiled = await WebAssembly.compile(readFileSync(file));
      const names = WebAssembly.Module.exports(compiled).map(({ name }) => name);
      // The linker's own markers vary with the toolchain.
      const exports = names.filter((name) => !name.startsWith("__")).sort();
      return { exports, module: await moduleWithModels(pathToFileURL(file)) };
    }),
  );
  const advice = "run scripts/build-wasm, and commit the module";
  assert.deepEqual(committed.exports, fresh.exports, `the exports differ: ${advice}`);
  for (const size of SIZES) {
    for (const options of [[], ["nodes=2000"]]) {
      const play = ({ module }) =>
        playOut(module, { size, game: 1, options }, (_, moves) => moves === 200);
      assert.deepEqual(play(committed), play(fresh), `the ${size} games differ: ${advice}`);
    }
  }
});

test("the committed module holds no path of the machine that built it", () => {
  const paths = readFileSync(COMMITTED, "latin1").match(/[\w./-]+\.rs/g);
  assert.ok(paths.some((path) => path.includes("agents/src/")));
  assert.deepEqual(
    paths.filter((path) => /\.cargo|\.rustup|registry|\/home\//.test(path)),
    [],
  );
  assert.deepEqual(
    paths.filter((path) => path.includes(`${ROOT}/`)),
    [],
  );
});

test("module and scripts together are under 400 kB compressed", () => {
  assert.ok(compressedEngineBytes() < 400_000, `${compressedEngineBytes()} bytes`);
});

for (const size of SIZES) {
  test(`native and WebAssembly play the same ${size} game at a node budget`, async () => {
    const [module, limit] = [await moduleWithModels(), moveLimit(size)];
    const plan = { size, game: 2, options: ["nodes=600"] };
    const { hints, position } = playOut(module, plan, (_, moves) => moves === limit);

    const agent = ["--size", size, "--agent", "builtin:nodes=600"];
    const [end] = g2048(["replay", "--game", "2", "--max-moves", String(limit), ...agent]);
    assert.deepEqual([position.board, position.score], [end.board, end.score]);
    assert.ok(end.over || hints.length === limit);

    const boards = hints.map(({ board }) => JSON.stringify(board)).join("\n");
    const answers = g2048(["hint", "--batch", ...agent], boards);
    const essence = ({ board, move, moves }) => ({ board, move, moves });
    hints.forEach((hint, move) => assert.deepEqual(essence(hint), essence(answers[move])));
  });
}

test("a refused game leaves the one in progress", async () => {
  const module = await Module.load();
  assert.throws(() => module.call("step", "L"), /no game has been started/);
  const position = module.call("start_game", { size: "4", game: "1", moves: "" });
  const refuses = (record, message) =>
    assert.throws(
      () => module.call("start_game", { size: "4x4", game: "1", moves: "", ...record }),
      message,
    );
  refuses({ size: "9x9" }, /`9x9` is not a board size/);
  refuses({ game: "18446744073709551616" }, /is not a game number/);
  refuses({ moves: "LX" }, /move 2 is `X`/);
  assert.equal(module.call("step", "U"), null);
  assert.deepEqual(module.call("undo"), position);
});

test("a game with other spawns is the native one", async () => {
  const game = { size: "4x4", game: "1", moves: "LDRD", spawns: "2:0.2,8:0.8" };
  const flags = Object.entries(game).flatMap(([key, value]) => [`--${key}`, value]);
  const { board } = (await Module.load()).call("start_game", game);
  assert.deepEqual(board, g2048(["replay", ...flags])[0].board);
  assert.ok(board.flat().some((tile) => tile >= 8));
});
