/** Who has the floor: the speech's clock and its silent signals. */

/** @import { Side } from "../kit/protocol.js" */
/** @import { Reading } from "./reading.js" */
import { fill, h, whenChanged } from "../kit/dom.js";
import { clock } from "../kit/i18n.js";
import { deafness } from "./deafness.js";
import { roundKeys } from "./keys.js";
import { sideName, sideTag, speakerName, speechTitle } from "./labels.js";
import { preparationClocks, spentBy } from "./preparation.js";
import { standing } from "./reading.js";
import { t } from "./strings.js";

const TICK_MS = 200;

/**
 * @param {Reading} reading
 * @param {AbortSignal} signal
 */
export function floorBar(reading, signal) {
  const { store } = reading;
  const who = h("div", { class: "floor-who" });
  const time = h("div", { class: "floor-time figures", role: "timer" });
  const flags = h("div", { class: "floor-flags", role: "status" });
  const asking = h("span", { class: "floor-asking figures", hidden: true });
  const [keys, preparation] = [roundKeys(reading, signal), preparationClocks(reading, signal)];
  const used = h("div", { class: "floor-used" });
  const bar = h(
    "section",
    { class: "floor", hidden: true },
    who,
    time,
    flags,
    asking,
    keys.element,
    preparation.element,
    deafness(reading, signal),
    used,
  );

  const drawWho = whenChanged(
    (
      /** @type {string} */ role,
      /** @type {Side | null} */ side,
      /** @type {string} */ title,
      /** @type {string} */ more,
    ) => {
      const text = h(
        "div",
        { class: "grow" },
        h("h3", { class: "one-line" }, title),
        h("p", { class: "hint one-line" }, more),
      );
      fill(who, role && sideTag(role, side), text);
    },
  );
  const drawTime = whenChanged((/** @type {string} */ spent, /** @type {string} */ allowed) => {
    fill(time, h("strong", {}, spent), allowed && ` / ${allowed}`);
  });
  const drawFlag = whenChanged((/** @type {string} */ text) => fill(flags, text));

  const tick = () => {
    const { view } = reading;
    const moving = store.moment.replaying || !store.header?.finished;
    bar.hidden = !view?.timed || !moving;
    if (!view || bar.hidden) return;
    const now = store.now();
    const { last, running, next } = standing(view);
    const since = running ? running.start : last?.end;
    const preparing = view.preparation.find((each) => each.since !== null);
    const spent = preparing ? spentBy(preparing, now) : now - (since ?? now);
    const allowed = (preparing ?? running)?.allowed_s;
    const signalled =
      preparing && spent >= preparing.allowed_s
        ? "time"
        : (running?.signals.findLast(([from]) => from <= spent)?.[1] ?? "open");
    const asked =
      running &&
      view.interjections.findLast((each) => each.start >= (running.start ?? 0) && now < each.end);

    if (running) {
      const more = [speakerName(store, running), sideName(view.sides, running.side)];
      drawWho(running.role, running.side, speechTitle(running), more.filter(Boolean).join(" · "));
    } else {
      const coming = next
        ? t.upNext([speechTitle(next), speakerName(store, next)].filter(Boolean).join(" · "))
        : "";
      const recording =
        store.isLive && !store.moment.replaying && store.header?.capture === "running";
      if (preparing) drawWho("", null, t.preparing(sideName(view.sides, preparing.side)), coming);
      else if (!last)
        drawWho("", null, t.ready, recording && !view.one_microphone ? t.followed : coming);
      else if (next || view.free_order) drawWho("", null, t.between, coming);
      else drawWho("", null, t.allOver, recording ? t.stillRecording : "");
    }
    time.hidden = !running && !(last && (next || view.free_order));
    drawTime(clock(spent), allowed ? clock(allowed) : "");
    drawFlag(t.signals[signalled]);
    bar.setAttribute("data-signal", signalled);
    bar.setAttribute("data-side", (preparing ?? running)?.side ?? "both");
    used.style.width = `${allowed ? Math.min(100, (100 * spent) / allowed) : 0}%`;
    asking.hidden = !asked || asked.start > now + 1;
    if (asked)
      asking.textContent = `${t.asked} ${clock(Math.min(view.interjection_s, Math.ceil(asked.end - now)))}`;
    keys.draw(view, !!asked);
    preparation.draw(view, now);
  };

  store.subscribe(tick, signal);
  const ticking = setInterval(tick, TICK_MS);
  signal.addEventListener("abort", () => clearInterval(ticking));
  return bar;
}
