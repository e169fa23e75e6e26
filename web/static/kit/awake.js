/** Keeps the screen on, and with it the device: one that sleeps stops hearing. */

import { whenChanged } from "./dom.js";

/**
 * The browser lets go of the lock whenever the page is hidden, and may refuse it on a low battery.
 * Safari gives the first one only just after a tap, so every tap asks again.
 * @param {AbortSignal} signal
 * @returns {(wanted: boolean) => void}
 */
export function wakeLock(signal) {
  /** @type {WakeLockSentinel | undefined} */
  let lock;
  let wanted = false;
  const ask = async () => {
    if (!wanted || document.hidden || (lock && !lock.released)) return;
    const given = await navigator.wakeLock?.request("screen").catch(() => undefined);
    if (!given) return;
    lock?.release();
    lock = given;
    if (!wanted) lock.release();
  };
  const want = whenChanged((/** @type {boolean} */ now) => {
    wanted = now;
    if (wanted) ask();
    else lock?.release();
  });
  document.addEventListener("visibilitychange", ask, { signal });
  document.addEventListener("click", ask, { signal });
  signal.addEventListener("abort", () => want(false));
  return want;
}
