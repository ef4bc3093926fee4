// Headless Chromium.

import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

import { chromium } from "playwright-core";

const NAMES = ["chromium", "chromium-browser", "google-chrome"];

export const PHONE = { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true };

/** Starts the browser that the variable CHROMIUM names, or else the one on the PATH. */
export function launch() {
  const folders = process.env.PATH.split(delimiter);
  const places = folders.flatMap((folder) => NAMES.map((name) => join(folder, name)));
  const executablePath = process.env.CHROMIUM ?? places.find((place) => existsSync(place));
  if (!executablePath) throw new Error("install Chromium, or set CHROMIUM to its path");
  return chromium.launch({ executablePath, args: ["--disable-quic"] });
}

/**
 * Gives a page's first visit some stored text. Later visits find what the page left.
 *
 * @param {import("playwright-core").BrowserContext} context
 * @param {string} text
 */
export function seedStorage(context, text) {
  return context.addInitScript((stored) => {
    if (location.protocol === "http:" && localStorage.length === 0) localStorage.g2048 = stored;
  }, text);
}
