// The browser's storage. What cannot be understood is kept aside, never written over.

import { notify, withdraw } from "./notices.js";
import { VERSION, salvage } from "./saved.js";
import { say } from "./words.js";

/** @import { Saved } from "./saved.js" */

const KEY = "g2048";

export class Store {
  /** Whether the storage is blocked or full. */
  failing = false;
  /** Whether the last change of the data was this tab's. */
  changedHere = false;

  /** @type {string | null} The stored text as this tab last saw it. */
  #text = null;
  /** Whether that text has to be kept aside before it is replaced. */
  #suspect = false;

  constructor() {
    /** This copy serves alone while the storage is blocked or full. */
    this.saved = salvage(null);
    this.latest();
  }

  /**
   * Changes the latest data, which another tab may have written.
   *
   * @param {(saved: Saved) => void} change
   */
  update(change) {
    const readable = this.#attempt(() => this.#read());
    change(this.saved);
    this.changedHere = true;
    if (readable && this.#attempt(() => this.#write())) {
      this.failing = false;
      withdraw("storage");
    }
  }

  /** The data, with whatever another tab has written. */
  latest() {
    this.#attempt(() => this.#read());
    return this.saved;
  }

  /** Keeps the present data aside, for a fault that only shows in use. */
  distrust() {
    this.#suspect = true;
  }

  #read() {
    const text = localStorage.getItem(KEY);
    if (text === this.#text) return;
    const value = parse(text);
    this.#text = text;
    this.changedHere = false;
    this.saved = salvage(value);
    this.#suspect = text !== null && JSON.stringify(this.saved) !== JSON.stringify(value);
    if (this.#suspect) {
      notify(say(value?.version > VERSION ? "storage.newer" : "storage.damaged"));
    }
  }

  #write() {
    if (this.#suspect && this.#text !== null) {
      let number = 1;
      while (localStorage.getItem(`${KEY}.kept.${number}`) !== null) number++;
      localStorage.setItem(`${KEY}.kept.${number}`, this.#text);
    }
    this.#suspect = false;
    const text = JSON.stringify(this.saved);
    localStorage.setItem(KEY, text);
    this.#text = text;
  }

  /** @param {() => void} access */
  #attempt(access) {
    try {
      access();
      return true;
    } catch {
      if (!this.failing) {
        notify(say("storage.failing"), "storage");
      }
      this.failing = true;
      return false;
    }
  }
}

/**
 * @param {string | null} text
 * @returns {any}
 */
function parse(text) {
  try {
    return JSON.parse(text ?? "null");
  } catch {
    return null;
  }
}
