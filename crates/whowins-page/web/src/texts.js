// The texts that the engine writes: the editorial, the program and the judge's output. Each has a button to copy it.

import { ask, forget } from "./api.js";
import { find, make } from "./dom.js";
import { showFailure } from "./editor.js";
import { remarkBox } from "./remarks.js";
import { words } from "./words.js";

/** How many characters are shown. The button copies all. */
const MOST_SHOWN = 100_000;
/** How long the button says what it has done, in milliseconds. */
const NOTICE = 2000;

class Copyable {
  /** @param {"editorial" | "program" | "judge"} route */
  constructor(route) {
    this.route = route;
    this.place = find(route, HTMLElement);
    this.button = find(`copy-${route}`, HTMLButtonElement);
    this.text = "";
    /** The question that is asked or answered now. */
    this.asked = "";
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
    }, NOTICE);
  }

  /** @param {string} note */
  withdraw(note) {
    forget(this.route);
    this.asked = "";
    this.button.disabled = true;
    this.place.replaceChildren(make("p", "faint", note));
  }

  /** @param {object} question */
  async show(question) {
    if (this.asked === JSON.stringify(question)) return;
    this.withdraw(words().working);
    this.asked = JSON.stringify(question);
    const answer = await ask(this.route, question);
    if (!answer) return;
    if ("error" in answer) {
      this.asked = "";
      return showFailure(this.place, answer.error, () => this.show(question));
    }
    this.text = answer.text;
    this.button.disabled = false;
    if (answer.html !== undefined) {
      // The engine lets none of the user's text through as markup.
      this.place.innerHTML = answer.html;
      return;
    }
    const warnings = [
      ...(answer.conjecture ? [{ message: words().restsOnConjecture }] : []),
      ...(answer.warnings ?? []),
    ];
    const rest = answer.text.length > MOST_SHOWN ? make("p", "faint", words().cutShort) : "";
    const boxes = warnings.map((warning) => remarkBox(warning, { level: "warning" }));
    this.place.replaceChildren(...boxes, make("pre", "", answer.text.slice(0, MOST_SHOWN)), rest);
  }
}

export const editorial = new Copyable("editorial");
export const program = new Copyable("program");
export const judged = new Copyable("judge");
