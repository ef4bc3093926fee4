// Finding, making and changing elements.

/** @param {string} id */
export function byId(id) {
  const found = document.getElementById(id);
  if (!found) throw new Error(`the page has no element #${id}`);
  return found;
}

/** @param {string} id */
export function dialogById(id) {
  return /** @type {HTMLDialogElement} */ (byId(id));
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {...(Node | string)} children
 */
export function make(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

/**
 * @template {HTMLElement} Made
 * @param {string} className
 * @param {Made} element
 */
export function classed(className, element) {
  return Object.assign(element, { className });
}

/**
 * @param {string} label
 * @param {() => void} action
 * @param {string} name For a screen reader, if the label does not say enough.
 */
export function button(label, action, name = "") {
  const made = make("button", label);
  if (name) made.setAttribute("aria-label", name);
  made.addEventListener("click", action);
  return made;
}

/**
 * @param {HTMLElement} element
 * @param {Record<string, number>} values
 */
export function setVariables(element, values) {
  for (const [name, value] of Object.entries(values)) {
    element.style.setProperty(`--${name}`, String(value));
  }
}

/**
 * @param {string} id
 * @param {string} text
 */
export function write(id, text) {
  if (byId(id).textContent !== text) byId(id).textContent = text;
}

/**
 * A button that is truly disabled would drop the keyboard's focus.
 *
 * @param {string} id
 * @param {boolean} enabled
 */
export function enable(id, enabled) {
  byId(id).setAttribute("aria-disabled", String(!enabled));
}

export function wantsMotion() {
  return !matchMedia("(prefers-reduced-motion: reduce)").matches;
}
