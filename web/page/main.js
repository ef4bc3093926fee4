// Starts the play page.

import { Module } from "../engine/module.js";
import { causeText } from "./causes.js";
import { Coach } from "./coach.js";
import { byId } from "./dom.js";
import { Editor } from "./editor.js";
import { furnish } from "./furnish.js";
import { listen } from "./input.js";
import { linkTo, queryIn, readLink } from "./link.js";
import { migrate } from "./migration.js";
import { notify } from "./notices.js";
import { Practice } from "./practice.js";
import { Session } from "./session.js";
import { report, reportLoading } from "./statistics.js";
import { shownHere } from "./tab.js";
import { say } from "./words.js";

const TICK_MS = 500;
/** A longer text is a game, and not worth reading as a board first. */
const LONGEST_BOARD = 4000;

try {
  const module = await Module.load();
  furnish(module);
  byId("loading").hidden = true;
  byId("app").hidden = false;
  const { link, faults } = readLink(location.search);
  for (const fault of faults) notify(say("link.ignored", { fault }));
  const toReview = location.hash.startsWith("#moves=") ? location.href : shownHere().review;
  const session = new Session(module, link);
  const practice = new Practice(module, session);
  /** @type {Session["setUp"]} */
  const setUp = (board, hinting) => {
    practice.leave();
    session.setUp(board, hinting);
  };
  const editor = new Editor(module, setUp);
  const coach = new Coach({
    reviewed: (judged) => session.reviewed(judged),
    tryAgain: (board) => setUp(board, false),
    takes: (text) => {
      if (text.length > LONGEST_BOARD || text.includes("moves")) return false;
      if (editor.offer(text)) return true;
      const query = queryIn(text);
      if (query) location.assign(query);
      return query !== null;
    },
  });
  listen({ session, practice, coach, editor });
  if (toReview) coach.follow(toReview);
  addEventListener("hashchange", () => {
    const { hash, href } = location;
    session.noteTab();
    if (!hash.startsWith("#moves=")) return;
    coach.follow(hash.includes("&game=") ? href : linkTo(session.game.name) + hash);
  });
  setInterval(() => session.tick(), TICK_MS);
  const catchUp = () => {
    migrate(session.store);
    session.catchUp();
  };
  addEventListener("storage", catchUp);
  document.addEventListener("visibilitychange", () => {
    if (document.hidden) session.save();
    else catchUp();
  });
  reportLoading();
} catch (error) {
  byId("app").hidden = true;
  byId("loading").hidden = false;
  byId("loading").textContent = say("loading.failed", { cause: causeText(error) });
  report({ event: "failure", part: "page" });
}
