/** A passage's words, and what a judge can do with it. */

/** @import { MenuItem } from "../kit/dialog.js" */
/** @import { PassageView, SpeechView } from "../kit/protocol.js" */
/** @import { Reading } from "./reading.js" */
import { h } from "../kit/dom.js";
import { icon } from "../kit/icons.js";
import { worded } from "../kit/speakers.js";
import { noteChoice } from "../replay/bookmarks.js";
import { startSpeechAt } from "./boundary.js";
import { cellName, SIDES, sideName } from "./labels.js";
import { t } from "./strings.js";

const LONGEST_CHOICE = 32;

/** @typedef {PassageView & {asked: boolean}} Passage `asked` is the other side's interjection */

/**
 * @param {SpeechView} speech
 * @param {string | null} point null gives the words on no point, with the interjections
 * @returns {Passage[]}
 */
export function passagesOn(speech, point) {
  const own = speech.passages
    .filter((each) => each.point === point)
    .map((each) => ({ ...each, asked: false }));
  const asked = point ? [] : speech.interjections.map((each) => ({ ...each, asked: true }));
  return [...own, ...asked].sort((one, other) => one.time - other.time);
}

/** @param {Passage} passage */
export function passageWords({ pieces, asked, late, moved, new_matter }) {
  return [
    asked && h("b", { class: "passage-flag", title: t.ask }, t.asked),
    late && h("b", { class: "passage-flag late", title: t.lateHint }, t.late),
    new_matter && h("b", { class: "passage-flag late", title: t.flagged }, t.newMatter),
    moved && h("b", { class: "passage-flag", role: "img", title: t.movedByHand }, icon("edit")),
    ...worded(pieces),
  ];
}

/**
 * @param {Reading} reading
 * @param {number} speech
 * @param {Passage} passage
 * @returns {(MenuItem | "-" | false)[]}
 */
export function passageChoices(reading, speech, passage) {
  const { store, talk, view } = reading;
  const column = view?.speeches[speech];
  if (!view || !column) return [];
  const { line, sentence, time, asked, new_matter } = passage;
  /** @type {(point: string, label: string) => MenuItem} */
  const move = (point, label) => ({
    label,
    act: () =>
      store.correct(
        { type: "PointCorrected", line, points: { [sentence]: point } },
        t.moved(point),
      ),
  });
  const others = view.points.filter(({ id }) => id !== passage.point);
  const fresh = SIDES.filter((side) => side === (column.side ?? side)).map((side) => {
    const numbers = view.points
      .filter((point) => point.side === side)
      .map(({ id }) => Number(id.slice(1)));
    return move(
      `${side === "gov" ? "G" : "O"}${Math.max(0, ...numbers) + 1}`,
      t.newPoint(sideName(view.sides, side)),
    );
  });
  const moves = [
    ...others.map(({ id }) => move(id, t.moveTo(shortened(cellName(view, id))))),
    ...fresh,
  ];

  const interject = () =>
    store.correct({ type: "InterjectionCorrected", line, interjected: !asked });
  const next = view.speeches[speech + 1]?.role ?? (view.free_order && t.speech(String(speech + 2)));
  const end = store.trees.get(talk)?.nodes.find((node) => node.id === line)?.end;
  const endHere = () =>
    store.correct({ type: "SpeechEnded", talk, speech, time: end ?? time }, t.boundaryMoved);
  const flag = () =>
    store.correct(
      { type: "NewMatterFlagged", line, sentence, flagged: !new_matter },
      new_matter ? undefined : t.flagged,
    );
  const canInterject = view.one_microphone && view.interjection_s > 0 && !!column.side;
  return [
    ...(asked ? [] : moves),
    "-",
    !asked && { label: new_matter ? t.unflag : t.flag, act: flag },
    noteChoice(store, talk, time),
    "-",
    canInterject && { label: asked ? t.unmakeAsked : t.makeAsked, act: interject },
    !!next && { label: t.startsHere(next), act: () => startSpeechAt(reading, speech + 1, time) },
    end != null && { label: t.endsHere(column.role), act: endHere },
  ];
}

/** @param {string} text */
function shortened(text) {
  return text.length > LONGEST_CHOICE ? `${text.slice(0, LONGEST_CHOICE).trimEnd()}…` : text;
}
