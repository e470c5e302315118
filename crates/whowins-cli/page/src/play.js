// Who wins one position, and playing on from it. The page keeps the list of moves; the server judges them.

import { ask, remarkBox } from "./api.js";
import { find, make } from "./dom.js";
import { rules } from "./editor.js";
import { picture } from "./results.js";
import { words } from "./words.js";

const box = find("play", HTMLElement);
const inputs = find("inputs", HTMLInputElement);
const typed = find("typed-move", HTMLInputElement);
const refusal = find("refusal", HTMLElement);
const legal = find("legal", HTMLElement);
const pass = find("pass", HTMLButtonElement);
const undo = find("undo", HTMLButtonElement);

/**
 * Where play began, and the moves after each of the user's actions.
 * @type {{inputs: string, steps: string[][]}}
 */
const game = { inputs: "", steps: [] };

/**
 * @param {string} move
 * @returns {string}
 */
const pretty = (move) => move.replace("->", "→");

/** @param {import("./api.js").Position} now */
function show(now) {
  const say = words();
  const result = make("strong", "", now.winner === null ? say.drawn : say.wins(now.winner));
  const how = now.best ? [say.by, make("code", "tuple", pretty(now.best))] : [say.whatever];
  const middle = now.over ? [say.over, result] : [say.toMove(now.players[now.moves.length % 2] ?? ""), result, ...how];
  find("verdict", HTMLElement).replaceChildren(make("code", "", now.position), ...middle, say.stop);
  const made = now.moves.map((move, index) =>
    make("li", "", `${now.players[index % 2]} `, make("code", "", pretty(move))),
  );
  find("history", HTMLElement).replaceChildren(...made);

  const hadFocus = legal.contains(document.activeElement);
  const offered = now.best && !now.legal.includes(now.best) ? [now.best, ...now.legal] : now.legal;
  const buttons = offered.map((move) => {
    const label = move.startsWith(`${now.position} ->`) ? move.slice(now.position.length + 1) : move;
    const button = make("button", move === now.best ? "best" : "", pretty(label));
    button.addEventListener("click", () => advance([move], true));
    return button;
  });
  legal.replaceChildren(now.over ? "" : make("span", "faint", say.choose), ...buttons, now.more ? "…" : "");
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
 * @param {boolean} reply
 */
async function replay(earlier, moves, reply) {
  box.classList.add("stale");
  refusal.replaceChildren(...(box.hidden ? [make("p", "faint", words().working)] : []));
  const answer = await ask("play", { rules: rules.value, inputs: game.inputs, moves, reply });
  if (!answer) return;
  box.classList.remove("stale");
  if ("error" in answer) return refusal.replaceChildren(remarkBox(answer.error));
  refusal.replaceChildren();
  game.steps = [...earlier, answer.moves];
  typed.value = "";
  show(answer);
}

/**
 * @param {string[]} more
 * @param {boolean} reply
 */
function advance(more, reply) {
  replay(game.steps, [...(game.steps.at(-1) ?? []), ...more], reply);
}

/** Forgets the game in progress. */
export function endPlay() {
  game.steps = [];
  box.hidden = true;
  refusal.replaceChildren();
}

/** Shows the game in progress again, as after a change of language. */
export function resumePlay() {
  const moves = game.steps.at(-1);
  if (moves) replay(game.steps.slice(0, -1), moves, false);
}

function begin() {
  game.inputs = inputs.value.trim();
  for (const cell of picture.querySelectorAll("[data-inputs]")) {
    cell.classList.toggle("chosen", cell.getAttribute("data-inputs") === game.inputs);
  }
  endPlay();
  if (game.inputs) replay([], [], false);
}

picture.addEventListener("click", ({ target }) => {
  const chosen =
    target instanceof Element && !picture.classList.contains("stale") && target.getAttribute("data-inputs");
  if (!chosen) return;
  inputs.value = chosen;
  begin();
});
find("start", HTMLFormElement).addEventListener("submit", (event) => {
  event.preventDefault();
  begin();
});
find("move", HTMLFormElement).addEventListener("submit", (event) => {
  event.preventDefault();
  if (typed.value.trim()) advance([typed.value], true);
});
pass.addEventListener("click", () => advance([], true));
undo.addEventListener("click", () => replay(game.steps.slice(0, -2), game.steps.at(-2) ?? [], false));
