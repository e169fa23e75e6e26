/** Stretches that nothing is known of. They are shown, so that they are not taken for silence. */

/** @import { GapMarked, TreeNode } from "../kit/protocol.js" */
/** @import { Store } from "../kit/store.js" */
import { h } from "../kit/dom.js";
import { clock } from "../kit/i18n.js";
import { icon } from "../kit/icons.js";
import { t } from "./strings.js";

// Devices that are lost together, or join together, are seldom further apart than this.
const TOGETHER_S = 5;

/** @typedef {GapMarked & {people: string[]}} Gap one for all whom it befell together */

const ICONS = /** @type {const} */ ({
  muted: "muted",
  disconnected: "unplugged",
  paused: "pause",
  failed: "warning",
  erased: "erase",
});

/**
 * The gaps of one talk, up to the viewer's moment, in the order that they ended.
 * @param {Store} store
 * @param {string} talk
 */
export function gapsOf({ header, tiles, moment }, talk) {
  const tile = tiles.get(talk);
  if (!header || !tile?.recorded) return [];
  const [phase, next] = header.phases.slice(tile.phase);
  const here = (/** @type {GapMarked} */ gap) =>
    gap.talk ? gap.talk === talk : !gap.person || tile.members.includes(gap.person);
  const gaps = header.gaps
    .filter((gap) => here(gap) && gap.end > phase.start && !(next && gap.start >= next.start))
    .filter((gap) => !moment.replaying || gap.end <= moment.now)
    .sort((one, other) => one.end - other.end);
  return joined(gaps);
}

/** @param {GapMarked[]} gaps in the order that they ended */
function joined(gaps) {
  /** @type {Gap[]} */
  const found = [];
  for (const gap of gaps) {
    const last = found.at(-1);
    const together =
      last?.reason === gap.reason &&
      Math.max(Math.abs(last.start - gap.start), gap.end - last.end) <= TOGETHER_S;
    if (together && last.person && gap.person && !last.people.includes(gap.person)) {
      last.people.push(gap.person);
      last.start = Math.min(last.start, gap.start);
      last.end = gap.end;
    } else found.push({ ...gap, people: gap.person ? [gap.person] : [] });
  }
  return found;
}

/**
 * @param {TreeNode[]} nodes
 * @param {Gap[]} gaps
 * @returns {(TreeNode | Gap)[]}
 */
export function withGaps(nodes, gaps) {
  const timeOf = (/** @type {TreeNode | Gap} */ entry) =>
    "reason" in entry ? entry.end : entry.time;
  return gaps.length
    ? [...gaps, ...nodes].sort((one, other) => timeOf(one) - timeOf(other))
    : nodes;
}

/**
 * @param {Store} store
 * @param {Gap} gap
 */
export function gapNote(store, gap) {
  const names = gap.people.map((person) => store.header?.people[person]?.name).join(", ");
  const when = [`${clock(gap.start)}–${clock(gap.end)}`, names].filter(Boolean).join(" · ");
  return h(
    "div",
    { class: "gap" },
    icon(ICONS[gap.reason]),
    h(
      "div",
      { class: "grow" },
      h("b", {}, t.gap[gap.reason]),
      h("div", { class: "one-line", title: when }, when),
    ),
  );
}
