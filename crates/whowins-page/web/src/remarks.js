// Errors and warnings, as the page shows them.

import { button, make, withCode } from "./dom.js";
import { words } from "./words.js";

/** @import { Remark } from "./types.js" */

/**
 * The page's own words for a failure that is no fault of what the user typed.
 * @param {Remark} remark
 * @returns {string | undefined}
 */
export const trouble = (remark) => new Map(Object.entries(words().troubles)).get(remark.kind ?? "");

/**
 * @param {Remark} remark
 * @param {{level?: "error" | "warning", retry?: () => void}} options `retry` asks again, where that may help.
 * @returns {HTMLElement}
 */
export function remarkBox(remark, { level = "error", retry } = {}) {
  const say = words();
  const where = new Map(Object.entries(say.settings)).get(remark.setting ?? "");
  const own = trouble(remark);
  const hints = [own ? null : remark.hint, where].flatMap((text) =>
    text ? [make("small", "", ...withCode(text))] : [],
  );
  if (own) return make("p", "remark warning", own, ...hints, retry ? button("retry", say.retry, retry) : "");
  const line = remark.place?.origin === "input" ? say.inputLine : say.line;
  const place = remark.place ? make("strong", "", line(remark.place.line)) : "";
  return make("p", `remark ${level}`, place, ...withCode(remark.message), ...hints);
}
