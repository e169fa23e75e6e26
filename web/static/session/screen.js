/** A session's screen: its bar, whichever place the viewer is in, search, and replay. */

/** @import { Role } from "../kit/protocol.js" */
/** @import { Place } from "./places.js" */
import { wakeLock } from "../kit/awake.js";
import { emptyState } from "../kit/controls.js";
import { closeDialogs } from "../kit/dialog.js";
import { fill, h, shortcuts, whenChanged } from "../kit/dom.js";
import { query } from "../kit/router.js";
import { Store } from "../kit/store.js";
import { overview } from "../overview/overview.js";
import { debateGlance } from "../overview/tile.js";
import { bookmark } from "../replay/bookmarks.js";
import { replayDock } from "../replay/dock.js";
import { searchDrawer } from "../search/drawer.js";
import { talkView } from "../talk/talk.js";
import { sessionBar } from "./bar.js";
import { talkHeading } from "./heading.js";
import { lobby } from "./lobby.js";
import { link, pairOf, placeIn, talksIn } from "./places.js";
import { alerts } from "./status.js";
import { t } from "./strings.js";

const MOST_WATCHED = 200;

/**
 * @param {string} id
 * @param {Role} role
 * @param {boolean} projector hides names and controls
 * @param {AbortSignal} signal
 */
export function sessionScreen(id, role, projector, signal) {
  const store = new Store(id, { role, hideNames: projector }, signal);
  const stage = h(
    "main",
    { class: "stage" },
    h("div", { class: "empty" }, h("span", { class: "spinner" })),
  );
  const search = searchDrawer(store, signal);
  /** @type {Place | null} */
  let place = null;
  // A search result leads to a place and a line in it at once. Any other move drops the line.
  let led = false;
  let life = new AbortController();
  signal.addEventListener("abort", () => life.abort());
  const openTalk = () => (place?.kind === "talk" ? place.talk : null);

  const show = whenChanged((/** @type {Place} */ next) => {
    place = next;
    if (!led) store.selected = query().get("line");
    life.abort();
    life = new AbortController();
    store.watch(watchedFrom(store, next));
    fill(stage, placeView(store, next, search.follow, life.signal));
  });
  const element = h("div", { class: projector ? "session projector" : "session" });
  const assemble = whenChanged((/** @type {boolean} */ gone, /** @type {boolean} */ known) => {
    if (gone) {
      closeDialogs();
      life.abort();
      fill(element, farewell(store));
    } else if (known) {
      const bar = sessionBar(store, openTalk, search.toggle, signal);
      const body = h(
        "div",
        { class: "session-body" },
        stage,
        search.element,
        alerts(store, signal),
      );
      fill(element, bar, body, replayDock(store, openTalk, signal));
    } else {
      fill(element, h("div", { class: "session-body" }, stage, alerts(store, signal)));
    }
  });
  const stayAwake = wakeLock(signal);
  store.subscribe((change) => {
    stayAwake(store.isUnderWay);
    led = change.selection;
    const gone = store.connection === "gone";
    if (store.header && !gone) show(placeIn(store));
    assemble(gone, store.header !== null);
  }, signal);
  addEventListener("hashchange", () => store.refresh(), { signal });

  const speed = Number(query().get("play"));
  if (speed > 0) store.seek(0, speed);
  shortcuts(
    {
      "/": search.toggle,
      Escape: () => store.select(null),
      b: () => store.canEdit && bookmark(store, openTalk(), store.now()),
      z: () => store.canEdit && store.undo(),
    },
    signal,
  );
  return element;
}

/**
 * @param {Store} store
 * @param {Place} place
 * @param {(person: string) => void} follow
 * @param {AbortSignal} signal
 */
function placeView(store, place, follow, signal) {
  if (place.kind === "lobby") return lobby(store, signal);
  if (place.kind === "phase") return overview(store, place.phase, signal);
  const debate = pairOf(store)?.debate;
  const beside = debate && debate !== place.talk;
  const companion = beside ? debateGlance(store, debate, link({ talk: debate }), signal) : null;
  const heading = talkHeading(store, place.talk, signal);
  return talkView(store, place.talk, { heading, companion, follow }, signal);
}

/**
 * A debate's tile shows its score, which comes only to those who watch it.
 * @param {Store} store
 * @param {Place} place
 */
function watchedFrom(store, place) {
  if (pairOf(store)) return [...store.tiles.keys()];
  if (place.kind === "talk") return [place.talk];
  const talks = talksIn(store, place.kind === "phase" ? place.phase : 0);
  return talks.filter((talk) => store.tiles.get(talk)?.motion !== null).slice(0, MOST_WATCHED);
}

/** @param {Store} store */
function farewell(store) {
  const back = store.role === "teacher" && h("a", { class: "button", href: "#/" }, t.library);
  return emptyState("warning", t.gone, h("p", {}, store.farewell), back);
}
