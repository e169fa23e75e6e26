/** The server's refusals and troubles, which it words in English, in the interface's language. */

import { language } from "./i18n.js";
import { JAPANESE } from "./reasons-ja.js";

const PATTERNS = Object.entries(JAPANESE).map(([english, japanese]) => {
  const literal = english.split("{}").map((part) => part.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&"));
  return { pattern: new RegExp(`^${literal.join("(.+?)")}$`), japanese };
});

/**
 * A reason can hold another, as after a file's name. What has no translation stays in English.
 * @param {string} english
 * @returns {string}
 */
export function reason(english) {
  if (language === "en") return english;
  for (const { pattern, japanese } of PATTERNS) {
    const parts = pattern.exec(english);
    if (parts) return japanese.replace(/\{(\d)\}/g, (_, number) => reason(parts[number]));
  }
  return english;
}
