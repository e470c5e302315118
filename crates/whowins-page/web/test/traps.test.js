// What a new user does that the page must not punish.

import assert from "node:assert/strict";
import { ENDLESS, PHONE, site, TAKE, visit } from "./harness.js";

const STATEMENTS =
  "name players param state start let move split win lose draw winner payoff stuck first assume print limits read cases say separator";

visit("it opens with a plain game, says what it is for, and has an example of each statement", async (user) => {
  await user.open();
  await user.shows("#theorem .formula", "n % 7 in {0, 2}");
  await user.shows("header p", "Type the rules of a two-player game");
  const lines = (await user.value("#rules")).split("\n").filter((line) => line && !line.startsWith("#"));
  assert.deepEqual(lines, ["state n", "move n - k for k in {1, 3, 4}"]);

  await user.click("#left summary");
  const examples = await user.page.$$eval("#crib dt code", (all) => all.map((code) => code.textContent));
  assert.deepEqual(new Set(examples.map((line) => line.split(" ")[0])), new Set(STATEMENTS.split(" ")));
  for (const [index, line] of examples.entries()) {
    await user.page.$$eval("#crib button", (all, index) => all[index].click(), index);
    assert.ok((await user.value("#rules")).includes(line));
    const remarks = await user.page.evaluate(async () => {
      const { ask } = await import("./api.js");
      const answer = await ask("rules", { rules: document.querySelector("#rules").value }, "test");
      return answer.warnings ?? answer;
    });
    assert.deepEqual(remarks, [], line);
  }
});

visit("a + has one meaning, and it is shown back", async (user) => {
  await user.open();
  await user.pick("nim");
  for (const [typed, reading, winner] of [
    ["8+8", "2 games side by side: n = 8 and n = 8", "Bob"],
    ["(8+8)", "Read as n = 16.", "Alice"],
    ["2^3+2^3", "2 games side by side: n = 8 and n = 8", "Bob"],
    ["(2^3 + 2^3) ＋ 1", "2 games side by side: n = 16 and n = 1", "Alice"],
  ]) {
    await user.enter("#inputs", typed);
    await user.shows("#reading", reading);
    await user.shows("#verdict", `${winner} wins`);
  }
});

visit("a number with spaces, brackets or commas is one number", async (user) => {
  await user.open();
  await user.pick("nim");
  const large = 2n ** 100n - 1n;
  for (const [typed, number] of [
    ["2^100 - 1", large],
    ["1,000,000", 1_000_000],
    ["(2^100)-1", large],
  ]) {
    await user.enter("#inputs", typed);
    await user.shows("#reading", `Read as n = ${number}.`);
  }
});

visit("my rules can be had back after a game from the menu", async (user) => {
  const mine = "state n\nmove n - 2\nmove n - 5 # mine";
  await user.open();
  await user.shows("#theorem", "Proved");
  await user.replace("#rules", mine);
  await user.pick("nim");
  await user.pick("box");
  await user.click("#back");
  assert.equal(await user.value("#rules"), mine);

  await user.pick("nim");
  await user.page.goBack();
  await user.page.waitForFunction((mine) => document.querySelector("#rules").value === mine, {}, mine);

  await user.page.goto("about:blank");
  await user.open();
  await user.pick("own 0");
  assert.equal(await user.value("#rules"), mine);
});

visit("asking for Grundy values leaves the theorem as it is", async (user) => {
  await user.open();
  // Their values are proved, out of reach, and undefined.
  for (const [name, values] of [
    ["nim", "Proved"],
    ["wythoff", "Unknown"],
    ["last-ball", "no Grundy values"],
  ]) {
    await user.pick(name);
    const before = await user.text("#theorem");
    await user.click("#grundy");
    assert.equal(await user.text("#theorem"), before);
    await user.shows("#values", values);
    assert.deepEqual([await user.status(), await user.text("#theorem")], ["proved", before]);
  }
});

visit("a double click makes one move", async (user) => {
  const { mouse } = user.page;
  await user.open({ rules: TAKE, inputs: "50" });
  await user.click("#legal button", { count: 2 });
  await user.shows("#history", "Bob");
  await user.idle();
  assert.equal((await user.page.$$("#history li")).length, 2);

  // The reply may come between the two clicks.
  const box = await (await user.page.$("#legal button")).boundingBox();
  await mouse.click(box.x + 9, box.y + 9);
  await user.page.waitForSelector("#history li:nth-child(4)");
  await mouse.down({ clickCount: 2 });
  await mouse.up({ clickCount: 2 });
  await user.idle();
  assert.equal((await user.page.$$("#history li")).length, 4);
});

visit("a long job leaves the page alive, and once it is cancelled the page is idle", async (user) => {
  await user.open({ rules: ENDLESS, inputs: "1", tab: "editorial" });
  await user.shows("#reading", "Working…");
  // A quick job never shows it.
  await user.page.waitForSelector("#cancel", { visible: true });
  await user.click("#cancel");
  await user.shows("#reading", "Cancelled.");
  await user.idle();
  assert.doesNotMatch(await user.visibleText(), /Working/);

  await user.click("#reading .retry");
  await user.shows("#reading", "Working…");
  await user.write(TAKE);
  await user.shows("#editorial h1", "Who wins?");
  await user.idle();
  assert.doesNotMatch(await user.visibleText(), /Working/);
});

