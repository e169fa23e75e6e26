/** A group's talk as trees that grow while it speaks. */

/** @import { Store } from "../kit/store.js" */
import { emptyState } from "../kit/controls.js";
import { fill, h, whenChanged } from "../kit/dom.js";
import { Follower } from "../talk/follower.js";
import { gapsOf, withGaps } from "../talk/gaps.js";
import { lineAt, stepThroughLines } from "../talk/selection.js";
import { t } from "../talk/strings.js";
import { Canvas, FOOT } from "./canvas.js";
import { Forest } from "./forest.js";
import { Layout } from "./layout.js";
import { voices } from "./voices.js";

const REVEAL_MARGIN = 70;
const LABEL = 20;
const MOST_ANIMATED = 6;

/**
 * @param {Store} store
 * @param {string} talk
 * @param {AbortSignal} signal
 */
export function treeView(store, talk, signal) {
  const canvas = new Canvas(store, talk);
  const scroller = h(
    "div",
    {
      class: "tree",
      tabindex: 0,
      role: "group",
      "aria-label": t.treeHelp,
      onclick: (event) => store.select(lineAt(event)),
      onkeydown: (event) => stepThroughLines(store, talk, event),
      onscroll: () => paint(),
    },
    canvas.element,
  );
  const follower = new Follower(scroller, store, signal);
  const notice = h("div", { class: "tree-notice" });
  /** @type {Forest | null} */
  let forest = null;
  let growing = 0;
  let unrevealed = store.selected;

  /** @param {number} [freshFrom] */
  function paint(freshFrom) {
    const { scrollTop, clientHeight } = scroller;
    if (forest) canvas.paint(forest, scrollTop, scrollTop + clientHeight, freshFrom);
  }

  function update() {
    const tree = store.trees.get(talk);
    if (!forest || !scroller.clientWidth || (!tree && !store.moment.replaying)) return;
    const importing = store.header?.origin !== "live" && !store.header?.finished;
    const entries = withGaps(tree?.nodes ?? [], gapsOf(store, talk));
    const before = forest.layout.get(store.selected);
    forest.update(entries, !importing || store.moment.speed > 0);
    if (before && !forest.layout.get(store.selected)) unrevealed = store.selected;
    grow(forest, forest.layout.places.length);
  }

  /**
   * @param {Forest} grown
   * @param {number} from how many places there were before
   */
  function grow(grown, from) {
    clearTimeout(growing);
    const more = grown.grow();
    scroller.setAttribute("aria-busy", String(more));
    if (more) {
      growing = setTimeout(() => signal.aborted || grow(grown, from));
      if (!follower.following && !from) paint();
      return;
    }
    const few = grown.layout.places.length - from <= MOST_ANIMATED;
    canvas.fit(grown);
    follower.grew(few);
    reveal();
    paint(few && store.isGrowing ? from : undefined);
  }

  function reveal() {
    const place = forest?.layout.get(forest.holders.get(unrevealed ?? ""));
    if (!place) return;
    unrevealed = null;
    follower.reveal(place.top, place.bottom, REVEAL_MARGIN);
  }

  const resized = new ResizeObserver(() => {
    const width = scroller.clientWidth;
    if (width && width !== forest?.layout.width) {
      const em = Number.parseFloat(getComputedStyle(scroller).fontSize);
      const layout = new Layout(width, em, Math.max(0, scroller.clientHeight - FOOT - LABEL));
      forest = new Forest(layout, (items, bare) => canvas.measure(items, bare));
      canvas.fit(forest);
    }
    unrevealed = store.selected;
    update();
  });
  resized.observe(scroller);
  signal.addEventListener("abort", () => resized.disconnect());

  /** @type {(...values: unknown[]) => void} */
  const redrawIfChanged = whenChanged(update);
  const drawNotice = whenChanged((/** @type {ReturnType<typeof emptiness>} */ kind) =>
    fill(notice, kind && emptyState("tree", t.empty[kind][0], h("p", {}, t.empty[kind][1]))),
  );
  store.subscribe((change) => {
    if (change.all || change.trees.has(talk)) update();
    redrawIfChanged(gapsOf(store, talk), store.header?.finished, store.moment.replaying);
    drawNotice(emptiness(store, talk));
    if (change.selection) {
      unrevealed = store.selected;
      reveal();
      paint();
    }
  }, signal);

  const foot = h("div", { class: "tree-foot" }, voices(store, talk, signal), follower.button);
  return h("div", { class: "tree-pane" }, scroller, notice, foot);
}

/**
 * Why there is no tree, if there is none.
 * @param {Store} store
 * @param {string} talk
 */
function emptiness(store, talk) {
  const tile = store.tiles.get(talk);
  if (tile?.lines || gapsOf(store, talk).length) return null;
  if (tile && !tile.recorded) return "unrecorded";
  if (store.moment.replaying) return "earlier";
  if (store.progress.stage === "loading") return "loading";
  if (store.header?.origin === "live" && store.header.capture === "ready") return "ready";
  return store.header?.finished && store.progress.stage === "idle" ? "nothing" : "listening";
}
