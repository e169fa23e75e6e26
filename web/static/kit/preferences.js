/** Language and theme, as every page offers them. */

/** @import { MenuItem } from "./dialog.js" */
import { button } from "./controls.js";
import { switchLanguage } from "./i18n.js";
import { t } from "./strings.js";
import { switchTheme } from "./theme.js";

/** @type {MenuItem[]} */
export const PREFERENCES = [
  { label: t.otherLanguage, icon: "globe", act: switchLanguage },
  { label: t.theme, icon: "theme", act: switchTheme },
];

export function preferenceButtons() {
  return [
    button(t.otherLanguage, switchLanguage, { icon: "globe", look: "quiet" }),
    button(t.theme, switchTheme, { icon: "theme", look: "quiet icon-only" }),
  ];
}
