// The ranking's panel, below the result of a daily challenge.

import { byId, make, setVariables, write } from "./dom.js";
import { countText, dateText, shareText, shortText } from "./text.js";
import { say } from "./words.js";

/** @import { Game } from "./game.js" */
/** @import { Ranking, Standing } from "./ranking.js" */
/** @import { DailyResult } from "./saved.js" */

/** @type {Standing | undefined} */
let drawn;

/**
 * @param {Game} game
 * @param {Ranking} ranking
 */
export function drawStanding(game, ranking) {
  const result = ranking.resultOf(game);
  const standing = result && ranking.standings.get(game.name.game);
  const notes = [
    result?.state === "late" && say(standing ? "ranking.late" : "ranking.refused"),
    result?.state === "refused" && say("ranking.refused"),
    standing &&
      standing.score !== game.position.score &&
      say("ranking.first", { score: countText(standing.score) }),
    result?.state === "unsent" && ranking.isFailing(game.name.game) && say("ranking.waiting"),
  ];
  const note = notes.find(Boolean) || "";
  byId("ranking").hidden = !standing && !note;
  byId("standing").hidden = !standing;
  write("ranking-title", say("ranking.title", { date: dateText(game.name.game) }));
  write("ranking-note", note);
  if (standing && standing !== drawn) drawFigures(standing);
  drawn = standing;
}

/** @param {Standing} standing */
export function placeText({ top_percent }) {
  // Rounded up, so that the claim is true.
  const steps = top_percent < 1 ? 100 : 1;
  const percent = Math.ceil(Number((top_percent * steps).toFixed(6))) / steps;
  return say("ranking.top", { percent });
}

/**
 * The news of a result whose game is no longer on show.
 *
 * @param {string} day
 * @param {DailyResult} result
 * @param {Standing | undefined} standing
 */
export function placedText(day, { state }, standing) {
  const date = dateText(day);
  if (!standing) return say("notice.refused", { date });
  const figures = { date, score: countText(standing.score), place: placeText(standing) };
  return say(state === "counted" ? "notice.placed" : "notice.placed_late", figures);
}

/** @param {Standing} standing */
function drawFigures(standing) {
  const { score, players, reached_2048, scores } = standing;
  write("players", countText(players));
  write("place", placeText(standing));
  write("reached", shareText(reached_2048));
  const most = Math.max(...scores.map((bar) => bar.players));
  const bars = scores.map(({ from, to, players: within }) => {
    const bar = make("li", make("span", shortText(from)));
    bar.title = say("ranking.bar", { score: countText(from), players: countText(within) });
    bar.ariaLabel = bar.title;
    bar.classList.toggle("own", from <= score && score < (to ?? Infinity));
    bar.classList.toggle("some", within > 0);
    setVariables(bar, { share: within / most });
    return bar;
  });
  byId("spread").replaceChildren(...bars);
}
