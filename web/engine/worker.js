// Runs a Searcher for remote.js.

import { Searcher } from "./searcher.js";

export const searcher = new Searcher();

addEventListener("message", async ({ data: { id, models, question, isCancellable, record } }) => {
  const work = () => {
    if (models) return searcher.open(models);
    const searching = () => isCancellable && postMessage({ id, progress: 0 });
    if (question) return searcher.hint(question, { searching });
    return searcher.review(record, (progress) => postMessage({ id, progress }));
  };
  try {
    postMessage({ id, result: await work() });
  } catch (error) {
    postMessage({ id, error: error instanceof Error ? error.message : String(error) });
  }
});
