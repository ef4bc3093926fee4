// A real `g2048 serve`, and what the tests of its page share.

import { once } from "node:events";
import { createServer, request as forward } from "node:http";
import { join } from "node:path";

import { dailyChallenge, loadRules } from "../../engine/index.js";
import { g2048, scratchFolder, serve } from "./native.js";

const rules = await loadRules();
const folder = scratchFolder();
let servers = 0;

/** The first moves of the challenge. */
export function opening(moves, time = Date.now()) {
  const game = rules.newGame(dailyChallenge(time));
  while (game.moves.length < moves) game.move(game.position.legal.at(-1));
  return game;
}

/**
 * A server behind a proxy, which logs what the page sends. While `fault` is "down" it passes none of
 * that on, and while it is "mute" it loses the replies. `answer` may give a status and a
 * reply in the server's place.
 */
export async function backEnd(t) {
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
    const [status, json] = (isApi && state.answer?.(method, url)) || [];
    if (status) return response.writeHead(status).end(JSON.stringify(json));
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
    const headers = { "Content-Type": "application/json" };
    return fetch(`${server.url}api/daily`, { method: "POST", headers, body });
  };
  return state;
}
