/** Finds out who is looking, and shows the screen that the address names. */

/** @import { Grant } from "./kit/protocol.js" */
/** @import { Screen } from "./kit/router.js" */
import "./kit/theme.js";
import { roundSetup } from "./debate/setup.js";
import { judgeSheet } from "./debate/sheet.js";
import { get, sessionPath } from "./kit/api.js";
import { query, route, sessionRoute } from "./kit/router.js";
import { lessonSetup } from "./lesson/setup.js";
import { failure, framed } from "./library/frame.js";
import { home } from "./library/home.js";
import { sessionScreen } from "./session/screen.js";

const root = /** @type {HTMLElement} */ (document.getElementById("app"));

/**
 * @param {(plan: any) => HTMLElement | Promise<HTMLElement>} form
 * @returns {Screen}
 */
function setup(form) {
  return async () => {
    const earlier = query().get("from");
    return framed(await form(earlier ? await get(sessionPath(earlier, "/plan")) : null));
  };
}

/**
 * @param {Grant} grant
 * @returns {[RegExp, Screen][]}
 */
function routesFor({ role, session }) {
  if (role === "judge") return [[/^/, (_, signal) => judgeSheet(session ?? "", role, signal)]];
  /** @type {[RegExp, Screen][]} */
  const sessions = [
    [/^\/session\/([^/]+)$/, ([id], signal) => sessionScreen(id, role, false, signal)],
    [/^\/session\/([^/]+)\/projector$/, ([id], signal) => sessionScreen(id, role, true, signal)],
  ];
  if (role !== "teacher") {
    if (!location.hash.startsWith("#/session/"))
      location.replace(`#${sessionRoute(session ?? "")}`);
    return sessions;
  }
  return [
    ...sessions,
    [/^\/session\/([^/]+)\/sheet$/, ([id], signal) => judgeSheet(id, role, signal)],
    [/^\/new\/lesson$/, setup(lessonSetup)],
    [/^\/new\/round$/, setup(roundSetup)],
    [/^/, (_, signal) => home(signal)],
  ];
}

get("/api/me").then(
  (grant) => route(root, routesFor(grant), failure),
  (error) => root.replaceChildren(failure(error)),
);
