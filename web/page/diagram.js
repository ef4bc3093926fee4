// A small, flat board. The command's report holds this file too.

import { make, setVariables } from "./dom.js";

/**
 * A tile's number, which may break where its thousands end.
 *
 * @param {number} tile
 */
export function digitsOf(tile) {
  const groups = String(tile).split(/(?=(?:\d{3})+$)/);
  const digits = make("b", ...groups.flatMap((group) => [make("wbr"), group]).slice(1));
  setVariables(digits, { length: String(tile).length });
  return Object.assign(digits, { className: "digits" });
}

/**
 * @param {HTMLElement} board It needs the class `tiles`, and a parent that is a container.
 * @param {import("../engine/index.js").Rows} rows
 * @param {Record<string, number[] | undefined>} marks By class: a cell's row and column, from 1.
 */
export function fillDiagram(board, rows, marks = {}) {
  setVariables(board, { rows: rows.length, columns: rows[0].length });
  const cells = rows.flatMap((tiles, row) =>
    tiles.map((tile, column) => {
      const cell = make("div", tile ? digitsOf(tile) : "");
      cell.dataset.rank = String(tile && Math.round(Math.log2(tile)));
      for (const [name, place] of Object.entries(marks)) {
        cell.classList.toggle(name, place?.[0] === row + 1 && place[1] === column + 1);
      }
      return cell;
    }),
  );
  board.replaceChildren(...cells);
}
