// The panel that takes the place of the arrows when a game is won or finished.

import { byId, enable, write } from "./dom.js";
import { isPastDaily } from "./game.js";
import { countText, timeText } from "./text.js";
import { say } from "./words.js";

/** @import { Game } from "./game.js" */

const BUTTONS = ["keep-going", "result-review", "result-undo", "try-again", "result-share"];

/** A press that comes sooner than this was meant for an arrow. */
const SETTLE_MS = 1000;

/** @type {ReturnType<typeof setTimeout> | undefined} */
let settling;

/** @param {Game} game */
export function resultText({ position, moves, ms }) {
  return say(moves.length === 1 ? "result.text_one_move" : "result.text", {
    score: countText(position.score),
    tile: position.top,
    moves: countText(moves.length),
    time: timeText(ms),
  });
}

/**
 * @param {Game} game
 * @param {string} note
 */
export function drawResult(game, note) {
  const { name, phase } = game;
  const panel = byId("result");
  const isNew = panel.dataset.phase !== phase;
  panel.dataset.phase = phase;
  panel.hidden = phase === "playing";
  if (phase === "playing") return;
  const [title, result] = [say(`result.${phase}`), resultText(game)];
  write("result-title", title);
  write("result-text", result);
  write("result-note", note);
  write("announcer", `${title} ${result}`);
  byId("keep-going").hidden = phase !== "won";
  byId("result-review").hidden = phase === "won";
  byId("result-undo").hidden = !game.canUndo;
  byId("try-again").hidden = phase === "won" || isPastDaily(name);
  if (!isNew) return;

  clearTimeout(settling);
  BUTTONS.forEach((id) => enable(id, false));
  settling = setTimeout(() => BUTTONS.forEach((id) => enable(id, true)), SETTLE_MS);
  // Enter never leaves a game, and no scrolling puts another button under a finger.
  byId(phase === "won" ? "keep-going" : "result").focus({ preventScroll: true });
}
