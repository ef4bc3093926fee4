// The hint engine's entry point. index.d.ts describes it.

import { resolve } from "./files.js";
import { toQuestion } from "./question.js";
import { RemoteSearcher } from "./remote.js";
import { Searcher } from "./searcher.js";

// Not written into `new URL`, where a bundler would take the folder for a file to pack.
const MODELS = "../models/";

/** @type {typeof import("./index.js").createHintEngine} */
export async function createHintEngine(url = new URL(MODELS, import.meta.url), options = {}) {
  const models = resolve(url).href;
  const useWorker = options.worker ?? ("document" in globalThis && "Worker" in globalThis);
  /** @type {Searcher | RemoteSearcher | null} */
  let searcher = (useWorker && RemoteSearcher.start()) || new Searcher();
  try {
    await searcher.open(models);
  } catch (error) {
    searcher.close();
    throw error;
  }
  return {
    async hint(board, budget = {}) {
      const answer = await searcher?.hint(toQuestion(board, budget));
      if (!answer || !searcher) throw new Error("the hint engine is closed");
      return answer;
    },
    close() {
      searcher?.close();
      searcher = null;
    },
  };
}
