// The state of the page, kept after the `#` of its address, so that a reload or a link loses nothing.
//
// Safari refuses to rewrite the address often. So that waits for a pause, and until then the tab's storage has the state.

/** How long changes must pause before the address is rewritten, in milliseconds. */
const PAUSE = 600;
const DRAFT = "whowins draft";

const STATE = {
  lang: "",
  tab: "picture",
  /** The program's language. */
  code: "cpp",
  /** @type {string | null} */
  rules: null,
  grundy: false,
  plies: false,
  conjecture: false,
  claim: "",
  claimed: "lose",
  /** @type {[string, string][]} */
  params: [],
  /** The start of play, where the inputs are numbers. */
  inputs: "",
  /** @type {string[] | null} Elsewhere, each input. */
  values: null,
  /** @type {string[][]} The moves that each of the user's actions has added. */
  steps: [],
};

/** @typedef {typeof STATE} State */

/** @type {State} */
export const state = structuredClone(STATE);
let timer = 0;

/**
 * Storage may be switched off, or full. The page then does without.
 * @param {"sessionStorage" | "localStorage"} storage
 * @param {string} key
 * @param {unknown} value
 */
export function store(storage, key, value) {
  try {
    window[storage].setItem(key, JSON.stringify(value));
  } catch {}
}

/**
 * @param {"sessionStorage" | "localStorage"} storage
 * @param {string} key
 * @returns {unknown}
 */
export function stored(storage, key) {
  try {
    return JSON.parse(window[storage].getItem(key) ?? "null");
  } catch {
    return null;
  }
}

/**
 * @param {unknown} value
 * @returns {string[] | null}
 */
export const texts = (value) => (Array.isArray(value) ? value.map(String) : null);

function written() {
  const changed = Object.entries(state).filter(([key, value]) => {
    return JSON.stringify(value) !== JSON.stringify(Reflect.get(STATE, key));
  });
  const pairs = changed.map(([key, value]) => [key, typeof value === "string" ? value : JSON.stringify(value)]);
  return `#${new URLSearchParams(pairs)}`;
}

/** Keeps the present state. */
export function remember() {
  store("sessionStorage", DRAFT, [location.hash, written()]);
  clearTimeout(timer);
  timer = setTimeout(rewrite, PAUSE);
}

function rewrite() {
  clearTimeout(timer);
  if (location.hash !== written()) history.replaceState(null, "", written());
  store("sessionStorage", DRAFT, null);
}

/**
 * Changes the state so that the browser's Back button returns to the present one.
 * @param {Partial<State>} change
 */
export function moveOn(change) {
  rewrite();
  Object.assign(state, change);
  history.pushState(null, "", written());
}

/** Takes the state from the address, which anyone may have written. */
export function recall() {
  clearTimeout(timer);
  const [base, draft] = texts(stored("sessionStorage", DRAFT)) ?? [];
  const kept = new URLSearchParams((draft && base === location.hash ? draft : location.hash).slice(1));
  const list = (/** @type {string} */ key) => {
    try {
      const value = JSON.parse(kept.get(key) ?? "");
      return Array.isArray(value) ? value : null;
    } catch {
      return null;
    }
  };
  const rows = (/** @type {string} */ key) => list(key)?.map((row) => texts(row) ?? []) ?? [];
  for (const key of /** @type {const} */ (["lang", "tab", "code", "claim", "claimed", "inputs"])) {
    state[key] = kept.get(key) ?? STATE[key];
  }
  for (const key of /** @type {const} */ (["grundy", "plies", "conjecture"])) state[key] = kept.has(key);
  state.rules = kept.get("rules");
  state.params = rows("params").map(([name = "", value = ""]) => [name, value]);
  state.values = texts(list("values"));
  state.steps = rows("steps");
}
