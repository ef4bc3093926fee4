// A poor static host: it serves from a subfolder, and knows few MIME types.

import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";

const SUBFOLDER = "/games/my 2048/";
/** Browsers insist on these. Everything else goes out as plain text. */
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css" };

/**
 * @param {string} folder
 * @returns `replaced` overrides files by name, with null for a missing one, or a promise;
 *   `asked` logs names.
 */
export async function startHost(folder) {
  const [replaced, asked] = [new Map(), []];
  const server = createServer(async (request, response) => {
    const path = decodeURI(request.url.split("?")[0]);
    const name = path.startsWith(SUBFOLDER) ? path.slice(SUBFOLDER.length) || "index.html" : "?";
    asked.push(name);
    const body = replaced.has(name)
      ? await replaced.get(name)
      : await readFile(join(folder, name)).catch(() => null);
    const type = TYPES[extname(name)] ?? "text/plain";
    const headers = { "Content-Type": type, "Access-Control-Allow-Origin": "*" };
    response.writeHead(body === null ? 404 : 200, headers).end(body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${server.address().port}${encodeURI(SUBFOLDER)}`;
  return { url, replaced, asked, close: () => server.close().closeAllConnections() };
}
