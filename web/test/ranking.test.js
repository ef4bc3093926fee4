// The page against a real `g2048 serve`.

import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import { dailyChallenge } from "../engine/index.js";
import { shareText } from "../page/text.js";
import { backEnd, opening } from "./support/back-end.js";
import { storageWith, wonDaily, wonGame } from "./support/games.js";
import { useSite } from "./support/visitor.js";

const DAY_MS = 86_400_000;
const site = useSite();

async function endAfter(visitor, moves) {
  await visitor.play(opening(moves).moves);
  await visitor.endDaily();
}

const figures = async (visitor) => {
  await visitor.page.locator("#standing").waitFor();
  return Promise.all(["players", "place", "reached"].map((id) => visitor.text(id)));
};

test("the first result of the day is ranked, and no later one", async (t) => {
  const { url, enter, stats } = await backEnd(t);
  for (const moves of [1, 2, 40]) await enter(opening(moves));
  const visitor = await site.visit(t, "?daily", { url });
  await endAfter(visitor, 12);
  assert.deepEqual(await figures(visitor), ["4", "Top 50%", "0%"]);
  assert.equal(await visitor.page.locator("#spread .own.some").count(), 1);

  await visitor.click("Try again");
  assert.ok(await visitor.page.locator("#ranking").isHidden());
  assert.match(await visitor.text("advice"), /not ranked: your first result/);
  await endAfter(visitor, 25);
  await enter(opening(3));
  await visitor.reload();
  assert.deepEqual(await figures(visitor), ["5", "Top 40%", "0%"]);
  assert.match(
    await visitor.text("ranking-note"),
    RegExp(`counts: ${opening(12).position.score} points`),
  );
  assert.equal(stats().daily[0].players, 5);
});

for (const fault of ["down", "mute"]) {
  test(`a result that finds the server ${fault} is sent later, and counts once`, async (t) => {
    const server = await backEnd(t);
    const visitor = await site.visit(t, "?daily", { url: server.url });
    server.fault = fault;
    await endAfter(visitor, 5);
    await visitor.page.getByText("has not reached the ranking yet").waitFor();
    assert.ok(await visitor.page.locator("#standing").isHidden());
    assert.equal(server.stats().daily.length, fault === "mute" ? 1 : 0);
    if (fault === "down") await visitor.reload();
    server.fault = null;
    assert.deepEqual(await figures(visitor), ["1", "Top 100%", "0%"]);
    assert.equal(await visitor.text("ranking-note"), "");
  });
}

test("the day's place is seen again, by the button and under Records", async (t) => {
  const { url, enter } = await backEnd(t);
  const visitor = await site.visit(t, "?daily", { url });
  await endAfter(visitor, 12);
  assert.deepEqual(await figures(visitor), ["1", "Top 100%", "0%"]);
  await visitor.click("New game");
  await enter(opening(1));
  await visitor.reload();
  await visitor.click("Records");
  await visitor.page.getByRole("cell", { name: "Top 50%" }).waitFor();
  for (const name of ["Close", "Daily challenge"]) await visitor.click(name);
  assert.deepEqual(await figures(visitor), ["2", "Top 50%", "0%"]);
});

test("New game on a won challenge ranks it, and tells the place", async (t) => {
  const { url, stats } = await backEnd(t);
  const { size, game } = dailyChallenge();
  const moves = await wonDaily();
  const stored = storageWith({ size, game, daily: true, moves: moves.slice(0, -1) });
  const visitor = await site.visit(t, "", { url, stored });
  await visitor.play(moves.at(-1));
  await visitor.click("New game");
  await visitor.page.locator("#notices", { hasText: /is ranked with .* Top 100%/ }).waitFor();
  const [{ players, reached_2048 }] = stats().daily;
  assert.deepEqual([players, reached_2048, await visitor.number("moves")], [1, 1, 0]);
});

test("leaving a begun challenge asks, and ranks it unless it is to be finished", async (t) => {
  const { url, stats } = await backEnd(t);
  const visitor = await site.visit(t, "?daily", { url });
  const { moves, position } = opening(12);
  await visitor.play(moves);
  await visitor.page.keyboard.press("n");
  await visitor.click("Cancel");
  for (const name of ["5×5", "Finish later", "Daily challenge"]) await visitor.click(name);
  await visitor.assertAt("4x4", position.game, moves);
  assert.deepEqual(await visitor.entries("result"), {});

  for (const name of ["3×3", "End it"]) await visitor.click(name);
  await visitor.page.getByText(`is ranked with ${position.score} points:`).waitFor();
  assert.deepEqual([stats().daily[0].players, (await visitor.board()).length], [1, 3]);
});

test("a challenge that was left unfinished is ranked on the day after", async (t) => {
  const { url, stats } = await backEnd(t);
  const [yesterday, today] = [Date.now() - DAY_MS, Date.now()].map((time) => {
    const { moves, position } = opening(12, time);
    return { size: "4x4", game: position.game, daily: true, moves, score: position.score };
  });
  const visitor = await site.visit(t, "?size=5", { url, stored: storageWith(today, yesterday) });
  await visitor.page.getByText(`is ranked with ${yesterday.score} points`).waitFor();
  assert.deepEqual(Object.keys(await visitor.entries("result")), [yesterday.game]);
  assert.equal(stats().daily[0].day, dailyChallenge(Date.now() - DAY_MS).day);
});

