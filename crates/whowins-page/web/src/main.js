// Ties the page together: the address keeps the state, and every edit asks afresh.

import { ask, builtinGames, cancelAll } from "./api.js";
import { find, make } from "./dom.js";
import { redraw, rules, showRemarks } from "./editor.js";
import { clearFields, given, showFields } from "./fields.js";
import { begin, endPlay, resumePlay } from "./play.js";
import { editorial, picture, program, showNoTheorem, showPicture, showTheorem, withdrawTheorem } from "./results.js";
import { cribLines, words } from "./words.js";

/** How long typing must pause before the server is asked, in milliseconds. */
const PAUSE = 250;
const FIRST_EXAMPLE = "last-ball";
const TABS = ["picture", "editorial", "program"];

const menu = find("games", HTMLSelectElement);
const grundy = find("grundy", HTMLInputElement);
const language = find("language", HTMLSelectElement);
const games = await builtinGames();
/**
 * `game` is what is known of the rules, while they are sound.
 * @type {{tab: string, lang: string, game: import("./api.js").Rules | null, timer: number}}
 */
const state = { tab: "picture", lang: "en", game: null, timer: 0 };

/** @returns {import("./api.js").Question} */
function question() {
  return {
    rules: rules.value,
    lang: state.lang,
    grundy: grundy.checked,
    language: language.value,
    params: given.params,
  };
}

function remember() {
  const kept = new URLSearchParams({ lang: state.lang, tab: state.tab, code: language.value, rules: rules.value });
  if (grundy.checked) kept.set("grundy", "1");
  history.replaceState(null, "", `#${kept}`);
}

function translate() {
  document.documentElement.lang = state.lang === "zh" ? "zh-CN" : "en";
  const say = words();
  for (const [key, text] of Object.entries(say.fixed)) {
    for (const element of document.querySelectorAll(`[data-word=${key}]`)) element.textContent = text;
    for (const element of document.querySelectorAll(`[data-label=${key}]`)) element.setAttribute("aria-label", text);
    for (const element of document.querySelectorAll(`[data-placeholder=${key}]`))
      element.setAttribute("placeholder", text);
  }
  find("lang", HTMLElement).textContent = say.other;
  const crib = cribLines.flatMap((line, index) => [make("dt", "", line), make("dd", "", say.crib[index] ?? "")]);
  find("crib", HTMLElement).replaceChildren(...crib);
  menu.replaceChildren(new Option(say.fixed.examples, ""), ...games.map((game) => new Option(game.title, game.name)));
}

/** Shows the chosen tab, and asks for its text if the rules are sound. */
function showTab() {
  for (const name of TABS) {
    const tab = find(`tab-${name}`, HTMLElement);
    tab.setAttribute("aria-selected", String(name === state.tab));
    tab.tabIndex = name === state.tab ? 0 : -1;
    find(`panel-${name}`, HTMLElement).hidden = name !== state.tab;
  }
  remember();
  if (state.game && state.tab === "editorial") editorial.show(question());
  if (state.game && state.tab === "program") program.show(question(), state.game.on_numbers);
}

/**
 * Shows the table, or where the inputs are not numbers, the play from the start that was given.
 * @param {import("./api.js").Rules} game
 */
function showView(game) {
  find("plot-bar", HTMLElement).hidden = !game.takes_numbers;
  if (game.takes_numbers || given.values) return showPicture({ ...question(), ...given });
  picture.classList.remove("stale");
  picture.replaceChildren(make("p", "faint", words().noPlot));
}

/**
 * Stops all work, and takes back what was said of the old rules.
 * @param {string} note
 */
function withdraw(note) {
  clearTimeout(state.timer);
  cancelAll();
  state.game = null;
  withdrawTheorem(note);
  editorial.withdraw(note);
  program.withdraw(note);
  picture.classList.add("stale");
}

async function refresh() {
  withdraw(words().working);
  showTab();
  menu.value = games.find((game) => game.rules === rules.value)?.name ?? "";
  const answer = await ask("rules", { rules: rules.value });
  if (!answer) return;
  if ("error" in answer) {
    withdraw(words().mend);
    return showRemarks([answer.error], "error");
  }
  state.game = answer;
  showRemarks(answer.warnings, "warning");
  document.title = answer.title ? `${answer.title} · whowins` : "whowins";
  showFields(answer);
  if (answer.inputs.length === 0 && !given.values) begin();
  else resumePlay();
  showView(answer);
  const hasLists = answer.inputs.some(([, type]) => /^(list|bag|text)/.test(type));
  if (answer.on_numbers || hasLists) showTheorem(question());
  else showNoTheorem();
  showTab();
}

/** Takes the state from the address, as on a reload or a followed link. */
function restore() {
  const kept = new URLSearchParams(location.hash.slice(1));
  state.lang = (kept.get("lang") ?? navigator.language).startsWith("zh") ? "zh" : "en";
  state.tab = TABS.find((name) => name === kept.get("tab")) ?? "picture";
  rules.value = kept.get("rules") ?? games.find((game) => game.name === FIRST_EXAMPLE)?.rules ?? "";
  grundy.checked = kept.has("grundy");
  language.value = [...language.options].find((option) => option.value === kept.get("code"))?.value ?? "cpp";
  translate();
  redraw();
  endPlay();
  refresh();
}

rules.addEventListener("input", () => {
  redraw();
  endPlay();
  withdraw(words().working);
  remember();
  state.timer = setTimeout(refresh, PAUSE);
});
menu.addEventListener("change", () => {
  const chosen = games.find((game) => game.name === menu.value);
  if (!chosen) return;
  // The browser's Back button brings the user's own rules back.
  history.pushState(null, "", location.hash);
  rules.value = chosen.rules;
  grundy.checked = false;
  clearFields();
  redraw();
  endPlay();
  refresh();
});
find("start", HTMLFormElement).addEventListener("submit", (event) => {
  event.preventDefault();
  const params = JSON.stringify(given.params);
  begin();
  if (state.game && (!state.game.takes_numbers || params !== JSON.stringify(given.params))) showView(state.game);
  showTab();
});
find("lang", HTMLElement).addEventListener("click", () => {
  state.lang = state.lang === "zh" ? "en" : "zh";
  translate();
  refresh();
});
TABS.forEach((name, index) => {
  const tab = find(`tab-${name}`, HTMLElement);
  tab.addEventListener("click", () => {
    state.tab = name;
    showTab();
  });
  tab.addEventListener("keydown", ({ key }) => {
    const step = ["ArrowLeft", "", "ArrowRight"].indexOf(key) - 1;
    if (Math.abs(step) !== 1) return;
    const next = find(`tab-${TABS.at((index + step) % TABS.length)}`, HTMLElement);
    next.focus();
    next.click();
  });
});
grundy.addEventListener("change", refresh);
language.addEventListener("change", showTab);
addEventListener("hashchange", restore);
restore();
