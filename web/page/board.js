// Draws the board. Each position is drawn afresh, so the picture cannot drift from the game.

import { digitsOf } from "./diagram.js";
import { byId, make, setVariables, wantsMotion } from "./dom.js";
import { say } from "./words.js";

/** @import { Rows, Step } from "../engine/index.js" */

/** @type {Rows} */
let shown = [];

/**
 * @param {Rows} rows
 * @param {Step | null} step The move that led here from the board on show, to slide its tiles.
 */
export function drawBoard(rows, step) {
  if (rows === shown) return;
  const [before, after] = [shown.flat(), rows.flat()];
  const columns = rows[0].length;
  if (rows.length !== shown.length || after.length !== before.length) {
    setVariables(byId("stage"), { rows: rows.length, columns });
    byId("cells").replaceChildren(...after.map(() => make("div")));
  }
  const travels = wantsMotion() ? step?.travels : undefined;
  const tiles = after.flatMap((value, cell) => {
    if (value === 0) return [];
    const tile = makeTile(value, cell, columns);
    if (!travels) return [tile];
    const sources = travels.filter(({ to }) => to === cell).map(({ from }) => from);
    if (sources.length === 1) return [slide(tile, sources[0], cell, columns)];
    tile.classList.add(sources.length === 0 ? "spawned" : "merged");
    const halves = sources.map((from) => {
      const half = slide(makeTile(before[from], cell, columns), from, cell, columns);
      half.classList.add("leaving");
      half.addEventListener("animationend", () => half.remove());
      return half;
    });
    return [...halves, tile];
  });
  byId("tiles").replaceChildren(...tiles);
  byId("board").setAttribute("aria-label", boardText(rows));
  shown = rows;
}

/** @param {Rows} rows */
export function boardText(rows) {
  const spoken = rows.map((row, index) =>
    say("label.row", { row: index + 1, tiles: row.join(", ") }),
  );
  return say("label.board", { rows: spoken.join(" ") });
}

/**
 * @param {number} value
 * @param {number} cell
 * @param {number} columns
 */
function makeTile(value, cell, columns) {
  const rank = Math.round(Math.log2(value));
  const tile = make("div", make("span", digitsOf(value)));
  tile.className = "tile";
  tile.dataset.rank = String(rank);
  setVariables(tile, { ...place(cell, columns), rank });
  return tile;
}

/**
 * @param {HTMLElement} tile
 * @param {number} from
 * @param {number} to
 * @param {number} columns
 */
function slide(tile, from, to, columns) {
  const [start, end] = [place(from, columns), place(to, columns)];
  setVariables(tile, { across: start.column - end.column, down: start.row - end.row });
  tile.classList.add("sliding");
  return tile;
}

/**
 * @param {number} cell
 * @param {number} columns
 */
function place(cell, columns) {
  return { row: Math.floor(cell / columns), column: cell % columns };
}
