// Building the page from texts. Nothing here reads a string as markup.

/**
 * The element with that id.
 * @template {Element} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
export function find(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`the page lacks #${id}`);
  return found;
}

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {string} className
 * @param {...(string | Node)} children
 * @returns {HTMLElementTagNameMap[K]}
 */
export function make(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

/**
 * A message in which what stands between backticks is code.
 * @param {string} text
 * @returns {(string | Node)[]}
 */
export function withCode(text) {
  return text.split("`").map((piece, index) => (index % 2 ? make("code", "", piece) : piece));
}

/**
 * @param {string} className
 * @param {string} label
 * @param {(event: MouseEvent) => void} act
 * @returns {HTMLButtonElement}
 */
export function button(className, label, act) {
  const made = make("button", className, label);
  made.type = "button";
  made.addEventListener("click", act);
  return made;
}

/**
 * Calls `act` after each change to a field, but not while an input method is still composing it.
 * @param {HTMLElement} field
 * @param {() => void} act
 */
export function onTyped(field, act) {
  field.addEventListener("input", (event) => (event instanceof InputEvent && event.isComposing ? null : act()));
  field.addEventListener("compositionend", act);
}

/**
 * Calls `act` when a form is submitted. In Safari the Enter that ends a composition would submit it too.
 * @param {HTMLFormElement} form
 * @param {() => void} act
 */
export function onSubmitted(form, act) {
  const COMPOSING = 229;
  form.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && !event.isComposing && event.keyCode === COMPOSING) event.preventDefault();
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    act();
  });
}
