// Playing by clicking on lists, texts, grids and graphs.

import assert from "node:assert/strict";
import { visit } from "./harness.js";

const cell = (row, place) => `#boards [data-cell="0 ${row} ${place}"].live`;
const live = (user) => user.page.$$eval("#boards .live", (cells) => cells.map((cell) => cell.dataset.cell.slice(2)));

visit("a grid is played by its cells", async (user) => {
  await user.open();
  await user.pick("noughts-and-crosses");
  await user.shows("#theorem .badge", "No theorem");
  await user.shows("#verdict", "X to move: a draw");
  await user.click(cell(1, 1));
  await user.shows("#history", "X r=1 c=1O r=");
  assert.equal((await live(user)).length, 7);
  await user.shoot("grid");

  await user.pick("chomp");
  await user.enter("#inputs", "2 3");
  await user.click(cell(0, 1));
  await user.shows("#history", "Alice r=0 c=1");
});

visit("a list is played by its members, and a choice follows where one is left", async (user) => {
  await user.open();
  await user.pick("greedy-nim");
  await user.enter("#input-fields input", "3,5,2");
  await user.shows("#verdict", "[2, 3, 5]");
  assert.deepEqual(await live(user), ["0 2"]);
  await user.click(cell(0, 2));
  await user.shoot("list");
  await user.click("#choices ::-p-text(take 4 from 5)");
  await user.shows("#history", "Alice [2, 3, 5] → [1, 2, 3]");

  await user.pick("nim");
  await user.enter("#inputs", "3 + 5");
  await user.click(cell(0, 1));
  await user.click("#choices .best");
  await user.shows("#history", "Alice 5 → 3");

  await user.pick("erase");
  await user.enter("#input-fields input", "00110");
  await user.click(cell(0, 4));
  await user.shows("#history", 'Alice "00110" → "001"');
});

visit("a row that is a param is played by the members that score", async (user) => {
  await user.open();
  await user.pick("ends");
  await user.replace("#param-fields input", "8,15,3,7");
  await user.shows("#verdict", "Alice wins by 11");
  await user.shows("#picture svg", "a = [8, 15, 3, 7]");
  assert.deepEqual(await live(user), ["0 0", "0 3"]);
  await user.click(cell(0, 0));
  await user.shows("#points", "Alice 8, Bob 15");
  assert.deepEqual(await user.page.$$eval(".spent", (cells) => cells.map((cell) => cell.textContent)), ["8", "15"]);
});

visit("a graph is played by its vertices, with the keyboard too", async (user) => {
  await user.open();
  await user.pick("token");
  await user.enter("#inputs", "1");
  await user.page.waitForSelector("#boards .live");
  assert.deepEqual(await live(user), ["0 1", "0 2"]);
  await user.shoot("graph");
  await user.click(`${cell(0, 2)} circle`);
  await user.shows("#history", "Alice 1 → 3Bob 3 → 2");
  await user.page.$eval("#boards .live", (vertex) => vertex.focus());
  await user.page.keyboard.press("Enter");
  await user.shows("#history", "Alice 2 → 4");
});