test("hints on the day's number in another tab unrank the play that follows", async (t) => {
  const { url, sent } = await backEnd(t);
  const visitor = await site.visit(t, "?daily", { url });
  const { moves, position } = opening(6);
  await visitor.play(moves.slice(0, 5));
  const other = await visitor.inNewTab(`?game=${position.game}`);
  await other.hint();
  await visitor.page.bringToFront();
  await visitor.page.locator("#advice", { hasText: "follows a hint" }).waitFor();
  await visitor.play(moves.at(-1));
  await visitor.endDaily();
  assert.match(await visitor.text("advice"), /not ranked/);
  assert.deepEqual([await visitor.entries("result"), sent.includes("/api/daily")], [{}, false]);
});

test("a closed day says so before play, and its result learns the place it would have had", async (t) => {
  const server = await backEnd(t);
  const visitor = await site.visit(t, "?daily", { url: server.url, time: "2020-01-01T00:00:00Z" });
  await visitor.page.locator("#advice", { hasText: "its day has closed" }).waitFor();
  await visitor.play("LDRU");
  await visitor.endDaily();
  await visitor.page.getByText("did not take this result").waitFor();

  const score = await visitor.number("score");
  const scores = [{ from: 0, to: null, players: 2503 }];
  const standing = { score, players: 2503, top_percent: 40, reached_2048: 1 / 2503, scores };
  server.answer = (_, url) => url === `/api/daily/2020-01-01?score=${score}` && [200, standing];
  await visitor.reload();
  assert.deepEqual(await figures(visitor), ["2,503", "Top 40%", "0.04%"]);
  assert.match(await visitor.text("ranking-note"), /too late to count/);
});

test("a result from a clock that is ahead waits for its day", async (t) => {
  const server = await backEnd(t);
  const time = Date.now() + 2 * DAY_MS;
  const visitor = await site.visit(t, "?daily", { url: server.url, time });
  await visitor.play(opening(5, time).moves);
  await visitor.endDaily();
  await visitor.page.getByText("has not reached the ranking yet").waitFor();
  assert.equal((await visitor.entries("result"))[dailyChallenge(time).game].state, "unsent");

  const scores = [{ from: 0, to: null, players: 1 }];
  const standing = { score: 8, players: 1, top_percent: 100, reached_2048: 0, scores };
  server.answer = (method, url) => method === "POST" && url === "/api/daily" && [200, standing];
  assert.deepEqual(await figures(visitor), ["1", "Top 100%", "0%"]);
});

test("no share is written as none or all, unless it is", () => {
  const shares = [0, 1 / 2503, 1e-6, 0.001, 0.1234, 0.5, 0.9996, 1];
  const texts = ["0%", "0.04%", "0.0001%", "0.1%", "12.3%", "50%", "99.96%", "100%"];
  assert.deepEqual(shares.map(shareText), texts);
  for (let players = 2; players < 30_000; players++) {
    assert.ok(shareText(1 / players) !== "0%" && shareText(1 - 1 / players) !== "100%");
  }
});

/** The server's counts of some values of events, once it has had the first of them. */
async function counted(stats, keys) {
  const counts = () =>
    Object.fromEntries(stats().events.map((one) => [`${one.event} ${one.value}`, one.count]));
  for (let tries = 0; !counts()[keys[0]] && tries < 80; tries++) await sleep(500);
  const found = counts();
  return keys.map((key) => found[key] ?? 0);
}

test("visits, games and hints are counted, once each", async (t) => {
  const { url, stats } = await backEnd(t);
  const visitor = await site.visit(t, "?size=3x3&game=1", { url });
  await visitor.play("LD");
  await visitor.hint();
  await visitor.play("RU");
  for (const name of ["End here", "Undo", "End here"]) await visitor.click(name);
  const keys = ["end ended", "load load", "start 3x3", "hint normal", "end <100", "end with"];
  assert.deepEqual(await counted(stats, keys), [1, 1, 1, 1, 1, 1]);
});

test("a win is counted when it happens, once, and not for a tile that was set up", async (t) => {
  const { url, stats } = await backEnd(t);
  const { moves, position } = await wonGame("3x3");
  const stored = storageWith({ size: "3x3", game: position.game, moves: moves.slice(0, -1) });
  const visitor = await site.visit(t, "", { url, stored });
  for (const name of ["End here", "Undo"]) await visitor.click(name);
  await visitor.play(moves.at(-1));
  for (const name of ["Undo", "Redo", "Set up a board", "Play from here"]) {
    await visitor.click(name);
  }
  await visitor.play("LDRU");
  const keys = ["start board", "win win", "win normal", "win without", "win board"];
  assert.deepEqual(await counted(stats, keys), [1, 1, 1, 1, 0]);
});
