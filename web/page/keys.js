// Which key does what, on any keyboard layout.

import { byId } from "./dom.js";

/** @import { Direction } from "../engine/index.js" */
/** @import { Practice } from "./practice.js" */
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

/** @type {Record<string, (practice: Practice) => void>} Of the others, only the view's works there. */
const IN_PRACTICE = {
  u: (practice) => practice.retry(),
  h: (practice) => practice.retry(true),
  n: (practice) => practice.next(),
};

/** The commands that go on while their key is held. */
const REPEATING = ["u", "r"];

/** With less of the board than this in view, the reader is elsewhere on the page. */
const IN_VIEW = 0.4;

/**
 * @param {Session} session
 * @param {Practice} practice
 * @param {(direction: Direction) => void} move
 */
export function listenToKeys(session, practice, move) {
  /** @param {string} name */
  const run = (name) =>
    practice.isOn && name !== "v" ? IN_PRACTICE[name]?.(practice) : COMMANDS[name](session);
  let isInView = true;
  // It sees through frames, to the article around them.
  const watch = new IntersectionObserver(
    (changes) => changes.forEach((change) => (isInView = change.intersectionRatio >= IN_VIEW)),
    { threshold: IN_VIEW },
  );
  watch.observe(byId("stage"));
  addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (document.querySelector("dialog[open]")) return;
    if (event.target instanceof HTMLElement && event.target.matches(":read-write")) return;
    const name = nameOf(event);
    if (name in MOVES && !isInView) return;
    // An arrow after a win means to keep going. The button ignores those that were meant for the game.
    if (name in MOVES && !practice.isOn && session.game.phase === "won") byId("keep-going").click();
    if (name in MOVES) move(MOVES[name]);
    else if (!(name in COMMANDS)) return;
    else if (!event.repeat || REPEATING.includes(name)) run(name);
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
