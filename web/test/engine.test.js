// The engine in Node, and the package that carries it.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { copyFileSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { createHintEngine } from "../engine/index.js";
import { startHost } from "./support/host.js";
import { ROOT, g2048, nativeHint as native, scratchFolder, writeSite } from "./support/native.js";

const BOARD = [
  [128, 64, 8, 2],
  [4, 16, 2, 0],
  [2, 4, 0, 0],
  [2, 0, 0, 0],
];
const SMALL = "4 2 0/2 0 0/0 0 0";

const site = writeSite();
const engine = await createHintEngine(join(site, "models"));

test("a hint is the command's JSON, at the model's own budget or the one given", async () => {
  const text = JSON.stringify(BOARD);
  assert.deepEqual(await engine.hint(BOARD), native(text));
  assert.deepEqual(await engine.hint(BOARD, { depth: 1 }), native(text, "builtin:depth=1"));
  assert.deepEqual(
    await engine.hint(SMALL, { nodes: 50, ms: undefined }),
    native(SMALL, "builtin:nodes=50"),
  );
});

test("spawns, as a table or as text, give the command's hint with --spawns", async () => {
  const text = "2:0.5,4:0.25,16:0.25";
  for (const board of [SMALL, "2 4 0 0 0/0 2 0 0 8"]) {
    const usual = await engine.hint(board, { depth: 2 });
    const [{ moves }] = g2048(["hint", board, "--agent", "builtin:depth=2", "--spawns", text]);
    assert.notDeepEqual(moves, usual.moves);
    for (const spawns of [text, { 2: 0.5, 4: 0.25, 16: 0.25 }]) {
      assert.deepEqual((await engine.hint(board, { depth: 2, spawns })).moves, moves);
    }
    assert.deepEqual(await engine.hint(board, { depth: 2 }), usual);
  }
});

test("a time budget ends, with the answer of some finished depth", async () => {
  const { moves } = await engine.hint(BOARD, { ms: 2 });
  // Each depth costs several times the one before, so these budgets skip none.
  for (let nodes = 1; ; nodes = Math.ceil(nodes * 1.3)) {
    assert.ok(nodes < 1e7, "no node budget gives these values");
    const { moves: others } = await engine.hint(BOARD, { nodes });
    if (others.down.value === moves.down.value) return assert.deepEqual(moves, others);
  }
});

test("boards come in the shapes that games keep them in", async () => {
  const expected = await engine.hint(BOARD);
  const shapes = [
    BOARD.flat(),
    Uint32Array.from(BOARD.flat()),
    BOARD.map((row) => Uint16Array.from(row)),
    BOARD.map((row) => row.map((tile) => tile || null)),
    BOARD.map((row) => row.join(" ")).join("/"),
  ];
  for (const board of shapes) assert.deepEqual(await engine.hint(board), expected);
});

test("a dead or empty board has no move, and a huge tile has one", async () => {
  const moves = { up: null, right: null, down: null, left: null };
  for (const board of ["2 4 2/4 2 4/2 4 2", Array(16).fill(0)]) {
    const hint = await engine.hint(board);
    assert.deepEqual([hint.move, hint.moves], [null, moves]);
  }
  const huge = await engine.hint([2 ** 40, 131072, 2, ...Array(13).fill(0)]);
  assert.ok(["right", "down"].includes(huge.move));
});

test("a size without a model gets the heuristic, and says so", async () => {
  const board = "2 4 0 0 0/0 2 0 0 8";
  const { notice, ...hint } = await engine.hint(board);
  assert.match(notice, /no model for 2x5.*heuristic/);
  assert.deepEqual(hint, native(board, "expectimax"));
});