visit(
  "an illegal move gets its reason in view, with how to type one",
  async (user) => {
    await user.open();
    await user.pick("ends");
    await user.enter("#typed-move", "(2, 2)");
    await user.shows("#refusal", "not a legal move");
    assert.ok(await user.isInView("#refusal"));
    await user.write(TAKE);
    await user.enter("#inputs", "10");
    await user.enter("#typed-move", "3");
    await user.shows("#refusal", "10 -> 3 is not a legal move");
    await user.shows("#refusal", "Type a move like 9 or 10 -> 9.");
    assert.ok(await user.isInView("#refusal"));
    assert.equal(await user.value("#typed-move"), "3");
  },
  { viewport: { width: 700, height: 400 } },
);

visit("where there is no program, the reason is in the page's terms", async (user) => {
  await user.open({ rules: "state n\nmove n - k for k in squares upto n if k > 0", tab: "program" });
  await user.shows("#program .remark", "limits n in");
  assert.doesNotMatch(await user.text("#program"), /--\w|command line/);
  assert.equal(await user.text("#remarks"), "");
});

visit("a lost engine is named as the cause", async (user) => {
  if (site) user.server.withheld.add("whowins.lzma");
  await user.open();
  if (!site) {
    await user.shows("#theorem", "Proved");
    await user.server.stop();
    await user.replace("#rules", TAKE);
  }
  await user.shows("#theorem", site ? "could not be loaded" : "The server does not answer");
  assert.doesNotMatch(await user.visibleText(), /Mend/);
  if (site) {
    user.server.withheld.clear();
    await user.click("#theorem .retry");
    await user.shows("#theorem", "Proved");
    await user.pick("nim");
  }
});

visit("a busy machine is named as the cause, and every Proved has a statement", async (user) => {
  await user.open();
  await user.shows("#theorem", "Proved");
  await user.idle();
  // More long jobs than the server takes at once, or than the machine has cores.
  await user.page.evaluate(async (rules) => {
    const { send } = await import("./engine.js");
    window.load = new AbortController();
    const body = JSON.stringify({ rules, inputs: "1" });
    for (let job = 0; job < 5; job++) send("play", body, window.load.signal).catch(() => null);
  }, ENDLESS);
  await user.page.select("#games", "kayles");
  await user.page.waitForSelector("#theorem .badge, #theorem .remark");
  assert.match(await user.text("#theorem"), /Proved.*(loses|Period)|busy|ran out of time/);
  await user.page.evaluate(() => window.load.abort());
});

if (!site) {
  visit(
    "a server that has no time says so",
    async (user) => {
      await user.open({ rules: "param m = sum(k % 7 for k in 1..10**6)\nstate n\nmove n - m" });
      await user.shows("#theorem", "this machine may be busy");
      assert.equal(await user.text("#remarks"), "");
    },
    { flags: ["--timeout", "0"] },
  );
}

visit("a reload keeps the position, even straight after a move", async (user) => {
  await user.open();
  await user.pick("bash");
  await user.replace("#param-fields input", "4");
  await user.shows("#theorem", "m = 4");
  await user.enter("#inputs", "23");
  await user.enter("#typed-move", "take 1");
  await user.shows("#history", "Bob 22 → 20");
  const before = await user.text("#play");
  await user.page.reload();
  await user.shows("#history", "Bob 22 → 20");
  assert.deepEqual([await user.text("#play"), await user.value("#inputs")], [before, "23"]);
  await user.click("#undo");
  await user.shows("#verdict", "23 → 20");
});

visit(
  "on a phone a finger can hit every cell",
  async (user) => {
    const smallest = (selector) =>
      user.page.$$eval(selector, (cells) =>
        Math.min(...cells.map((cell) => cell.getBoundingClientRect()).flatMap(({ width, height }) => [width, height])),
      );
    await user.open();
    for (const [name, inputs, withValues] of [
      ["wythoff", "4 6", false],
      ["kayles", "20", true],
      ["box", "40", false],
    ]) {
      await user.pick(name);
      if (withValues) await user.page.tap("#grundy");
      await user.idle();
      assert.ok((await smallest("#picture [data-inputs]")) >= 39, name);
      await user.page.tap(`#picture [data-inputs="${inputs}"]`);
      await user.shows("#verdict", "wins");
      assert.equal(await user.value("#inputs"), inputs);
      assert.ok(await user.isInView("#verdict"));
      assert.ok(await user.page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
    }
    await user.shoot("phone");
    await user.pick("noughts-and-crosses");
    await user.page.waitForSelector("#boards .live");
    assert.ok((await smallest("#boards .cell, #play button:not([hidden] *)")) >= 39);
    await user.page.tap('[data-cell="0 1 1"]');
    await user.shows("#history", "X r=1 c=1O");
  },
  { viewport: PHONE },
);

visit("a missing comma, and `or` between two targets, get a hint that mends them", async (user) => {
  await user.open();
  await user.replace("#rules", "state a b\nmove (a - 1, b)");
  await user.shows("#remarks", "put a comma between the names: a, b");
  await user.replace("#rules", "state n\nmove n - 1 or n - 2");
  await user.shows("#remarks", "its own line: move n - 1, then move n - 2");
});
