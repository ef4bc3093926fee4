// Links: ?size=4x4&game=7&view=flat, or ?daily.

/** @import { GameName } from "./game.js" */

/**
 * @typedef {"3d" | "flat"} View
 * @typedef {{ size?: string, game?: string, daily?: string, view?: View }} Link
 */

/** How to read each parameter, and what it has to be. */
const PARAMETERS = {
  size: {
    expected: "a board size such as 4x4, up to 8x8",
    read: (/** @type {string} */ text) => {
      const sides = /^([2-8])(?:[x×]([2-8]))?$/.exec(text);
      return sides && `${sides[1]}x${sides[2] ?? sides[1]}`;
    },
  },
  game: {
    expected: "a game number",
    read: (/** @type {string} */ text) =>
      /^\d+$/.test(text) && BigInt(text) < 2n ** 64n ? String(BigInt(text)) : null,
  },
  daily: {
    expected: "a date such as 20270101",
    read: (/** @type {string} */ text) => (/^(\d{8})?$/.test(text) ? text : null),
  },
  view: {
    expected: "3d or flat",
    read: (/** @type {string} */ text) => (text === "3d" || text === "flat" ? text : null),
  },
};

/**
 * Parameters of other names, which sites add to the links that they pass on, are no fault.
 *
 * @param {string} search
 * @returns {{ link: Link, faults: string[] }}
 */
export function readLink(search) {
  const given = new URLSearchParams(search);
  /** @type {Record<string, string>} */
  const link = {};
  const faults = [];
  for (const [name, { expected, read }] of Object.entries(PARAMETERS)) {
    const text = given.get(name);
    if (text === null) continue;
    const value = read(text.trim().toLowerCase());
    if (value !== null) link[name] = value;
    else faults.push(`The link's ${name}, “${text.slice(0, 30)}”, is not ${expected}.`);
  }
  return { link, faults };
}

/**
 * @param {GameName} name
 * @param {View} [view] Left out of a shared link: the friend has a taste of their own.
 */
export function linkTo({ size, game, daily }, view) {
  const url = new URL(location.href);
  url.search = String(new URLSearchParams(daily ? { daily: game } : { size, game }));
  url.hash = "";
  if (view) url.searchParams.set("view", view);
  return url.href;
}
