// Reads files: over HTTP, or in Node also from disk.

// Asked for at run time, so that a bundler finds no Node module to import.
const node = "process" in globalThis ? globalThis.process.getBuiltinModule : undefined;

/** A download may take any time, but it is given up when nothing has come for this long. */
const STALL_MS = 30_000;

/**
 * @param {string | URL} place
 * @returns {URL}
 */
export function resolve(place) {
  if (typeof place !== "string" && !(place instanceof URL)) {
    throw new TypeError("give the models' folder as a string or a URL");
  }
  const base = globalThis.document?.baseURI ?? globalThis.location?.href;
  // A scheme of one letter is a Windows drive.
  const isPath = typeof place === "string" && !/^[a-z][a-z\d+.-]+:/i.test(place);
  return node && !base && isPath ? node("node:url").pathToFileURL(place) : new URL(place, base);
}

/**
 * Hands a file's bytes to `use`. Whatever fails, the error names the file.
 *
 * @template T
 * @param {URL} url
 * @param {(bytes: Uint8Array<ArrayBuffer>) => T | Promise<T>} use
 * @returns {Promise<T>}
 */
export async function withFile(url, use) {
  try {
    return await use(await read(url));
  } catch (cause) {
    throw new Error(`${url}: ${cause instanceof Error ? cause.message : cause}`, { cause });
  }
}

/** @param {URL} url */
async function read(url) {
  if (node && url.protocol === "file:") {
    const contents = await node("node:fs/promises")
      .readFile(url)
      .catch((error) => {
        throw error.code === "ENOENT" ? new Error("there is no such file") : error;
      });
    return new Uint8Array(contents);
  }
  const bytes = await download(url);
  // Many hosts answer every unknown path with their front page.
  if (/^\s*<(!doctype|html)/i.test(new TextDecoder().decode(bytes.subarray(0, 64)))) {
    throw new Error("the server sent a web page in its place; is the file missing?");
  }
  return bytes;
}

/** @param {URL} url */
async function download(url) {
  const stall = new AbortController();
  const watch = () => setTimeout(() => stall.abort(), STALL_MS);
  let timer = watch();
  const progress = new TransformStream({
    transform(chunk, onward) {
      clearTimeout(timer);
      timer = watch();
      onward.enqueue(chunk);
    },
  });
  try {
    const response = await fetch(url, { signal: stall.signal });
    if (response.status === 404) throw new Error("there is no such file (HTTP 404)");
    if (!response.ok) throw new Error(`the server answered HTTP ${response.status}`);
    return new Uint8Array(await new Response(response.body?.pipeThrough(progress)).arrayBuffer());
  } catch (error) {
    throw stall.signal.aborted ? new Error("the download has stalled") : error;
  } finally {
    clearTimeout(timer);
  }
}
