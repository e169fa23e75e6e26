/** Everything that is done less often than once a minute. */

/** @import { Store } from "../kit/store.js" */
import { field } from "../kit/controls.js";
import { openDialog, openForm, openMenu } from "../kit/dialog.js";
import { h } from "../kit/dom.js";
import { PREFERENCES } from "../kit/preferences.js";
import { go, sessionRoute } from "../kit/router.js";
import { expiryInput } from "../kit/settings.js";
import { t as common } from "../kit/strings.js";
import { openLinks } from "../microphones/links.js";
import { eraseRecent, eraseSession } from "./erasing.js";
import { openExports } from "./exports.js";
import { titleOf } from "./places.js";
import { openPupils } from "./pupils.js";
import { t } from "./strings.js";

const LOOK_BACK_S = 30;

/**
 * @param {Element} anchor
 * @param {Store} store
 * @param {string | null} talk the one on screen
 */
export function openSessionMenu(anchor, store, talk) {
  const { canEdit, isLive, header } = store;
  const begun = store.moment.seconds > 0;
  const shown = new URLSearchParams(talk ? { talk } : {});
  if (store.selected) shown.set("line", store.selected);
  const projector = `${sessionRoute(store.id)}/projector?${shown}`;
  const lookBack = () => store.seek(store.moment.seconds - LOOK_BACK_S);
  const erase = () => eraseSession(store.id, titleOf(store), () => go("/"));
  openMenu(anchor, [
    canEdit && header?.can_undo && { label: t.undo, icon: "undo", act: () => store.undo() },
    isLive && begun && { label: t.lookBack, icon: "replay", act: lookBack },
    {
      label: store.selected ? t.projectBranch : t.projector,
      icon: "screen",
      act: () => go(projector),
    },
    canEdit && { label: t.share, icon: "share", act: () => openLinks(store) },
    canEdit &&
      isLive &&
      begun && { label: `${t.export}…`, icon: "download", act: () => openExports(store) },
    "-",
    canEdit && { label: `${t.pupils}…`, icon: "people", act: () => openPupils(store) },
    canEdit && { label: `${t.expiry}…`, icon: "clock", act: () => openExpiry(store) },
    "-",
    ...PREFERENCES,
    { label: t.keys, icon: "info", act: openKeys },
    "-",
    canEdit &&
      begun && {
        label: `${t.eraseMinute}…`,
        icon: "erase",
        danger: true,
        act: () => eraseRecent(store, talk),
      },
    canEdit && { label: `${t.eraseSession}…`, icon: "erase", danger: true, act: erase },
  ]);
}

/** @param {Store} store */
function openExpiry(store) {
  const day = expiryInput(store.header?.expires ?? null);
  openForm(t.expiry, field(common.expires, day, common.expiresHint), common.save, () =>
    store.command({ type: "SetExpiry", expires: day.value || null }),
  );
}

function openKeys() {
  const rows = Object.entries(t.keyList).map(([keys, effect]) =>
    h(
      "div",
      { class: "row" },
      h("span", { class: "grow" }, effect),
      keys.split(" ").map((key) => h("kbd", {}, key)),
    ),
  );
  openDialog(t.keys, rows);
}
