// The fields in which params and a start are typed. Where the inputs are numbers, they share one field.

import { state } from "./address.js";
import { find, make } from "./dom.js";

/** @import { Rules } from "./types.js" */

export const numbers = find("inputs", HTMLInputElement);
export const paramFields = find("param-fields", HTMLElement);
const numberNames = find("input-names", HTMLElement);
const inputFields = find("input-fields", HTMLElement);

/**
 * @param {HTMLElement} place
 * @returns {HTMLInputElement[]}
 */
const fieldsIn = (place) => [...place.querySelectorAll("input")];

/**
 * Gives `place` these fields. One that is there already stays, as the user may be typing in it.
 * @param {HTMLElement} place
 * @param {[string, string][]} fields Each name, and what its field shows while it is empty.
 * @param {(name: string, index: number) => string | undefined} first What a new field holds.
 */
function arrange(place, fields, first) {
  const earlier = new Map(fieldsIn(place).map((field) => [field.name, field]));
  const inputs = fields.map(([name, placeholder], index) => {
    const settings = { name, value: first(name, index) ?? "", autocomplete: "off", autocapitalize: "off" };
    return Object.assign(earlier.get(name) ?? Object.assign(make("input", ""), settings), {
      placeholder,
      spellcheck: false,
    });
  });
  if (inputs.length === earlier.size && inputs.every((input, index) => input === fieldsIn(place)[index])) return;
  place.replaceChildren(...inputs.map((input) => make("label", "field", `${input.name} =`, input)));
}

/** @param {Rules} rules */
export function showFields(rules) {
  numberNames.textContent = `${rules.inputs.map(([name]) => name).join(", ")} =`;
  numberNames.hidden = !rules.takes_numbers;
  numbers.hidden = !rules.takes_numbers;
  arrange(inputFields, rules.takes_numbers ? [] : rules.inputs, (_, index) => state.values?.[index]);
  arrange(paramFields, rules.params, (name) => new Map(state.params).get(name));
  submitParams();
}

/** Takes the params from their fields. An empty one leaves its default. */
export function submitParams() {
  const typed = fieldsIn(paramFields).filter((field) => field.value.trim());
  state.params = typed.map((field) => [field.name, field.value.trim()]);
}

/** Takes the start from its fields. */
export function submitStart() {
  state.inputs = numbers.hidden ? "" : numbers.value.trim();
  state.values = numbers.hidden ? fieldsIn(inputFields).map((field) => field.value.trim()) : null;
}

/** Whether a start was given. */
export const hasStart = () => state.values !== null || state.inputs !== "";

/** Makes the fields follow the state, for another game. */
export function resetFields() {
  numbers.value = state.inputs;
  inputFields.replaceChildren();
  paramFields.replaceChildren();
}
