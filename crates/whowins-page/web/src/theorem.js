// What is proved: who wins, the Grundy values, and the user's own formula. Each has a card and a verdict of its own.

import { ask, forget } from "./api.js";
import { button, find, make, withCode } from "./dom.js";
import { showFailure } from "./editor.js";
import { remarkBox } from "./remarks.js";
import { words } from "./words.js";

/** @import { Automaton, Remark, Theorem } from "./types.js" */

/**
 * @param {Automaton} automaton
 * @returns {Node[]}
 */
function automatonTable({ tells, reads, member, classes, next, values }) {
  const say = words().automaton;
  /** @type {(tag: "th" | "td", cells: string[]) => Node} */
  const row = (tag, cells) => make("tr", "", ...cells.map((cell) => make(tag, "", cell)));
  const rows = next.map((targets, state) => row("td", [...[state, ...targets].map(String), values[state] ?? "–"]));
  const table = make("table", "", row("th", [say.state, ...classes, say[tells]]), ...rows);
  return [make("p", "", say.lead(member, reads)), table];
}

/**
 * @param {string} lead
 * @param {string} formula
 * @param {string} bridge What leads to a formula that starts with `if`, which cannot go on a sentence.
 * @returns {Node}
 */
const claim = (lead, formula, bridge = words().bridges.condition) =>
  make("p", "", `${lead}${formula.startsWith("if ") ? bridge : ""} `, make("code", "formula", formula));

/**
 * @param {Theorem} found
 * @returns {Node[]}
 */
function outcomes(found) {
  const say = words();
  const lines = [];
  if (found.lose === "false") lines.push(make("p", "", say.never(found.first)));
  else if (found.lose === "true") lines.push(make("p", "", say.always(found.first)));
  else if (found.lose)
    lines.push(claim((found.outcomes_proved ? say.loses : say.seemsToLose)(found.first), found.lose));
  if (found.draw && found.draw !== "false") lines.push(claim(say.draws, found.draw));
  const losing = found.losing.map((inputs) => (inputs.length > 1 ? `(${inputs.join(", ")})` : inputs.join("")));
  const listed = losing.flatMap((inputs) => [make("code", "tuple", inputs), ", "]);
  if (losing.length) lines.push(make("p", "", `${say.losing} `, ...listed, "…"));
  return lines;
}

/**
 * @param {Theorem} found
 * @param {boolean} tellsOutcomes
 * @returns {Node[]}
 */
function statement(found, tellsOutcomes) {
  const say = words();
  const lines = found.given.map((premise) => claim(say.given, premise));
  if (found.automaton) lines.push(...automatonTable(found.automaton));
  if (found.score) lines.push(claim(say.score, found.score, say.bridges.value));
  if (found.grundy) lines.push(claim(say.value, found.grundy, say.bridges.value));
  const statesValues = found.grundy || found.automaton || found.statement.length > 0;
  if (tellsOutcomes || !statesValues) lines.push(...outcomes(found));
  lines.push(...found.statement.map((line) => make("p", "statement", ...withCode(line))));
  if (found.period) lines.push(make("p", "", say.period(found.period, found.preperiod ?? "0")));
  const checked = found.checked ? say.checked(found.checked) : "";
  // A refutation's evidence is all that it says.
  return [...lines, make("p", found.status === "refuted" ? "" : "faint", ...withCode(`${checked} ${found.evidence}`))];
}

class Card {
  /**
   * @param {"theorem" | "values" | "claim"} part
   * @param {"theorem" | "claim"} route
   */
  constructor(part, route) {
    this.part = part;
    this.route = route;
    this.place = find(part, HTMLElement);
  }

  /**
   * Empties it, so that no verdict outlives the rules that it was about.
   * @param {string} note
   */
  withdraw(note) {
    forget(this.part);
    this.place.dataset.status = "none";
    this.place.replaceChildren(make("p", "faint", note));
  }

  /**
   * Says why the rules could not even be read.
   * @param {Remark} error
   * @param {() => void} retry
   */
  fail(error, retry) {
    this.place.replaceChildren(remarkBox(error, { retry }));
  }

  /** For a game that is not on numbers, and has no list or text for an input. */
  showNone() {
    const say = words().noTheorem;
    this.place.dataset.status = "unknown";
    this.place.replaceChildren(make("div", "", make("span", "badge", say.badge)), make("p", "", say.why));
  }

  /** @param {object} question */
  async show(question) {
    this.withdraw(words().working);
    const found = await ask(this.route, question, this.part);
    if (!found) return;
    if ("error" in found) return showFailure(this.place, found.error, () => this.show(question));
    const say = words();
    const free = found.free_params.map(say.every);
    const fixed = found.params.map(([name, value]) => `${name} = ${value}`);
    const scope = [say.scope[found.status], ...free, ...fixed].join(say.comma);
    const subject = this.part === "values" ? make("strong", "", `${say.fixed.grundy} `) : "";
    const heading = make(
      "div",
      "",
      subject,
      make("span", "badge", say.status[found.status]),
      make("span", "faint", scope),
    );
    const wait = found.may_wait ? button("retry", say.waitLonger, () => this.show({ ...question, patient: true })) : "";
    this.place.dataset.status = found.status;
    this.place.replaceChildren(heading, ...statement(found, this.part !== "values"), wait);
  }
}

export const theorem = new Card("theorem", "theorem");
export const values = new Card("values", "theorem");
export const verdict = new Card("claim", "claim");
