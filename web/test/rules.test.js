// The rules that the package exports.

import assert from "node:assert/strict";
import { test } from "node:test";

import { dailyChallenge, loadRules } from "../engine/index.js";
import { g2048 } from "./support/native.js";

const rules = await loadRules();

function assertNative({ position: { size, game, board, score }, moves }, ...flags) {
  const [native] = g2048(["replay", "--size", size, "--game", game, "--moves", moves, ...flags]);
  assert.deepEqual([board, score], [native.board, native.score]);
}

test("games side by side are the command's games", () => {
  const games = [
    rules.newGame(),
    rules.newGame({ size: "5x3", game: 2n ** 64n - 1n }),
    rules.newGame({ game: 7, spawns: { 2: 0.5, 8: 0.5 } }),
    rules.newGame({
      game: "3",
      start: [
        [2, 2, 0, 0, 0],
        [0, 0, 0, 0, 64],
      ],
    }),
  ];
  for (let turn = 0; turn < 12; turn++) {
    for (const game of games) {
      if (turn % 5 === 4) assert.ok(game.undo());
      else assert.ok(game.move(game.position.legal[turn % game.position.legal.length]));
    }
  }
  games.slice(0, 2).forEach((game) => assertNative(game));
  assertNative(games[2], "--spawns", "2:0.5,8:0.5");
  assertNative(games[3], "--board", "2 2 0 0 0/0 0 0 0 64");
});

test("what cannot be played changes nothing, or is named", () => {
  const game = rules.newGame({
    start: [
      [2, 4],
      [0, 0],
    ],
  });
  assert.deepEqual([game.move("up"), game.undo(), game.moves], [null, false, ""]);
  assert.throws(() => game.move("north"), /`north` is not up/);
  assert.throws(() => rules.newGame({ size: "9x9" }), /9x9/);
  assert.throws(() => rules.newGame({ game: 2 ** 60 }), /as a string/);
  assert.throws(() => rules.newGame({ game: 1, moves: "L".repeat(99) }), /illegal/);
  assert.equal(game.move("down").position.board[1][1], 4);
});

test("the challenge changes at midnight in Japan", () => {
  assert.equal(dailyChallenge(new Date("2026-12-31T14:59:59Z")).day, "2026-12-31");
  const next = { size: "4x4", game: "20270101", day: "2027-01-01" };
  assert.deepEqual(dailyChallenge(Date.parse("2026-12-31T15:00:00Z")), next);
});
