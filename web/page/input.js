// Keys, swipes and buttons.

import { byId, dialogById } from "./dom.js";
import { DIRECTIONS } from "./game.js";
import { listenToKeys } from "./keys.js";
import { linkTo, share } from "./link.js";
import { mention, notify } from "./notices.js";
import { openRecords } from "./records.js";
import { resultText } from "./result.js";
import { gameText, say } from "./words.js";

/** @import { Coach } from "./coach.js" */
/** @import { Editor } from "./editor.js" */
/** @import { Practice } from "./practice.js" */
/** @import { Session } from "./session.js" */
/** @typedef {{ session: Session, practice: Practice, coach: Coach, editor: Editor }} Parts */
/** @typedef {(direction: import("../engine/index.js").Direction) => void} Move */

/** A shorter stroke is a tap. */
const SWIPE_PIXELS = 24;

/** @param {Parts} parts */
export function listen(parts) {
  const { session, practice } = parts;
  /** @type {Move} */
  const move = (direction) => (practice.isOn ? practice : session).move(direction);
  listenToKeys(session, practice, move);
  listenToSwipes(move);
  listenToButtons(parts, move);
  listenToMenu();
  // A button that kept the focus after a click would be pressed again by Space.
  byId("app").addEventListener("click", ({ detail, target }) => {
    if (detail > 0 && target instanceof Element) target.closest("button")?.blur();
  });
}

/** The menu closes before a choice acts, and on a click beside it. */
function listenToMenu() {
  const menu = dialogById("menu");
  /** @param {MouseEvent} event */
  const close = ({ target, clientX: x, clientY: y }) => {
    const { left, right, top, bottom } = menu.getBoundingClientRect();
    const isBeside = target === menu && (x < left || x > right || y < top || y > bottom);
    const choice = target instanceof Element && target.closest("button:not(#speed, form *)");
    if (isBeside || (choice && choice.getAttribute("aria-disabled") !== "true")) menu.close();
  };
  menu.addEventListener("click", close, { capture: true });
}

/**
 * A finger's swipe and a mouse's drag alike. The move is made as soon as its way is clear.
 *
 * @param {Move} move
 */
function listenToSwipes(move) {
  /** @type {PointerEvent | null} */
  let start = null;
  byId("stage").addEventListener("pointerdown", (event) => {
    start = event.isPrimary && event.button === 0 ? event : null;
  });
  // Otherwise the browser takes a swipe for a fling, and the next tap for its end.
  const keepSwipe = (/** @type {TouchEvent} */ event) => {
    if (event.touches.length === 1 && event.cancelable) event.preventDefault();
  };
  byId("stage").addEventListener("touchmove", keepSwipe, { passive: false });
  addEventListener("pointermove", (event) => {
    if (event.pointerId !== start?.pointerId) return;
    const [across, down] = [event.clientX - start.clientX, event.clientY - start.clientY];
    if (Math.hypot(across, down) < SWIPE_PIXELS) return;
    start = null;
    if (Math.abs(across) > Math.abs(down)) move(across > 0 ? "right" : "left");
    else move(down > 0 ? "down" : "up");
  });
  for (const type of ["pointerup", "pointercancel"]) addEventListener(type, () => (start = null));
}

/**
 * @param {Parts} parts
 * @param {Move} move
 */
function listenToButtons({ session, practice, coach, editor }, move) {
  const review = () => {
    const record = session.recordToReview();
    if (record) coach.review(record);
    else coach.open();
  };
  /** @type {Record<string, () => void>} */
  const actions = {
    undo: () => session.undo(),
    redo: () => session.redo(),
    hint: () => session.toggle("hinting"),
    autoplay: () => session.toggle("autoplaying"),
    stop: () => session.toggle("autoplaying"),
    speed: () => session.nextSpeed(),
    daily: () => session.toggleDaily(),
    new: () => session.newGame(),
    end: () => session.end(),
    "keep-going": () => session.keepGoing(),
    "result-undo": () => session.undo(),
    "try-again": () => session.tryAgain(),
    review,
    "result-review": review,
    practise: () => practice.open(),
    next: () => practice.next(),
    finish: () => practice.finish(),
    retry: () => practice.retry(),
    reveal: () => practice.retry(true),
    "set-up": () => editor.open(session.boardToEdit()),
    share: async () => {
      const link = linkTo(session.game.name);
      if (await share(link)) mention(say("notice.game_copied"));
      else notify(say("notice.share_link", { link }));
    },
    "result-share": async () => {
      const { name } = session.game;
      const [game, result, link] = [gameText(name), resultText(session.game), linkTo(name)];
      const text = say("result.shared", { title: say("title"), game, result, link });
      if (await share(text)) mention(say("notice.result_copied"));
      else notify(say("notice.share_result", { text }));
    },
    "show-menu": () => dialogById("menu").showModal(),
    "show-help": () => dialogById("help").showModal(),
    "show-records": () => {
      session.save();
      openRecords(session, coach);
    },
  };
  for (const direction of DIRECTIONS) actions[direction] = () => move(direction);
  for (const [id, action] of Object.entries(actions)) {
    byId(id).addEventListener("click", () => {
      if (byId(id).getAttribute("aria-disabled") !== "true") action();
    });
  }
  byId("sending").addEventListener("change", () => session.tick());
  for (const button of byId("sizes").querySelectorAll("button")) {
    button.addEventListener("click", () => session.chooseSize(button.value));
  }
  for (const button of byId("views").querySelectorAll("button")) {
    button.addEventListener("click", () => session.setView(button.value === "3d" ? "3d" : "flat"));
  }
}
