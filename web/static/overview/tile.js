/** One group at a glance. Its size and place never change. */

/** @import { Store } from "../kit/store.js" */
import { fill, h } from "../kit/dom.js";
import { speakerOf, worded } from "../kit/speakers.js";
import { activityBadge, activityOf, seatRow } from "./activity.js";
import { shape } from "./shape.js";
import { stanceLine } from "./stances.js";
import { t } from "./strings.js";

/**
 * @param {Store} store
 * @param {string} talk
 * @param {string} href
 * @param {AbortSignal} signal
 */
export function tileLink(store, talk, href, signal) {
  const name = h("h3", { class: "grow one-line" });
  const count = h("span", { class: "hint" });
  const body = h("div", { class: "tile-body" });
  const [badge, seats] = [activityBadge(), seatRow(store, talk)];
  const head = h("div", { class: "tile-head" }, name, count, badge.element);
  const element = h("a", { class: "tile", href }, head, body, seats.element);

  function drawBody() {
    const [tile, debate] = [store.tiles.get(talk), store.debates.get(talk)];
    if (!tile) return;
    name.textContent = tile.name;
    count.textContent = t.lines(tile.lines);
    if (tile.motion !== null) {
      fill(body, h("p", { class: "one-line" }, tile.motion), debate && stanceLine(debate));
    } else if (tile.idea) {
      const speaker = speakerOf(store, talk, tile.idea.speaker);
      const by = h("span", { class: "speaker-name", "data-seat": speaker.seat }, speaker.name);
      const named = speaker.seat !== "shared" && [by, " "];
      const idea = h("p", { class: "idea" }, named, worded(tile.idea.pieces));
      fill(body, idea, shape(store, talk, tile.shape));
    } else {
      const nothing = store.header?.finished && !store.moment.replaying ? t.nothing : t.nothingYet;
      fill(body, tile.recorded && h("p", { class: "hint" }, nothing));
    }
  }

  store.subscribe((change) => {
    if (change.all || change.tiles.has(talk) || change.debates.has(talk)) drawBody();
    const activity = activityOf(store, talk);
    badge.draw(activity);
    seats.refresh();
    count.hidden = activity !== null;
    const look = `tile ${activity?.tone ?? ""}`;
    if (element.className !== look) element.className = look;
    if (element.dataset.state !== activity?.state) element.dataset.state = activity?.state ?? "";
  }, signal);
  return element;
}

/**
 * A debate that runs beside the talk on screen, one tap away.
 * @param {Store} store
 * @param {string} talk
 * @param {string} href
 * @param {AbortSignal} signal
 */
export function debateGlance(store, talk, href, signal) {
  const element = h("a", { class: "glance", href });
  store.subscribe((change) => {
    const debate = store.debates.get(talk);
    if (!debate || !(change.all || change.debates.has(talk))) return;
    fill(
      element,
      h("span", { class: "row" }, h("b", { class: "grow" }, t.debateScore), h("span", {}, t.open)),
      h("span", { class: "hint one-line" }, debate.motion),
      stanceLine(debate),
    );
  }, signal);
  return element;
}
