// The reviews that the browser keeps. Each is kept as its game, from which it is worked out again.

import { fingerprint, tooLong, tooMany } from "./saved.js";

/** @import { GameRecord, Judged } from "../engine/searcher.js" */
/** @import { Store } from "./store.js" */

/** @param {Omit<GameRecord, "spawns">} record */
export function reviewKey({ size, game, start, tiles, moves }) {
  return fingerprint([size, game, start, tiles, moves].join(" "));
}

/**
 * Newest first.
 *
 * @param {Store} store
 */
export function keptReviews(store) {
  const reviews = store.all("review").map(([, review]) => review);
  return reviews.sort((one, other) => other.at - one.at);
}

/**
 * @param {Store} store
 * @param {Judged} judged
 */
export function keepReview(store, { record, review: { score, accuracy } }) {
  const key = reviewKey(record);
  const latest = { record, score, accuracy, at: Date.now() };
  const all = [latest, ...keptReviews(store).filter((one) => reviewKey(one.record) !== key)];
  const surplus = [...tooMany(all), ...tooLong(all)];
  for (const one of surplus) store.remove("review", reviewKey(one.record));
  if (!surplus.includes(latest)) store.set("review", key, latest);
}
