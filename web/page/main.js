// Starts the play page.

import { Module } from "../engine/module.js";
import { byId } from "./dom.js";
import { listen } from "./input.js";
import { readLink } from "./link.js";
import { notify } from "./notices.js";
import { Session } from "./session.js";
import { errorText } from "./text.js";

const TICK_MS = 500;

try {
  const module = await Module.load();
  byId("loading").hidden = true;
  byId("app").hidden = false;
  const { link, faults } = readLink(location.search);
  for (const fault of faults) notify(`${fault} It was ignored.`);
  const session = new Session(module, link);
  listen(session);
  setInterval(() => session.tick(), TICK_MS);
  addEventListener("storage", () => session.catchUp());
  document.addEventListener("visibilitychange", () => {
    if (document.hidden) session.save();
    else session.catchUp();
  });
} catch (error) {
  byId("app").hidden = true;
  byId("loading").hidden = false;
  byId("loading").textContent = `The game could not start. ${errorText(error)}`;
}
