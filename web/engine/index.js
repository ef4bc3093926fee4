// The hint engine's entry point. index.d.ts describes it.

import { toQuestion } from "./question.js";
import { startSearcher } from "./start.js";

export { dailyChallenge, loadRules, randomGameNumber } from "./rules.js";

/** @type {typeof import("./index.js").createHintEngine} */
export async function createHintEngine(url, options) {
  /** @type {Awaited<ReturnType<typeof startSearcher>> | null} */
  let searcher = await startSearcher(url, options);
  return {
    async hint(board, budget = {}) {
      const question = toQuestion(board, budget);
      const { signal } = budget;
      signal?.throwIfAborted();
      const answer = await unlessAborted(searcher?.hint(question, { signal }), signal);
      if (!answer || !searcher) throw new Error("the hint engine is closed");
      return answer;
    },
    close() {
      searcher?.close();
      searcher = null;
    },
  };
}

/**
 * @template T
 * @param {Promise<T> | undefined} work
 * @param {AbortSignal | undefined} signal
 */
function unlessAborted(work, signal) {
  if (!work || !signal) return work;
  return /** @type {Promise<T>} */ (
    new Promise((resolve, reject) => {
      const abort = () => reject(signal.reason);
      signal.addEventListener("abort", abort);
      work.then(resolve, reject).finally(() => signal.removeEventListener("abort", abort));
    })
  );
}
