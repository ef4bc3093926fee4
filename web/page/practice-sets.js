// The dialog in which a set is chosen, with the chart of the player's progress.

import { button, byId, dialogById, make, setVariables, write } from "./dom.js";
import { SETS } from "./drills.js";
import { MISTAKES, keptRounds, waitingMisses } from "./notebook.js";
import { countText } from "./text.js";
import { say } from "./words.js";

/** @import { Store } from "./store.js" */

const ROUNDS_SHOWN = 30;

/**
 * @param {Store} store
 * @param {(set: string) => void} choose
 */
export function openSets(store, choose) {
  const dialog = dialogById("practice");
  const buttons = SETS.map((set) => {
    const waiting = waitingMisses(store, set).length;
    const isEmpty = set === MISTAKES && waiting === 0;
    const choice = button("", () => {
      dialog.close();
      choose(set);
    });
    const about = [
      say(isEmpty ? "set.no_mistakes" : `set.about_${set}`),
      waiting > 0 ? say("practice.waiting", { count: countText(waiting) }) : "",
    ];
    choice.append(say(`set.${set}`), make("small", about.join(" ")));
    choice.disabled = isEmpty;
    return choice;
  });
  byId("sets").replaceChildren(...buttons);
  drawProgress(store);
  if (!dialog.open) dialog.showModal();
}

/** @param {Store} store */
function drawProgress(store) {
  const rounds = keptRounds(store).slice(-ROUNDS_SHOWN);
  const total = { right: 0, moves: 0 };
  const bars = rounds.map(([, { moves, misses }]) => {
    const bar = make("li");
    bar.ariaLabel = bar.title = say("practice.bar", { right: moves - misses, moves });
    setVariables(bar, { share: 1 - misses / moves });
    total.right += moves - misses;
    total.moves += moves;
    return bar;
  });
  byId("progress").hidden = rounds.length === 0;
  byId("rounds").replaceChildren(...bars);
  const [right, moves] = [total.right, total.moves].map(countText);
  write("progress-text", say("practice.progress", { right, moves }));
}
