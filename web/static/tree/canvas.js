/** Draws the part of a forest that is in view, so that a long talk costs no more than a short. */

/** @import { Store } from "../kit/store.js" */
/** @import { Forest, Item } from "./forest.js" */
/** @import { Place } from "./layout.js" */
import { h, svg } from "../kit/dom.js";
import { speakerOf } from "../kit/speakers.js";
import { drawBubble } from "./bubble.js";
import { course, edge } from "./edges.js";

const OVERSCAN = 500;
// Room for whoever is speaking, whose words float over the foot of the tree.
export const FOOT = 76;

export class Canvas {
  /** @type {Map<string, {key: string, element: HTMLElement, line: SVGElement | null}>} */
  #drawn = new Map();
  #edges = svg("svg", { class: "edges", "aria-hidden": true });
  #ruler = h("div", { class: "ruler", "aria-hidden": true });
  element = h("div", { class: "tree-canvas" }, this.#edges, this.#ruler);
  #store;
  #talk;

  /**
   * @param {Store} store
   * @param {string} talk
   */
  constructor(store, talk) {
    this.#store = store;
    this.#talk = talk;
  }

  /**
   * @param {Item[]} items
   * @param {boolean[]} bare
   */
  measure(items, bare) {
    const samples = items.map((item, index) =>
      drawBubble(h("div"), this.#store, this.#talk, { ...item, folded: [] }, bare[index]),
    );
    this.#ruler.append(...samples);
    const heights = samples.map((sample) => sample.offsetHeight);
    this.#ruler.replaceChildren();
    return heights;
  }

  /** @param {Forest} forest */
  fit({ layout }) {
    this.element.style.setProperty("--lane", `${layout.laneWidth}px`);
    this.element.style.height = `${layout.height + FOOT}px`;
  }

  /**
   * @param {Forest} forest
   * @param {number} top
   * @param {number} bottom
   * @param {number} [freshFrom] the first place that has only just been made
   */
  paint(forest, top, bottom, freshFrom = Number.POSITIVE_INFINITY) {
    const { layout, items, holders } = forest;
    const stale = new Set(this.#drawn.keys());
    for (const place of layout.places) {
      const item = items.get(place.id);
      const above = layout.get(holders.get(item?.node?.above ?? ""));
      const hidden =
        Math.max(place.bottom, above?.bottom ?? 0) < top - OVERSCAN ||
        Math.min(place.top, above?.top ?? place.top) > bottom + OVERSCAN;
      if (!item || hidden) continue;
      stale.delete(place.id);
      this.#draw(forest, item, place, above, place.order >= freshFrom);
    }
    for (const id of stale) {
      this.#drawn.get(id)?.element.remove();
      this.#drawn.get(id)?.line?.remove();
      this.#drawn.delete(id);
    }
    this.#highlight(forest);
  }

  /**
   * @param {Forest} forest
   * @param {Item} item
   * @param {Place} place
   * @param {Place | undefined} above
   * @param {boolean} fresh
   */
  #draw({ layout, sizes }, item, place, above, fresh) {
    const { node, gap, folded } = item;
    const people = [node?.speaker, ...(gap?.people ?? []), ...folded.map((each) => each.speaker)];
    const speakers = people.map((person) => speakerOf(this.#store, this.#talk, person ?? ""));
    const key = JSON.stringify([item, place, above, speakers, layout.width]);
    const known = this.#drawn.get(item.id);
    if (known?.key === key) return;
    const element = known?.element ?? h("div", { class: fresh ? "node fresh" : "node" });
    drawBubble(element, this.#store, this.#talk, item, sizes.get(item.id)?.bare ?? false);
    element.style.left = `${layout.left(place.lane)}px`;
    element.style.top = `${place.top}px`;
    const line = node && above ? edge(course(layout, above, place), node, speakers[0].seat) : null;
    known?.line?.remove();
    line?.classList.toggle("fresh", fresh);
    if (line) this.#edges.append(line);
    if (!known) this.element.append(element);
    this.#drawn.set(item.id, { key, element, line });
  }

  /**
   * Lights the way from the selected line back to the start of its thread.
   * @param {Forest} forest
   */
  #highlight({ items, holders, layout }) {
    const holderOf = (/** @type {string | null | undefined} */ id) =>
      items.get(holders.get(id ?? "") ?? "");
    const selected = holderOf(this.#store.selected);
    const way = new Set(selected?.node?.gathers);
    for (let item = selected; item; item = holderOf(item.node?.above)) way.add(item.id);
    this.element.classList.toggle("has-selection", selected !== undefined);
    const lanes = [...way].flatMap((id) => layout.get(id)?.lane ?? []);
    const middle =
      layout.left((Math.min(...lanes) + Math.max(...lanes)) / 2) + layout.laneWidth / 2;
    this.element.style.setProperty("--to-middle", `${lanes.length && layout.width / 2 - middle}px`);
    const newest =
      this.#store.header?.finished && !this.#store.moment.replaying ? null : layout.places.at(-1);
    for (const [id, { element, line }] of this.#drawn) {
      element.classList.toggle("newest", id === newest?.id);
      element.classList.toggle("selected", id === selected?.id);
      element.classList.toggle("lit", way.has(id));
      line?.classList.toggle("lit", way.has(id));
    }
  }
}
