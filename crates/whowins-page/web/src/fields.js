// The fields in which a start is typed: one for all the inputs where they are numbers, else one for each; and, for a
// game that is not on numbers, one for each param.

import { find, make } from "./dom.js";

export const numbers = find("inputs", HTMLInputElement);
const numberNames = find("input-names", HTMLElement);
const inputFields = find("input-fields", HTMLElement);
const paramFields = find("param-fields", HTMLElement);

/**
 * What was last submitted. `values` is `null` before that, and where `inputs` has the numbers.
 * @type {{inputs: string, values: string[] | null, params: [string, string][]}}
 */
export const given = { inputs: "", values: null, params: [] };

/**
 * @param {HTMLElement} place
 * @returns {HTMLInputElement[]}
 */
const fieldsIn = (place) => [...place.querySelectorAll("input")];

/**
 * Gives `place` these fields. One that was there before keeps its text.
 * @param {HTMLElement} place
 * @param {[string, string][]} fields Each name, and what its field shows while it is empty.
 */
function arrange(place, fields) {
  const earlier = new Map(fieldsIn(place).map((field) => [field.name, field.value]));
  const labelled = fields.map(([name, placeholder]) => {
    const settings = { name, placeholder, value: earlier.get(name) ?? "", autocomplete: "off", spellcheck: false };
    return make("label", "field", `${name} =`, Object.assign(make("input", ""), settings));
  });
  place.replaceChildren(...labelled);
}

/** @param {import("./api.js").Rules} rules */
export function showFields(rules) {
  numberNames.textContent = `${rules.inputs.map(([name]) => name).join(", ")} =`;
  numberNames.hidden = !rules.takes_numbers;
  numbers.hidden = !rules.takes_numbers;
  arrange(inputFields, rules.takes_numbers ? [] : rules.inputs);
  arrange(paramFields, rules.on_numbers ? [] : rules.params);
}

/** Takes what the fields hold, and says whether that is a start. A param's empty field leaves its default. */
export function submitFields() {
  given.inputs = numbers.hidden ? "" : numbers.value.trim();
  given.values = numbers.hidden ? fieldsIn(inputFields).map((field) => field.value.trim()) : null;
  const typed = fieldsIn(paramFields).filter((field) => field.value.trim());
  given.params = typed.map((field) => [field.name, field.value.trim()]);
  return given.values !== null || given.inputs !== "";
}

/** Forgets what was submitted, as the rules have changed. */
export function forgetFields() {
  Object.assign(given, { inputs: "", values: null, params: [] });
}

/** Empties the fields, for another game. */
export function clearFields() {
  for (const field of [numbers, ...fieldsIn(inputFields), ...fieldsIn(paramFields)]) field.value = "";
}
