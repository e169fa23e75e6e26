/** Whether anyone is being recorded, and what is holding things up. */

/** @import { IconName } from "../kit/icons.js" */
/** @import { Store } from "../kit/store.js" */
import { fill, h, whenChanged } from "../kit/dom.js";
import { clock } from "../kit/i18n.js";
import { icon } from "../kit/icons.js";
import { reason } from "../kit/reasons.js";
import { t } from "./strings.js";

/** @typedef {{label: string, sign: IconName | "dot" | "spinner", tone?: string}} Status */

/**
 * @param {Store} store
 * @param {AbortSignal} signal
 */
export function statusBadge(store, signal) {
  const element = h("span");
  const draw = whenChanged((/** @type {Status | null} */ status) => {
    element.hidden = !status;
    element.className = `badge status figures ${status?.tone ?? ""}`;
    fill(element, status && signed(status));
  });
  store.subscribe(() => draw(statusOf(store)), signal);
  return element;
}

/**
 * They float over the screen, so that nothing moves when one comes or goes.
 * @param {Store} store
 * @param {AbortSignal} signal
 */
export function alerts(store, signal) {
  const element = h("div", { class: "alerts", role: "status" });
  const draw = whenChanged((/** @type {Status | null} */ alert) =>
    fill(element, alert && h("p", { class: `notice ${alert.tone ?? ""}` }, signed(alert))),
  );
  store.subscribe(() => draw(alertOf(store)), signal);
  return element;
}

/** @param {Status} status */
function signed({ sign, label }) {
  return [sign === "dot" || sign === "spinner" ? h("span", { class: sign }) : icon(sign), label];
}

/**
 * @param {Store} store
 * @returns {Status | null}
 */
function statusOf({ header, moment, progress, isLive, connection }) {
  if (connection === "lost") return { label: t.offline, sign: "unplugged", tone: "warning" };
  if (isLive && header?.capture === "running") {
    return { label: `${t.recording} ${clock(moment.seconds)}`, sign: "dot", tone: "danger" };
  }
  if (isLive && header?.capture === "paused")
    return { label: t.paused, sign: "pause", tone: "warning" };
  if (progress.stage === "loading") return { label: t.loading, sign: "spinner" };
  if (isLive) return { label: t.notStarted, sign: "clock" };
  if (progress.stage === "idle") return null;
  if (header?.finished || header?.origin === "live") return { label: t.finishing, sign: "spinner" };
  if (moment.speed && !moment.replaying) return { label: t.listening, sign: "dot", tone: "good" };
  return { label: t.analysing(Math.floor(100 * (progress.done ?? 0))), sign: "spinner" };
}

/**
 * @param {Store} store
 * @returns {Status | null}
 */
function alertOf({ connection, progress, isUnderWay }) {
  if (connection === "lost") return { label: t.reconnecting, sign: "spinner", tone: "warning" };
  if (progress.trouble)
    return { label: `${t.trouble} ${reason(progress.trouble)}`, sign: "warning", tone: "danger" };
  const waits = progress.stage === "loading" && isUnderWay;
  return waits ? { label: t.loadingLive, sign: "spinner" } : null;
}
