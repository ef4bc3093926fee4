// The one way to the server, and the player's switch that closes it.

import { byId, write } from "./dom.js";
import { HAS_SERVER } from "./settings.js";
import { say } from "./words.js";

/** Apart from the games, so that no damage to those turns sending back on. */
const KEY = "g2048.sending";
const PATIENCE_MS = 15_000;

/** @type {boolean | null} The player's choice, if the storage could not keep it. */
let unsaved = null;

const isForbidden = () =>
  "globalPrivacyControl" in navigator && Boolean(navigator.globalPrivacyControl);

/** Asked anew each time, since another tab may have the switch. */
export function maySend() {
  if (!HAS_SERVER || isForbidden()) return false;
  try {
    return unsaved ?? localStorage.getItem(KEY) !== "off";
  } catch {
    // A refusal could not have been remembered.
    return false;
  }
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
    try {
      localStorage.setItem(KEY, box.checked ? "on" : "off");
      unsaved = null;
    } catch {
      unsaved = box.checked;
    }
    draw();
  });
  addEventListener("storage", draw);
  byId("privacy").hidden = !HAS_SERVER;
  draw();
}
