// Messages at the foot of the page.

import { byId, make } from "./dom.js";

/**
 * Shows a message until it is dismissed.
 *
 * @param {string} message
 */
export function notify(message) {
  const notices = byId("notices");
  [...notices.children].find((other) => other.firstChild?.textContent === message)?.remove();
  const dismiss = make("button", "OK");
  dismiss.className = "quiet";
  const notice = make("div", make("span", message), dismiss);
  dismiss.addEventListener("click", () => notice.remove());
  notices.append(notice);
  return notice;
}

/**
 * Shows good news for a moment.
 *
 * @param {string} message
 */
export function mention(message) {
  const notice = notify(message);
  setTimeout(() => notice.remove(), 4000);
}
