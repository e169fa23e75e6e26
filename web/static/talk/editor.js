/** The selected line: hear it, and correct its words, its speaker or what it answers. */

/** @import { TreeNode } from "../kit/protocol.js" */
/** @import { Store } from "../kit/store.js" */
import { button } from "../kit/controls.js";
import { openForm } from "../kit/dialog.js";
import { fill, h, refill, whenChanged } from "../kit/dom.js";
import { icon } from "../kit/icons.js";
import { avatar, speakerOf } from "../kit/speakers.js";
import { t as common } from "../kit/strings.js";
import { bookmark } from "../replay/bookmarks.js";
import { playLine } from "../replay/sound.js";
import { t } from "./strings.js";

const OFFERED_PARENTS = 3;

/**
 * @param {Store} store
 * @param {string} talk
 * @param {AbortSignal} signal
 */
export function lineEditor(store, talk, signal) {
  const element = h("section", { class: "editor", "aria-label": t.selectedLine });
  /** The line whose parent the next selection will be. */
  let orphan = /** @type {string | null} */ (null);

  /** @param {string | null} line */
  function pickParentOf(line) {
    orphan = line;
    refresh();
  }

  /** @type {(node: TreeNode | undefined, parents: TreeNode[], members: string[], ...more: unknown[]) => void} */
  const draw = whenChanged((node, parents, members) => {
    element.hidden = !node;
    if (!node) return;
    if (orphan) {
      const cancel = button(common.cancel, () => pickParentOf(null));
      fill(element, h("div", { class: "row" }, h("b", { class: "grow" }, t.pickParent), cancel));
      return;
    }
    const isDebate = store.tiles.get(talk)?.motion !== null;
    refill(
      element,
      actions(store, talk, node, signal),
      !isDebate &&
        node.gathers.length > 0 &&
        h("p", { class: "row hint" }, icon("merge"), t.gathers(node.gathers.length)),
      store.canEdit && members.length > 1 && speakerChoice(store, talk, node, members),
      store.canEdit && !isDebate && parentChoice(store, talk, node, parents, pickParentOf),
    );
  });

  function refresh() {
    const nodes = store.trees.get(talk)?.nodes ?? [];
    const at = store.selected ? nodes.findIndex((node) => node.id === store.selected) : -1;
    const members = store.tiles.get(talk)?.members ?? [];
    const names = members.map((person) => speakerOf(store, talk, person));
    draw(nodes[at], likelyParents(nodes, at), members, names, orphan);
  }

  store.subscribe((change) => {
    if (change.selection && orphan && store.selected !== orphan) {
      const [line, parent] = [orphan, store.selected];
      orphan = null;
      if (parent) correctParent(store, line, parent);
    }
    if (change.all || change.selection || change.trees.has(talk)) refresh();
  }, signal);
  return element;
}

/**
 * @param {Store} store
 * @param {string} line
 * @param {string | null} parent
 */
async function correctParent(store, line, parent) {
  await store.correct({ type: "ParentCorrected", line, parent });
  store.select(line);
}

/**
 * @param {TreeNode[]} nodes
 * @param {number} at
 */
function likelyParents(nodes, at) {
  const earlier = nodes.slice(0, Math.max(0, at));
  const recent = earlier.filter((node) => !node.folded).slice(-OFFERED_PARENTS);
  const parent = earlier.findLast((node) => node.id === nodes[at].parent);
  return parent && !recent.includes(parent) ? [parent, ...recent.slice(1)] : recent;
}

/**
 * @param {Store} store
 * @param {string} talk
 * @param {TreeNode} node
 * @param {AbortSignal} signal
 */
function actions(store, talk, node, signal) {
  const look = "quiet icon-only";
  const audible = node.audio !== null && store.canListen;
  const replay = () => {
    store.select(null);
    store.seek(node.time, 1);
  };
  return h(
    "div",
    { class: "editor-actions" },
    audible && button(t.listen, () => playLine(store, node.id, signal), { icon: "sound" }),
    store.canEdit && button(t.edit, () => editWords(store, node), { icon: "edit" }),
    h("span", { class: "grow" }),
    store.canEdit &&
      button(t.bookmarkLine, () => bookmark(store, talk, node.time), { icon: "bookmark", look }),
    button(t.replayFrom, replay, { icon: "replay", look: store.canEdit ? look : "" }),
    button(common.close, () => store.select(null), { icon: "close", look }),
  );
}

/**
 * @param {Store} store
 * @param {TreeNode} node
 */
function editWords(store, node) {
  const words = h("textarea", { rows: 5, "aria-label": t.editWords, autofocus: true });
  words.value = node.pieces.join("");
  words.addEventListener("keydown", (event) => {
    // Enter also confirms a conversion in Japanese input, which Safari reports only as key 229.
    if (event.key !== "Enter" || event.isComposing || event.keyCode === 229) return;
    event.preventDefault();
    words.form?.requestSubmit();
  });
  openForm(t.editWords, [words, h("p", { class: "hint" }, t.emptyRemoves)], common.save, () =>
    store.correct({ type: "TextCorrected", line: node.id, text: words.value.trim() }),
  );
}

/**
 * @param {Store} store
 * @param {string} talk
 * @param {TreeNode} node
 * @param {string[]} members
 */
function speakerChoice(store, talk, node, members) {
  const chips = members.map((person) => {
    const speaker = speakerOf(store, talk, person);
    const chosen = person === node.speaker;
    const onclick = () =>
      chosen || store.correct({ type: "SpeakerCorrected", line: node.id, speaker: person });
    const attributes = { type: "button", class: "chip", "aria-pressed": chosen, onclick };
    return h("button", attributes, avatar(speaker), speaker.name);
  });
  return choice(t.saidBy, "", h("div", { class: "chips" }, chips));
}

/**
 * @param {Store} store
 * @param {string} talk
 * @param {TreeNode} node
 * @param {TreeNode[]} parents
 * @param {(line: string) => void} pick
 */
function parentChoice(store, talk, node, parents, pick) {
  /** @type {(sign: Element, label: string, chosen: boolean, act: () => unknown) => HTMLElement} */
  const option = (sign, label, chosen, onclick) =>
    h(
      "button",
      { type: "button", class: "option", "aria-pressed": chosen, onclick },
      sign,
      h("span", { class: "grow one-line" }, label),
      chosen && icon("check"),
    );
  const options = parents.map((parent) =>
    option(
      avatar(speakerOf(store, talk, parent.speaker)),
      parent.pieces.join(""),
      parent.id === node.parent,
      () => correctParent(store, node.id, parent.id),
    ),
  );
  const sure = node.parent && node.probability !== null ? t.sure(node.probability) : "";
  return choice(
    t.answers,
    node.corrected.includes("parent") ? t.corrected : sure,
    h(
      "div",
      {},
      options,
      option(icon("tree"), t.nothingAnswered, node.kind === "start", () =>
        correctParent(store, node.id, null),
      ),
      parents.length > 0 && option(icon("more"), t.anotherLine, false, () => pick(node.id)),
    ),
  );
}

/**
 * @param {string} label
 * @param {string} note
 * @param {HTMLElement} options
 */
function choice(label, note, options) {
  const head = h("div", { class: "row hint" }, h("b", { class: "grow" }, label), note);
  return h("div", { class: "choice", role: "group", "aria-label": label }, head, options);
}
