// The one way to the server, and the player's switch that closes it.

import { byId, write } from "./dom.js";
import { HAS_SERVER } from "./settings.js";
import { storedText } from "./store.js";
import { say } from "./words.js";

/** Apart from the games, so that no damage to those turns sending back on. */
const KEY = "g2048.sending";
/** Stands under that key until the player chooses, and so holds the room that "off" needs. */
const UNCHOSEN = "unchosen";
const PATIENCE_MS = 15_000;

/** @type {boolean | null} The player's choice, if the storage could not keep it. */
let unsaved = null;

const isForbidden = () =>
  "globalPrivacyControl" in navigator && Boolean(navigator.globalPrivacyControl);

/**
 * @param {string} choice
 * @returns {boolean} Whether the storage took it.
 */
function keep(choice) {
  try {
    localStorage.setItem(KEY, choice);
    return true;
  } catch {
    return false;
  }
}

/** Sending starts on only where a refusal would be remembered. */
function canKeepRefusal() {
  // A frame may get a storage of its own, which lacks the choice and ends with the visit.
  if (window !== top) return false;
  // Safari, and every browser on an iPhone, empties the storage after seven days without a visit.
  const { userAgent } = navigator;
  if (userAgent.includes("AppleWebKit/") && !userAgent.includes("Chrome/")) return false;
  return (storedText(KEY) ?? UNCHOSEN) === UNCHOSEN && keep(UNCHOSEN);
}

const STARTS_ON = HAS_SERVER && canKeepRefusal();

/** Asked anew each time, since another tab may have the switch. */
export function maySend() {
  if (!HAS_SERVER || isForbidden()) return false;
  const choice = storedText(KEY);
  return unsaved ?? (choice === "on" || (choice === UNCHOSEN && STARTS_ON));
}

/**
 * @param {string} route
 * @param {object} [body] To post.
 * @returns {Promise<{ status: number, reply: any } | null>} Null if nothing was sent, or no JSON came.
 */
export async function send(route, body) {
  if (!maySend()) return null;
  const headers = { "Content-Type": "application/json" };
  const post = body && { method: "POST", headers, body: JSON.stringify(body) };
  try {
    const response = await fetch(new URL(`../api/${route}`, import.meta.url), {
      ...post,
      credentials: "omit",
      referrerPolicy: "no-referrer",
      // Statistics leave as the page closes. A long game is too large for that.
      keepalive: route === "events",
      signal: AbortSignal.timeout(PATIENCE_MS),
    });
    return { status: response.status, reply: await response.json() };
  } catch {
    return null;
  }
}

export function offerSwitch() {
  const box = /** @type {HTMLInputElement} */ (byId("sending"));
  const draw = () => {
    [box.checked, box.disabled] = [maySend(), isForbidden()];
    const whileOff = isForbidden() ? "sending.gpc" : "sending.off";
    write("about-sending", say(box.checked ? "sending.about" : whileOff));
  };
  box.addEventListener("change", () => {
    // In a full storage, "off" is a letter too long to replace "on".
    const isKept = box.checked ? keep("on") : keep("off") || keep("");
    unsaved = isKept ? null : box.checked;
    draw();
  });
  addEventListener("storage", draw);
  byId("privacy").hidden = !HAS_SERVER;
  draw();
}
