// The hint engine's entry point. index.d.ts describes it.

import { toQuestion } from "./question.js";
import { startSearcher } from "./start.js";

/** @type {typeof import("./index.js").createHintEngine} */
export async function createHintEngine(url, options) {
  /** @type {Awaited<ReturnType<typeof startSearcher>> | null} */
  let searcher = await startSearcher(url, options);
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
