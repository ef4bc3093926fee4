// The distilled endgame tables, which are downloaded late.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";

import { createHintEngine } from "../engine/index.js";
import { startHost } from "./support/host.js";
import { nativeHint as native, writeSite } from "./support/native.js";

const FILE = "models/4x4.endgames";
const EARLY = "512 256 64 2/32 8 4 0/2 4 0 0/0 0 0 2";
const LATE = "16384 8192 4096 2/2048 1024 512 4/2 8 4 0/0 0 2 0";

const site = writeSite();
const host = await startHost(site);
after(host.close);

test("they are fetched once, by the first board near them, and hints are the command's", async () => {
  const engine = await createHintEngine(`${host.url}models`);
  const fetches = () => host.asked.filter((name) => name === FILE).length;
  assert.deepEqual(await engine.hint(EARLY), native(EARLY));
  assert.equal(fetches(), 0);
  for (const board of [LATE, EARLY, LATE]) {
    assert.deepEqual(await engine.hint(board), native(board));
  }
  assert.equal(fetches(), 1);
  const { unit, goal, at_least } = await engine.hint(LATE);
  assert.deepEqual([unit, goal, at_least], ["chance", 1024, true]);
});

test("a missing or damaged file rejects by name, until it is mended", async () => {
  const engine = await createHintEngine(`${host.url}models`);
  const damaged = readFileSync(join(site, FILE));
  damaged[damaged.length >> 1] ^= 1;
  for (const [contents, cause] of [
    [null, /4x4\.endgames: there is no such file/],
    [damaged, /4x4\.endgames: .*damaged/],
  ]) {
    host.replaced.set(FILE, contents);
    await assert.rejects(engine.hint(LATE), cause);
    assert.deepEqual(await engine.hint(EARLY), native(EARLY));
  }
  host.replaced.clear();
  assert.deepEqual(await engine.hint(LATE), native(LATE));
});
