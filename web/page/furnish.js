// The parts of the page that are made once: what the site offers, and the guide's pictures.

import { boardText } from "./board.js";
import { fillDiagram } from "./diagram.js";
import { byId, make } from "./dom.js";
import { HAS_DAILY } from "./game.js";
import { offerSwitch } from "./sending.js";
import { SIZES } from "./settings.js";
import { sizeText } from "./text.js";

/** A longer title has no room beside the buttons at its full size. */
const SHORT_TITLE = 5;

/** @param {import("../engine/module.js").Module} module */
export function furnish(module) {
  byId("title").classList.toggle("long", document.title.length > SHORT_TITLE);
  const buttons = SIZES.map((value) => Object.assign(make("button", sizeText(value)), { value }));
  byId("sizes").replaceChildren(...buttons);
  for (const id of ["daily", "about-daily"]) byId(id).hidden = !HAS_DAILY;
  offerSwitch();
  for (const tip of byId("guide").querySelectorAll("li")) {
    const rows = module.call("read_board", tip.dataset.board);
    const picture = Object.assign(make("div"), { className: "tiles", role: "img" });
    picture.ariaLabel = boardText(rows);
    fillDiagram(picture, rows);
    tip.prepend(make("div", picture));
  }
}
