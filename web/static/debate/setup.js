/** @import { Format, RoundPlan, Summary } from "../kit/protocol.js" */
import { get, post, sessionPath } from "../kit/api.js";
import { button, check, field, select } from "../kit/controls.js";
import { fill, h } from "../kit/dom.js";
import { clock, language } from "../kit/i18n.js";
import { go, sessionRoute } from "../kit/router.js";
import { settingsFields } from "../kit/settings.js";
import { attempt } from "../kit/toast.js";
import { words } from "./form-strings.js";
import { openFormatEditor } from "./format-editor.js";
import { sideName, sideTag } from "./labels.js";
import { isVeiled, setVeiled } from "./reading.js";
import { teamFields } from "./teams.js";

const PAST_ROUNDS = 20;
const JAPANESE = /[\p{sc=Hiragana}\p{sc=Katakana}]/u;

/**
 * The new-round form, with its own h1.
 * @param {RoundPlan | null} plan a past round to start from
 */
export async function roundSetup(plan) {
  const [formats, { sessions }] = await Promise.all([get("/api/formats"), get("/api/sessions")]);
  const body = h("div");
  /** @param {RoundPlan | null} from */
  const show = (from) => {
    fill(body, roundForm(formats, from));
    requestAnimationFrame(() => body.querySelector("input")?.select());
  };
  show(plan);
  const reuse = h("div", {}, pastRounds(sessions, show));
  return h(
    "div",
    { class: "stack round-setup" },
    h("div", { class: "row" }, h("h1", { class: "grow" }, words.newRound), reuse),
    body,
  );
}

/**
 * @param {Summary[]} sessions
 * @param {(plan: RoundPlan) => unknown} choose
 */
function pastRounds(sessions, choose) {
  const rounds = sessions
    .filter((each) => each.debate && each.origin === "live" && !each.problem)
    .slice(0, PAST_ROUNDS);
  if (!rounds.length) return null;
  /** @type {[string, string][]} */
  const choices = rounds.map(({ id, title, created }) => [
    id,
    `${new Date(created).toLocaleDateString(language)} ${title}`,
  ]);
  const chooser = select([["", words.reuse], ...choices]);
  chooser.setAttribute("aria-label", words.reuse);
  chooser.addEventListener("change", async () => {
    const plan = chooser.value && (await attempt(get(sessionPath(chooser.value, "/plan"))));
    if (plan) choose(plan);
  });
  return chooser;
}

/**
 * @param {Format[]} formats
 * @param {RoundPlan | null} plan
 */
function roundForm(formats, plan) {
  const motion = h("input", {
    class: "setup-motion",
    value: plan?.motion,
    required: true,
    maxlength: 2000,
    placeholder: words.motionExample,
  });
  const settings = settingsFields(plan?.settings);
  if (!plan) followMotion(motion, settings.language);
  const teams = teamFields(plan?.names ?? {});
  const format = formatField(formats, plan?.format ?? "pda", teams.show);
  const [one, each] = [false, true].map((value) =>
    h("input", { type: "radio", name: "microphones", checked: value === !!plan?.microphone_each }),
  );
  const veil = h("input", { type: "checkbox", checked: isVeiled() });

  const create = async () => {
    if (!form.reportValidity()) return;
    /** @type {RoundPlan} */
    const asked = {
      type: "RoundPlan",
      settings: {
        ...plan?.settings,
        ...settings.read(),
        title: [...motion.value.trim()].slice(0, 200).join(""),
      },
      motion: motion.value,
      format: format.read(),
      names: teams.read(),
      microphone_each: !!each?.checked,
    };
    const made = await attempt(post("/api/sessions", asked));
    if (!made) return;
    setVeiled(veil.checked);
    go(sessionRoute(made.id));
  };
  const submit = button(words.create, create, { look: "primary large" });
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    submit.click();
  };
  const microphones = h(
    "div",
    { class: "fields", role: "radiogroup", "aria-label": words.microphones },
    one && check(words.oneMicrophone, one, words.oneMicrophoneHint),
    each && check(words.microphoneEach, each, words.microphoneEachHint),
  );
  const form = h(
    "form",
    { class: "stack", onsubmit },
    h(
      "section",
      { class: "card stack" },
      field(words.motion, motion),
      h("div", { class: "setup-format" }, format.element, format.add, settings.language),
      format.order,
    ),
    teams.element,
    h(
      "section",
      { class: "card stack" },
      h("h2", {}, words.microphones),
      microphones,
      h(
        "div",
        { class: "fields setup-choices" },
        settings.keepAudio,
        check(words.hideScores, veil, words.hideScoresHint),
      ),
      h("div", { class: "fields" }, settings.expires, h("span")),
      settings.advanced,
    ),
    h("div", { class: "row setup-submit" }, h("p", { class: "hint grow" }, words.consent), submit),
    h("button", { hidden: true }),
  );
  return form;
}

/**
 * Japanese clubs mostly debate in English, so the motion is a better guide than the interface.
 * @param {HTMLInputElement} motion
 * @param {HTMLElement} spoken the language's field
 */
function followMotion(motion, spoken) {
  const chooser = spoken.querySelector("select");
  if (!chooser || new URLSearchParams(location.search).has("language")) return;
  const follow = () => {
    chooser.value = JAPANESE.test(motion.value) ? "ja" : "en";
  };
  follow();
  motion.addEventListener("input", follow);
  chooser.addEventListener("change", () => motion.removeEventListener("input", follow));
}

/**
 * @param {Format[]} formats
 * @param {string} first
 * @param {(format: Format) => void} chosen
 */
function formatField(formats, first, chosen) {
  const name = (/** @type {Format} */ format) =>
    format.id === "free" ? words.freeOrder : format.name;
  const chooser = select(
    formats.map((format) => [format.id, name(format)]),
    first,
  );
  const order = h("ol", { class: "setup-order" });
  const current = () => /** @type {Format} */ (formats.find(({ id }) => id === chooser.value));
  const draw = () => {
    const { slots, sides } = current();
    const speeches = slots.map(({ role, title, side, minutes }) => {
      const time = minutes && h("time", { class: "hint" }, clock(minutes * 60));
      return h("li", { title: `${title} (${sideName(sides, side)})` }, sideTag(role, side), time);
    });
    fill(order, slots.length ? speeches : h("li", { class: "hint" }, words.freeHint));
    chosen(current());
  };
  const added = (/** @type {Format} */ format) => {
    formats.push(format);
    chooser.append(h("option", { value: format.id }, format.name));
    chooser.value = format.id;
    draw();
  };
  chooser.addEventListener("change", draw);
  draw();
  return {
    element: field(words.format, chooser),
    add: button(words.addFormat, () => openFormatEditor(current(), formats, added), {
      icon: "plus",
    }),
    order,
    read: () => chooser.value,
  };
}
