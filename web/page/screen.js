// Shows a session. Nothing here changes one.

import { aboutRanking, drawAdvice } from "./advice.js";
import { drawBoard } from "./board.js";
import { byId, enable, wantsMotion, write } from "./dom.js";
import { isPastDaily } from "./game.js";
import { drawStanding } from "./standing.js";
import { drawResult } from "./result.js";
import { countText, timeText } from "./text.js";
import { gameText, say } from "./words.js";

/** @import { Position } from "../engine/index.js" */
/** @import { Step } from "./game.js" */
/** @import { Session } from "./session.js" */

/** With less time than this between moves, tiles have none to slide in. */
const SLIDE_MS = 110;

export class Screen {
  #session;
  /** @type {Position | null} */
  #drawn = null;
  /** @type {Step | null} The last move, until it is drawn. */
  #step = null;
  #frameIsDrawn = false;

  /** @param {Session} session */
  constructor(session) {
    this.#session = session;
  }

  /** @param {Step | null} step The move just made. */
  draw(step) {
    const { game, adviser, view, isAside } = this.#session;
    document.body.dataset.view = view;
    byId("app").classList.toggle("practising", isAside);
    if (isAside) return this.#clear();
    const running = adviser.autoplaying && game.phase === "playing";
    this.#step = step ?? this.#step;
    // Autoplay's move waits for the next answer, so that a board comes with its own values.
    if (running && step) return;
    if (running && adviser.speed.ms < SLIDE_MS) {
      this.#step = null;
      // Quick autoplay outruns the display.
      if (this.#frameIsDrawn) return;
      this.#frameIsDrawn = true;
      requestAnimationFrame(() => (this.#frameIsDrawn = false));
    }
    this.#drawAll();
  }

  /** Leaves the board and the arrows to practice. */
  #clear() {
    this.#drawn = null;
    for (const id of ["result", "ranking"]) byId(id).hidden = true;
  }

  #drawStats() {
    const { game, store, isHelped } = this.#session;
    const { score, size } = game.position;
    const own = game.name.daily ? store.get("daily", game.name.game) : store.get("alone", size);
    const best = isHelped ? store.get("helped", size) : own;
    const counts = !game.name.start && game.helped === isHelped;
    write("score", countText(score));
    write("best", countText(Math.max(counts ? score : 0, best?.score ?? 0)));
    write("best-name", say(isHelped ? "stat.best_helped" : "stat.best"));
    write("moves", countText(game.moves.length));
    write("time", timeText(game.ms));
  }

  #drawAll() {
    const { game, adviser } = this.#session;
    const leadsHere = this.#step?.from === this.#drawn && this.#step?.position === game.position;
    const step = leadsHere ? this.#step : null;
    this.#step = null;
    if (game.position !== this.#drawn) {
      this.#drawn = game.position;
      drawBoard(game.position.board, step);
      if (step && step.reward > 0) showGain(step.reward);
      if (!adviser.autoplaying) write("announcer", byId("board").getAttribute("aria-label") ?? "");
    }
    write("game-name", gameText(game.name));
    this.#drawStats();
    this.#drawControls();
    drawAdvice(this.#session);
    drawResult(game, aboutRanking(this.#session));
    drawStanding(game, this.#session.ranking);
  }

  #drawControls() {
    const { game, adviser, view } = this.#session;
    const { size, daily } = game.name;
    enable("undo", game.canUndo);
    enable("redo", game.canRedo);
    enable("end", game.canEnd);
    for (const id of ["hint", "autoplay", "speed"]) enable(id, game.canBeHelped);
    byId("hint").hidden = adviser.autoplaying;
    byId("stop").hidden = !adviser.autoplaying;
    press(byId("hint"), adviser.hinting);
    press(byId("autoplay"), adviser.autoplaying);
    press(byId("daily"), daily && !isPastDaily(game.name));
    write("speed", `» ${say(`speed.${adviser.speed.name}`)}`);
    for (const [id, chosen] of Object.entries({ sizes: size, views: view })) {
      byId(id)
        .querySelectorAll("button")
        .forEach((one) => press(one, one.value === chosen));
    }
  }
}

/**
 * @param {HTMLElement} button
 * @param {boolean} pressed
 */
function press(button, pressed) {
  button.setAttribute("aria-pressed", String(pressed));
}

/** @param {number} reward */
function showGain(reward) {
  if (!wantsMotion()) return;
  write("gain", `+${countText(reward)}`);
  const rise = { opacity: [1, 1, 0], translate: ["0 0.2rem", "0 -1.1rem"] };
  byId("gain").animate(rise, { duration: 700, easing: "ease-out" });
}
