/** Moving or removing the start of a speech after the fact. */

/** @import { DebateView, Side, SpeechView } from "../kit/protocol.js" */
/** @import { Reading } from "./reading.js" */
import { button } from "../kit/controls.js";
import { openDialog } from "../kit/dialog.js";
import { fill, h, whenChanged } from "../kit/dom.js";
import { clock } from "../kit/i18n.js";
import { worded } from "../kit/speakers.js";
import { SIDES, sideName, sideTag, signed, speakerName, speechTitle } from "./labels.js";
import { t } from "./strings.js";

const LINES_EITHER_SIDE = 3;
const NUDGES_S = [-5, -1, 1, 5];

/**
 * @param {Reading} reading
 * @param {number} speech
 * @param {number} time
 * @param {Side} [side] for a free order; by default the speech keeps its side
 */
export function startSpeechAt({ store, talk, view }, speech, time, side) {
  const kept = view?.free_order ? (side ?? view.speeches[speech]?.side) : null;
  return store.correct(
    { type: "SpeechStarted", talk, speech, time, side: kept },
    side ? undefined : t.boundaryMoved,
  );
}

/**
 * @param {Reading} reading
 * @param {number} index
 */
export function openBoundary(reading, index) {
  const opened = reading.view?.speeches[index];
  if (!opened) return;
  const title = [speechTitle(opened), speakerName(reading.store, opened)]
    .filter(Boolean)
    .join(" · ");
  const start = () => reading.view?.speeches[index]?.start ?? 0;
  const remove = () => {
    const { store, talk } = reading;
    dialog.close();
    return store.correct(
      { type: "SpeechRemoved", talk, speech: index, time: start() },
      t.boundaryRemoved,
    );
  };
  const dialog = openDialog(title, (signal) => {
    const [lines, when] = [
      h("div", { class: "boundary-lines" }),
      h("strong", { class: "grow figures" }),
    ];
    const nudges = NUDGES_S.map((seconds) =>
      button(t.seconds(signed(seconds, 0)), () =>
        startSpeechAt(reading, index, Math.max(0, start() + seconds)),
      ),
    );
    const sides = SIDES.map((side) => {
      const onclick = () => startSpeechAt(reading, index, start(), side);
      return h("button", { type: "button", value: side, onclick }, sideName({}, side));
    });
    const drawLines = whenChanged(
      (/** @type {SpeechView} */ speech, /** @type {ReturnType<typeof around>} */ near) => {
        const choices = near.map((part) =>
          part.map(({ time, pieces }) => {
            const onclick = () => startSpeechAt(reading, index, time);
            const stamp = reading.view?.timed && h("time", { class: "hint" }, clock(time));
            return h("button", { type: "button", onclick }, stamp, h("span", {}, worded(pieces)));
          }),
        );
        const cut = h(
          "p",
          { class: "boundary-cut", "data-side": speech.side ?? "both" },
          sideTag(t.startsHere(speech.role), speech.side),
        );
        fill(lines, choices[0], cut, choices[1]);
      },
    );
    reading.subscribe((view) => {
      const speech = view.speeches[index];
      if (!speech) return;
      when.textContent = t.startsAt(clock(start()));
      for (const each of sides)
        each.setAttribute("aria-pressed", String(each.value === speech.side));
      drawLines({ ...speech, passages: [], stances: {} }, around(reading, view, index));
    }, signal);
    return [
      reading.view?.free_order &&
        h("div", { class: "segments", role: "group", "aria-label": t.side }, sides),
      h("p", { class: "hint" }, t.boundaryHint),
      lines,
      reading.view?.timed && h("div", { class: "row boundary-row" }, when, nudges),
      h(
        "div",
        { class: "row boundary-row" },
        h("span", { class: "hint grow" }, t.removeBoundaryHint),
        button(t.removeBoundary, remove, { icon: "close" }),
      ),
    ];
  });
}

/**
 * The last lines before a speech, and its own first ones.
 * @param {Reading} reading
 * @param {DebateView} view
 * @param {number} index
 */
function around({ store, talk }, view, index) {
  const nodes = store.trees.get(talk)?.nodes ?? [];
  const { start = 0, passages = [] } = view.speeches[index] ?? {};
  const from = Math.min(start ?? 0, passages[0]?.time ?? Infinity);
  const cut = nodes.filter(({ time }) => time < from).length;
  return [
    nodes.slice(Math.max(0, cut - LINES_EITHER_SIDE), cut),
    nodes.slice(cut, cut + LINES_EITHER_SIDE),
  ];
}
