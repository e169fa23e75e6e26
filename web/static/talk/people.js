/** How each member took part, in seating order. Nobody is ranked. */

/** @import { Contribution } from "../kit/protocol.js" */
/** @import { Speaker } from "../kit/speakers.js" */
/** @import { Store } from "../kit/store.js" */
import { button } from "../kit/controls.js";
import { fill, h, svg, whenChanged } from "../kit/dom.js";
import { avatar, speakerOf } from "../kit/speakers.js";
import { t } from "./strings.js";

const RING = { width: 280, height: 210, radius: 80, most: 8, seat: 17, bow: 15 };

/** @typedef {Contribution & {speaker: Speaker, heard: boolean}} Member */

/**
 * @param {Store} store
 * @param {string} talk
 * @param {(person: string) => void} follow
 * @param {AbortSignal} signal
 */
export function peoplePanel(store, talk, follow, signal) {
  const element = h("div", { class: "people stack" });
  const draw = whenChanged((/** @type {Member[]} */ members) =>
    fill(
      element,
      !members.length && h("p", { class: "hint" }, t.unnamedTurns),
      members.length > 1 && members.length <= RING.most && ring(members),
      members.map((member) => card(member, members, follow)),
      members.length > 0 && h("p", { class: "hint" }, t.notARanking),
    ),
  );
  store.subscribe(() => {
    const { nodes = [], contributions = [] } = store.trees.get(talk) ?? {};
    const members = contributions
      .map((each) => ({
        ...each,
        speaker: speakerOf(store, talk, each.person),
        heard: nodes.some((node) => node.speaker === each.person),
      }))
      .filter(({ speaker }) => speaker.seat !== "shared");
    draw(members);
  }, signal);
  return element;
}

/**
 * @param {Member} member
 * @param {Member[]} members
 * @param {(person: string) => void} follow
 */
function card(
  { person, speaker, heard, started, answered, gathered, replied_to },
  members,
  follow,
) {
  /** @type {(count: number, label: string) => HTMLElement} */
  const figure = (count, label) =>
    h("div", {}, h("b", {}, count ? `${count}×` : "–"), h("span", {}, label));
  const partners = members
    .filter((other) => replied_to[other.person])
    .map((other) => `${other.speaker.name} ×${replied_to[other.person]}`);
  return h(
    "section",
    { class: "member", "data-seat": speaker.seat },
    h(
      "div",
      { class: "row" },
      avatar(speaker),
      h("h3", { class: "grow one-line" }, speaker.name),
      button(t.follow(speaker.name), () => follow(person), {
        icon: "search",
        look: "quiet icon-only",
      }),
    ),
    !heard && h("p", { class: "hint" }, t.notHeard),
    heard &&
      h(
        "div",
        { class: "member-figures" },
        figure(started, t.started),
        figure(answered, t.answered),
        figure(gathered, t.gathered),
      ),
    partners.length > 0 && h("p", { class: "hint" }, t.repliedTo(partners.join(", "))),
  );
}

/**
 * Arrows go from whoever answered, and thicken with each answer.
 * @param {Member[]} members
 */
function ring(members) {
  const turn = members.length === 2 ? Math.PI / 2 : 0;
  const seats = members.map((member, index) => {
    const angle = turn + (2 * Math.PI * index) / members.length;
    const x = RING.width / 2 + 1.25 * RING.radius * Math.sin(angle);
    return { member, x, y: RING.height / 2 - RING.radius * Math.cos(angle) };
  });
  const most = Math.max(4, ...members.flatMap((member) => Object.values(member.replied_to)));
  const arrows = seats.flatMap((from) =>
    seats.map((to) => {
      const count = from.member.replied_to[to.member.person];
      if (!count) return null;
      const length = Math.hypot(to.x - from.x, to.y - from.y);
      const degrees = (Math.atan2(to.y - from.y, to.x - from.x) * 180) / Math.PI;
      const [near, far, width] = [RING.seat + 5, length - RING.seat - 12, 1 + (4 * count) / most];
      const transform = `translate(${from.x} ${from.y}) rotate(${degrees})`;
      return svg(
        "g",
        { class: "arrow", "data-seat": from.member.speaker.seat, transform },
        svg("path", { d: `M${near} 7Q${length / 2} ${RING.bow} ${far} 7`, "stroke-width": width }),
        svg("polygon", { points: `${far - 2},1.5 ${far + 8},6 ${far - 1},12.5` }),
      );
    }),
  );
  const heads = seats.map(({ member: { speaker }, x, y }) =>
    svg(
      "g",
      { "data-seat": speaker.seat },
      svg("circle", { cx: x, cy: y, r: RING.seat }),
      svg("text", { x, y }, speaker.initial),
    ),
  );
  const height = Math.max(...seats.map(({ y }) => y)) + RING.seat + 8;
  return h(
    "figure",
    { class: "ring" },
    h("figcaption", {}, h("h3", {}, t.whoAnswered)),
    svg("svg", { viewBox: `0 0 ${RING.width} ${height}`, "aria-hidden": true }, arrows, heads),
  );
}
