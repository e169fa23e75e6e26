/** How sides, speeches, points and stances are written, the same on every debate screen. */

/** @import { DebateView, Mean, Side, SideNames, SpeechView } from "../kit/protocol.js" */
/** @import { Store } from "../kit/store.js" */
import { h } from "../kit/dom.js";
import { language } from "../kit/i18n.js";
import { t } from "./strings.js";

export const OVERALL = "overall";
export const STANCE_LIMIT = 5;
export const MARKS_PER_STANCE = 10;
/** @type {Side[]} */
export const SIDES = ["gov", "opp"];

/**
 * Japanese has one pair of words for every format's sides.
 * @param {SideNames} names
 * @param {Side | null} side
 */
export function sideName(names, side) {
  if (!side) return t.both;
  // The presets' English names all come to the same two words in Japanese.
  const name = names[side] ?? "";
  return (language === "en" || /\P{ASCII}/u.test(name) ? name : "") || t[side];
}

/** @param {SpeechView} speech */
export function speechTitle({ title, role }) {
  return title || (/^\d+$/.test(role) ? t.speech(role) : role);
}

/**
 * Empty where the speaker is unknown, or is only named after the seat.
 * @param {Store} store
 * @param {SpeechView} speech
 */
export function speakerName(store, speech) {
  const person = store.header?.people[speech.speaker ?? ""];
  return person && !person.shared && person.name !== speech.role ? person.name : "";
}

/**
 * @param {DebateView} view
 * @param {string} cell a point's id, or OVERALL
 */
export function cellName(view, cell) {
  if (cell === OVERALL) return t.overall;
  return `${cell} ${view.points.find((point) => point.id === cell)?.title ?? ""}`.trim();
}

/**
 * A role or a point's id, in its side's colour and shape.
 * @param {string} text
 * @param {Side | null} side
 */
export function sideTag(text, side) {
  return h("span", { class: "side-tag", "data-side": side ?? "both" }, text);
}

/**
 * With its sign, and a true minus.
 * @param {number} value
 * @param {number} [digits]
 */
export function signed(value, digits = 1) {
  const size = Math.abs(value).toFixed(digits);
  return Number(size) ? `${value > 0 ? "+" : "−"}${size}` : size;
}

/** @param {Mean} judged */
export function meanText({ mean, error }) {
  return error === null ? signed(mean) : `${signed(mean)} ± ${error.toFixed(1)}`;
}
