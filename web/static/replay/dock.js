/** Play, pause, speed and the scrubber. In a live session it shows only while looking back. */

/** @import { Store } from "../kit/store.js" */
import { button, select } from "../kit/controls.js";
import { fill, h, shortcuts, whenChanged } from "../kit/dom.js";
import { clock } from "../kit/i18n.js";
import { icon } from "../kit/icons.js";
import { query } from "../kit/router.js";
import { scrubber } from "./scrubber.js";
import { playInStep } from "./sound.js";
import { t } from "./strings.js";

const SPEEDS = [0.5, 1, 1.5, 2, 4, 8, 16];

/**
 * @param {Store} store
 * @param {() => string | null} openTalk
 * @param {AbortSignal} signal
 */
export function replayDock(store, openTalk, signal) {
  const asked = Math.max(0, Number(query().get("play"))) || 1;
  const speeds = [...new Set([...SPEEDS, asked])].sort((one, other) => one - other);
  const speed = select(
    speeds.map((each) => [String(each), `${each}×`]),
    String(asked),
  );
  speed.ariaLabel = t.speed;
  speed.addEventListener(
    "change",
    () => isPlaying() && store.seek(store.now(), Number(speed.value)),
  );
  const isPlaying = () => store.moment.replaying && store.moment.speed > 0;
  const toggle = () => {
    if (element.hidden) return;
    if (!isPlaying()) store.select(null);
    store.seek(store.moment.replaying ? store.now() : 0, isPlaying() ? 0 : Number(speed.value));
  };
  shortcuts({ k: toggle }, signal);

  const play = button(t.play, toggle, { icon: "play", look: "primary icon-only play" });
  const time = h("time");
  const sound = button(t.sound, toggleSound, { icon: "sound", look: "quiet icon-only" });
  const toEnd = button(t.toEnd, () => store.seek(null), { look: "quiet" });
  const element = h(
    "footer",
    { class: "dock" },
    play,
    time,
    scrubber(store, openTalk, signal),
    speed,
    sound,
    toEnd,
  );

  let silent = false;
  let sounding = new AbortController();
  signal.addEventListener("abort", () => sounding.abort());
  const follow = whenChanged((/** @type {string | null} */ talk) => {
    sounding.abort();
    sounding = new AbortController();
    if (talk) playInStep(store, talk, sounding.signal);
  });
  function toggleSound() {
    silent = !silent;
    fill(sound, icon(silent ? "silent" : "sound"));
    sound.ariaLabel = sound.title = silent ? t.soundOn : t.sound;
    refresh();
  }
  const drawPlay = whenChanged(
    (/** @type {boolean} */ playing, /** @type {boolean} */ finished) => {
      fill(play, icon(playing ? "pause" : "play"));
      play.ariaLabel = play.title = playing ? t.pause : t.play;
      toEnd.textContent = finished ? t.toEnd : t.toLive;
    },
  );
  const drawTime = whenChanged((/** @type {string} */ now, /** @type {string} */ length) =>
    fill(time, now, h("span", {}, ` / ${length}`)),
  );
  function refresh() {
    const { now, seconds, replaying } = store.moment;
    const audible = store.canListen && openTalk() !== null;
    element.hidden = !replaying && (store.isLive || (!seconds && !!store.header?.finished));
    sound.hidden = !audible;
    toEnd.disabled = !replaying;
    play.disabled = !seconds;
    drawPlay(isPlaying(), store.header?.finished ?? true);
    drawTime(clock(now), clock(seconds));
    follow(audible && replaying && !silent ? openTalk() : null);
  }
  store.subscribe(refresh, signal);
  return element;
}
