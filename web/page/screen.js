// Shows a session. Nothing here changes one.

import { drawBoard } from "./board.js";
import { byId, wantsMotion } from "./dom.js";
import { DIRECTIONS } from "./game.js";
import { countText, gameText, sizeText, timeText, valueText } from "./text.js";

/** @import { Position, Step } from "./game.js" */
/** @import { Session } from "./session.js" */

/** With less time than this between moves, tiles have none to slide in. */
const SLIDE_MS = 110;

export class Screen {
  #session;
  /** @type {Position | null} */
  #drawn = null;
  #frameIsDue = false;

  /** @param {Session} session */
  constructor(session) {
    this.#session = session;
  }

  /** @param {Step | null} step The move just made. */
  draw(step) {
    const { adviser } = this.#session;
    if (!adviser.autoplaying || adviser.speed.ms >= SLIDE_MS) {
      this.#drawAll(step);
    } else if (!this.#frameIsDue) {
      // Quick autoplay outruns the display.
      this.#frameIsDue = true;
      requestAnimationFrame(() => {
        this.#frameIsDue = false;
        this.#drawAll(null);
      });
    }
  }

  drawStats() {
    const { game, store } = this.#session;
    const { score, top, size } = game.position;
    const { alone, helped, daily } = store.saved;
    const best = game.name.daily ? daily[game.name.game] : (game.helped ? helped : alone)[size];
    write("score", countText(score));
    write("best", countText(Math.max(score, best?.score ?? 0)));
    write("best-name", game.helped ? "Best, helped" : "Best");
    write("top", String(top));
    write("moves", countText(game.moves.length));
    write("time", timeText(game.ms));
  }

  /** @param {Step | null} step */
  #drawAll(step) {
    const { game, adviser, view } = this.#session;
    document.body.dataset.view = view;
    if (game.position !== this.#drawn) {
      this.#drawn = game.position;
      drawBoard(game.position.board, step);
      if (step && step.reward > 0) showGain(step.reward);
      if (!adviser.autoplaying) write("announcer", byId("board").getAttribute("aria-label") ?? "");
    }
    write("game-name", gameText(game.name));
    this.drawStats();
    this.#drawControls();
    this.#drawAdvice();
    this.#drawOverlay();
  }

  #drawControls() {
    const { game, adviser, view } = this.#session;
    const { size, daily } = game.name;
    for (const direction of DIRECTIONS) {
      enable(direction, game.phase === "playing" && game.position.legal.includes(direction));
    }
    enable("undo", game.canUndo);
    enable("redo", game.canRedo);
    enable("end", game.canEnd);
    for (const id of ["hint", "autoplay", "speed"]) enable(id, !daily);
    press(byId("hint"), adviser.hinting);
    press(byId("autoplay"), adviser.autoplaying);
    press(byId("daily"), daily);
    write("speed", `» ${adviser.speed.name}`);
    for (const [id, chosen] of Object.entries({ sizes: size, views: view })) {
      byId(id)
        .querySelectorAll("button")
        .forEach((one) => press(one, one.value === chosen));
    }
  }

  #drawAdvice() {
    const { game, adviser } = this.#session;
    const thinking = adviser.active && !adviser.hint && game.phase === "playing";
    // Autoplay's answers follow each other so closely that blanks between them would flicker.
    if (thinking && adviser.autoplaying && byId("advice").dataset.answered === "true") return;
    const hint = adviser.active ? adviser.hint : null;
    for (const direction of DIRECTIONS) {
      const move = hint?.moves[direction];
      const button = byId(direction);
      const label = move ? valueText(move.value) : "blocked";
      button.lastElementChild?.replaceChildren(hint ? label : "");
      button.classList.toggle("best", hint?.move === direction);
    }
    let advice = `Join equal tiles to reach ${game.position.goal}.`;
    if (game.position.top >= game.position.goal) advice = "You have won. How far can you go?";
    if (game.name.daily) advice = "The same game for everybody today, with no undo and no hints.";
    if (thinking) advice = "Thinking…";
    if (hint) {
      const meaning = hint.notice
        ? `No model plays ${sizeText(game.name.size)}, so these are a heuristic's ratings.`
        : "The numbers are what the model expects of each move.";
      advice = `Best: ${hint.move}. ${meaning}`;
      if (!adviser.autoplaying) write("announcer", `Best: ${hint.move}.`);
    }
    write("advice", advice);
    byId("advice").dataset.answered = String(hint !== null);
  }

  #drawOverlay() {
    const { phase, position, moves, ms } = this.#session.game;
    const overlay = byId("overlay");
    if (overlay.dataset.phase === phase) return;
    overlay.dataset.phase = phase;
    overlay.hidden = phase === "playing";
    if (phase === "playing") return;
    const title = { won: "You win!", over: "Game over", ended: "Game ended" }[phase];
    const result =
      `${countText(position.score)} points and a ${position.top} tile, ` +
      `in ${countText(moves.length)} ${moves.length === 1 ? "move" : "moves"} and ${timeText(ms)}.`;
    write("overlay-title", title);
    write("overlay-text", result);
    write("announcer", `${title} ${result}`);
    byId("keep-going").hidden = phase !== "won";
    byId("try-again").hidden = phase === "won";
    byId("overlay-new").classList.toggle("primary", phase !== "won");
    byId(phase === "won" ? "keep-going" : "overlay-new").focus();
  }
}

/**
 * @param {string} id
 * @param {string} text
 */
function write(id, text) {
  if (byId(id).textContent !== text) byId(id).textContent = text;
}

/**
 * A button that is truly disabled would drop the keyboard's focus.
 *
 * @param {string} id
 * @param {boolean} enabled
 */
function enable(id, enabled) {
  byId(id).setAttribute("aria-disabled", String(!enabled));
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
