/** The bar over the screens that are outside any session. */

/** @import { Child } from "../kit/dom.js" */
import { ApiError } from "../kit/api.js";
import { button, emptyState } from "../kit/controls.js";
import { h } from "../kit/dom.js";
import { preferenceButtons } from "../kit/preferences.js";
import { explain } from "../kit/toast.js";
import { t } from "./strings.js";

/** @param {...Child} content */
export function framed(...content) {
  document.title = "talktree";
  const bar = h(
    "header",
    { class: "app-bar" },
    h("a", { class: "brand", href: "#/" }, logo(), "talktree"),
    h("span", { class: "grow" }),
    preferenceButtons(),
  );
  return h("div", {}, bar, h("main", { class: "page" }, ...content));
}

export function logo() {
  return h("span", { class: "logo" });
}

/** @param {unknown} error */
export function failure(error) {
  if (error instanceof ApiError && [401, 403].includes(error.status)) {
    // A pupil who types the address may leave off its end.
    const join = h("a", { class: "button", href: "/join" }, t.haveCode);
    return framed(emptyState("lock", t.needsLink, h("p", {}, t.needsLinkHint), join));
  }
  const retry = button(t.retry, () => location.reload());
  return framed(emptyState("warning", t.cannotOpen, h("p", {}, explain(error, "")), retry));
}
