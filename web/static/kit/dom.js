/** Builds elements. Strings only ever become text nodes, so users' text stays text. */

/** @typedef {Node | string | number | false | null | undefined} Leaf */
/** @typedef {Leaf | (Leaf | Leaf[])[]} Child */
/**
 * Attributes by their HTML names. `true` sets a bare attribute; `false`, null and undefined leave
 * it out, except that `aria-*` booleans are spelled out. `onclick` and the like add listeners.
 * @typedef {{[name: `on${string}`]: ((event: any) => unknown) | undefined} & Record<string, unknown>} Attributes
 */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} [attributes]
 * @param {...Child} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function h(tag, attributes = {}, ...children) {
  return build(document.createElement(tag), attributes, children);
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} [attributes]
 * @param {...Child} children
 * @returns {SVGElementTagNameMap[Tag]}
 */
export function svg(tag, attributes = {}, ...children) {
  return build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * Replaces an element's children.
 * @param {Element} element
 * @param {...Child} children
 */
export function fill(element, ...children) {
  const shown = children.flat(2).filter((child) => child !== false && child != null);
  element.replaceChildren(...shown.map((child) => (child instanceof Node ? child : String(child))));
}

/**
 * As `fill`, for a set of buttons: the keyboard's focus stays at the same place among them.
 * @param {Element} element
 * @param {...Child} children
 */
export function refill(element, ...children) {
  const buttons = () => [...element.querySelectorAll("button")];
  const focused = buttons().findIndex((each) => each.matches(":focus"));
  fill(element, ...children);
  buttons()[focused]?.focus({ preventScroll: true });
}

/**
 * A function that runs `draw` only when its arguments differ, as JSON, from the last call's.
 * Frames arrive many times a second, and a button redrawn under a finger loses its tap.
 * @template {unknown[]} Values
 * @param {(...values: Values) => void} draw
 * @returns {(...values: Values) => void}
 */
export function whenChanged(draw) {
  let last = "";
  return (...values) => {
    const key = JSON.stringify(values);
    if (key === last) return;
    last = key;
    draw(...values);
  };
}

/**
 * Calls `act` for a key pressed without a modifier, unless the user is typing or in a dialog.
 * @param {Record<string, () => unknown>} keys by `KeyboardEvent.key`
 * @param {AbortSignal} signal
 */
export function shortcuts(keys, signal) {
  /** @param {KeyboardEvent} event */
  const press = (event) => {
    // Caps Lock changes no shortcut.
    const act = keys[event.key] ?? keys[event.key.toLowerCase()];
    const taken = event.ctrlKey || event.metaKey || event.altKey || event.defaultPrevented;
    // Not by the event's target: focus leaves a dialog when the focused element is redrawn.
    if (document.querySelector("dialog[open]")) return;
    const busy = "input, textarea, select";
    const owner = [" ", "Enter"].includes(event.key) ? `${busy}, button, a, summary` : busy;
    if (!act || taken || (event.target instanceof Element && event.target.closest(owner))) return;
    event.preventDefault();
    act();
  };
  document.addEventListener("keydown", press, { signal });
}

/**
 * @template {Element} Built
 * @param {Built} element
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
function build(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value == null) continue;
    if (name.startsWith("on")) {
      element.addEventListener(name.slice(2), /** @type {EventListener} */ (value));
    } else if (typeof value !== "boolean" || name.startsWith("aria-")) {
      element.setAttribute(name, String(value));
    } else if (value) {
      element.setAttribute(name, "");
    }
  }
  if (children.length) fill(element, ...children);
  return element;
}
