// The rules: line numbers, and errors marked at their place.

import { find, make } from "./dom.js";
import { remarkBox } from "./remarks.js";

/** @import { Remark } from "./types.js" */

export const rules = find("rules", HTMLTextAreaElement);
const mirror = find("mirror", HTMLElement);
const remarks = find("remarks", HTMLElement);

/**
 * Copies the text to the mirror behind the textarea, with the places of `marked` marked.
 * @param {Remark[]} marked
 * @param {"error" | "warning"} level
 */
export function redraw(marked = [], level = "error") {
  const lines = rules.value.split("\n").map((text, index) => {
    const place = marked.find((remark) => remark.place?.line === index + 1)?.place;
    if (!place) return make("div", "", text);
    const before = [...text].slice(0, place.column - 1).join("");
    const rest = text.slice(before.length);
    const word = /^(?:[\p{L}\p{N}_]+|.)/u.exec(rest)?.[0] ?? " ";
    return make("div", level, before, make("mark", "", word), rest.slice(word.length));
  });
  mirror.replaceChildren(...lines);
}

/**
 * @param {Remark[]} list
 * @param {"error" | "warning"} level
 */
export function showRemarks(list, level) {
  redraw(list, level);
  remarks.replaceChildren(...list.map((remark) => remarkBox(remark, { level })));
  rules.setAttribute("aria-invalid", String(level === "error"));
}

/**
 * Shows why a part of the page has no answer. A fault in the rules is marked there too.
 * @param {HTMLElement} place
 * @param {Remark} error
 * @param {() => void} retry
 */
export function showFailure(place, error, retry) {
  place.replaceChildren(remarkBox(error, { retry, level: error.kind === "no_program" ? "warning" : "error" }));
  if (error.place?.origin === "rules") showRemarks([error], "error");
}
