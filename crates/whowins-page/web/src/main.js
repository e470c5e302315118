// Ties the page together: one state, of which every change asks afresh.

import { moveOn, recall, remember, state, store, stored } from "./address.js";
import { ask, forgetAll } from "./api.js";
import { find, onSubmitted, onTyped } from "./dom.js";
import { redraw, rules, showRemarks } from "./editor.js";
import { hasStart, numbers, paramFields, resetFields, showFields, submitParams, submitStart } from "./fields.js";
import { showHelp } from "./help.js";
import { byFinger, markStart, picture, showNoPicture, showPicture } from "./picture.js";
import { closePlay, openPlay } from "./play.js";
import { remarkBox, trouble } from "./remarks.js";
import { back, chosenRules, hasExamples, latestRules, loadExamples, menu, putAside, showMenu } from "./shelf.js";
import { editorial, judged, program } from "./texts.js";
import { theorem, values, verdict } from "./theorem.js";
import { openings, translate, words } from "./words.js";

/** @import { Question, Rules } from "./types.js" */

/** How long typing must pause before the engine is asked, in milliseconds. */
const PAUSE = 250;
const TABS = ["picture", "formula", "judge", "editorial", "program"];
const INPUT = "whowins input";

const grundy = find("grundy", HTMLInputElement);
const plies = find("plies", HTMLInputElement);
const conjectures = [find("judge-conjecture", HTMLInputElement), find("program-conjecture", HTMLInputElement)];
const language = find("language", HTMLSelectElement);
const claimed = find("claimed", HTMLSelectElement);
const claim = find("typed-claim", HTMLInputElement);
const input = find("judge-input", HTMLTextAreaElement);
const paramError = find("param-error", HTMLElement);

/** @type {Rules | null} What is known of the rules, while they are sound. */
let game = null;
let timer = 0;

/** @returns {Question} */
const question = () => ({ rules: rules.value, lang: state.lang, params: state.params });

/** Whether a theorem can be looked for. */
const hasPattern = () => game?.on_numbers || game?.inputs.some(([, type]) => /^(list|bag|text)/.test(type));

/** Makes the controls follow the state. */
function showControls() {
  grundy.checked = state.grundy;
  plies.checked = state.plies;
  for (const box of conjectures) box.checked = state.conjecture;
  for (const name of TABS) {
    const tab = find(`tab-${name}`, HTMLElement);
    tab.setAttribute("aria-selected", String(name === state.tab));
    tab.tabIndex = name === state.tab ? 0 : -1;
    find(`panel-${name}`, HTMLElement).hidden = name !== state.tab;
  }
  remember();
}

/** Asks for the text of the chosen tab. */
function showText() {
  showControls();
  if (!game) return;
  const { code, conjecture } = state;
  if (state.tab === "editorial") editorial.show({ ...question(), language: code });
  if (state.tab === "program") program.show({ ...question(), language: code, conjecture });
  if (state.tab === "judge" && input.value.trim()) judged.show({ ...question(), input: input.value, conjecture });
  else if (state.tab === "judge") judged.withdraw("");
}

function showClaim() {
  if (game && state.claim.trim()) verdict.show({ ...question(), claim: state.claim, claimed: state.claimed });
  else verdict.withdraw("");
}

/** Shows the table, or where the inputs are not numbers, the play from the start that was given. */
function showView() {
  if (!game) return;
  find("plot-bar", HTMLElement).classList.toggle("graph", !game.takes_numbers);
  const { inputs, values, grundy, plies } = state;
  if (game.takes_numbers || values) showPicture({ ...question(), inputs, values, grundy, plies });
  else showNoPicture(words().noPlot);
}

/** The Grundy values have a card of their own, so that asking for them cannot touch the theorem. */
function showValues() {
  values.place.hidden = !(state.grundy && hasPattern());
  if (values.place.hidden) values.withdraw("");
  else values.show({ ...question(), grundy: true });
}

/**
 * Stops all work, and takes back what was said of the old rules.
 * @param {string} note
 */
function withdraw(note) {
  clearTimeout(timer);
  forgetAll();
  game = null;
  closePlay();
  theorem.withdraw(note);
  values.place.hidden = true;
  for (const part of [values, verdict, editorial, program, judged]) part.withdraw(part === verdict ? "" : note);
  picture.classList.add("stale");
  paramError.replaceChildren();
}

async function fillMenu() {
  await loadExamples(state.lang);
  showMenu(rules.value);
}

async function refresh() {
  withdraw(words().working);
  showControls();
  showMenu(rules.value);
  const answer = await ask("rules", question());
  if (!answer) return;
  if ("error" in answer) {
    const cause = trouble(answer.error);
    withdraw(cause ?? words().mend);
    showRemarks(cause ? [] : [answer.error], cause ? "warning" : "error");
    return cause && theorem.fail(answer.error, refresh);
  }
  if (!hasExamples()) fillMenu();
  showRemarks(answer.warnings, "warning");
  document.title = answer.title ? `${answer.title} · whowins` : "whowins";
  showFields(answer);
  if (answer.param_error) {
    withdraw(words().mendParams);
    return paramError.replaceChildren(remarkBox(answer.param_error, { retry: refresh }));
  }
  game = answer;
  if (answer.inputs.length === 0) state.values = [];
  if (hasPattern()) theorem.show(question());
  else theorem.showNone();
  openPlay(false);
  showView();
  showValues();
  showClaim();
  showText();
}

