// The page against a real `g2048 serve`.

import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer, request as forward } from "node:http";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import { dailyChallenge, loadRules } from "../engine/index.js";
import { g2048, scratchFolder, serve } from "./support/native.js";
import { useSite } from "./support/visitor.js";

const site = useSite();
const rules = await loadRules();
const folder = scratchFolder();
let servers = 0;

function opening(moves) {
  const game = rules.newGame(dailyChallenge());
  while (game.moves.length < moves) game.move(game.position.legal.at(-1));
  return game;
}

/**
 * A server behind a proxy, which logs what the page sends. While `fault` is "down" it passes none of
 * that on, and while it is "mute" it loses the replies.
 */
async function backEnd(t) {
  const database = join(folder, `${++servers}.db`);
  const server = await serve(["--database", database]);
  const state = { sent: [], fault: null, stats: () => g2048(["stats", "--database", database])[0] };
  const proxy = createServer((request, response) => {
    const { url, method, headers } = request;
    const isApi = url.startsWith("/api/");
    const fault = isApi && state.fault;
    if (isApi) state.sent.push(url);
    const fail = () => response.writeHead(502).end("<h1>Bad gateway</h1>");
    if (fault === "down") return fail();
    const relay = (reply) =>
      fault
        ? reply.resume().on("end", fail)
        : reply.pipe(response.writeHead(reply.statusCode, reply.headers));
    request.pipe(forward(new URL(url, server.url), { method, headers }, relay).on("error", fail));
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  t.after(() => {
    proxy.close().closeAllConnections();
    server.close();
  });
  state.url = `http://127.0.0.1:${proxy.address().port}/`;
  state.enter = (game) => {
    const body = JSON.stringify({ day: dailyChallenge().day, moves: game.moves, seconds: 9 });
    return fetch(`${server.url}api/daily`, { method: "POST", body });
  };
  return state;
}

async function endAfter(visitor, moves) {
  await visitor.play(opening(moves).moves);
  await visitor.click("End here");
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

test("a challenge that has closed is said to be unranked", async (t) => {
  const { url } = await backEnd(t);
  const visitor = await site.visit(t, "?daily", { url, time: "2020-01-01T00:00:00Z" });
  await visitor.play("LDRU");
  await visitor.click("End here");
  await visitor.page.getByText("did not take this result").waitFor();
});

test("visits, games and hints are counted, once each", async (t) => {
  const { url, stats } = await backEnd(t);
  const visitor = await site.visit(t, "?size=3x3&game=1", { url });
  await visitor.play("LD");
  await visitor.hint();
  for (const name of ["End here", "Undo", "End here"]) await visitor.click(name);
  const counts = () =>
    Object.fromEntries(stats().events.map((one) => [`${one.event} ${one.value}`, one.count]));
  for (let tries = 0; !counts()["end end"] && tries < 80; tries++) await sleep(500);
  const expected = ["load load", "start 3x3", "hint normal", "end ended", "end <100", "end with"];
  assert.deepEqual(
    expected.map((key) => counts()[key]),
    expected.map(() => 1),
  );
});

/** Plays the challenge, and lets every timer of the page come due. */
async function playAndWait(visitor) {
  await endAfter(visitor, 5);
  await visitor.page.clock.fastForward(120_000);
  assert.ok(await visitor.page.locator("#ranking").isHidden());
  await visitor.reload();
}

test("the switch stops all sending, and stays off", async (t) => {
  const { url, sent } = await backEnd(t);
  const prepare = async (context) => {
    await context.clock.install();
    await context.clock.pauseAt(Date.now() + 60_000);
  };
  const visitor = await site.visit(t, "?daily", { url, prepare });
  const toggle = visitor.page.getByRole("switch", { name: "Send game statistics" });
  await toggle.uncheck();
  await playAndWait(visitor);
  assert.ok(!(await toggle.isChecked()));
  assert.deepEqual(sent, []);
});

test("Global Privacy Control stops all sending", async (t) => {
  const { url, sent } = await backEnd(t);
  const prepare = async (context) => {
    await context.clock.install();
    await context.addInitScript(() =>
      Object.defineProperty(navigator, "globalPrivacyControl", { value: true }),
    );
  };
  const visitor = await site.visit(t, "?daily", { url, prepare });
  await playAndWait(visitor);
  assert.ok(await visitor.page.getByRole("switch").isDisabled());
  assert.deepEqual(sent, []);
});

test("on a static host, the page neither sends nor speaks of sending", async (t) => {
  const visitor = await site.visit(t, "?daily", { prepare: (context) => context.clock.install() });
  await playAndWait(visitor);
  assert.ok(await visitor.page.locator("#privacy").isHidden());
  assert.deepEqual(
    site.host.asked.filter((name) => name.startsWith("api")),
    [],
  );
});
