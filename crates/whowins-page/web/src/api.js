// Asking the engine, and cancelling. All that is known about games is known there.

import { find } from "./dom.js";
import { send } from "./engine.js";

/** @import { Answers, Remark } from "./types.js" */

/** Why a question was given up, where the user asked for that. */
const BY_USER = "by the user";

const busy = find("busy", HTMLElement);
/** @type {Map<string, AbortController>} */
const running = new Map();

/**
 * Gives up the question that is asked for a part of the page. It then yields `null`.
 * @param {string} part
 */
export function forget(part) {
  running.get(part)?.abort();
}

/** The same for all questions that are about the rules. */
export function forgetAll() {
  for (const part of running.keys()) if (part !== "games") forget(part);
}

/**
 * Asks, in place of any earlier question for that part of the page.
 * @template {keyof Answers} R
 * @param {R} route
 * @param {object} question
 * @param {string} part
 * @returns {Promise<Answers[R] | {error: Remark} | null>}
 */
export async function ask(route, question, part = route) {
  forget(part);
  const controller = new AbortController();
  const { signal } = controller;
  running.set(part, controller);
  busy.hidden = false;
  // The engine may still be loading, and a question that is given up must not wait for that.
  const givenUp = new Promise((resolve) => signal.addEventListener("abort", resolve));
  const answer = await Promise.race([send(route, JSON.stringify(question), signal).catch(() => null), givenUp]);
  if (running.get(part) === controller) running.delete(part);
  busy.hidden = running.size === 0;
  if (!signal.aborted) return answer;
  return signal.reason === BY_USER ? { error: { kind: "cancelled", message: "" } } : null;
}

find("cancel", HTMLElement).addEventListener("click", () => {
  for (const controller of running.values()) controller.abort(BY_USER);
});
