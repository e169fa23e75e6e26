/** @import { Store } from "../kit/store.js" */
import { askText } from "../kit/dialog.js";
import { clock } from "../kit/i18n.js";
import { toast } from "../kit/toast.js";
import { t } from "./strings.js";

/**
 * One tap, with nothing to type: the teacher is in the middle of a lesson.
 * @param {Store} store
 * @param {string | null} talk
 * @param {number} time
 */
export async function bookmark(store, talk, time) {
  if (!(await store.command({ type: "Bookmark", talk, time }))) return;
  toast(t.bookmarked(clock(time)), noteChoice(store, talk, time));
}

/**
 * The offer of a bookmark with words, for a toast or a menu.
 * @param {Store} store
 * @param {string | null} talk
 * @param {number} time
 */
export function noteChoice(store, talk, time) {
  const save = async (/** @type {string} */ note) => {
    const done = await store.command({ type: "Bookmark", talk, time, note });
    if (done) toast(t.bookmarked(clock(time)));
    return done;
  };
  return { label: t.addNote, act: () => askText(t.addNote, t.note(clock(time)), "", save) };
}
