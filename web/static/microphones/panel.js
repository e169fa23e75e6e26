/** @import { IconName } from "../kit/icons.js" */
/** @import { Microphone } from "../kit/protocol.js" */
/** @import { Store } from "../kit/store.js" */
/** @import { Way } from "./doorway.js" */
/** @import { Wiring } from "./protocol.js" */
import { url } from "../kit/api.js";
import { button } from "../kit/controls.js";
import { openDialog } from "../kit/dialog.js";
import { fill, h, whenChanged } from "../kit/dom.js";
import { icon } from "../kit/icons.js";
import { reason } from "../kit/reasons.js";
import { avatar, speakerOf } from "../kit/speakers.js";
import { copyButton, doorway, keepFresh, qrCode } from "./doorway.js";
import { t } from "./strings.js";
import { chooseWire, wireLabel } from "./wires.js";

/** @type {Record<Microphone, [IconName, string]>} */
const MARKS = {
  absent: ["minus", ""],
  live: ["check", "good"],
  muted: ["muted", "warning"],
  disconnected: ["unplugged", "danger"],
  unrecorded: ["barred", ""],
};

/**
 * The teacher's seating panel: meters, wired devices, QR codes, opening to the network.
 * Before Start it is the body of the session's screen; later it opens in a wide dialog.
 * It is made only for the teacher of the live session, once `store.header` has come.
 * @param {Store} store
 * @param {AbortSignal} signal aborts when the panel is taken away
 * @returns {HTMLElement}
 */
export function microphonePanel(store, signal) {
  const here = h(
    "a",
    { class: "button", href: url("/join"), target: "_blank" },
    icon("microphone"),
    t.useThis,
  );
  return h(
    "div",
    { class: "stack microphones" },
    h(
      "div",
      { class: "microphone-routes" },
      h(
        "section",
        { class: "card stack" },
        h("h2", {}, t.devices),
        doorway(store.id, t.devicesPurpose, invitation, signal),
      ),
      h(
        "section",
        { class: "card stack" },
        h("h2", {}, t.thisComputer),
        h("p", {}, t.useThisHint),
        h("div", { class: "row" }, here),
        h("p", { class: "hint" }, t.wiredHint),
      ),
    ),
    seating(store, signal),
  );
}

/** @param {Way} way */
function invitation({ origin, links, fingerprint }) {
  const link = origin + links.join;
  const ways = (/** @type {HTMLElement[]} */ ...more) =>
    h(
      "div",
      { class: "invitation" },
      qrCode(link),
      h(
        "div",
        { class: "stack" },
        h("div", {}, h("p", { class: "hint" }, t.scanOrType), h("code", {}, `${origin}/join`)),
        h(
          "div",
          {},
          h("p", { class: "hint" }, t.code),
          h("strong", {}, `${links.code.slice(0, 4)} ${links.code.slice(4)}`),
        ),
        fingerprint && h("p", { class: "hint" }, t.certificateHint),
        more,
      ),
    );
  const enlarge = () => openDialog(t.scanToJoin, ways(), { wide: true }).classList.add("projected");
  const command = `talktree record "${link}"${fingerprint ? ` --fingerprint ${fingerprint}` : ""}`;
  const explainRecord = () =>
    openDialog(t.another, [h("p", {}, t.anotherHint), h("code", { class: "command" }, command)], {
      actions: copyButton(command),
    });
  return ways(
    h(
      "div",
      { class: "row" },
      button(t.enlarge, enlarge, { icon: "screen" }),
      button(t.another, explainRecord, { look: "quiet" }),
    ),
  );
}

/**
 * @param {Store} store
 * @param {AbortSignal} signal
 */
function seating(store, signal) {
  const count = h("h2", { class: "figures" });
  const tables = h("div", { class: "microphone-tables" });
  /** @type {Wiring} */
  let wiring = { wires: {}, troubles: {} };
  /** @type {(() => void)[]} */
  let updates = [];

  /** @param {Wiring} latest */
  const rewire = (latest) => {
    wiring = latest;
    update();
  };

  /**
   * @param {string} talk
   * @param {string} person
   * @param {string} name
   * @param {boolean} recorded
   */
  const seatRow = (talk, person, name, recorded) => {
    const [state, meter, note] = [h("span"), h("span"), h("p")];
    const draw = whenChanged((/** @type {Microphone} */ microphone) => {
      state.className = `badge ${MARKS[microphone][1]}`;
      fill(state, icon(MARKS[microphone][0]), t.microphones[microphone]);
    });
    updates.push(() => {
      const [pulse, wire] = [store.pulse?.seats[person], wiring.wires[person]];
      const text = reason(wiring.troubles[person] ?? "") || (wire ? wireLabel(wire) : "");
      draw(pulse?.microphone ?? "absent");
      meter.style.scale = `${pulse?.level ?? 0} 1`;
      note.className = wiring.troubles[person] ? "hint trouble" : "hint one-line";
      if (note.textContent !== text) note.textContent = text;
    });
    const wire = () => chooseWire(store, person, wiring, rewire);
    return h(
      "li",
      { "data-person": person },
      avatar(speakerOf(store, talk, person)),
      h("span", { class: "one-line" }, store.header?.people[person]?.shared ? t.table : name),
      state,
      recorded && button(t.wireFor(name), wire, { icon: "plug", look: "quiet icon-only" }),
      h("span", { class: "microphone-meter", "aria-hidden": true }, meter),
      note,
    );
  };

  const current = () => {
    const phase = (store.header?.phases.length ?? 0) - 1;
    return [...store.tiles]
      .filter(([, tile]) => tile.phase === phase)
      .map(([talk, { name, recorded, members }]) => {
        const seats = members.map((id) => ({ id, name: store.header?.people[id]?.name ?? "" }));
        return { talk, name, recorded, seats };
      });
  };
  const drawTables = whenChanged((/** @type {ReturnType<typeof current>} */ groups) => {
    updates = [];
    const cards = groups.map(({ talk, name, recorded, seats }) => {
      const rows = seats.map((seat) => seatRow(talk, seat.id, seat.name, recorded));
      return h("section", { class: "card" }, h("h3", {}, name), h("ul", {}, rows));
    });
    fill(tables, cards);
  });
  const update = () => {
    const groups = current();
    const seats = groups.flatMap((group) => (group.recorded ? group.seats : []));
    const heard = seats.filter(({ id }) => store.pulse?.seats[id]?.microphone === "live");
    count.textContent = t.heard(heard.length, seats.length);
    drawTables(groups);
    for (const each of updates) each();
  };
  store.subscribe(update, signal);
  keepFresh(async () => rewire(await store.get("/wires")), signal);
  return h("section", { class: "stack microphone-seating" }, count, tables);
}
