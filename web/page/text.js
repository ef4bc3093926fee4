// Numbers and names as the page writes them.

const LANGUAGE = globalThis.document?.documentElement.lang || "en";

/** @param {number} number */
export function countText(number) {
  return Math.round(number).toLocaleString(LANGUAGE);
}

/** @param {number} number */
export function shortText(number) {
  return number.toLocaleString(LANGUAGE, { notation: "compact" });
}

/**
 * A percentage with one decimal, or as many as tell a share from none and from all.
 *
 * @param {number} share
 */
export function shareText(share) {
  const margin = 100 * Math.min(share, 1 - share);
  const decimals = margin > 0 ? Math.max(1, -Math.floor(Math.log10(margin))) : 0;
  return `${Number((100 * share).toFixed(decimals))}%`;
}

/** @param {number} ms */
export function timeText(ms) {
  const seconds = Math.floor(ms / 1000);
  const minutes = Math.floor(seconds / 60);
  const padded = (/** @type {number} */ part) => String(part % 60).padStart(2, "0");
  if (minutes < 60) return `${minutes}:${padded(seconds)}`;
  return `${Math.floor(minutes / 60)}:${padded(minutes)}:${padded(seconds)}`;
}

/**
 * A move's value. Small ones keep their decimals, where the moves differ.
 *
 * @param {number} value
 */
export function valueText(value) {
  const size = Math.abs(value);
  if (size >= 1e8) return shortText(value);
  return size >= 1000 ? countText(value) : value.toFixed(size < 10 ? 3 : 1);
}

/** @param {string} size */
export function sizeText(size) {
  return size.replace("x", "×");
}

/** @param {string} game A daily challenge's number. */
export function dateText(game) {
  return game.replace(/(\d{4})(\d\d)(\d\d)/, "$1-$2-$3");
}

/** @param {unknown} error */
export function errorText(error) {
  return error instanceof Error ? error.message : String(error);
}
