// The panel over a game that is won or finished.

import { byId, enable, write } from "./dom.js";
import { isPastDaily } from "./game.js";
import { countText, timeText } from "./text.js";

/** @import { Game } from "./game.js" */

const TITLES = { won: "You win!", over: "Game over", ended: "Game ended" };
const BUTTONS = ["keep-going", "overlay-new", "try-again", "overlay-review"];

/** A press that comes sooner than this was meant for the board. */
const SETTLE_MS = 1000;

/** @type {ReturnType<typeof setTimeout> | undefined} */
let settling;

/** @param {Game} game */
export function drawResult({ name, phase, position, moves, ms }) {
  const overlay = byId("overlay");
  const isNew = overlay.dataset.phase !== phase;
  overlay.dataset.phase = phase;
  overlay.hidden = phase === "playing";
  if (phase === "playing") return;
  const result =
    `${countText(position.score)} points and a ${position.top} tile, ` +
    `in ${countText(moves.length)} ${moves.length === 1 ? "move" : "moves"} and ${timeText(ms)}.`;
  write("overlay-title", TITLES[phase]);
  write("overlay-text", result);
  write("announcer", `${TITLES[phase]} ${result}`);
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
