// The menu of games. Whenever other rules take the place of the user's own, those are kept in it.

import { store, stored, texts } from "./address.js";
import { ask } from "./api.js";
import { find, make } from "./dom.js";
import { helpGames } from "./help.js";
import { openings, words } from "./words.js";

/** @import { Example } from "./types.js" */

const KEY = "whowins rules";
const MOST_KEPT = 30;
const LONGEST_TITLE = 40;

export const menu = find("games", HTMLSelectElement);
export const back = find("back", HTMLButtonElement);
/** @type {Example[]} */
let examples = [];
/** @type {string[]} The user's own rules, the latest first. */
let own = texts(stored("localStorage", KEY)) ?? [];
/** @type {string | null} Those that were last put aside in this tab. */
let latest = null;

/** @param {string} rules */
function titleOf(rules) {
  const lines = rules.split("\n").filter((line) => line.trim() && !line.startsWith("#"));
  return [...(lines.join("; ") || rules)].slice(0, LONGEST_TITLE).join("");
}

/**
 * Draws the menu, with `rules` chosen if they are in it.
 * @param {string} rules
 */
export function showMenu(rules) {
  const say = words();
  const kept = make("optgroup", "", ...own.map((text, index) => new Option(titleOf(text), `own ${index}`)));
  kept.label = say.ownRules;
  const builtin = examples.map(({ title, name }) => new Option(title, name));
  menu.replaceChildren(new Option(say.fixed.examples, ""), ...builtin, own.length ? kept : "");
  menu.value = examples.find((example) => example.rules === rules)?.name ?? "";
  back.hidden = latest === null || latest === rules;
}

/**
 * Fetches the built-in games, under their titles in that language.
 * @param {string} lang
 */
export async function loadExamples(lang) {
  const answer = await ask("games", { lang });
  if (answer && !("error" in answer)) examples = answer;
}

export const hasExamples = () => examples.length > 0;

/** @returns {string | undefined} The rules that are chosen in the menu. */
export function chosenRules() {
  const [kind, index] = menu.value.split(" ");
  return kind === "own" ? own[Number(index)] : examples.find(({ name }) => name === menu.value)?.rules;
}

export const latestRules = () => latest;

/**
 * Keeps rules that are about to be replaced, unless they came with the page.
 * @param {string} rules
 */
export function putAside(rules) {
  const given = [...openings, ...helpGames, ...examples.map((example) => example.rules)];
  if (!rules.trim() || given.includes(rules)) return;
  latest = rules;
  // Another tab may have added some.
  own = [...new Set([rules, ...(texts(stored("localStorage", KEY)) ?? []), ...own])].slice(0, MOST_KEPT);
  store("localStorage", KEY, own);
}
