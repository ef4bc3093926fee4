// Messages at the foot of the page.

import { byId, make } from "./dom.js";
import { say } from "./words.js";

/** @type {Map<string, HTMLElement>} By topic. */
const shown = new Map();

/**
 * Shows a message until it is dismissed or withdrawn.
 *
 * @param {string} message
 * @param {string} topic A message replaces the last one on its topic.
 */
export function notify(message, topic = message) {
  withdraw(topic);
  const dismiss = make("button", say("button.ok"));
  dismiss.className = "quiet";
  const notice = make("div", make("span", message), dismiss);
  dismiss.addEventListener("click", () => notice.remove());
  byId("notices").append(notice);
  shown.set(topic, notice);
  return notice;
}

/**
 * Removes a message that is no longer true.
 *
 * @param {string} topic
 */
export function withdraw(topic) {
  shown.get(topic)?.remove();
  shown.delete(topic);
}

/**
 * Shows passing news for a moment.
 *
 * @param {string} message
 */
export function mention(message) {
  const notice = notify(message);
  setTimeout(() => notice.remove(), 4000);
}
