// The ranking's panel, which takes the place of the arrows after a daily challenge.

import { byId, make, setVariables, write } from "./dom.js";
import { countText, dateText, shortText } from "./text.js";
import { say } from "./words.js";

/** @import { Game } from "./game.js" */
/** @import { Ranking, Standing } from "./ranking.js" */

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
    standing &&
      standing.score !== game.position.score &&
      say("ranking.first", { score: countText(standing.score) }),
    result?.state === "unsent" && ranking.isFailing && say("ranking.waiting"),
    result?.state === "refused" && say("ranking.refused"),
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
function drawFigures({ score, players, top_percent, reached_2048, scores }) {
  // Rounded up, so that the claim is true.
  const steps = top_percent < 1 ? 100 : 1;
  const percent = Math.ceil(Number((top_percent * steps).toFixed(6))) / steps;
  write("players", countText(players));
  write("place", say("ranking.top", { percent }));
  write("reached", `${Number((100 * reached_2048).toFixed(1))}%`);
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
