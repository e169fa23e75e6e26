/** What is left of each side's preparation time, and the keys that start and stop it. */

/** @import { DebateView, Preparation, Side } from "../kit/protocol.js" */
/** @import { Reading } from "./reading.js" */
import { fill, h, shortcuts, whenChanged } from "../kit/dom.js";
import { clock } from "../kit/i18n.js";
import { keyButton } from "./keys.js";
import { SIDES, sideName } from "./labels.js";
import { standing } from "./reading.js";
import { t } from "./strings.js";

/**
 * @param {Preparation} preparation
 * @param {number} now
 */
export function spentBy({ used_s, since }, now) {
  return used_s + Math.max(0, now - (since ?? now));
}

/**
 * @param {Reading} reading
 * @param {AbortSignal} signal
 */
export function preparationClocks(reading, signal) {
  const { store, talk } = reading;
  const toggle = (/** @type {Side} */ side) => store.command({ type: "Prepare", talk, side });
  const buttons = SIDES.map((side, index) => {
    const key = String(index + 1);
    const made = keyButton({ label: "", key }, () => toggle(side));
    shortcuts({ [key]: () => made.click() }, signal);
    return made;
  });
  const element = h("div", { class: "floor-preparation figures" });
  const offer = whenChanged((/** @type {boolean} */ has) => {
    element.hidden = !has;
    fill(element, has && [h("span", {}, t.preparation), buttons]);
  });

  /** @type {(view: DebateView, now: number) => void} */
  const draw = (view, now) => {
    const { last, next } = standing(view);
    offer(view.preparation.length > 0);
    for (const [index, each] of buttons.entries()) {
      const preparation = view.preparation[index];
      each.disabled = !(preparation && reading.isChairing && last && (next || view.free_order));
      if (!preparation) continue;
      const left = Math.ceil(preparation.allowed_s - spentBy(preparation, now));
      const text = (left < 0 ? t.over : t.left)(
        sideName(view.sides, preparation.side),
        clock(Math.abs(left)),
      );
      // Only the words change, so that a tap in progress is not lost.
      const label = /** @type {Element} */ (each.firstElementChild);
      if (label.textContent !== text) label.textContent = text;
      each.setAttribute("aria-pressed", String(preparation.since !== null));
    }
  };
  return { element, draw };
}
