/** The first screen: ways to begin, and the sessions on this computer. */

/** @import { IconName } from "../kit/icons.js" */
/** @import { Summary } from "../kit/protocol.js" */
import { get } from "../kit/api.js";
import { button, emptyState } from "../kit/controls.js";
import { openMenu } from "../kit/dialog.js";
import { fill, h, whenChanged } from "../kit/dom.js";
import { clock, language } from "../kit/i18n.js";
import { icon } from "../kit/icons.js";
import { reason } from "../kit/reasons.js";
import { go, sessionRoute } from "../kit/router.js";
import { t as common } from "../kit/strings.js";
import { eraseSession } from "../session/erasing.js";
import { chooseFiles, dropZone } from "./files.js";
import { framed } from "./frame.js";
import { openImport } from "./importing.js";
import { t } from "./strings.js";

const REFRESH_MS = 5000;
const WHEN = new Intl.DateTimeFormat(language, { dateStyle: "medium", timeStyle: "short" });
const DAY = new Intl.DateTimeFormat(language, { dateStyle: "medium", timeZone: "UTC" });

/** @param {AbortSignal} signal */
export async function home(signal) {
  const list = h("section", { class: "stack" });
  const draw = whenChanged(
    (/** @type {Summary[]} */ sessions, /** @type {string | null} */ live) => {
      const first = sessions.toSorted((one, other) => +(other.id === live) - +(one.id === live));
      const rows = first.map((session) => sessionRow(session, session.id === live, refresh));
      const none = emptyState("tree", t.noSessions, h("p", {}, t.noSessionsHint));
      const shelf = rows.length
        ? h("ul", { class: "card shelf" }, rows)
        : h("div", { class: "card" }, none);
      fill(
        list,
        h("h2", {}, t.sessions),
        shelf,
        h("p", { class: "row hint" }, icon("lock"), t.private),
      );
    },
  );
  async function refresh() {
    const { sessions, live } = await get("/api/sessions");
    draw(sessions, live);
  }
  await refresh();
  // A missed refresh is made good by the next.
  const timer = setInterval(() => document.hidden || refresh().catch(() => {}), REFRESH_MS);
  signal.addEventListener("abort", () => clearInterval(timer));

  const bringIn = (/** @type {Event} */ { currentTarget }) =>
    openMenu(/** @type {Element} */ (currentTarget), [
      { label: t.chooseFiles, icon: "file", act: () => chooseFiles(false, openImport) },
      { label: t.chooseFolder, icon: "tiles", act: () => chooseFiles(true, openImport) },
    ]);
  return framed(
    h("h1", { class: "welcome" }, t.welcome),
    h(
      "div",
      { class: "ways" },
      h("a", { class: "card way", href: "#/new/lesson" }, way("people", t.newLesson, t.lessonHint)),
      h("a", { class: "card way", href: "#/new/round" }, way("chart", t.newRound, t.roundHint)),
      h("button", { class: "card way", onclick: bringIn }, way("upload", t.bringIn, t.bringInHint)),
    ),
    list,
    dropZone(openImport, signal),
  );
}

/**
 * @param {IconName} sign
 * @param {string} title
 * @param {string} hint
 */
function way(sign, title, hint) {
  return [h("span", { class: "emblem" }, icon(sign)), h("b", {}, title), h("span", {}, hint)];
}

/**
 * @param {Summary} session
 * @param {boolean} live
 * @param {() => void} erased
 */
function sessionRow(session, live, erased) {
  const { id, problem, mirrored, debate, origin, talks, seconds } = session;
  const title = session.title || (problem ? id : debate ? t.aRound : t.aLesson);
  const facts = [
    mirrored && common.otherRoom,
    session.created && WHEN.format(new Date(session.created)),
    debate && talks === 1 ? t.aRound : talks > 1 && t.talks(talks),
    seconds >= 1 && clock(seconds),
    origin !== "live" && t[origin],
    session.expires && t.expires(DAY.format(new Date(session.expires))),
  ];
  const state = problem
    ? h("span", { class: "badge danger" }, t.unreadable)
    : live
      ? h("span", { class: "badge good" }, icon("microphone"), t.live)
      : !mirrored &&
        (!session.finished || session.waiting > 0) &&
        h("span", { class: "badge" }, t.unfinished);
  const summary = [
    h("span", { class: "emblem" }, icon(problem ? "warning" : debate ? "chart" : "tree")),
    h(
      "span",
      { class: "grow" },
      h("b", { class: "one-line" }, title),
      h("span", { class: "hint" }, problem ? reason(problem) : facts.filter(Boolean).join(" · ")),
    ),
    state,
  ];
  const reuse = () => go(`/new/${debate ? "round" : "lesson"}?from=${encodeURIComponent(id)}`);
  const more = (/** @type {Element} */ anchor) =>
    openMenu(anchor, [
      !problem && { label: debate ? t.reuseRound : t.reuseClass, icon: "copy", act: reuse },
      !mirrored && {
        label: t.erase,
        icon: "erase",
        danger: true,
        act: () => eraseSession(id, title, erased),
      },
    ]);
  return h(
    "li",
    {},
    problem ? h("div", {}, summary) : h("a", { href: `#${sessionRoute(id)}` }, summary),
    button(t.moreFor(title), more, { icon: "more", look: "quiet icon-only" }),
  );
}
