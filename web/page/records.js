// The records dialog.

import { byId, dialogById, make } from "./dom.js";
import { linkTo } from "./link.js";
import { keptReviews, reviewKey } from "./reviews.js";
import { isUnfinished } from "./saved.js";
import { placeText } from "./standing.js";
import { table } from "./table.js";
import { countText, dateText, shareText, sizeText, timeText } from "./text.js";
import { gameText, say } from "./words.js";

/** @import { Coach } from "./coach.js" */
/** @import { SavedGame } from "./game.js" */
/** @import { Best } from "./saved.js" */
/** @import { Session } from "./session.js" */
/** @typedef {{ score: number, accuracy?: number | null }} Figures */

const DAYS_SHOWN = 14;
const OF_A_GAME = ["stat.score", "stat.top", "stat.moves", "stat.time"];
const OF_A_TALLY = ["records.games", "records.wins", "records.helped_wins"];
const OF_A_PLACE = ["stat.score", "ranking.players", "ranking.place"];
const OF_A_REVIEW = ["label.game", "stat.score", "records.accuracy", "review.title"];

const dialog = () => dialogById("records");

/**
 * @param {Session} session
 * @param {Coach} coach
 */
export function openRecords(session, coach) {
  const tables = [...bestTables(session), ...placeTables(session), ...gameTables(session, coach)];
  const nothing = make("p", say("records.none"));
  byId("record-tables").replaceChildren(...(tables.length > 0 ? tables : [nothing]));
  dialog().showModal();
}

/** @param {Session} session */
function bestTables({ store }) {
  const bySize = (/** @type {"alone" | "helped"} */ kind) =>
    store.all(kind).map(([size, best]) => row(sizeText(size), best));
  const byDay = latest(store.all("daily")).map(([day, best]) => row(dateText(day), best));
  const counts = store
    .all("tally")
    .map(([size, { started, wins, helpedWins }]) => [
      sizeText(size),
      ...[started, wins, helpedWins].map(countText),
    ]);
  return [
    table("records.alone", ["records.size", ...OF_A_GAME], bySize("alone")),
    table("records.helped", ["records.size", ...OF_A_GAME], bySize("helped")),
    table("records.tally", ["records.size", ...OF_A_TALLY], counts),
    table("records.daily", ["records.day", ...OF_A_GAME], byDay),
  ].flat();
}

/**
 * Each place is filled in when the server has told it, since it changes while others play.
 *
 * @param {Session} session
 */
function placeTables({ store, ranking }) {
  const rows = latest(store.all("result")).map(([day, { score, state }]) => {
    const [players, place] = [make("span", "–"), make("span", "–")];
    ranking.lookUp(day).then(() => {
      const standing = ranking.standings.get(day);
      if (!standing) return;
      players.textContent = countText(standing.players);
      const text = placeText(standing);
      place.textContent = state === "late" ? say("records.late", { place: text }) : text;
    });
    return [dateText(day), countText(score), players, place];
  });
  return table("records.ranking", ["records.day", ...OF_A_PLACE], rows);
}

/**
 * @param {Session} session
 * @param {Coach} coach
 */
function gameTables(session, coach) {
  const games = session.shelf.games();
  const link = (/** @type {SavedGame} */ game) => {
    const made = Object.assign(make("a", gameText(game)), { href: linkTo(game) });
    // The address alone would not tell two attempts at one game apart.
    return closing(made, () => session.open(game.id));
  };
  /** @type {(name: Node | string, record: object, figures: Figures) => (Node | string)[]} */
  const reviewRow = (name, record, { score, accuracy }) => [
    name,
    countText(score),
    typeof accuracy === "number" ? shareText(accuracy) : "–",
    closing(make("button", say("button.review")), () => coach.review(JSON.stringify(record))),
  ];

  const unfinished = games
    .filter(isUnfinished)
    .map((game) => row(link(game), { ...game, moves: game.moves.length }));
  const over = games.filter((game) => game.over);
  const finished = over.map((one) => {
    const { size, game, start, moves, score } = one;
    const accuracy = session.store.get("review", reviewKey(one))?.accuracy;
    return reviewRow(link(one), { size, game, start, moves }, { score, accuracy });
  });
  const own = over.map(reviewKey);
  const others = keptReviews(session.store)
    .filter(({ record }) => !own.includes(reviewKey(record)))
    .map(({ record, ...figures }) => {
      const brought = say("game.brought", { size: sizeText(record.size) });
      const name = record.tiles ? brought : gameText({ ...record, daily: false });
      return reviewRow(name, record, figures);
    });
  return [
    table("records.unfinished", ["records.carry_on", ...OF_A_GAME], unfinished),
    table("records.finished", OF_A_REVIEW, finished),
    table("records.reviews", OF_A_REVIEW, others),
  ].flat();
}

/**
 * Has a link or a button close the dialog and act. A link can still be opened in a new tab.
 *
 * @param {HTMLElement} control
 * @param {() => void} action
 */
function closing(control, action) {
  control.addEventListener("click", (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    dialog().close();
    action();
  });
  return control;
}

/**
 * @template Entry
 * @param {Entry[]} days In rising order.
 */
function latest(days) {
  return days.slice(-DAYS_SHOWN).reverse();
}

/**
 * @param {Node | string} name
 * @param {Best} best
 */
function row(name, { score, top, moves, ms }) {
  return [name, countText(score), String(top), countText(moves), timeText(ms)];
}
