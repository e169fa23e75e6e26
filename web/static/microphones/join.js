/** The pupil's page: a code if the link had none, then a seat, then the microphone. */

/** @import { Child } from "../kit/dom.js" */
/** @import { Seating } from "./protocol.js" */
/** @import { Place } from "./speaking.js" */
/** @import { Ending } from "./uplink.js" */
import { ApiError, get } from "../kit/api.js";
import { button, emptyState, field } from "../kit/controls.js";
import { fill, h, whenChanged } from "../kit/dom.js";
import { preferenceButtons } from "../kit/preferences.js";
import { isSecure } from "./capture.js";
import { deviceCheck } from "./check.js";
import { t } from "./join-strings.js";
import { seatPicker } from "./seats.js";
import { forgetPlace, obstacleView, rememberedPlace, speaking } from "./speaking.js";

const REFRESH_MS = 2000;

const query = new URLSearchParams(location.search);
const main = h("main");
let screen = new AbortController();

/** @param {(signal: AbortSignal) => Child} draw its signal aborts at the next screen */
function show(draw) {
  screen.abort();
  screen = new AbortController();
  fill(main, draw(screen.signal));
}

/** @param {string} [notice] why this device is choosing again */
function choose(notice) {
  show((signal) => {
    const view = h("div", { class: "stack grow" });
    const draw = whenChanged((/** @type {Seating | number} */ reply) =>
      fill(view, typeof reply === "number" ? refusal(reply) : seatPicker(reply, sit, notice)),
    );
    const refresh = async () => {
      /** @type {Seating | number} */
      const reply = await get("/api/seats").catch((error) =>
        error instanceof ApiError ? error.status : 0,
      );
      if (signal.aborted) return;
      const place = rememberedPlace();
      if (typeof reply !== "number" && reply.key) return withKey(reply.key);
      if (typeof reply !== "number" && place?.session === reply.session) return sit(place, false);
      draw(reply);
      // Asking again with a wrong code would count as guessing.
      if (reply !== 401 && reply !== 429) setTimeout(refresh, REFRESH_MS);
    };
    refresh();
    return view;
  });
}

/**
 * @param {Place} place
 * @param {boolean} take
 */
function sit(place, take) {
  show((signal) => speaking(place, take, leave, signal));
}

/** @param {Ending} [ending] */
function leave(ending) {
  // After "taken", another tab on this device may be the one that has the seat.
  if (ending !== "taken") forgetPlace();
  if (ending === "over") show(() => emptyState("check", t.over, h("p", {}, t.overHint)));
  else if (ending === "withdrawn") show(() => codeForm(t.withdrawn));
  else if (ending === "taken") show(() => emptyState("person", t.taken, chooseAgain()));
  else choose(ending && t.unseated);
}

function chooseAgain() {
  return button(t.chooseAgain, () => leave(), { look: "primary large" });
}

/** @param {number} status */
function refusal(status) {
  if (status === 404) return emptyState("hourglass", t.notOpen, h("p", {}, t.notOpenHint));
  if (status === 429) return codeForm(t.tooManyCodes);
  if (status === 401 || status === 403) return codeForm(query.has("key") ? t.wrongCode : "");
  return emptyState("unplugged", t.unreachable, h("p", {}, t.unreachableHint));
}

/** @param {string} trouble */
function codeForm(trouble) {
  const input = h("input", {
    class: "join-code",
    required: true,
    autofocus: true,
    maxlength: 12,
    autocomplete: "off",
    autocapitalize: "characters",
    spellcheck: "false",
  });
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    withKey(input.value);
  };
  return h(
    "form",
    { class: "stack join-form", onsubmit },
    h("h1", {}, t.join),
    trouble && h("p", { class: "notice warning", role: "alert" }, trouble),
    field(t.code, input, t.codeHint),
    h("button", { class: "button primary large" }, t.next),
  );
}

/** @param {string} key */
function withKey(key) {
  location.replace(`/join?${new URLSearchParams({ key })}`);
}

document.body.append(
  h(
    "header",
    { class: "row join-bar" },
    h("strong", { class: "grow" }, "talktree"),
    preferenceButtons(),
  ),
  main,
);
if (query.has("check")) show(deviceCheck);
else if (isSecure()) choose();
else show(() => obstacleView("insecure"));
