// Asking the server. All that is known about games is known there.

import { make, withCode } from "./dom.js";
import { words } from "./words.js";

/**
 * @typedef {object} Remark An error or a warning.
 * @property {string} message
 * @property {string} [kind]
 * @property {string} [setting] What the hint is about.
 * @property {string | null} [hint]
 * @property {{line: number, column: number} | null} [place]
 */

/** @typedef {{rules: string, lang: string, grundy: boolean, language: string, params: [string, string][]}} Question */

/**
 * @typedef {object} Rules
 * @property {string | null} title
 * @property {[string, string][]} inputs Each name, with its type.
 * @property {[string, string][]} params Each name, with its value.
 * @property {boolean} takes_numbers Whether it has inputs, and all are numbers.
 * @property {boolean} on_numbers Whether it can have a program.
 * @property {Remark[]} warnings
 */

/**
 * @typedef {object} Automaton
 * @property {"outcome" | "grundy" | "score"} tells
 * @property {string} reads
 * @property {string} member
 * @property {string[]} classes
 * @property {number[][]} next
 * @property {(string | null)[]} values
 */

/**
 * @typedef {object} Theorem
 * @property {"proved" | "conjecture" | "unknown"} status
 * @property {string} first
 * @property {string | null} lose
 * @property {string | null} draw
 * @property {string | null} grundy
 * @property {string | null} score
 * @property {string[]} given
 * @property {string[]} free_params
 * @property {string[]} statement
 * @property {Automaton | null} automaton
 * @property {[string, string][]} params
 * @property {string | null} period
 * @property {string | null} preperiod
 * @property {string | null} checked
 * @property {string[][]} losing
 * @property {string} evidence
 * @property {boolean} outcomes_proved
 */

/** @typedef {{player: number, text: string, short: string}} Move */

/**
 * @typedef {object} Position
 * @property {string} position
 * @property {string[] | null} grid
 * @property {[string, string[]][]} param_grids
 * @property {[string, string]} players
 * @property {number} mover
 * @property {Move[]} moves
 * @property {[string, string] | null} points
 * @property {string | null} payoff This, the score and the outcome are for the player to move.
 * @property {string | null} score
 * @property {"win" | "lose" | "draw"} outcome
 * @property {string | null} winner
 * @property {boolean} over
 * @property {Move | null} best
 * @property {Move[]} legal
 * @property {boolean} more
 * @property {Move[]} line
 * @property {boolean} line_goes_on
 */

/**
 * @typedef {object} Answers
 * @property {Rules} rules
 * @property {Theorem} theorem
 * @property {{svg: string}} picture
 * @property {Position} play
 * @property {{markdown: string, html: string}} editorial
 * @property {{source: string}} program
 */

/** @type {Map<string, AbortController>} */
const running = new Map();

/** Hangs up on every question, which stops the server's work on them. */
export function cancelAll() {
  for (const controller of running.values()) controller.abort();
}

/**
 * Asks, in place of any earlier question on that route. A cancelled question gives `null`.
 * @template {keyof Answers} R
 * @param {R} route
 * @param {object} question
 * @returns {Promise<Answers[R] | {error: Remark} | null>}
 */
export async function ask(route, question) {
  running.get(route)?.abort();
  const controller = new AbortController();
  running.set(route, controller);
  const { signal } = controller;
  try {
    const headers = { "content-type": "application/json" };
    const response = await fetch(`/api/${route}`, { method: "POST", headers, body: JSON.stringify(question), signal });
    const answer = await response.json();
    return signal.aborted ? null : answer;
  } catch {
    return signal.aborted ? null : { error: { kind: "offline", message: "" } };
  }
}

/** @returns {Promise<{name: string, title: string, rules: string}[]>} */
export async function builtinGames() {
  return (await fetch("/api/games")).json();
}

/**
 * A remark as the page shows it. A spent budget, and where a choice is made, get the page's own words.
 * @param {Remark} remark
 * @param {"error" | "warning"} level
 * @returns {HTMLElement}
 */
export function remarkBox(remark, level = "error") {
  const own = new Map(Object.entries(words().troubles)).get(remark.kind ?? "");
  if (own) return make("p", "remark warning", own);
  const place = remark.place ? [make("strong", "", words().line(remark.place.line))] : [];
  const where = new Map(Object.entries(words().settings)).get(remark.setting ?? "");
  const hint = [remark.hint, where].flatMap((text) => (text ? [make("small", "", ...withCode(text))] : []));
  return make("p", `remark ${level}`, ...place, ...withCode(remark.message), ...hint);
}
