/** @import { DebateView, Role } from "../kit/protocol.js" */
import { wakeLock } from "../kit/awake.js";
import { emptyState, field, select } from "../kit/controls.js";
import { fill, h, shortcuts, whenChanged } from "../kit/dom.js";
import { icon } from "../kit/icons.js";
import { preferenceButtons } from "../kit/preferences.js";
import { query, sessionRoute } from "../kit/router.js";
import { Store } from "../kit/store.js";
import { ballot } from "./ballot.js";
import { floorBar } from "./floor.js";
import { flowSheet } from "./flow.js";
import { words } from "./form-strings.js";
import { sideName } from "./labels.js";
import { legend } from "./legend.js";
import { judgeId } from "./marks.js";
import { Reading } from "./reading.js";

/**
 * A judge's whole page. The server sends it no score but the judge's own until they hand in.
 * @param {string} session
 * @param {Role} role
 * @param {AbortSignal} signal aborts when the user leaves
 * @returns {HTMLElement}
 */
export function judgeSheet(session, role, signal) {
  const store = new Store(session, { role, judge: judgeId() }, signal);
  const [heading, rounds, body] = [h("h1"), h("div"), h("div", { class: "stack" })];
  let talk = query().get("talk") ?? "";
  let shown = new AbortController();
  signal.addEventListener("abort", () => shown.abort());

  const drawRounds = whenChanged((/** @type {[string, string][]} */ choices) => {
    const chooser = select(choices, talk);
    chooser.addEventListener("change", () => {
      talk = chooser.value;
      draw();
    });
    fill(rounds, choices.length > 1 && field(words.round, chooser));
  });
  const drawBody = whenChanged((/** @type {string} */ stage, /** @type {string} */ of) => {
    shown.abort();
    shown = new AbortController();
    const view = store.debates.get(of);
    page.classList.toggle("revealed", stage === "revealed");
    if (stage === "gone") fill(body, emptyState("warning", words.gone, store.farewell));
    else if (stage === "none") fill(body, emptyState("info", words.noDebate));
    else if (!view) fill(body, h("div", { class: "empty" }, h("span", { class: "spinner" })));
    else if (stage === "revealed") fill(body, revealed(store, of, view, shown.signal));
    else {
      // A judge with one laptop keeps time from the sheet.
      const floor =
        store.canEdit && floorBar(new Reading(store, of, true, shown.signal), shown.signal);
      fill(body, floor, ballot(store, of, view, shown.signal));
    }
  });
  const stayAwake = wakeLock(signal);
  const draw = () => {
    stayAwake(store.isUnderWay);
    const debates = [...store.tiles].filter(([, tile]) => tile.motion !== null);
    if (!debates.some(([id]) => id === talk)) talk = debates[0]?.[0] ?? talk;
    store.watch(debates.length ? [talk] : []);
    drawRounds(debates.map(([id, tile]) => [id, tile.name]));
    const view = store.debates.get(talk);
    if (view && heading.textContent !== view.motion) heading.textContent = view.motion;
    if (store.connection === "gone") drawBody("gone", talk);
    else if (store.header && !debates.length) drawBody("none", talk);
    else if (view) drawBody(view.sheet?.handed_in ? "revealed" : "marking", talk);
  };

  const home =
    role === "teacher" &&
    h(
      "a",
      { class: "button quiet", href: `#${sessionRoute(session, { talk })}` },
      icon("back"),
      words.round,
    );
  const top = h(
    "header",
    { class: "row" },
    home,
    h("p", { class: "sheet-kind grow" }, words.sheet),
    preferenceButtons(),
  );
  const page = h("main", { class: "page sheet" }, h("div", {}, top, heading), rounds, body);
  shortcuts({ z: () => store.canEdit && store.undo() }, signal);
  drawBody("loading", "");
  store.subscribe(draw, signal);
  return page;
}

/**
 * @param {Store} store
 * @param {string} talk
 * @param {DebateView} view
 * @param {AbortSignal} signal
 */
function revealed(store, talk, view, signal) {
  const reading = new Reading(store, talk, false, signal);
  const chosen = sideName(view.sides, view.sheet?.winner ?? null);
  scrollTo(0, 0);
  return [
    h("p", { class: "notice good", role: "status" }, icon("check"), words.handedIn(chosen)),
    legend(reading, signal),
    flowSheet(reading, signal),
  ];
}
