// Runs a Searcher for remote.js.

import { Searcher } from "./searcher.js";

export const searcher = new Searcher();

addEventListener("message", async ({ data: { id, models, question } }) => {
  try {
    postMessage({ id, result: await (question ? searcher.hint(question) : searcher.open(models)) });
  } catch (error) {
    postMessage({ id, error: error instanceof Error ? error.message : String(error) });
  }
});
