/** A new phase: the server proposes a jigsaw, which the teacher takes or adjusts. */

/** @import { Regrouped } from "../kit/protocol.js" */
/** @import { Store } from "../kit/store.js" */
import { field } from "../kit/controls.js";
import { openForm } from "../kit/dialog.js";
import { h } from "../kit/dom.js";
import { t as common } from "../kit/strings.js";
import { attempt } from "../kit/toast.js";
import { GroupBoard } from "../lesson/groups.js";
import { t as lesson } from "../lesson/strings.js";
import { link } from "./places.js";
import { t } from "./strings.js";

/** @param {Store} store */
export async function openRegroup(store) {
  const board = await proposal(store, false);
  if (!board) return;
  const phase = t.phase((store.header?.phases.length ?? 0) + 1);
  const name = h("input", { placeholder: phase, maxlength: 200 });
  const regroup = async () => {
    const groups = arranged(board).filter((group) => group.members.length);
    const done = await store.command({ type: "Regroup", name: name.value.trim(), groups });
    if (done) location.assign(link({}));
    return done;
  };
  const body = [...explained(board, t.regroupHint), field(t.phaseName, name)];
  openForm(t.regroup, body, t.regroupNow, regroup, { wide: true });
}

/**
 * The night before, so that Regroup needs no thought in the lesson.
 * @param {Store} store
 */
export async function openGroupPlan(store) {
  const board = await proposal(store, true);
  if (!board) return;
  const save = () =>
    store.command({ type: "PlanGroups", groups: arranged(board).map((group) => group.members) });
  openForm(t.planGroups, explained(board, t.planGroupsHint), common.save, save, { wide: true });
}

/**
 * @param {Store} store
 * @param {boolean} planning a plan keeps only who sits together
 */
async function proposal(store, planning) {
  /** @type {Regrouped[] | null} */
  const proposed = await attempt(store.get("/jigsaw"));
  if (!proposed || !store.header) return null;
  const { people } = store.header;
  const board = new GroupBoard();
  board.namesAreFixed = planning;
  board.draw(
    proposed.map((group) => ({
      name: group.name,
      members: group.members.map((id) => ({ id, name: people[id].name })),
    })),
  );
  return board;
}

/** @param {GroupBoard} board */
function arranged(board) {
  return board.groups.map(({ name, members }) => ({ name, members: members.map(({ id }) => id) }));
}

/**
 * @param {GroupBoard} board
 * @param {string} hint
 */
function explained(board, hint) {
  return [h("p", {}, hint), board.element, h("p", { class: "hint" }, lesson.arrangeHint)];
}