/** After a key in the rules or in a param. The moves may no longer be legal, so only the start stays. */
function refreshSoon() {
  state.rules = rules.value;
  state.steps = [];
  withdraw(words().working);
  remember();
  timer = setTimeout(refresh, PAUSE);
}

/** Makes the whole page follow the state. */
function showState() {
  rules.value = state.rules ?? words().opening;
  state.rules = rules.value;
  language.value = state.code;
  claimed.value = state.claimed;
  claim.value = state.claim;
  resetFields();
  redraw();
  refresh();
}

function setLanguage() {
  translate(state.lang);
  showHelp(replaceRules);
  if (hasExamples()) fillMenu();
}

/** @param {string | null | undefined} text */
function replaceRules(text) {
  if (!text) return;
  putAside(rules.value);
  moveOn({
    rules: text,
    grundy: false,
    plies: false,
    claim: "",
    params: [],
    inputs: "",
    values: null,
    steps: [],
  });
  showState();
  rules.scrollIntoView({ block: "nearest" });
}

/** Takes the state from the address, as on a reload or a followed link. */
function restore() {
  recall();
  if (rules.value !== state.rules) putAside(rules.value);
  state.lang = (state.lang || navigator.language).startsWith("zh") ? "zh" : "en";
  const among = (/** @type {HTMLSelectElement} */ select, /** @type {string} */ value) =>
    ([...select.options].find((option) => option.value === value) ?? select.options[0])?.value ?? "";
  state.code = among(language, state.code);
  state.claimed = among(claimed, state.claimed);
  state.tab = TABS.includes(state.tab) ? state.tab : "picture";
  setLanguage();
  showState();
}

function solveStart() {
  submitStart();
  state.steps = [];
  remember();
  markStart();
  if (!game) return;
  openPlay(true);
  if (!game.takes_numbers && hasStart()) showView();
}

rules.addEventListener("input", () => redraw());
onTyped(rules, () => {
  Object.assign(state, { inputs: "", values: null });
  refreshSoon();
});
onTyped(paramFields, () => {
  submitParams();
  refreshSoon();
});
menu.addEventListener("change", () => replaceRules(chosenRules()));
back.addEventListener("click", () => replaceRules(latestRules()));
onSubmitted(find("start", HTMLFormElement), solveStart);
picture.addEventListener("click", ({ target }) => {
  const chosen =
    target instanceof Element && !picture.classList.contains("stale") && target.getAttribute("data-inputs");
  if (!chosen) return;
  numbers.value = chosen;
  solveStart();
});
byFinger.addEventListener("change", showView);
for (const box of [grundy, plies]) {
  box.addEventListener("change", () => {
    state.grundy = box === grundy && box.checked;
    state.plies = box === plies && box.checked;
    showControls();
    showView();
    showValues();
  });
}
/** No verdict outlives the formula that it was about. */
function takeClaim() {
  Object.assign(state, { claim: claim.value, claimed: claimed.value });
  remember();
  verdict.withdraw("");
}
onTyped(claim, takeClaim);
claimed.addEventListener("change", takeClaim);
onSubmitted(find("formula", HTMLFormElement), () => {
  takeClaim();
  showClaim();
});
onTyped(input, () => {
  store("sessionStorage", INPUT, input.value);
  judged.withdraw("");
});
onSubmitted(find("judging", HTMLFormElement), showText);
for (const box of conjectures) {
  box.addEventListener("change", () => {
    state.conjecture = box.checked;
    showText();
  });
}
language.addEventListener("change", () => {
  state.code = language.value;
  showText();
});
find("lang", HTMLElement).addEventListener("click", () => {
  state.lang = state.lang === "zh" ? "en" : "zh";
  if (openings.includes(rules.value)) state.rules = null;
  setLanguage();
  showState();
});
TABS.forEach((name, index) => {
  const tab = find(`tab-${name}`, HTMLElement);
  tab.addEventListener("click", () => {
    state.tab = name;
    showText();
  });
  tab.addEventListener("keydown", ({ key }) => {
    const step = ["ArrowLeft", "", "ArrowRight"].indexOf(key) - 1;
    if (Math.abs(step) !== 1) return;
    const next = find(`tab-${TABS.at((index + step) % TABS.length)}`, HTMLElement);
    next.focus();
    next.click();
  });
});
addEventListener("hashchange", restore);

find("unserved", HTMLElement).remove();
input.value = String(stored("sessionStorage", INPUT) ?? "");
restore();
