// Keys, swipes and buttons.

import { byId } from "./dom.js";
import { DIRECTIONS } from "./game.js";
import { listenToKeys } from "./keys.js";
import { linkTo, share } from "./link.js";
import { mention, notify } from "./notices.js";
import { openRecords } from "./records.js";
import { resultText } from "./result.js";
import { gameText, say } from "./words.js";

/** @import { Coach } from "./coach.js" */
/** @import { Editor } from "./editor.js" */
/** @import { Session } from "./session.js" */
/** @typedef {{ coach: Coach, editor: Editor }} Dialogs */

/** A shorter stroke is a tap. */
const SWIPE_PIXELS = 24;

/**
 * @param {Session} session
 * @param {Dialogs} dialogs
 */
export function listen(session, dialogs) {
  listenToKeys(session);
  listenToSwipes(session);
  listenToButtons(session, dialogs);
}

/**
 * A finger's swipe and a mouse's drag alike. The move is made as soon as its way is clear.
 *
 * @param {Session} session
 */
function listenToSwipes(session) {
  /** @type {PointerEvent | null} */
  let start = null;
  byId("stage").addEventListener("pointerdown", (event) => {
    start = event.isPrimary && event.button === 0 ? event : null;
  });
  addEventListener("pointermove", (event) => {
    if (event.pointerId !== start?.pointerId) return;
    const [across, down] = [event.clientX - start.clientX, event.clientY - start.clientY];
    if (Math.hypot(across, down) < SWIPE_PIXELS) return;
    start = null;
    if (Math.abs(across) > Math.abs(down)) session.move(across > 0 ? "right" : "left");
    else session.move(down > 0 ? "down" : "up");
  });
  for (const type of ["pointerup", "pointercancel"]) addEventListener(type, () => (start = null));
}

/**
 * @param {Session} session
 * @param {Dialogs} dialogs
 */
function listenToButtons(session, { coach, editor }) {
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
    speed: () => session.nextSpeed(),
    daily: () => session.toggleDaily(),
    new: () => session.newGame(),
    end: () => session.end(),
    "keep-going": () => session.keepGoing(),
    "overlay-new": () => session.newGame(),
    "try-again": () => session.tryAgain(),
    review,
    "overlay-review": review,
    "set-up": () => editor.open(session.boardToEdit()),
    share: async () => {
      const link = linkTo(session.game.name);
      if (await share(link)) mention(say("notice.game_copied"));
      else notify(say("notice.share_link", { link }));
    },
    "overlay-share": async () => {
      const { name } = session.game;
      const [game, result, link] = [gameText(name), resultText(session.game), linkTo(name)];
      const text = say("result.shared", { title: say("title"), game, result, link });
      if (await share(text)) mention(say("notice.result_copied"));
      else notify(say("notice.share_result", { text }));
    },
    "show-help": () => /** @type {HTMLDialogElement} */ (byId("help")).showModal(),
    "show-records": () => {
      session.save();
      openRecords(session, coach);
    },
  };
  for (const direction of DIRECTIONS) actions[direction] = () => session.move(direction);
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
