// Which key does what, on any keyboard layout.

/** @import { Direction } from "../engine/index.js" */
/** @import { Session } from "./session.js" */

/** @type {Record<string, Direction>} */
const MOVES = {
  arrowup: "up",
  arrowright: "right",
  arrowdown: "down",
  arrowleft: "left",
  w: "up",
  d: "right",
  s: "down",
  a: "left",
};

/** @type {Record<string, (session: Session) => void>} */
const COMMANDS = {
  u: (session) => session.undo(),
  r: (session) => session.redo(),
  h: (session) => session.toggle("hinting"),
  p: (session) => session.toggle("autoplaying"),
  v: (session) => session.setView(session.view === "3d" ? "flat" : "3d"),
  n: (session) => session.newGame(),
};

/** The commands that go on while their key is held. */
const REPEATING = ["u", "r"];

/** @param {Session} session */
export function listenToKeys(session) {
  addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (document.querySelector("dialog[open]")) return;
    const name = nameOf(event);
    if (name in MOVES) session.move(MOVES[name]);
    else if (!(name in COMMANDS)) return;
    else if (!event.repeat || REPEATING.includes(name)) COMMANDS[name](session);
    event.preventDefault();
  });
}

/**
 * A key means what it types, so the help holds on Colemak. Failing that, it means the QWERTY key in
 * its place: for the moves, so that AZERTY has its cross, and for all keys of another script.
 *
 * @param {KeyboardEvent} event
 */
function nameOf({ key, code }) {
  const typed = key.toLowerCase();
  if (typed in MOVES || typed in COMMANDS) return typed;
  const place = code.replace("Key", "").toLowerCase();
  return place in MOVES || !/^[ -~]$/.test(typed) ? place : typed;
}
