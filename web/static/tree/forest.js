/** Keeps a layout in step with a talk's lines, moving nothing unless it was changed or removed. */

/** @import { TreeNode } from "../kit/protocol.js" */
/** @import { Gap } from "../talk/gaps.js" */
/** @import { Layout } from "./layout.js" */

// Measuring is the costly part, so a long talk is laid out over several tasks.
const BATCH = 40;

/**
 * A bubble or a gap's note, with the acknowledgements that are folded onto it.
 * @typedef {{id: string, node?: TreeNode, gap?: Gap, folded: TreeNode[]}} Item
 */
/** @typedef {{text: string, bare: boolean, height: number}} Size */

export class Forest {
  /** @type {Map<string, Item>} */ items = new Map();
  /** The bubble that shows each line, which for a folded line is another's. */
  /** @type {Map<string, string>} */ holders = new Map();
  /** @type {Map<string, Size>} */ sizes = new Map();
  /** @type {Map<string, TreeNode | undefined>} */ #placedAs = new Map();
  #measure;

  /**
   * @param {Layout} layout
   * @param {(items: Item[], bare: boolean[]) => number[]} measure gives their heights
   */
  constructor(layout, measure) {
    this.layout = layout;
    this.#measure = measure;
  }

  /**
   * Takes in the talk as it now stands.
   * @param {(TreeNode | Gap)[]} entries in order of time
   * @param {boolean} steady when the model changes its mind, redraw the edge and move nothing
   */
  update(entries, steady) {
    this.items = new Map();
    this.holders = new Map();
    for (const entry of entries) this.#collect(entry);
    for (const id of this.sizes.keys()) if (!this.items.has(id)) this.sizes.delete(id);
    const first = this.layout.places.findIndex(({ id }) => !this.#stands(id, steady));
    if (first >= 0) this.layout.keep(first);
  }

  /** Places some of what is new, and says whether more is left. */
  grow() {
    const unplaced = [...this.items.values()].filter(({ id }) => !this.layout.get(id));
    const unmeasured = unplaced.filter((item) => {
      const size = this.sizes.get(item.id);
      return size?.text !== textOf(item) || size.bare !== continues(item);
    });
    const batch = unmeasured.slice(0, BATCH);
    this.#size(batch, batch.map(continues));
    for (const item of unplaced) {
      if (item === unmeasured[BATCH]) return true;
      const above = this.layout.get(this.holders.get(item.node?.above ?? ""));
      this.layout.place(item.id, this.sizes.get(item.id)?.height ?? 0, above, continues(item));
      this.#placedAs.set(item.id, item.node);
    }
    return false;
  }

  /** @param {TreeNode | Gap} entry */
  #collect(entry) {
    if ("reason" in entry) {
      const id = `gap ${entry.reason} ${entry.person} ${entry.start}`;
      this.items.set(id, { id, gap: entry, folded: [] });
      return;
    }
    const { id, above } = entry;
    const holder = this.items.get(this.holders.get(above ?? "") ?? "");
    const placed = this.layout.get(id) !== undefined;
    // A line waits until it, and what it hangs from, have their links.
    if (entry.kind === "waiting" || (above && !holder && !placed)) return;
    if (entry.folded && holder && (!placed || entry.corrected.length)) {
      holder.folded.push(entry);
      this.holders.set(id, holder.id);
    } else {
      this.items.set(id, { id, node: entry, folded: [] });
      this.holders.set(id, id);
    }
  }

  /**
   * Whether a placed bubble may stay where it is.
   * @param {string} id
   * @param {boolean} steady
   */
  #stands(id, steady) {
    const [item, was, size] = [this.items.get(id), this.#placedAs.get(id), this.sizes.get(id)];
    if (!item || !size) return false;
    if (!item.node || !was || item.node === was) return true;
    const byPerson = [was, item.node].some((node) => node.corrected.includes("parent"));
    if (item.node.above !== was.above && (byPerson || !steady)) return false;
    this.#placedAs.set(id, item.node);
    if (size.text !== textOf(item)) this.#size([item], [size.bare]);
    return this.sizes.get(id)?.height === size.height;
  }

  /**
   * @param {Item[]} items
   * @param {boolean[]} bare
   */
  #size(items, bare) {
    if (!items.length) return;
    const heights = this.#measure(items, bare);
    for (const [index, item] of items.entries()) {
      this.sizes.set(item.id, { text: textOf(item), bare: bare[index], height: heights[index] });
    }
  }
}

/** @param {Item} item */
function textOf(item) {
  return item.node?.pieces.join("") ?? "";
}

/** @param {Item} item */
function continues(item) {
  return item.node?.kind === "continuation";
}
