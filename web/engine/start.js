// Starts a searcher, in a Worker where it can.

import { resolve } from "./files.js";
import { RemoteSearcher } from "./remote.js";
import { Searcher } from "./searcher.js";

// Not written into `new URL`, where a bundler would take the folder for a file to pack.
const MODELS = "../models/";

/**
 * @param {string | URL} url
 * @param {import("./index.js").EngineOptions} options
 */
export async function startSearcher(url = new URL(MODELS, import.meta.url), options = {}) {
  const models = resolve(url).href;
  const useWorker = options.worker ?? ("document" in globalThis && "Worker" in globalThis);
  const searcher = (useWorker && RemoteSearcher.start()) || new Searcher();
  try {
    await searcher.open(models);
  } catch (error) {
    searcher.close();
    throw error;
  }
  return searcher;
}
