// Each part of the page, used as it is meant to be.

import assert from "node:assert/strict";
import { TAKE, visit } from "./harness.js";

visit("an error is marked at its place, and takes the theorem away", async (user) => {
  await user.open();
  await user.click('#picture [data-inputs="25"]');
  await user.shows("#verdict", "Alice wins");
  await user.shoot("page", false);
  await user.replace("#rules", "state n\nmove n - j for k in 1..3");
  await user.shows("#remarks", "Line 2");
  assert.equal(await user.text("#mirror mark"), "j");
  assert.equal(await user.status(), "none");
  await user.write(TAKE);
  await user.shows("#theorem .formula", "n % 4 == 0");
  assert.equal(await user.text("#remarks"), "");
});

visit("the tabs work by keyboard, and the user's text stays text", async (user) => {
  const { page } = user;
  await user.open({ rules: `name "<b>&</svg>"\n${TAKE}\nlimits n in 1..10**9` });
  await user.shows("#picture svg", "<b>&</svg>");
  await page.focus("#tab-picture");
  await page.keyboard.press("ArrowLeft");
  await page.select("#language", "python");
  await user.shows("#program pre", "sys");
  await user.click("#copy-program");
  await user.shows("#copy-program", "Copied");
  assert.equal(await page.evaluate(() => navigator.clipboard.readText()), await user.text("#program pre"));
  await page.focus("#tab-program");
  await page.keyboard.press("ArrowLeft");
  await user.shows("#editorial h1", "<b>&</svg>");
  assert.ok(await page.$eval("#editorial img", (image) => image.decode().then(() => image.naturalWidth > 0)));
  await user.pick("erase");
  await user.click("#tab-picture");
  await user.enter("#input-fields input", "<b>->");
  await user.shows("#line", '"<b>->" → ');
  await user.shows("#picture svg", '"<b>->"');
  assert.equal(await page.$("b"), null);
});

visit("a conjecture does not look like a proof", async (user) => {
  await user.open({ rules: "state n\nmove n - d for d in divisors(n) if d < n and max(digits(n)) > 0" });
  await user.shows("#theorem .badge", "not proved");
  assert.equal(await user.status(), "conjecture");
  await user.write("state a: list\nmove a[1:] if a != []");
  await user.shows("#theorem .formula", "len(a) % 2 == 0");
  assert.equal(await user.status(), "proved");
});

visit("moves are made, answered and undone", async (user) => {
  await user.open({ rules: TAKE });
  await user.shows("#theorem", "Proved");
  await user.enter("#inputs", "10");
  await user.click("#legal .best");
  await user.shows("#history", "Bob");
  assert.match(await user.text("#history"), /^Alice 10 → 8Bob 8 → [567]$/);
  await user.click("#undo");
  await user.shows("#verdict", "10 → 8");
  await user.write("state n\nmove n - 1 again when n == 4");
  await user.enter("#inputs", "5");
  await user.click("#legal ::-p-text(→ 4)");
  await user.shows("#history", "Alice 5 → 4Bob 4 → 3, againBob 3 → 2");
});

visit("a param reaches the theorem, the picture and play", async (user) => {
  await user.open({ rules: "param m = 3\nstate n\nmove n - k for k in 1..m", inputs: "12" });
  await user.shows("#verdict", "Bob wins");
  await user.replace("#param-fields input", "4");
  await user.shows("#verdict", "12 → 10");
  await user.shows("#theorem", "m = 4");
  await user.shows("#picture", "m = 4");
  await user.replace("#param-fields input", "4x");
  await user.shows("#param-error", "not a number");
  await user.shows("#theorem", "Mend the params");
  assert.equal(await user.text("#remarks"), "");
});

visit("a judge's input is answered, or its fault is placed", async (user) => {
  await user.open({ rules: `${TAKE}\nread t\ncases t: n\nsay win "Yes", lose "No"`, tab: "judge" });
  await user.shows("#theorem", "Proved");
  await user.replace("#judge-input", `3\n4\n5\n${10n ** 30n}\n`);
  await user.click("#judging .primary");
  await user.shows("#judge pre", "No\nYes\nNo\n");
  await user.page.reload();
  await user.shows("#judge pre", "No\nYes\nNo\n");
  await user.replace("#judge-input", "2\n4\nx\n");
  await user.click("#judging .primary");
  await user.shows("#judge", "Line 3 of the input");
  assert.equal(await user.text("#remarks"), "");
});

visit("one's own formula is proved, refuted or refused", async (user) => {
  await user.open({ rules: TAKE, tab: "formula" });
  await user.shows("#theorem", "Proved");
  await user.enter("#typed-claim", "n % 4 == 0 and n != 400");
  await user.shows("#claim", "At n = 400, the first player loses");
  assert.equal(await user.status("#claim"), "refuted");
  await user.page.select("#claimed", "grundy");
  await user.enter("#typed-claim", "n % 4");
  await user.shows("#claim .badge", "Proved");
  await user.page.type("#typed-claim", " + 1");
  assert.equal(await user.status("#claim"), "none");
  await user.enter("#typed-claim", "m % 4");
  await user.shows("#claim", "unknown name m");
  assert.equal(await user.status(), "proved");
});

visit("the picture counts the moves to a win", async (user) => {
  await user.open({ rules: TAKE });
  await user.click("#plies");
  await user.shows('#picture [data-inputs="5"]', "win in 2");
  await user.shows('#picture [data-inputs="0"]', "finished");
});

visit("the games, the theorem and the errors are in Chinese too", async (user) => {
  await user.open();
  await user.shows("#theorem", "Proved");
  await user.click("#lang");
  await user.shows("#theorem", "用归纳法");
  assert.match(await user.value("#rules"), /一堆石子/);
  await user.page.waitForSelector("#games ::-p-text(威佐夫博弈)");
  await user.replace("#rules", "state n\nmove n - j");
  await user.shows("#remarks", "第 2 行：未知的名字 j");
});

visit("a link from an earlier release opens, and a garbled one does no harm", async (user) => {
  await user.open({ lang: "en", tab: "program", code: "java", rules: TAKE, grundy: "1" });
  await user.shows("#program pre", "class Main");
  await user.shows("#values", "n % 4");
  await user.open({ tab: "x", code: "y", rules: `${TAKE} `, params: "[1, [2]]", values: "{", steps: "[[7]]" });
  await user.shows("#theorem", "n % 4 == 0");
});
