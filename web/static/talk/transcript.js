/** Every line in the order it was said. Blocks of lines are drawn only as they near the view. */

/** @import { TreeNode } from "../kit/protocol.js" */
/** @import { Gap } from "./gaps.js" */
/** @import { Store } from "../kit/store.js" */
import { fill, h, whenChanged } from "../kit/dom.js";
import { clock } from "../kit/i18n.js";
import { avatar, speakerOf, worded } from "../kit/speakers.js";
import { marks } from "../tree/bubble.js";
import { Follower } from "./follower.js";
import { gapNote, gapsOf, withGaps } from "./gaps.js";
import { lineAt, stepThroughLines } from "./selection.js";
import { t } from "./strings.js";

const BLOCK = 30;
const GUESSED_ROW = 60;

/**
 * @param {Store} store
 * @param {string} talk
 * @param {AbortSignal} signal
 */
export function transcript(store, talk, signal) {
  /** @type {(TreeNode | Gap)[]} */
  let entries = [];
  /** @type {Map<string, string>} */
  let floor = new Map();
  /** @type {HTMLElement[]} */
  const blocks = [];
  /** @type {Set<Element>} */
  const near = new Set();
  /** @type {WeakMap<Element, string>} */
  const keys = new WeakMap();
  let unrevealed = store.selected;
  const scroller = h("div", {
    class: "transcript",
    tabindex: 0,
    role: "group",
    "aria-label": t.transcript,
    onclick: (event) => lineAt(event) && store.select(lineAt(event)),
    onkeydown: (event) => stepThroughLines(store, talk, event),
  });
  const follower = new Follower(scroller, store, signal);
  const watcher = new IntersectionObserver(
    (seen) => {
      for (const { target, isIntersecting } of seen) {
        if (isIntersecting) near.add(target);
        else near.delete(target);
      }
      drawNear();
      follower.grew(false);
      reveal();
    },
    { root: scroller, rootMargin: "400px" },
  );
  signal.addEventListener("abort", () => watcher.disconnect());

  /** @param {TreeNode | Gap | undefined} entry */
  const voiceOf = (entry) =>
    entry && "id" in entry ? speakerOf(store, talk, floor.get(entry.id) ?? entry.speaker) : null;

  /** @param {number} index */
  function drawBlock(index) {
    const block = blocks[index];
    if (!block) return;
    const held = entries.slice(index * BLOCK, (index + 1) * BLOCK);
    const rows = held.map((entry, offset) => {
      const [speaker, before] = [entry, entries[index * BLOCK + offset - 1]].map(voiceOf);
      const named = speaker?.seat === "shared" || speaker?.name !== before?.name;
      const key = JSON.stringify([entry, speaker, named]);
      const known = block.children[offset];
      if (known && keys.get(known) === key && speaker) return known;
      const made = "id" in entry && speaker ? row(entry, speaker, named) : null;
      if (made) keys.set(made, key);
      return made ?? ("reason" in entry && gapNote(store, entry));
    });
    const same = rows.every((each, at) => each === block.children[at]);
    if (!same || rows.length !== block.children.length) fill(block, rows);
    block.style.height = "";
  }

  function drawNear() {
    for (const [index, block] of blocks.entries()) if (near.has(block)) drawBlock(index);
    for (const each of scroller.querySelectorAll("[data-line]")) {
      each.classList.toggle("selected", each.getAttribute("data-line") === store.selected);
    }
  }

  function update() {
    const before = entries.length;
    entries = withGaps(store.trees.get(talk)?.nodes ?? [], gapsOf(store, talk));
    floor = speakersOnTheFloor(store, talk);
    const count = Math.ceil(entries.length / BLOCK);
    for (const block of blocks.splice(count)) {
      watcher.unobserve(block);
      block.remove();
    }
    while (blocks.length < count) {
      const block = scroller.appendChild(h("div"));
      const rows = Math.min(BLOCK, entries.length - blocks.length * BLOCK);
      block.style.height = `${rows * GUESSED_ROW}px`;
      watcher.observe(block);
      blocks.push(block);
    }
    for (const block of blocks) {
      // A block out of view must not keep words that have since been corrected or erased.
      if (near.has(block) || block.style.height) continue;
      block.style.height = `${block.offsetHeight}px`;
      block.replaceChildren();
    }
    if (follower.following) drawBlock(count - 1);
    drawNear();
    follower.grew(Math.abs(entries.length - before) < 4);
  }

  function reveal() {
    const at = entries.findIndex((entry) => "id" in entry && entry.id === unrevealed);
    if (at < 0 || !scroller.clientHeight) return;
    unrevealed = null;
    const index = Math.floor(at / BLOCK);
    for (const each of [index - 1, index, index + 1]) drawBlock(each);
    const found = blocks[index].children[at % BLOCK];
    if (found instanceof HTMLElement) {
      follower.reveal(found.offsetTop, found.offsetTop + found.offsetHeight, 0);
    }
  }

  /** @type {(...values: unknown[]) => void} */
  const redrawIfChanged = whenChanged(update);
  const sayEmpty = whenChanged((/** @type {string} */ text) =>
    scroller.setAttribute("data-empty", text),
  );
  store.subscribe((change) => {
    if (change.all || change.trees.has(talk) || change.debates.has(talk)) update();
    redrawIfChanged(gapsOf(store, talk));
    const over = store.header?.finished && !store.moment.replaying;
    sayEmpty(over ? t.empty.nothing[1] : t.noLines);
    if (change.selection) unrevealed = store.selected;
    // After the line's editor has taken its share of the height.
    if (unrevealed) requestAnimationFrame(reveal);
    if (change.selection) drawNear();
  }, signal);
  return scroller;
}

/**
 * With one microphone in a debate, the speaking order tells whose lines they are.
 * @param {Store} store
 * @param {string} talk
 */
function speakersOnTheFloor(store, talk) {
  const shared = store.tiles.get(talk)?.members.some((id) => store.header?.people[id]?.shared);
  const speeches = shared ? (store.debates.get(talk)?.speeches ?? []) : [];
  return new Map(
    speeches.flatMap(({ speaker, passages }) =>
      speaker ? passages.map(({ line }) => /** @type {const} */ ([line, speaker])) : [],
    ),
  );
}

/**
 * @param {TreeNode} node
 * @param {ReturnType<typeof speakerOf>} speaker
 * @param {boolean} named
 */
function row(node, speaker, named) {
  const head = h(
    "div",
    { class: "line-head" },
    avatar(speaker),
    h("span", { class: "speaker-name one-line" }, speaker.name),
    node.start !== null && h("time", {}, clock(node.start)),
    marks({ ...node, doubtful: false, gathers: [] }),
  );
  return h(
    "div",
    { class: node.folded ? "line brief" : "line", "data-line": node.id, "data-seat": speaker.seat },
    named && head,
    h("p", {}, worded(node.pieces)),
  );
}
