/** The bar over a session: its title and state, the teacher's controls, and the menu. */

/** @import { Capture } from "../kit/protocol.js" */
/** @import { Store } from "../kit/store.js" */
import { button } from "../kit/controls.js";
import { openForm } from "../kit/dialog.js";
import { fill, h, refill, whenChanged } from "../kit/dom.js";
import { icon } from "../kit/icons.js";
import { go, sessionRoute } from "../kit/router.js";
import { t as common } from "../kit/strings.js";
import { logo } from "../library/frame.js";
import { bookmark } from "../replay/bookmarks.js";
import { openExports } from "./exports.js";
import { openMicrophones } from "./lobby.js";
import { openSessionMenu } from "./menu.js";
import { link, pairOf, titleOf } from "./places.js";
import { openRegroup } from "./regroup.js";
import { statusBadge } from "./status.js";
import { t } from "./strings.js";

/**
 * @param {Store} store
 * @param {() => string | null} openTalk the talk on screen, if one is
 * @param {() => void} search
 * @param {AbortSignal} signal
 */
export function sessionBar(store, openTalk, search, signal) {
  const title = h("h1", { class: "one-line" });
  const tabs = h("nav", { class: "segments pair" });
  const controls = h("div", { class: "session-controls" });
  const drawTitle = whenChanged((/** @type {string} */ text) => {
    title.textContent = text;
    document.title = `${text} · talktree`;
  });
  const drawTabs = whenChanged(
    (/** @type {ReturnType<typeof pairOf>} */ pair, /** @type {string | null} */ open) => {
      /** @type {(talk: string, sign: "tree" | "chart", label: string) => HTMLElement} */
      const tab = (talk, sign, label) =>
        h("a", { href: link({ talk }), "aria-current": talk === open }, icon(sign), label);
      tabs.hidden = !pair;
      fill(
        tabs,
        pair && [tab(pair.discussion, "tree", t.discussion), tab(pair.debate, "chart", t.debate)],
      );
    },
  );
  const drawControls = whenChanged(
    (/** @type {Capture | undefined} */ capture, /** @type {boolean} */ inLobby) => {
      const exports = button(t.export, () => openExports(store), {
        icon: "download",
        look: "short",
      });
      if (capture && store.canEdit)
        refill(controls, !inLobby && liveControls(store, capture, openTalk));
      else refill(controls, store.isHost && exports);
    },
  );
  store.subscribe(() => {
    const capture = store.isLive ? store.header?.capture : undefined;
    drawTitle(titleOf(store));
    drawTabs(pairOf(store), openTalk());
    drawControls(capture, capture === "ready" && !openTalk());
  }, signal);

  const look = "quiet icon-only";
  const leave = () => go(sessionRoute(store.id, { talk: openTalk() }));
  const home = h(
    "a",
    { class: "home", href: "#/", "aria-label": t.library, title: t.library },
    logo(),
  );
  return h(
    "header",
    { class: "session-bar" },
    store.isHost ? home : logo(),
    h("div", { class: "session-title" }, title, statusBadge(store, signal)),
    tabs,
    h(
      "div",
      { class: "session-tools" },
      store.hideNames && h("span", { class: "badge" }, icon("hidden"), t.namesHidden),
      store.progress.mirrored && h("span", { class: "badge" }, icon("eye"), common.otherRoom),
      controls,
      button(t.search, search, { icon: "search", look }),
      store.hideNames
        ? button(t.leaveProjector, leave, { icon: "close", look })
        : button(t.more, (anchor) => openSessionMenu(anchor, store, openTalk()), {
            icon: "more",
            look,
          }),
    ),
  );
}

/**
 * @param {Store} store
 * @param {Capture} capture
 * @param {() => string | null} openTalk
 */
function liveControls(store, capture, openTalk) {
  const isDebate = [...store.tiles.values()].some((tile) => tile.motion !== null);
  const start = () => store.command({ type: "Start" });
  const stop = () =>
    openForm(t.stopTitle, h("p", {}, t.stopHint), t.stop, () => store.command({ type: "Stop" }), {
      danger: true,
    });
  const look = "quiet short";
  const microphones = button(t.microphones, () => openMicrophones(store), {
    icon: "microphone",
    look,
  });
  if (capture === "ready") {
    return [microphones, !isDebate && button(t.start, start, { icon: "play", look: "primary" })];
  }
  return [
    microphones,
    button(t.bookmark, () => bookmark(store, openTalk(), store.now()), { icon: "bookmark", look }),
    !isDebate && button(t.regroup, () => openRegroup(store), { icon: "shuffle", look }),
    capture === "running"
      ? button(t.pause, () => store.command({ type: "Pause" }), { icon: "pause" })
      : button(t.resume, start, { icon: "play", look: "primary" }),
    button(t.stop, stop, { icon: "stop", look: "danger" }),
  ];
}