test("bad boards and options reject, and the engine goes on", async () => {
  const faults = [
    [[undefined], /array of rows/],
    [[[]], /no board/],
    [
      [
        [
          [2, 3],
          [0, 0],
        ],
      ],
      /`3` at row 1, column 2 is not a tile \(/,
    ],
    [
      [
        [
          [2, NaN],
          [0, 0],
        ],
      ],
      /`NaN` is not a tile/,
    ],
    [
      [
        [
          [2, -2],
          [0, 0],
        ],
      ],
      /`-2` at row 1, column 2/,
    ],
    [
      [
        [
          [2, 2 ** 41],
          [0, 0],
        ],
      ],
      /is not a tile/,
    ],
    [
      [
        [
          [2, 0, 0],
          [0, 0],
        ],
      ],
      /row 2 has 2 cells/,
    ],
    [[Array(12).fill(2)], /12 cells make no square board/],
    [[Array(10).fill(Array(10).fill(2))], /not a board size/],
    // Nine lists of nine are also nine flat 3x3 boards.
    [[Array(9).fill(Array(9).fill(2))], /not one board/],
    [[BOARD, 20], /options as an object/],
    [[BOARD, { ms: -1 }], /ms must be from/],
    [[BOARD, { ms: Infinity }], /ms must be from/],
    [[BOARD, { depth: 1.5 }], /depth must be from/],
    [[BOARD, { ms: 5, nodes: 5 }], /only one of/],
    [[BOARD, { node: 5 }], /did you mean `nodes`/],
    [[BOARD, { spawns: { 2: 0.5, 4: 0.4 } }], /spawns: .*sum to 1, not 0.9/],
    [[BOARD, { spawns: { 2: 1.1, 4: -0.1 } }], /tile 4 is negative/],
    [[BOARD, { spawns: "3:1" }], /`3` cannot spawn/],
    [[BOARD, { spawns: [0.9, 0.1] }], /tiles with their chances/],
  ];
  for (const [call, message] of faults) await assert.rejects(engine.hint(...call), message);
  assert.deepEqual((await engine.hint(BOARD)).board, BOARD);
});

test("a missing or damaged model rejects by name, until it is mended", async () => {
  const models = join(writeSite(), "models");
  const file = join(models, "3x3.hint");
  const good = readFileSync(file);
  const flipped = Buffer.from(good);
  flipped[good.length >> 1] ^= 1;
  const own = await createHintEngine(models);
  const faults = [
    [Buffer.alloc(0), /empty/],
    [good.subarray(0, good.length >> 1), /cut short|damaged/],
    [flipped, /checksum|damaged/],
    [Buffer.from("version https-lfs, or some other text that is no model"), /not a|no model/],
    [readFileSync(join(models, "3x4.hint")), /for a 3x4 board, not 3x3/],
    [readFileSync(join(ROOT, "agents/tests/data/4x4-v1.hint")), /g2048 export/],
    [null, /no such file/],
  ];
  for (const [contents, cause] of faults) {
    if (contents) writeFileSync(file, contents);
    else rmSync(file);
    await assert.rejects(own.hint(SMALL), /3x3\.hint: /);
    await assert.rejects(own.hint(SMALL), cause);
  }
  writeFileSync(file, good);
  assert.deepEqual(await own.hint(SMALL), native(SMALL));
});

test("a folder without a sound list of models rejects at once", async () => {
  const folder = scratchFolder();
  await assert.rejects(createHintEngine(folder), /index\.json: there is no such file/);
  const faults = [
    ["{", /index\.json: .*JSON/],
    ["null", /expected a list of models/],
    ['{"version": 1, "sizes": ["../4x4"]}', /expected a list of models/],
    ['{"version": 2}', /version 2/],
  ];
  for (const [text, message] of faults) {
    writeFileSync(join(folder, "index.json"), text);
    await assert.rejects(createHintEngine(folder), message);
  }
  await assert.rejects(createHintEngine({ url: folder }), /string or a URL/);
});

test("one model can be named directly", async () => {
  const file = join(scratchFolder(), "mine #1.hint");
  await assert.rejects(createHintEngine(file), /no such file/);
  copyFileSync(join(site, "models/3x3.hint"), file);
  const own = await createHintEngine(file);
  assert.deepEqual(await own.hint(SMALL), native(SMALL, "builtin:tables=off"));
  assert.match((await own.hint(BOARD)).notice, /no model for 4x4/);
});

test("a model is fetched when first needed, and once", async (t) => {
  const host = await startHost(site);
  t.after(host.close);
  const own = await createHintEngine(`${host.url}models`);
  assert.deepEqual(host.asked, ["models/index.json"]);
  await Promise.all([own.hint(SMALL), own.hint(SMALL)]);
  await own.hint(SMALL);
  assert.deepEqual(host.asked, ["models/index.json", "models/3x3.hint"]);

  host.replaced.set("models/4x4.hint", "<!DOCTYPE html><title>Home</title>");
  await assert.rejects(own.hint(BOARD), /4x4\.hint: the server sent a web page/);
  const waiting = own.hint(SMALL);
  own.close();
  await assert.rejects(waiting, /closed/);
  await assert.rejects(own.hint(SMALL), /closed/);
});

test("a download that stalls is given up, and the next hint tries again", async (t) => {
  const host = await startHost(site);
  t.after(host.close);
  const own = await createHintEngine(`${host.url}models`);
  host.replaced.set("models/3x3.hint", new Promise(() => {}));
  // Mock timers would also catch those of Node's own `fetch`, which then outlive their sockets.
  const timers = t.mock.method(globalThis, "setTimeout");
  const stalled = own.hint(SMALL);
  while (!host.asked.includes("models/3x3.hint")) await new Promise(setImmediate);
  const watch = timers.mock.calls.findLast((call) => call.arguments[1] === 30_000);
  watch.arguments[0]();
  await assert.rejects(stalled, /3x3\.hint: the download has stalled/);
  host.replaced.clear();
  assert.deepEqual(await own.hint(SMALL), native(SMALL));
});

test("the packed package installs elsewhere, with its models and its types", () => {
  const project = scratchFolder();
  const run = (command, words, cwd = project) =>
    execFileSync(command, words, { cwd, encoding: "utf8", stdio: "pipe" });
  run("npm", ["pack", "--pack-destination", project], join(ROOT, "web"));
  const [tarball] = readdirSync(project);
  writeFileSync(join(project, "package.json"), '{"type": "module"}');
  run("npm", ["install", "--offline", "--no-audit", `./${tarball}`]);
  writeFileSync(
    join(project, "use.js"),
    `import { createHintEngine } from "g2048-web";
     const engine = await createHintEngine();
     const { move, moves } = await engine.hint(${JSON.stringify(BOARD)});
     console.log(JSON.stringify([move, move && moves[move]?.value]));
     // @ts-expect-error: if the types were missing, this line would pass.
     moves.sideways;`,
  );
  const { move, moves } = native(JSON.stringify(BOARD));
  assert.deepEqual(JSON.parse(run("node", ["use.js"])), [move, moves[move].value]);
  const flags = "--noEmit --checkJs --strict --skipLibCheck --module nodenext use.js";
  run(join(ROOT, "web/node_modules/.bin/tsc"), flags.split(" "));

  const catalogue = (folder) => readFileSync(join(folder, "models/index.json"), "utf8");
  assert.equal(catalogue(join(project, "node_modules/g2048-web")), catalogue(site));
});
