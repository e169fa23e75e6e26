/** The keys that run a round, and their buttons. */

/** @import { DebateView, Side } from "../kit/protocol.js" */
/** @import { Reading } from "./reading.js" */
import { button } from "../kit/controls.js";
import { fill, h, shortcuts, whenChanged } from "../kit/dom.js";
import { SIDES, sideName } from "./labels.js";
import { standing } from "./reading.js";
import { t } from "./strings.js";

// A key that bounces, or is held down, must not run through the speeches.
const SETTLE_MS = 1000;

/** @typedef {{label: string, key?: string, look?: string, side?: Side, off?: boolean, does: "next" | "ask" | "end"}} Control */

/**
 * @param {Reading} reading
 * @param {AbortSignal} signal
 */
export function roundKeys(reading, signal) {
  const keys = h("div", { class: "floor-keys" });
  const act = actions(reading);
  const drawKeys = whenChanged((/** @type {Control[]} */ controls) => {
    const focused = [...keys.children].findIndex((each) => each.matches(":focus-visible"));
    fill(
      keys,
      controls.map((control) => keyButton(control, () => act[control.does](control.side))),
    );
    keys.querySelectorAll("button")[focused]?.focus();
  });
  const live = (/** @type {() => unknown} */ action) => () => reading.isChairing && action();
  const [next, ask, end] = [live(() => act.next()), live(act.ask), live(act.end)];
  shortcuts({ n: next, p: ask, e: end }, signal);
  /** @type {(view: DebateView, asked: boolean) => void} */
  const draw = (view, asked) => drawKeys(reading.isChairing ? controlsFor(view, asked) : []);
  return { element: keys, draw };
}

/** @param {Reading} reading */
function actions(reading) {
  const { store, talk } = reading;
  let pressedAt = -SETTLE_MS;
  return {
    /** @param {Side} [side] */
    next(side) {
      const settled = performance.now() - pressedAt >= SETTLE_MS;
      pressedAt = performance.now();
      if (!reading.view || !settled) return;
      return store.command({
        type: "NextSpeech",
        talk,
        side,
        speech: standing(reading.view).begun,
      });
    },
    ask: () => store.command({ type: "Interject", talk }),
    end() {
      const now = reading.view && standing(reading.view);
      // The server's own last word on the time, which can never be in its future.
      const time = store.moment.now;
      return (
        now?.running && store.command({ type: "SpeechEnded", talk, speech: now.begun - 1, time })
      );
    },
  };
}

/**
 * @param {DebateView} view
 * @param {boolean} asked whether a point of information is running
 * @returns {Control[]}
 */
function controlsFor(view, asked) {
  const { last, running, next } = standing(view);
  /** @type {Control[]} */
  const controls = [];
  if (!next && !running && !view.free_order) return controls;
  if (view.interjection_s)
    controls.push({ does: "ask", key: "P", label: asked ? t.endAsk : t.ask, off: !running });
  if (!next && !view.free_order)
    return [...controls, { does: "next", key: "N", label: t.endSpeech, look: "primary" }];
  controls.push({ does: "end", key: "E", label: t.endSpeech, off: !running });
  if (next)
    return [...controls, { does: "next", key: "N", label: t.start(next.role), look: "primary" }];
  for (const side of SIDES) {
    const usual = side === (last?.side === "gov" ? "opp" : "gov");
    const label = t.start(sideName(view.sides, side));
    controls.push({ does: "next", side, label, ...(usual && { key: "N", look: "primary" }) });
  }
  return controls;
}

/**
 * @param {Omit<Control, "does">} control
 * @param {() => unknown} act
 */
export function keyButton({ label, key, look, off }, act) {
  const element = button(label, act, { look });
  element.disabled = !!off;
  if (key) {
    element.setAttribute("aria-keyshortcuts", key);
    element.append(h("kbd", { "aria-hidden": true }, key));
  }
  return element;
}
