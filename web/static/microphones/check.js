/** Before the lesson: can a pupil's device reach the laptop, and use its microphone? */

import { socketUrl } from "../kit/api.js";
import { button } from "../kit/controls.js";
import { fill, h } from "../kit/dom.js";
import { icon } from "../kit/icons.js";
import { Capture, isSecure, levelOf, obstacleOf } from "./capture.js";
import { t } from "./join-strings.js";

const SOCKET_MS = 10_000;
const SPEECH_LEVEL = 0.25;

/** @param {AbortSignal} signal */
export function deviceCheck(signal) {
  const [page, secure, socket, sound] = [h("li"), h("li"), h("li"), h("li")];
  mark(page, true, t.checkPage);
  mark(secure, isSecure(), t.checkSecure, !isSecure() && t.obstacles.insecure.hint);
  mark(socket, null, t.checkSocket);
  socketOpens().then((opens) => mark(socket, opens, t.checkSocket, !opens && t.checkSocketHint));

  const listen = async () => {
    mark(sound, null, t.checkSound, t.saySomething);
    try {
      const capture = await Capture.open(({ samples }) => {
        if (levelOf(samples) < SPEECH_LEVEL) return;
        mark(sound, true, t.checkSound, capture.label);
        capture.close();
      });
      signal.addEventListener("abort", () => capture.close());
    } catch (error) {
      mark(sound, false, t.checkSound, t.obstacles[obstacleOf(error)].hint);
      sound.append(button(t.tryAgain, listen));
    }
  };
  fill(sound, button(t.testMicrophone, listen, { icon: "microphone", look: "primary large" }));
  return h(
    "div",
    { class: "stack join-form" },
    h("h1", {}, t.checkTitle),
    h("p", { class: "hint" }, t.checkHint),
    h(
      "ul",
      { class: "card stack join-checks", "aria-live": "polite" },
      page,
      secure,
      socket,
      sound,
    ),
  );
}

/**
 * @param {HTMLElement} row
 * @param {boolean | null} passed null while it is being tried
 * @param {string} label
 * @param {string | false} [hint]
 */
function mark(row, passed, label, hint) {
  const look = passed ? "badge good" : "badge danger";
  const verdict =
    passed === null
      ? h("span", { class: "spinner" })
      : h("span", { class: look }, icon(passed ? "check" : "close"), passed ? t.yes : t.no);
  const words = h("div", { class: "grow" }, label, hint && h("p", { class: "hint" }, hint));
  fill(row, words, verdict);
}

/** @returns {Promise<boolean>} */
function socketOpens() {
  return new Promise((resolve) => {
    const socket = new WebSocket(socketUrl("/api/reach"));
    socket.onopen = () => resolve(true);
    socket.onclose = () => resolve(false);
    setTimeout(() => resolve(false), SOCKET_MS);
  });
}
