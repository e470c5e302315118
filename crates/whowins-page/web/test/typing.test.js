// Keys, and input methods.

import assert from "node:assert/strict";
import { TAKE, visit } from "./harness.js";

/** Composes `steps` one after another, as an input method does, and gives a way to commit a text. */
async function compose(page, steps) {
  const session = await page.createCDPSession();
  for (const text of steps) {
    await session.send("Input.imeSetComposition", { text, selectionStart: text.length, selectionEnd: text.length });
  }
  return (text) => session.send("Input.insertText", { text });
}

/** Longer than any pause of the page's. */
const rest = () => new Promise((resolve) => setTimeout(resolve, 900));

visit("the address is not rewritten at every key, and nothing is lost for that", async (user) => {
  const { page } = user;
  await user.open({ rules: TAKE });
  await user.shows("#theorem", "Proved");
  const typed = ` # ${"a long comment ".repeat(8)}`;
  const rewrites = await page.evaluate((typed) => {
    let count = 0;
    const replaceState = history.replaceState.bind(history);
    history.replaceState = (...all) => {
      count += 1;
      replaceState(...all);
    };
    const rules = document.querySelector("#rules");
    rules.focus();
    rules.setSelectionRange(rules.value.length, rules.value.length);
    for (const key of typed) document.execCommand("insertText", false, key);
    return count;
  }, typed);
  assert.equal(rewrites, 0);
  await page.reload();
  await user.shows("#theorem", "Proved");
  assert.equal(await user.value("#rules"), TAKE + typed);
  await page.waitForFunction(() => location.hash.includes("long+comment"));
});

visit("rules that are being composed are not judged", async (user) => {
  const { page } = user;
  await user.open({ rules: "state 石子\nmove 石子 - 1\nlose if 2 > " });
  await user.shows("#remarks", "expected an expression");
  await page.focus("#rules");
  await page.keyboard.press("PageDown");
  const commit = await compose(page, ["s", "shi", "shi'zi"]);
  await rest();
  assert.match(await user.text("#mirror"), /shi'zi$/);
  assert.doesNotMatch(await user.text("#remarks"), /shi|character/);
  await commit("石子");
  await user.shows("#theorem .formula", "石子");
  assert.equal(await user.value("#rules"), "state 石子\nmove 石子 - 1\nlose if 2 > 石子");
});

visit("a param, a start and a move come through an input method", async (user) => {
  const { page } = user;
  await user.open({ rules: "param m = 3\nstate n\nmove n - k for k in 1..m", lang: "zh" });
  await user.shows("#theorem", "已证明");
  await page.focus("#param-fields input");
  await (await compose(page, ["4"]))("４");
  await user.shows("#theorem", "m = 4");
  assert.equal(await page.evaluate(() => document.activeElement.name), "m");

  await user.enter("#inputs", "（１０＋３）");
  await user.shows("#reading", "n = 13");
  await page.focus("#typed-move");
  await (await compose(page, ["q", "qu"]))("取３");
  // Safari sends the key that ends a composition once more.
  const isPrevented = await page.$eval("#typed-move", (field) => {
    const key = new KeyboardEvent("keydown", { key: "Enter", keyCode: 229, bubbles: true, cancelable: true });
    return !field.dispatchEvent(key);
  });
  assert.ok(isPrevented);
  await page.keyboard.press("Enter");
  await user.shows("#history", "Alice 13 → 10");
});
