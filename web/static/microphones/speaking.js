/** The screen that stays up through the lesson, and says at every moment what is being recorded. */

/** @import { IconName } from "../kit/icons.js" */
/** @import { Block, Obstacle } from "./capture.js" */
/** @import { Ending } from "./uplink.js" */
import { wakeLock } from "../kit/awake.js";
import { button, emptyState } from "../kit/controls.js";
import { fill, h, whenChanged } from "../kit/dom.js";
import { icon } from "../kit/icons.js";
import { Capture, levelOf, obstacleOf, STALLED_MS } from "./capture.js";
import { t } from "./join-strings.js";
import { Uplink } from "./uplink.js";

/** @typedef {{session: string, seat: string, muted: boolean}} Place */
/** @typedef {keyof typeof t.states} Shown */

const PLACE = "talktree.place";
const REDRAW_MS = 250;
const BEHIND_S = 3;
const NOTHING = new Int16Array();
/** @type {Record<Shown, IconName>} */
const ICONS = {
  asking: "microphone",
  connecting: "hourglass",
  ready: "clock",
  running: "microphone",
  paused: "pause",
  ended: "check",
  unrecorded: "barred",
  muted: "muted",
  offline: "unplugged",
  behind: "upload",
  stalled: "warning",
};

/** @returns {Place | null} */
export function rememberedPlace() {
  return JSON.parse(localStorage.getItem(PLACE) ?? "null");
}

export function forgetPlace() {
  localStorage.removeItem(PLACE);
}

/**
 * @param {Obstacle} obstacle
 * @param {() => unknown} [retry]
 */
export function obstacleView(obstacle, retry) {
  const { title, hint } = t.obstacles[obstacle];
  const again = retry && button(t.tryAgain, retry, { look: "primary large" });
  return emptyState(obstacle === "insecure" ? "lock" : "muted", title, h("p", {}, hint), again);
}

/**
 * @param {Place} place
 * @param {boolean} take whether to take the seat from another device
 * @param {(ending?: Ending) => void} leave
 * @param {AbortSignal} signal turns the microphone off
 */
export function speaking(place, take, leave, signal) {
  const who = h("div", { class: "join-who" });
  const dial = h("div", { class: "join-dial" });
  const words = h("div", { class: "join-words", role: "status" });
  const waiting = h("p", { class: "figures join-waiting" });
  const action = h("div", { class: "join-action" });
  const source = h("p", { class: "hint one-line" });
  const other = button(t.notMe, () => leave(), { look: "quiet" });
  const live = h("div", { class: "join-live" }, who, dial, words, waiting, action, source, other);
  const view = h("div", { class: "stack grow" }, live);
  /** @type {Capture | undefined} */ let capture;
  /** @type {Uplink | undefined} */ let uplink;
  let opening = Promise.resolve();
  let reopening = 0;

  /** @param {Block} block */
  const hear = ({ samples, captured }) => {
    const silenced = place.muted || uplink?.status?.recording === "unrecorded";
    uplink?.send({ samples: silenced ? NOTHING : samples, captured });
    dial.style.setProperty("--level", silenced ? "0" : levelOf(samples).toFixed(2));
  };

  /** @param {string} [deviceId] */
  const open = (deviceId) => {
    opening = opening.then(async () => {
      capture?.close();
      fill(view, live);
      try {
        capture = await Capture.open(hear, deviceId);
      } catch (error) {
        const back = button(t.notMe, () => leave(), { look: "quiet" });
        return fill(view, obstacleView(obstacleOf(error), open.bind(null, undefined)), back);
      }
      if (signal.aborted) return capture.close();
      capture.mute(place.muted);
      source.textContent = capture.label;
      uplink ??= new Uplink(place.session, place.seat, take, leave);
      localStorage.setItem(PLACE, JSON.stringify(place));
    });
    return opening;
  };

  const toggleMute = () => {
    place.muted = !place.muted;
    capture?.mute(place.muted);
    localStorage.setItem(PLACE, JSON.stringify(place));
    draw();
    action.querySelector("button")?.focus();
  };

  const drawState = whenChanged((/** @type {Shown} */ shown) => {
    live.setAttribute("data-state", shown);
    fill(dial, icon(ICONS[shown]));
    fill(words, h("h1", {}, t.states[shown].title), h("p", {}, t.states[shown].hint));
    document.title = `${t.states[shown].title} · talktree`;
  });
  const drawWho = whenChanged((/** @type {string} */ name, /** @type {string} */ group) =>
    fill(who, h("h2", {}, name), group !== name && h("p", {}, group)),
  );
  const actions = {
    mute: button(t.mute, toggleMute, { icon: "muted", look: "large" }),
    unmute: button(t.unmute, toggleMute, { icon: "microphone", look: "primary large" }),
    restart: button(t.restart, () => open(), { icon: "microphone", look: "primary large" }),
  };
  const drawAction = whenChanged((/** @type {keyof typeof actions | null} */ name) =>
    fill(action, name && actions[name]),
  );
  const draw = () => {
    const shown = stateOf(capture, uplink, place.muted);
    drawState(shown);
    drawWho(uplink?.status?.name ?? "", uplink?.status?.group ?? "");
    if (shown === "asking") drawAction(null);
    else drawAction(shown === "stalled" ? "restart" : place.muted ? "unmute" : "mute");
    const kept = uplink?.isOverflowing ? t.overflowing : t.kept(Math.round(uplink?.backlog ?? 0));
    waiting.textContent = shown === "offline" || shown === "behind" ? kept : "";
  };

  const wake = () => {
    if (document.hidden || !capture) return;
    const woken = capture;
    woken.wake();
    // After a lock, Safari can report sound that never comes. Only opening afresh mends that.
    const reopen = () => {
      const dead = capture === woken && (woken.hasEnded || woken.isStalled);
      if (dead && !document.hidden && !signal.aborted) open(woken.deviceId);
    };
    clearTimeout(reopening);
    reopening = setTimeout(reopen, woken.hasEnded ? 0 : STALLED_MS);
  };
  document.addEventListener("visibilitychange", wake, { signal });
  wakeLock(signal)(true);
  const timer = setInterval(draw, REDRAW_MS);
  signal.addEventListener("abort", () => {
    clearInterval(timer);
    capture?.close();
    uplink?.close();
    document.title = "talktree";
  });
  open();
  draw();
  return view;
}

/**
 * @param {Capture | undefined} capture
 * @param {Uplink | undefined} uplink
 * @param {boolean} muted
 * @returns {Shown}
 */
function stateOf(capture, uplink, muted) {
  if (!capture || !uplink) return "asking";
  if (capture.isStalled) return "stalled";
  if (muted) return "muted";
  if (!uplink.status) return uplink.backlog > BEHIND_S ? "offline" : "connecting";
  if (!uplink.isConnected) return "offline";
  return uplink.backlog > BEHIND_S ? "behind" : uplink.status.recording;
}
