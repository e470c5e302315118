// Who wins one position, and playing on from it. The page keeps the list of moves; the server judges them.

import { ask, remarkBox } from "./api.js";
import { find, make } from "./dom.js";
import { rules } from "./editor.js";
import { forgetFields, given, numbers, submitFields } from "./fields.js";
import { picture } from "./results.js";
import { words } from "./words.js";

const box = find("play", HTMLElement);
const typed = find("typed-move", HTMLInputElement);
const refusal = find("refusal", HTMLElement);
const legal = find("legal", HTMLElement);
const pass = find("pass", HTMLButtonElement);
const undo = find("undo", HTMLButtonElement);

/**
 * The moves after each of the user's actions, and the index of the player who is then to move.
 * @type {{steps: string[][], mover: number}}
 */
const game = { steps: [], mover: 0 };

/** @typedef {import("./api.js").Move} Move */
/** @typedef {import("./api.js").Position} Position */

/**
 * An arrow within quotes is part of a text.
 * @param {string} move
 * @returns {string}
 */
const pretty = (move) => move.replace(/"(?:[^"\\]|\\.)*"|->/g, (found) => (found === "->" ? "→" : found));

/**
 * A lead without its sign.
 * @param {string} lead
 * @returns {string}
 */
const size = (lead) => lead.replace("-", "");

/**
 * @param {Position} now
 * @param {Move[]} moves
 * @returns {HTMLElement[]}
 */
const listed = (now, moves) =>
  moves.map((move) => make("li", "", `${now.players[move.player]} `, make("code", "", pretty(move.short))));

/** @param {Position} now */
function showVerdict(now) {
  const say = words();
  const margin = now.score === null ? "" : say.margin(size(now.score));
  const result = make("strong", "", now.winner === null ? say.drawn : say.wins(now.winner) + margin);
  const by = now.score === null ? say.by : say.bestMove;
  const how = now.best ? [by, make("code", "tuple", pretty(now.best.short))] : [say.whatever];
  const middle = now.over ? [say.over, result] : [say.toMove(now.players[now.mover] ?? ""), result, ...how];
  const place = now.grid ? say.here : make("code", "", now.position);
  find("verdict", HTMLElement).replaceChildren(place, ...middle, say.stop);
}

/**
 * The grids and the points, where the game has them.
 * @param {Position} now
 */
function showStanding(now) {
  const say = words();
  const grids = now.param_grids.map(([name, rows]) => [`${name}:`, ...rows]).concat(now.grid ? [now.grid] : []);
  find("grids", HTMLElement).replaceChildren(...grids.map((rows) => make("pre", "", rows.join("\n"))));
  const points = now.points?.map((points, player) => `${now.players[player]} ${points}`);
  const favoured = now.players[now.payoff?.startsWith("-") ? 1 - now.mover : now.mover] ?? "";
  const payoff = now.payoff && now.payoff !== "0" ? say.payoff(size(now.payoff), favoured) : "";
  find("points", HTMLElement).textContent = points ? say.points(points) + payoff : "";
}

/** @param {Position} now */
function show(now) {
  showVerdict(now);
  showStanding(now);
  find("history", HTMLElement).replaceChildren(...listed(now, now.moves));
  const rest = now.line_goes_on ? [make("li", "", "…")] : [];
  find("line", HTMLElement).replaceChildren(...listed(now, now.line), ...rest);
  find("best-line", HTMLElement).hidden = now.line.length === 0;

  const hadFocus = legal.contains(document.activeElement);
  const isBest = (/** @type {Move} */ move) => move.text === now.best?.text;
  const offered = now.best && !now.legal.some(isBest) ? [now.best, ...now.legal] : now.legal;
  const buttons = offered.map((move) => {
    const label = move.short.startsWith(`${now.position} ->`) ? move.short.slice(now.position.length + 1) : move.short;
    const button = make("button", isBest(move) ? "best" : "", pretty(label));
    button.addEventListener("click", () => advance([move.text], 1 - game.mover));
    return button;
  });
  legal.replaceChildren(now.over ? "" : make("span", "faint", words().choose), ...buttons, now.more ? "…" : "");
  pass.disabled = now.over;
  undo.disabled = game.steps.length < 2;
  const opens = box.hidden;
  box.hidden = false;
  if (opens) box.scrollIntoView({ block: "nearest" });
  if (hadFocus) (buttons[0] ?? undo).focus();
}

/**
 * Shows the game after these moves and any reply. A refusal leaves it as it was.
 * @param {string[][]} earlier The steps that stay.
 * @param {string[]} moves
 * @param {number | null} computer The player for whom the computer then moves.
 */
async function replay(earlier, moves, computer) {
  box.classList.add("stale");
  refusal.replaceChildren(...(box.hidden ? [make("p", "faint", words().working)] : []));
  const answer = await ask("play", { rules: rules.value, ...given, moves, computer });
  if (!answer) return;
  box.classList.remove("stale");
  if ("error" in answer) return refusal.replaceChildren(remarkBox(answer.error));
  refusal.replaceChildren();
  game.steps = [...earlier, answer.moves.map((move) => move.text)];
  game.mover = answer.mover;
  typed.value = "";
  show(answer);
}

/**
 * @param {string[]} more
 * @param {number | null} computer The player for whom the computer then moves.
 */
function advance(more, computer) {
  replay(game.steps, [...(game.steps.at(-1) ?? []), ...more], computer);
}

function closePlay() {
  game.steps = [];
  box.hidden = true;
  refusal.replaceChildren();
}

/** Forgets the game in progress, and its start. */
export function endPlay() {
  forgetFields();
  closePlay();
}

/** Shows the game in progress again, as after a change of language. */
export function resumePlay() {
  const moves = game.steps.at(-1);
  if (moves) replay(game.steps.slice(0, -1), moves, null);
}

/** Solves the start that the fields hold. */
export function begin() {
  const isStart = submitFields();
  for (const cell of picture.querySelectorAll("[data-inputs]")) {
    cell.classList.toggle("chosen", cell.getAttribute("data-inputs") === given.inputs);
  }
  closePlay();
  if (isStart) replay([], [], null);
}

picture.addEventListener("click", ({ target }) => {
  const chosen =
    target instanceof Element && !picture.classList.contains("stale") && target.getAttribute("data-inputs");
  if (!chosen) return;
  numbers.value = chosen;
  find("start", HTMLFormElement).requestSubmit();
});
find("move", HTMLFormElement).addEventListener("submit", (event) => {
  event.preventDefault();
  if (typed.value.trim()) advance([typed.value], 1 - game.mover);
});
pass.addEventListener("click", () => advance([], game.mover));
undo.addEventListener("click", () => replay(game.steps.slice(0, -2), game.steps.at(-2) ?? [], null));
