/** A warning that the round is not being heard. A round has no tiles to say so. */

/** @import { Microphone } from "../kit/protocol.js" */
/** @import { Reading } from "./reading.js" */
import { button } from "../kit/controls.js";
import { fill, h, whenChanged } from "../kit/dom.js";
import { icon } from "../kit/icons.js";
import { t as states } from "../overview/strings.js";
import { openMicrophones } from "../session/lobby.js";
import { standing } from "./reading.js";
import { t } from "./strings.js";

/**
 * @param {Reading} reading
 * @param {AbortSignal} signal
 */
export function deafness(reading, signal) {
  const { store } = reading;
  const element = h("p", { class: "notice danger floor-deaf", role: "alert" });
  const mend = button(t.connect, () => openMicrophones(store), { icon: "microphone" });
  const draw = whenChanged((/** @type {string} */ text) => {
    element.hidden = !text;
    fill(
      element,
      text && [icon("warning"), h("span", { class: "grow" }, text), reading.editable && mend],
    );
  });
  store.subscribe(() => draw(warning(reading)), signal);
  return element;
}

/** @param {Reading} reading */
function warning({ store, talk, view }) {
  if (!view || !store.isLive) return "";
  const { running, next } = standing(view);
  if (!running && !next && !view.free_order) return "";
  const speaker = view.one_microphone ? null : (running ?? next)?.speaker;
  const needed = speaker ? [speaker] : (store.tiles.get(talk)?.members ?? []);
  /** @type {Microphone[]} */
  const found = needed.flatMap((person) => store.pulse?.seats[person]?.microphone ?? []);
  const [state] = found;
  if (!state || state === "live" || found.includes("live")) return "";
  const name = speaker && store.header?.people[speaker]?.name;
  return name ? t.speakerUnheard(name, states[state]) : t.unheard(states[state]);
}
