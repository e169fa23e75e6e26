/** One short message at a time, at the foot of the screen. */

import { h } from "./dom.js";
import { t } from "./strings.js";

const SHOWN_MS = 4000;
const SHOWN_LONG_MS = 9000;

/**
 * @param {string} message
 * @param {{label: string, act: () => unknown}} [action]
 */
export function toast(message, action) {
  const onclick = () => {
    element.remove();
    action?.act();
  };
  const element = h(
    "div",
    { class: "toast", role: "status" },
    h("span", {}, message),
    action && h("button", { type: "button", onclick }, action.label),
  );
  show(element, action ? SHOWN_LONG_MS : SHOWN_MS);
}

/**
 * @param {unknown} error
 * @param {string} [leadIn]
 */
export function explain(error, leadIn = t.failed) {
  return `${leadIn} ${error instanceof Error ? error.message : error}`;
}

/**
 * Waits for a request, and tells the user if it failed.
 * @template Reply
 * @param {Promise<Reply>} request
 * @param {string} [leadIn]
 * @returns {Promise<Reply | null>} null if it failed
 */
export async function attempt(request, leadIn) {
  try {
    return await request;
  } catch (error) {
    show(h("div", { class: "toast danger", role: "alert" }, explain(error, leadIn)), SHOWN_LONG_MS);
    return null;
  }
}

/**
 * @param {HTMLElement} element
 * @param {number} shownMs
 */
function show(element, shownMs) {
  document.querySelector(".toast")?.remove();
  // Anything outside a modal dialog is drawn beneath it.
  ([...document.querySelectorAll("dialog[open]")].at(-1) ?? document.body).append(element);
  setTimeout(() => element.remove(), shownMs);
}
