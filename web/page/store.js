// The browser's storage. Each entry has a key of its own, since tabs hear of each other's writes
// with a delay, and two that rewrite one key undo each other's work. What cannot be understood is
// kept aside, never written over.

import { notify, withdraw } from "./notices.js";
import { IS_SOUND } from "./saved.js";
import { say } from "./words.js";

/** @import { Entries } from "./saved.js" */

/** The version is in the keys, so pages of two versions can be open side by side. */
const PREFIX = "g2048.2.";

/**
 * @param {string} kind
 * @param {string} name Empty for a kind that has one entry.
 */
const keyOf = (kind, name) => `${PREFIX}${kind}${name && "."}${name}`;

export class Store {
  /** Whether the storage is blocked or full. */
  failing = false;

  /** @type {Map<string, string | null>} What the storage has not taken yet. Null removes. */
  #unwritten = new Map();
  /** @type {Set<string>} The keys whose text has to be kept aside before it is replaced. */
  #suspects = new Set();
  /** @type {Map<string, { text: string, value: any }>} */
  #parsed = new Map();

  /**
   * An entry as any tab last wrote it. The caller must not change it.
   *
   * @template {keyof Entries} Kind
   * @param {Kind} kind
   * @returns {Entries[Kind] | undefined}
   */
  get(kind, name = "") {
    const key = keyOf(kind, name);
    const text = this.#text(key);
    if (text === null) return undefined;
    const known = this.#parsed.get(key);
    if (known?.text === text) return known.value;
    const value = parse(text);
    if (IS_SOUND[kind](value)) {
      this.#parsed.set(key, { text, value });
      return value;
    }
    notify(say("storage.damaged"));
    this.setAside(kind, name);
    return undefined;
  }

  /**
   * @template {keyof Entries} Kind
   * @param {Kind} kind
   * @returns {[string, Entries[Kind]][]} With their names, in the order of those.
   */
  all(kind) {
    const start = `${PREFIX}${kind}.`;
    const keys = new Set([...storedKeys(), ...this.#unwritten.keys()]);
    const names = [...keys].filter((key) => key.startsWith(start));
    return names.sort().flatMap((key) => {
      const name = key.slice(start.length);
      const entry = this.get(kind, name);
      return entry === undefined ? [] : [[name, entry]];
    });
  }

  /**
   * @template {keyof Entries} Kind
   * @param {Kind} kind
   * @param {string} name
   * @param {Entries[Kind]} entry
   */
  set(kind, name, entry) {
    const text = JSON.stringify(entry);
    // Reading it first also finds any damage, which must not be written over.
    if (JSON.stringify(this.get(kind, name)) !== text) this.#write(keyOf(kind, name), text);
  }

  /**
   * @param {keyof Entries} kind
   * @param {string} name
   */
  remove(kind, name) {
    this.#parsed.delete(keyOf(kind, name));
    this.#write(keyOf(kind, name), null);
  }

  /**
   * Moves a damaged entry to `g2048.kept.N`.
   *
   * @param {keyof Entries} kind
   * @param {string} name
   */
  setAside(kind, name) {
    this.#suspects.add(keyOf(kind, name));
    this.remove(kind, name);
  }

  /** @param {string} key */
  #text(key) {
    const unwritten = this.#unwritten.get(key);
    return unwritten === undefined ? storedText(key) : unwritten;
  }

  /**
   * Also writes what found no room before.
   *
   * @param {string} key
   * @param {string | null} text
   */
  #write(key, text) {
    this.#unwritten.set(key, text);
    for (const [waiting, itsText] of this.#unwritten) {
      try {
        if (this.#suspects.has(waiting)) keepAside(waiting);
        this.#suspects.delete(waiting);
        if (itsText === null) localStorage.removeItem(waiting);
        else localStorage.setItem(waiting, itsText);
        this.#unwritten.delete(waiting);
      } catch {
        // This tab goes on with its own copy.
      }
    }
    const failing = this.#unwritten.size > 0;
    if (!failing) withdraw("storage");
    else if (!this.failing) notify(say("storage.failing"), "storage");
    this.failing = failing;
  }
}

/** @param {string} key */
function keepAside(key) {
  const text = localStorage.getItem(key);
  let number = 1;
  while (localStorage.getItem(`g2048.kept.${number}`) !== null) number++;
  if (text !== null) localStorage.setItem(`g2048.kept.${number}`, text);
}

/**
 * Null too if the storage is blocked.
 *
 * @param {string} key
 */
export function storedText(key) {
  try {
    return localStorage.getItem(key);
  } catch {
    return null;
  }
}

function storedKeys() {
  try {
    return Object.keys(localStorage);
  } catch {
    return [];
  }
}

/**
 * @param {string} text
 * @returns {any} Null if it is no JSON.
 */
export function parse(text) {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}
