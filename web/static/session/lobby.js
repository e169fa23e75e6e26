/** Before Start: seating the microphones. */

/** @import { Store } from "../kit/store.js" */
import { get, post, sessionPath } from "../kit/api.js";
import { button, emptyState } from "../kit/controls.js";
import { openDialog } from "../kit/dialog.js";
import { fill, h } from "../kit/dom.js";
import { attempt } from "../kit/toast.js";
import { microphonePanel } from "../microphones/panel.js";
import { link } from "./places.js";
import { openGroupPlan } from "./regroup.js";
import { t } from "./strings.js";

/**
 * @param {Store} store
 * @param {AbortSignal} signal
 */
export function lobby(store, signal) {
  // A round's capture begins with its first speech, so that preparation is never recorded.
  const [round] = [...store.tiles].find(([, tile]) => tile.motion !== null) ?? [];
  const onward = round
    ? h("a", { class: "button primary large", href: link({ talk: round }) }, t.toRound)
    : button(t.start, () => store.command({ type: "Start" }), {
        icon: "play",
        look: "primary large",
      });
  const heading = h(
    "div",
    { class: "lobby-heading" },
    h(
      "div",
      { class: "grow" },
      h("h2", {}, t.seating),
      h("p", {}, round ? t.roundHint : t.seatingHint),
    ),
    !round &&
      store.tiles.size > 1 &&
      button(t.planGroups, () => openGroupPlan(store), { icon: "shuffle" }),
    onward,
  );
  return h("div", { class: "lobby" }, h("div", { class: "page" }, heading, seating(store, signal)));
}

/** @param {Store} store */
export function openMicrophones(store) {
  openDialog(t.microphones, (signal) => seating(store, signal), { wide: true });
}

/**
 * The microphones serve one session at a time, and are never taken from another unasked.
 * @param {Store} store
 * @param {AbortSignal} signal
 */
function seating(store, signal) {
  const element = h("div");
  const showPanel = () => signal.aborted || fill(element, microphonePanel(store, signal));
  const takeOver = async () => (await attempt(post(sessionPath(store.id, "/live")))) && showPanel();
  const elsewhere = emptyState("microphone", t.elsewhere, button(t.useHere, takeOver));
  if (store.pulse) showPanel();
  else {
    attempt(get("/api/sessions")).then((library) =>
      library?.live === store.id ? showPanel() : fill(element, elsewhere),
    );
  }
  return element;
}
