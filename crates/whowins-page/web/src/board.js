// Boards that one plays on by clicking. Each click narrows the moves to those that touch all the clicked cells, and
// once one is left, it is played.

import { button, find, make } from "./dom.js";
import { words } from "./words.js";

/** @import { Board, Cell, Gesture, Position } from "./types.js" */
/** @typedef {(event: Event, move: string) => void} Play */

/** The radius of a vertex, and the length of the circle that each vertex takes. */
const VERTEX = 21;
const ARC = 78;
const MOST_CHOICES = 60;

const boards = find("boards", HTMLElement);
const choices = find("choices", HTMLElement);

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {...(string | Node)} children
 * @returns {SVGElement}
 */
function shape(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

/**
 * @param {Board} board
 * @param {number} index
 * @returns {Element}
 */
function rowsOf({ rows }, index) {
  const drawn = rows.map((cells, row) => {
    const made = cells.map(({ label, marks, spent }, place) => {
      const cell = make(
        "button",
        spent ? "cell spent" : "cell",
        label,
        marks.length ? make("b", "", marks.join(" ")) : "",
      );
      cell.dataset.cell = `${index} ${row} ${place}`;
      return cell;
    });
    return make("div", "row", ...(made.length ? made : [make("span", "faint", words().empty)]));
  });
  return make("div", rows.length > 1 ? "rows" : "rows wrapping", ...drawn);
}

/**
 * The vertices stand on a circle.
 * @param {Board} board
 * @param {number} index
 * @returns {Element}
 */
function graphOf({ rows: [vertices = [], edges = []], ends, directed }, index) {
  const radius = Math.max(60, (vertices.length * ARC) / (2 * Math.PI));
  const half = radius + 2.5 * VERTEX;
  const at = (/** @type {number} */ vertex, distance = radius) => {
    const angle = (2 * Math.PI * vertex) / vertices.length;
    return { x: distance * Math.sin(angle), y: -distance * Math.cos(angle) };
  };
  /** @type {(row: number, place: number, name: string, ...children: Node[]) => Element} */
  const cell = (row, place, name, ...children) =>
    shape(
      "g",
      { class: "cell", "data-cell": `${index} ${row} ${place}`, role: "button", "aria-label": name },
      ...children,
    );

  const lines = (ends ?? []).map(([from, to], place) => {
    const [a, b] = [at(from), at(to)];
    // Edges between the same vertices bend apart.
    const isLike = (/** @type {number[]} */ other) => other.join() === [from, to].join();
    const earlier = (ends ?? []).slice(0, place).filter(isLike).length;
    const isTwoWay = ends?.some(([first, second]) => isLike([second, first]));
    const bend = 0.25 * earlier + (isTwoWay ? 0.15 : 0);
    const via = { x: (a.x + b.x) / 2 + bend * (b.y - a.y), y: (a.y + b.y) / 2 - bend * (b.x - a.x) };
    const rim = (/** @type {{x: number, y: number}} */ end) => {
      const share = (VERTEX + 2) / Math.hypot(via.x - end.x, via.y - end.y);
      return `${end.x + share * (via.x - end.x)} ${end.y + share * (via.y - end.y)}`;
    };
    const loop = at(from, radius + 1.4 * VERTEX);
    const d =
      from === to
        ? `M${loop.x - 14} ${loop.y}a14 14 0 1 0 28 0a14 14 0 1 0 -28 0`
        : `M${rim(a)}Q${via.x} ${via.y} ${rim(b)}`;
    const middle = from === to ? loop : { x: (a.x + b.x + 2 * via.x) / 4, y: (a.y + b.y + 2 * via.y) / 4 };
    const line = shape("path", { d, class: "edge", "marker-end": directed && from !== to ? "url(#head)" : "none" });
    const name = `${vertices[from]?.label}–${vertices[to]?.label}`;
    return cell(
      1,
      place,
      name,
      shape("path", { d, class: "grip" }),
      line,
      shape("text", middle, edges[place]?.label ?? ""),
    );
  });
  const discs = vertices.map(({ label, marks }, place) => {
    const { x, y } = at(place);
    const disc = shape("circle", { cx: x, cy: y, r: VERTEX, class: marks.length ? "occupied" : "" });
    const mark = shape("text", { ...at(place, radius + 1.7 * VERTEX), class: "mark" }, marks.join(" "));
    return cell(0, place, label, disc, shape("text", { x, y }, label), mark);
  });
  const size = {
    viewBox: "0 0 10 10",
    refX: 9,
    refY: 5,
    markerWidth: 11,
    markerHeight: 11,
    markerUnits: "userSpaceOnUse",
  };
  const head = shape("marker", { id: "head", orient: "auto", ...size }, shape("path", { d: "M0 0L10 5L0 10Z" }));
  return shape(
    "svg",
    { viewBox: `${-half} ${-half} ${2 * half} ${2 * half}`, width: 2 * half },
    head,
    ...lines,
    ...discs,
  );
}

/**
 * @param {Gesture} gesture
 * @param {string} cell
 */
const touches = (gesture, cell) => gesture.cells.some((own) => own.join(" ") === cell);

/**
 * One gesture for each move among them.
 * @param {Gesture[]} gestures
 */
const distinct = (gestures) => [...new Map(gestures.map((gesture) => [gesture.text, gesture])).values()];

/**
 * Draws the boards of a position.
 * @param {Position} now
 * @param {Play} play
 */
export function showBoards(now, play) {
  const say = words();
  /** @type {string[]} */
  let clicked = [];
  const figures = now.boards.map((board, index) =>
    make("figure", "", make("figcaption", "", board.name), (board.ends ? graphOf : rowsOf)(board, index)),
  );
  boards.replaceChildren(...figures);
  const cells = [...boards.querySelectorAll("[data-cell]")];
  const fitting = (/** @type {string[]} */ all) =>
    now.gestures.filter((own) => all.every((cell) => touches(own, cell)));

  function redraw() {
    const left = fitting(clicked);
    const live = new Set(left.flatMap((gesture) => gesture.cells.map((cell) => cell.join(" "))));
    for (const cell of cells) {
      const name = cell.getAttribute("data-cell") ?? "";
      cell.classList.toggle("live", live.has(name));
      cell.classList.toggle("clicked", clicked.includes(name));
      cell.setAttribute("tabindex", live.has(name) ? "0" : "-1");
    }
    const moves = clicked.length ? distinct(left) : [];
    const buttons = moves.slice(0, MOST_CHOICES).map(({ text, saying }) => {
      const isClear = saying && moves.filter((other) => other.saying === saying).length === 1;
      const choice = button(text === now.best?.text ? "best" : "", isClear ? saying : text, (event) =>
        play(event, text),
      );
      choice.title = text;
      return choice;
    });
    const more = clicked.length && (moves.length > MOST_CHOICES || !now.gestures_complete) ? "…" : "";
    const advice = clicked.length ? say.whichMove : say.clickBoard;
    choices.replaceChildren(left.length ? make("span", "faint", advice) : "", ...buttons, more);
  }

  /**
   * @param {Event} event
   * @param {string} cell
   */
  function click(event, cell) {
    // A cell that goes with none of the earlier ones starts afresh.
    const added = [[...clicked, cell], [cell]].find((all) => fitting(all).length > 0) ?? [];
    clicked = clicked.includes(cell) ? clicked.filter((other) => other !== cell) : added;
    const [only, ...others] = clicked.includes(cell) ? distinct(fitting(clicked)) : [];
    if (only && others.length === 0 && now.gestures_complete) {
      clicked = [];
      play(event, only.text);
    }
    redraw();
  }

  for (const cell of cells) {
    const name = cell.getAttribute("data-cell") ?? "";
    cell.addEventListener("click", (event) => click(event, name));
    if (cell instanceof SVGElement)
      cell.addEventListener("keydown", (event) => event.key === "Enter" && click(event, name));
  }
  redraw();
}
