// Headless Chromium, or Firefox where the variable WEB_BROWSER is `firefox`.

import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

import { chromium, firefox } from "playwright-core";

export const IS_FIREFOX = process.env.WEB_BROWSER === "firefox";

export const PHONE = { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true };

export function launch() {
  if (IS_FIREFOX) {
    // This channel drives an unpatched Firefox, over WebDriver BiDi.
    const executablePath = find("FIREFOX", ["firefox-esr", "firefox"]);
    return firefox.launch({ channel: "moz-firefox", executablePath });
  }
  const executablePath = find("CHROMIUM", ["chromium", "chromium-browser", "google-chrome"]);
  return chromium.launch({ executablePath, args: ["--disable-quic"] });
}

/**
 * The browser that a variable names, or else the one on the PATH.
 *
 * @param {string} variable
 * @param {string[]} names
 */
function find(variable, names) {
  const folders = process.env.PATH.split(delimiter);
  const places = folders.flatMap((folder) => names.map((name) => join(folder, name)));
  const path = process.env[variable] ?? places.find((place) => existsSync(place));
  if (!path) throw new Error(`install ${names[0]}, or set ${variable} to its path`);
  return path;
}

/**
 * Gives a page's first visit some stored texts. Later visits find what the page left.
 *
 * @param {import("playwright-core").BrowserContext} context
 * @param {Record<string, string>} texts By key.
 */
export function seedStorage(context, texts) {
  return context.addInitScript((stored) => {
    if (location.protocol !== "http:" || localStorage.length > 0) return;
    for (const [key, text] of Object.entries(stored)) localStorage.setItem(key, text);
  }, texts);
}

/** Runs in a page, and leaves its storage no room for one more letter. */
export function fillStorage() {
  if (location.protocol !== "http:") return;
  let filler = localStorage.filler ?? "";
  for (let size = 2 ** 23; size >= 1; size /= 2) {
    try {
      filler = localStorage.filler = filler + "x".repeat(size);
    } catch {
      // Half as much may fit.
    }
  }
}
