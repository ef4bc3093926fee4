// Why something failed, in a player's words. The engine's own messages are a developer's, in English.

import { errorText } from "./text.js";
import { say } from "./words.js";

/** By the key of its string, which takes the pattern's groups. The first that matches counts. */
const CAUSES = {
  "cause.damaged":
    /(?<file>[^/\s]+\.(?:hint|endgames|wasm|json|txt)): .*(damaged|cut short|empty|not a|version|is for|WebAssembly)/,
  "cause.file": /(?<file>[^/\s]+\.(?:hint|endgames|wasm|json|txt)): /,
  "cause.worker": /Worker failed/,
  "cause.tile": /(?<text>[^`\s]+)`? at row (?<row>\d+), column (?<column>\d+)/,
  "cause.letter": /^move (?<move>\d+) is `(?<text>[^]*)`/,
  "cause.move": /^move (?<move>\d+)/,
  "cause.cut": /cut short in move (?<move>\d+)/,
  "cause.ragged": /row (?<row>\d+) has \d+ cells/,
  "cause.size": /cell count|no square board|from 2x2|board size|was expected/,
  "cause.boards": /not one board/,
  "cause.games": /holds (?<count>\d+) games/,
  "cause.no_moves": /no moves to review/,
  "cause.long": /at most \d+ (MiB|moves)/,
  "cause.newer": /needs a newer/,
  "cause.empty": /is empty/,
  "cause.no_game": /no g2048 record/,
  "cause.rules": /other rules|diagonal|not powers of two/,
  "cause.number": /not a game number/,
  "cause.replay": /(replay|record|link) cannot be read/,
};

/** @param {unknown} error It goes to the console too, for the site's operator. */
export function causeText(error) {
  console.warn(error);
  for (const [key, pattern] of Object.entries(CAUSES)) {
    const match = pattern.exec(errorText(error));
    if (match) return say(key, match.groups);
  }
  return say("cause.unknown");
}
