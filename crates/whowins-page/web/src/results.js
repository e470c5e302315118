// The theorem, the picture, the editorial and the program.

import { ask, remarkBox } from "./api.js";
import { find, make, withCode } from "./dom.js";
import { showRemarks } from "./editor.js";
import { words } from "./words.js";

/** @typedef {import("./api.js").Question} Question */

const theorem = find("theorem", HTMLElement);
export const picture = find("picture", HTMLElement);

/**
 * Empties the theorem's card, so that no verdict outlives the rules that it was about.
 * @param {string} text
 */
export function withdrawTheorem(text) {
  theorem.dataset.status = "none";
  theorem.replaceChildren(make("p", "faint", text));
}

/**
 * @param {import("./api.js").Automaton} automaton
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
 * @param {import("./api.js").Theorem} found
 * @returns {Node[]}
 */
function statement(found) {
  const say = words();
  /** @type {(lead: string, formula: string, bridge?: string) => Node} */
  const claim = (lead, formula, bridge = say.bridges.condition) =>
    make("p", "", `${lead}${formula.startsWith("if ") ? bridge : ""} `, make("code", "formula", formula));
  const lines = found.given.map((premise) => claim(say.given, premise));
  if (found.automaton) lines.push(...automatonTable(found.automaton));
  if (found.score) lines.push(claim(say.score, found.score, say.bridges.value));
  if (found.grundy) lines.push(claim(say.value, found.grundy, say.bridges.value));
  if (found.outcomes_proved && found.status !== "proved") lines.push(make("p", "", say.onlyOutcomes));
  if (found.lose === "false") lines.push(make("p", "", say.never(found.first)));
  else if (found.lose === "true") lines.push(make("p", "", say.always(found.first)));
  else if (found.lose)
    lines.push(claim((found.outcomes_proved ? say.loses : say.seemsToLose)(found.first), found.lose));
  if (found.draw && found.draw !== "false") lines.push(claim(say.draws, found.draw));
  lines.push(...found.statement.map((line) => make("p", "statement", ...withCode(line))));
  const losing = found.losing.map((inputs) => (inputs.length > 1 ? `(${inputs.join(", ")})` : inputs.join("")));
  const listed = losing.flatMap((inputs) => [make("code", "tuple", inputs), ", "]);
  if (losing.length) lines.push(make("p", "", `${say.noFormula} ${say.losing} `, ...listed, "…"));
  const period = found.period ? say.period(found.period, found.preperiod ?? "0") : "";
  const checked = found.checked ? say.checked(found.checked) : "";
  return [...lines, make("p", "faint", ...withCode([period, checked, say.evidence(found.evidence)].join(" ")))];
}

/**
 * Shows why there is no answer; a fault in the rules is marked there too.
 * @param {HTMLElement} place
 * @param {import("./api.js").Remark} error
 */
function fail(place, error) {
  place.replaceChildren(remarkBox(error));
  if (error.place) showRemarks([error], "error");
}

/** @param {Question} question */
export async function showTheorem(question) {
  withdrawTheorem(words().working);
  const answer = await ask("theorem", question);
  if (!answer) return;
  if ("error" in answer) return fail(theorem, answer.error);
  const free = answer.free_params.map(words().every);
  const fixed = answer.params.map(([name, value]) => `${name} = ${value}`);
  const scope = [words().scope[answer.status], ...free, ...fixed];
  const badge = make("span", "badge", words().status[answer.status]);
  theorem.dataset.status = answer.status;
  theorem.replaceChildren(make("div", "", badge, make("span", "faint", scope.join(", "))), ...statement(answer));
}

/** For a game that is not on numbers, and has no list or text for an input. */
export function showNoTheorem() {
  const say = words().noTheorem;
  theorem.dataset.status = "unknown";
  theorem.replaceChildren(make("div", "", make("span", "badge", say.badge)), make("p", "", say.why));
}

/** @param {Question} question */
export async function showPicture(question) {
  picture.classList.add("stale");
  const answer = await ask("picture", question);
  if (!answer) return;
  picture.classList.remove("stale");
  if ("error" in answer) return fail(picture, answer.error);
  picture.replaceChildren(new DOMParser().parseFromString(answer.svg, "image/svg+xml").documentElement);
}

/** A text that the server writes, with its copy button. */
class Copyable {
  /** @param {"editorial" | "program"} route */
  constructor(route) {
    this.route = route;
    this.place = find(route, HTMLElement);
    this.button = find(`copy-${route}`, HTMLButtonElement);
    this.text = "";
    /** The question that is answered now. */
    this.answered = "";
    this.button.addEventListener("click", () => this.copy());
  }

  async copy() {
    try {
      await navigator.clipboard.writeText(this.text);
      this.button.textContent = words().copied;
    } catch {
      this.button.textContent = words().notCopied;
    }
    setTimeout(() => {
      this.button.textContent = words().fixed.copy;
    }, 2000);
  }

  /** @param {string} note */
  withdraw(note) {
    this.answered = "";
    this.button.disabled = true;
    this.place.replaceChildren(make("p", "faint", note));
  }

  /**
   * @param {Question} question
   * @param {boolean} isExpected Whether there should be a text. Where not, a refusal is no fault of the rules.
   */
  async show(question, isExpected = true) {
    if (this.answered === JSON.stringify(question)) return;
    this.withdraw(words().working);
    const answer = await ask(this.route, question);
    if (!answer) return;
    if ("error" in answer && !isExpected) return this.place.replaceChildren(remarkBox(answer.error, "warning"));
    if ("error" in answer) return fail(this.place, answer.error);
    if ("html" in answer) {
      this.text = answer.markdown;
      // The server lets none of the user's text through as markup.
      this.place.innerHTML = answer.html;
    } else {
      this.text = answer.source;
      this.place.replaceChildren(make("pre", "", answer.source));
    }
    this.answered = JSON.stringify(question);
    this.button.disabled = false;
  }
}

export const editorial = new Copyable("editorial");
export const program = new Copyable("program");
