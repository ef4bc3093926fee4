// The panel over a game that is won or finished.

import { byId, enable, write } from "./dom.js";
import { isPastDaily } from "./game.js";
import { countText, timeText } from "./text.js";
import { say } from "./words.js";

/** @import { Game } from "./game.js" */

const BUTTONS = ["keep-going", "overlay-new", "try-again", "overlay-review", "overlay-share"];

/** A press that comes sooner than this was meant for the board. */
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

/** @param {Game} game */
export function drawResult(game) {
  const { name, phase } = game;
  const overlay = byId("overlay");
  const isNew = overlay.dataset.phase !== phase;
  overlay.dataset.phase = phase;
  overlay.hidden = phase === "playing";
  if (phase === "playing") return;
  const [title, result] = [say(`result.${phase}`), resultText(game)];
  write("overlay-title", title);
  write("overlay-text", result);
  write("announcer", `${title} ${result}`);
  byId("keep-going").hidden = phase !== "won";
  byId("try-again").hidden = phase === "won" || isPastDaily(name);
  byId("overlay-review").hidden = phase === "won";
  byId("overlay-new").classList.toggle("primary", phase !== "won");
  if (!isNew) return;

  clearTimeout(settling);
  BUTTONS.forEach((id) => enable(id, false));
  settling = setTimeout(() => BUTTONS.forEach((id) => enable(id, true)), SETTLE_MS);
  // Enter never leaves a game, and no scrolling puts another button under a finger.
  byId(phase === "won" ? "keep-going" : "overlay").focus({ preventScroll: true });
}
