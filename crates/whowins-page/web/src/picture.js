// The picture of the table, or of the graph of play.

import { state } from "./address.js";
import { ask, forget } from "./api.js";
import { find, make } from "./dom.js";
import { showFailure } from "./editor.js";

/** The least side of a cell that a finger must hit, in pixels. */
const FINGER = 40;

export const picture = find("picture", HTMLElement);
export const byFinger = matchMedia("(max-width: 600px), (pointer: coarse)");

/**
 * Where a finger points, the picture grows until it can hit a cell, and then scrolls.
 * @param {SVGSVGElement} svg
 */
function enlarge(svg) {
  const cell = svg.querySelector("[data-inputs]");
  if (!(cell instanceof SVGRectElement) || !byFinger.matches) return;
  const scale = FINGER / Math.min(cell.width.baseVal.value, cell.height.baseVal.value);
  svg.style.minWidth = `${Math.ceil(scale * svg.viewBox.baseVal.width)}px`;
}

/** Marks the cell of the start that was given. */
export function markStart() {
  for (const cell of picture.querySelectorAll("[data-inputs]")) {
    cell.classList.toggle("chosen", cell.getAttribute("data-inputs") === state.inputs);
  }
}

/** @param {string} note */
export function showNoPicture(note) {
  forget("picture");
  picture.classList.remove("stale");
  picture.replaceChildren(make("p", "faint", note));
}

/** @param {object} question */
export async function showPicture(question) {
  picture.classList.add("stale");
  const answer = await ask("picture", { ...question, narrow: byFinger.matches });
  if (!answer) return;
  picture.classList.remove("stale");
  if ("error" in answer) return showFailure(picture, answer.error, () => showPicture(question));
  const svg = new DOMParser().parseFromString(answer.svg, "image/svg+xml").documentElement;
  picture.replaceChildren(svg);
  if (svg instanceof SVGSVGElement) enlarge(svg);
  markStart();
}
