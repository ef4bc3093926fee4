// Asks before a daily challenge is ended, since that cannot be undone.

import { byId, dialogById, write } from "./dom.js";
import { countText } from "./text.js";
import { say } from "./words.js";

/**
 * @param {number} score
 * @param {boolean} isRanked
 * @param {{ end: () => void, later?: () => void }} answers Any other answer changes nothing.
 */
export function askToEnd(score, isRanked, { end, later }) {
  const dialog = dialogById("ending");
  const sentences = [
    say(isRanked ? "ending.ranked" : "ending.unranked", { score: countText(score) }),
    later && say("ending.about_later"),
  ];
  write("ending-text", sentences.filter(Boolean).join(" "));
  for (const [id, answer] of Object.entries({ "ending-end": end, "ending-later": later })) {
    byId(id).hidden = !answer;
    byId(id).onclick = () => {
      dialog.close();
      answer?.();
    };
  }
  dialog.showModal();
}
