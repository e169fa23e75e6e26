/** What a group is doing this instant, and how its microphones are, in a word and a sign each. */

/** @import { IconName } from "../kit/icons.js" */
/** @import { Microphone, Tile } from "../kit/protocol.js" */
/** @import { Speaker } from "../kit/speakers.js" */
/** @import { Store } from "../kit/store.js" */
import { fill, h, whenChanged } from "../kit/dom.js";
import { clock } from "../kit/i18n.js";
import { icon } from "../kit/icons.js";
import { avatar, speakerOf } from "../kit/speakers.js";
import { t } from "./strings.js";

/** @type {Record<Exclude<Microphone, "live">, {sign: IconName, tone: string}>} */
const MICROPHONES = {
  disconnected: { sign: "unplugged", tone: "danger" },
  muted: { sign: "muted", tone: "" },
  absent: { sign: "person", tone: "" },
  unrecorded: { sign: "barred", tone: "" },
};
const FAULTS = /** @type {const} */ (["disconnected", "muted", "absent"]);

/** @typedef {{state: string, label: string, sign?: IconName, tone?: string}} Activity */

/**
 * @param {Store} store
 * @param {string} talk
 * @returns {Activity | null} null when the talk is not being listened to
 */
export function activityOf(store, talk) {
  const tile = store.tiles.get(talk);
  if (tile && !tile.recorded) return microphoneState("unrecorded");
  const { waiting = 0, delay = 0, behind } = store.pulse?.talks[talk] ?? {};
  if (behind) {
    return {
      state: "behind",
      label: t.behind(Math.round(delay)),
      sign: "hourglass",
      tone: "warning",
    };
  }
  const seats = tile ? seatsOf(store, tile).filter((seat) => !!seat) : [];
  const capture = store.header?.capture;
  if (!seats.length || capture === "ready" || capture === "ended") return null;
  if (capture === "paused") return { state: "paused", label: t.paused, sign: "pause" };
  const fault = FAULTS.find((each) => seats.some((seat) => seat.microphone === each));
  if (fault && !seats.some((seat) => seat.microphone === "live")) return microphoneState(fault);
  const silence = store.silences[talk];
  if (waiting || !silence || seats.some((seat) => seat.speaking)) {
    return { state: "talking", label: t.talking, tone: "good" };
  }
  return {
    state: "quiet",
    label: t.quiet(clock(store.moment.now - silence.since)),
    sign: "clock",
    tone: silence.unusual ? "warning" : "",
  };
}

/** A badge, and the function that keeps it true. */
export function activityBadge() {
  const element = h("span");
  const draw = whenChanged((/** @type {Activity | null} */ activity) => {
    element.hidden = !activity;
    element.className = `badge activity figures ${activity?.tone ?? ""}`;
    fill(element, activity?.sign ? icon(activity.sign) : soundBars(), activity?.label);
  });
  return { element, draw };
}

/**
 * The members, ringed while they speak and marked when their microphone is not heard.
 * @param {Store} store
 * @param {string} talk
 */
export function seatRow(store, talk) {
  const element = h("span", { class: "seats" });
  /** @typedef {{speaker: Speaker, microphone: Microphone, speaking: boolean}} Seat */
  const draw = whenChanged((/** @type {Seat[]} */ seats, /** @type {boolean} */ behind) => {
    const signs = seats.map(({ speaker, microphone, speaking }) => {
      const title = microphone === "live" ? speaker.name : `${speaker.name}: ${t[microphone]}`;
      const marked = microphone === "disconnected" || microphone === "muted";
      return h(
        "span",
        {
          class: `seat-sign ${microphone}`,
          "data-seat": speaker.seat,
          "data-speaking": speaking,
          title,
        },
        avatar(speaker),
        marked && icon(MICROPHONES[microphone].sign),
      );
    });
    const fault = FAULTS.find((each) => seats.some((seat) => seat.microphone === each));
    const [speaking, faulty] = [
      seats.filter((seat) => seat.speaking),
      seats.filter((seat) => seat.microphone === fault),
    ].map((some) => some.map((seat) => seat.speaker.name).join(", "));
    const note = fault && seats.some((seat) => seat.microphone === "live");
    const words = note
      ? `${t[fault]}: ${faulty}`
      : behind
        ? t.transcribing
        : speaking && t.speaking(speaking);
    fill(element, signs, h("span", { class: `seat-note one-line ${note ? fault : ""}` }, words));
  });
  const refresh = () => {
    const tile = store.tiles.get(talk);
    const pulses = tile ? seatsOf(store, tile) : [];
    const seats = tile?.members.map((person, index) => ({
      speaker: speakerOf(store, talk, person),
      microphone: pulses[index]?.microphone ?? "live",
      speaking: pulses[index]?.speaking ?? false,
    }));
    draw(seats ?? [], !!store.pulse?.talks[talk]?.behind);
  };
  return { element, refresh };
}

export function soundBars() {
  return h("span", { class: "sound-bars", "aria-hidden": true }, h("i"), h("i"), h("i"));
}

/** @param {keyof typeof MICROPHONES} state */
function microphoneState(state) {
  return { state, label: t[state], ...MICROPHONES[state] };
}

/**
 * @param {Store} store
 * @param {Tile} tile
 */
function seatsOf({ pulse, header }, tile) {
  const current = tile.phase === (header?.phases.length ?? 0) - 1;
  return current && pulse ? tile.members.map((person) => pulse.seats[person]) : [];
}
