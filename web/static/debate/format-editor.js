/** A format of one's own, made by changing a copy of another. */

/** @import { Format, Side, Slot } from "../kit/protocol.js" */
import { post } from "../kit/api.js";
import { button, field, select } from "../kit/controls.js";
import { openForm } from "../kit/dialog.js";
import { h } from "../kit/dom.js";
import { t as common } from "../kit/strings.js";
import { attempt } from "../kit/toast.js";
import { words } from "./form-strings.js";
import { sideName } from "./labels.js";
import { t } from "./strings.js";

/** @type {Slot} */
const BLANK = {
  role: "",
  title: "",
  side: "gov",
  seat: "",
  minutes: 3,
  presents: null,
  cells: null,
};

/**
 * @param {Format} base
 * @param {Format[]} known
 * @param {(format: Format) => void} added
 */
export function openFormatEditor(base, known, added) {
  const name = h("input", { required: true, maxlength: 80, autofocus: true });
  name.addEventListener("input", () => {
    const taken = known.some((each) => each.name.toLowerCase() === name.value.trim().toLowerCase());
    name.setCustomValidity(taken ? words.nameTaken : "");
  });
  /** @type {(value: number, max: number) => HTMLInputElement} */
  const seconds = (value, max) =>
    h("input", { type: "number", min: 0, max, value, required: true });
  const [interjection, grace] = [seconds(base.interjection_s, 120), seconds(base.grace_s, 600)];
  const preparation = seconds(base.preparation_s, 3600);
  const heads = [words.role, t.side, words.minutes, words.seat].map((head) =>
    h("span", { class: "hint" }, head),
  );
  const table = h("div", { class: "format-slots" }, h("div", { "aria-hidden": true }, heads));
  /** @type {Set<() => Slot>} */
  const rows = new Set();

  const add = (/** @type {Slot} */ slot) => {
    const { fields, read } = slotFields(slot, base);
    const remove = () => {
      rows.delete(read);
      row.remove();
    };
    const row = h(
      "div",
      {},
      fields,
      button(words.removeSpeech, remove, { icon: "close", look: "quiet icon-only" }),
    );
    rows.add(read);
    table.append(row);
    return row;
  };
  for (const slot of base.slots.length ? base.slots : [BLANK]) add(slot);

  const save = async () => {
    /** @type {Format} */
    const format = {
      ...base,
      id: freeId(name.value, known),
      name: name.value.trim(),
      slots: [...rows].map((read) => read()),
      interjection_s: interjection.valueAsNumber,
      grace_s: grace.valueAsNumber,
      preparation_s: preparation.valueAsNumber,
    };
    const saved = await attempt(post("/api/formats", format));
    if (saved) added(format);
    return saved;
  };
  const body = [
    field(words.formatName, name),
    table,
    h(
      "div",
      { class: "row" },
      button(words.addSpeech, () => add(BLANK).querySelector("input")?.focus(), { icon: "plus" }),
    ),
    h("p", { class: "hint" }, words.seatHint),
    h(
      "div",
      { class: "fields" },
      field(words.interjectionSeconds, interjection, words.interjectionHint),
      field(words.graceSeconds, grace),
      field(words.preparationSeconds, preparation, words.preparationHint),
    ),
  ];
  openForm(words.ownFormat, body, common.save, save).classList.add("format-editor");
}

/**
 * @param {Slot} slot
 * @param {Format} base
 */
function slotFields(slot, base) {
  const role = h("input", {
    value: slot.role,
    required: true,
    maxlength: 80,
    "aria-label": words.role,
  });
  /** @type {(Side | null)[]} */
  const sides = ["gov", "opp", null];
  const side = select(
    sides.map((each) => [each ?? "", sideName(base.sides, each)]),
    slot.side ?? "",
  );
  side.setAttribute("aria-label", t.side);
  const minutes = h("input", {
    type: "number",
    value: slot.minutes,
    min: 0.25,
    max: 120,
    step: 0.25,
    "aria-label": words.minutes,
  });
  const seat = h("input", {
    value: slot.seat === slot.role ? "" : slot.seat,

    maxlength: 80,
    "aria-label": words.seat,
  });
  const showSeat = () => {
    seat.disabled = !side.value;
    seat.placeholder = side.value && role.value;
  };
  role.addEventListener("input", showSeat);
  side.addEventListener("change", showSeat);
  showSeat();
  /** @returns {Slot} */
  const read = () => {
    const chosen = sides[side.selectedIndex] ?? null;
    return {
      // Which points a speech opens and is scored on holds only while it keeps its side.
      ...(chosen === slot.side ? slot : BLANK),
      role: role.value.trim(),
      title: role.value === slot.role && chosen === slot.side ? slot.title : "",
      side: chosen,
      seat: chosen ? seat.value.trim() || role.value.trim() : "",
      minutes: minutes.valueAsNumber || null,
    };
  };
  return { fields: [role, side, minutes, seat], read };
}

/**
 * @param {string} name
 * @param {Format[]} known
 */
function freeId(name, known) {
  const stem = (name.toLowerCase().match(/[a-z0-9]+/g) ?? ["own"]).join("-").slice(0, 32);
  let id = stem;
  for (let number = 2; known.some((each) => each.id === id); number++) id = `${stem}-${number}`;
  return id;
}
