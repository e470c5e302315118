// Who wins one position, and playing on from it. The page keeps the list of moves; the engine judges them.

import { remember, state } from "./address.js";
import { ask, forget } from "./api.js";
import { showBoards } from "./board.js";
import { button, find, make, onSubmitted, withCode } from "./dom.js";
import { hasStart } from "./fields.js";
import { remarkBox } from "./remarks.js";
import { words } from "./words.js";

/** @import { Move, Position, Remark } from "./types.js" */

const box = find("play", HTMLElement);
const reading = find("reading", HTMLElement);
const typed = find("typed-move", HTMLInputElement);
const refusal = find("refusal", HTMLElement);
const legal = find("legal", HTMLElement);
const pass = find("pass", HTMLButtonElement);
const undo = find("undo", HTMLButtonElement);

/** @type {Position | null} What is shown. */
let shown = null;
/** Whether a move is being judged. */
let isWaiting = false;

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
  const isPlain = now.grid?.every((line) => !line.includes(" = "));
  const place = isPlain ? say.here : make("code", "", now.position);
  find("verdict", HTMLElement).replaceChildren(place, ...middle, say.stop);
}

/**
 * The grids that are no boards, and the points, where the game has them.
 * @param {Position} now
 */
function showStanding(now) {
  const say = words();
  const plain = now.param_grids.filter(([name]) => now.boards.every((board) => board.name !== name));
  const grids = plain.map(([name, rows]) => [`${name}:`, ...rows]);
  if (now.grid && now.boards.length === 0) grids.push(now.grid);
  find("grids", HTMLElement).replaceChildren(...grids.map((rows) => make("pre", "", rows.join("\n"))));
  const points = now.points?.map((points, player) => `${now.players[player]} ${points}`);
  const favoured = now.players[now.payoff?.startsWith("-") ? 1 - now.mover : now.mover] ?? "";
  const payoff = now.payoff && now.payoff !== "0" ? say.payoff(size(now.payoff), favoured) : "";
  find("points", HTMLElement).textContent = points ? say.points(points) + payoff : "";
}

/**
 * How the start was understood, where numbers were typed.
 * @param {Position} now
 */
function showReading(now) {
  const say = words();
  const terms = now.reading.map((term) => `\`${term}\``);
  const text = terms.length > 1 ? say.readAsSum(terms) : say.readAs(terms.join(""));
  reading.replaceChildren(state.inputs ? make("p", "faint", ...withCode(text)) : "");
}

/** @param {Position} now */
function showMoves(now) {
  const isBest = (/** @type {Move} */ move) => move.text === now.best?.text;
  const offered = now.best && !now.legal.some(isBest) ? [now.best, ...now.legal] : now.legal;
  const buttons = offered.map((move) => {
    const label = move.short.startsWith(`${now.position} ->`) ? move.short.slice(now.position.length + 1) : move.short;
    return button(isBest(move) ? "best" : "", pretty(label), (event) => makeMove(event, move.text));
  });
  legal.replaceChildren(now.over ? "" : make("span", "faint", words().choose), ...buttons, now.more ? "…" : "");
  // A board shows the same moves better.
  legal.hidden = now.gestures_complete && offered.every((move) => now.gestures.some(({ text }) => text === move.text));
}

/** @param {Position} now */
function show(now) {
  const hadFocus = box.contains(document.activeElement) && document.activeElement !== typed;
  showReading(now);
  showVerdict(now);
  showStanding(now);
  showBoards(now, makeMove);
  showMoves(now);
  find("history", HTMLElement).replaceChildren(...listed(now, now.moves));
  const rest = now.line_goes_on ? [make("li", "", "…")] : [];
  find("line", HTMLElement).replaceChildren(...listed(now, now.line), ...rest);
  find("best-line", HTMLElement).hidden = now.line.length === 0;
  pass.disabled = now.over;
  undo.disabled = state.steps.length === 0;
  box.hidden = false;
  const next = box.querySelector(".live, #legal:not([hidden]) button") ?? undo;
  const isFocusLost = hadFocus && !box.contains(document.activeElement);
  if (isFocusLost && (next instanceof HTMLElement || next instanceof SVGElement)) next.focus({ preventScroll: true });
}

/**
 * Shows why a start or a move is refused, beside where it was typed.
 * @param {Remark} error
 * @param {() => void} retry
 */
function refuse(error, retry) {
  const remark = remarkBox(error, { retry });
  const forms = shown && error.kind === "input" ? shown.forms.map((form) => `\`${form}\``) : [];
  if (forms.length) remark.append(make("small", "", ...withCode(words().howToMove(forms))));
  (shown ? refusal : reading).replaceChildren(remark);
  return remark;
}

/**
 * Shows the game after these moves and any reply. A refusal leaves it as it was.
 * @param {string[][]} steps The steps that stay.
 * @param {string[]} more
 * @param {number | null} computer The player for whom the computer then moves.
 * @param {boolean} isSought Whether the user looks for the result, so that it is brought into view.
 */
async function replay(steps, more, computer, isSought = true) {
  const { rules, lang, params, inputs, values } = state;
  isWaiting = true;
  box.classList.add("stale");
  refusal.replaceChildren();
  if (!shown) reading.replaceChildren(make("p", "faint", words().working));
  const moves = [...steps.flat(), ...more];
  const answer = await ask("play", { rules, lang, params, inputs, values, moves, computer });
  if (!answer) return;
  isWaiting = false;
  box.classList.remove("stale");
  if ("error" in answer) {
    const remark = refuse(answer.error, () => replay(steps, more, computer));
    return isSought && remark.scrollIntoView({ block: "nearest" });
  }
  const added = answer.moves.slice(steps.flat().length).map((move) => move.text);
  const opens = !shown;
  state.steps = added.length ? [...steps, added] : steps;
  remember();
  shown = answer;
  if (more.includes(typed.value)) typed.value = "";
  show(answer);
  if (opens && isSought) find("verdict", HTMLElement).scrollIntoView({ block: "nearest" });
}

/**
 * Whether to act on a click or a key. The second click of a double one would fall on the next position's move.
 * @param {Event | null} event
 */
const isMeant = (event) => !isWaiting && !(event instanceof MouseEvent && event.detail > 1);

/**
 * @param {Event | null} event
 * @param {string} move
 */
function makeMove(event, move) {
  if (shown && isMeant(event)) replay(state.steps, [move], 1 - shown.mover);
}

/** Takes the game off the page. The state still has it. */
export function closePlay() {
  forget("play");
  shown = null;
  isWaiting = false;
  box.hidden = true;
  reading.replaceChildren();
}

/**
 * Shows the game that the state has, if any.
 * @param {boolean} isSought
 */
export function openPlay(isSought) {
  closePlay();
  if (hasStart()) replay(state.steps, [], null, isSought);
}

onSubmitted(find("move", HTMLFormElement), () => typed.value.trim() && makeMove(null, typed.value));
pass.addEventListener("click", (event) => shown && isMeant(event) && replay(state.steps, [], shown.mover));
undo.addEventListener("click", () => isWaiting || replay(state.steps.slice(0, -1), [], null));
