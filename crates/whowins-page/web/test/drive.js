// Drives the real page in Chromium: `node test/drive.js URL [FOLDER]`. With a folder, it saves screenshots there.

import assert from "node:assert/strict";
import puppeteer from "puppeteer-core";

const [url, folder] = process.argv.slice(2);
const browser = await puppeteer.launch({
  executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium",
  pipe: true,
  // The page must need no network, so no name resolves.
  args: ["--no-sandbox", "--lang=en-US", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
});

try {
  await browser.defaultBrowserContext().overridePermissions(url, ["clipboard-read", "clipboard-sanitized-write"]);
  const page = await browser.newPage();
  page.setDefaultTimeout(60_000);
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("request", (request) => {
    if (!request.url().startsWith(url) && !request.url().startsWith("data:")) faults.push(request.url());
  });

  const text = (selector) => page.$eval(selector, (element) => element.textContent);
  const shows = async (selector, part) => {
    const has = (selector, part) => document.querySelector(selector)?.textContent.includes(part);
    await page.waitForFunction(has, {}, selector, part).catch(async () => {
      assert.fail(`${selector} never showed "${part}", but "${await text(selector)}"`);
    });
  };
  const replace = async (selector, typed) => {
    await page.$eval(selector, (field) => field.select());
    await page.focus(selector);
    await page.keyboard.sendCharacter(typed);
  };
  const enter = async (selector, typed) => {
    await replace(selector, typed);
    await page.keyboard.press("Enter");
  };
  const status = () => page.$eval("#theorem", (card) => card.dataset.status);
  const shoot = (name) => folder && page.screenshot({ path: `${folder}/${name}.png`, fullPage: true });

  // The first screen is a worked example.
  await page.setViewport({ width: 1200, height: 760 });
  await page.goto(url);
  await shows("#theorem .formula", "n % 15 in {1, 3, 5, 7}");
  assert.equal(await status(), "proved");
  await page.locator('#picture [data-inputs="25"]').click();
  await shows("#verdict", "A wins");
  await shoot("wide");

  // An error is marked at its place, and takes the theorem away.
  await replace("#rules", "state n\nmove n - j for k in 1..3");
  await shows("#remarks", "Line 2");
  assert.equal(await text("#mirror mark"), "j");
  assert.equal(await status(), "none");
  await shoot("error");

  // Mended, it is proved.
  const rules = 'name "<b>&</svg>"\nstate n\nmove n - k for k in 1..3\nlimits n in 1..10**9';
  await replace("#rules", rules);
  await shows("#theorem .formula", "n % 4 == 0");
  assert.match(await text("#theorem .badge"), /Proved/);
  assert.equal(await text("#remarks"), "");
  await shows("#picture svg", "<b>&</svg>");

  // Play: a position of any size, a refused move, a move, and undo.
  await enter("#inputs", "10^30 + 6");
  await shows("#verdict", "Alice wins");
  await enter("#inputs", "10");
  await shows("#verdict", "10 → 8");
  await enter("#typed-move", "3");
  await shows("#refusal", "not a legal move");
  await page.click("#legal .best");
  await shows("#history", "Bob");
  assert.match(await text("#history"), /^Alice 10 → 8Bob 8 → [567]$/);
  await page.click("#undo");
  await shows("#verdict", "10 → 8");

  // The tabs, by keyboard; the user's text stays text; the program is copied.
  await page.focus("#tab-picture");
  await page.keyboard.press("ArrowRight");
  await shows("#editorial h1", "<b>&</svg>");
  assert.equal(await page.$("b"), null);
  assert.ok(await page.$eval("#editorial img", (image) => image.decode().then(() => image.naturalWidth > 0)));
  await shoot("editorial");
  await page.keyboard.press("ArrowRight");
  await page.select("#language", "python");
  await shows("#program pre", "sys");
  await page.click("#copy-program");
  await shows("#copy-program", "Copied");
  assert.equal(await page.evaluate(() => navigator.clipboard.readText()), await text("#program pre"));

  // A reload loses nothing.
  await page.reload();
  await shows("#program pre", "sys");
  assert.equal(await page.$eval("#rules", (field) => field.value), rules);

  // A conjecture does not look like a proof.
  await page.click("#tab-picture");
  await replace("#rules", "state n\nmove n - d for d in divisors(n) if d < n and max(digits(n)) > 0");
  await shows("#theorem .badge", "not proved");
  assert.equal(await status(), "conjecture");
  await shoot("conjecture");

  // A game on lists has a theorem too.
  await replace("#rules", "state a: list\nmove a[1:] if a != []");
  await shows("#theorem .formula", "len(a) % 2 == 0");
  assert.equal(await status(), "proved");

  // A board is drawn and played at once. It has no theorem, and that is no fault of the rules.
  await page.select("#games", "noughts-and-crosses");
  await shows("#verdict", "X to move: a draw");
  await shows("#theorem .badge", "No theorem");
  await shows("#picture svg", "X: draw");
  await enter("#typed-move", "1 1");
  await shows("#history", "X r=1 c=1O r=");
  assert.match(await text("#grids pre"), /^1 \. X \.$/m);
  await shoot("board");
  await page.click("#tab-editorial");
  await shows("#editorial blockquote", "No pattern is proved");
  await page.click("#tab-program");
  await page.waitForSelector("#program .remark, #program pre");
  assert.equal(await text("#remarks"), "");
  await page.click("#tab-picture");

  // A param is typed in; the score, the best line and the points follow.
  await page.select("#games", "ends");
  await shows("#verdict", "Alice wins by 3");
  await enter("#param-fields input", "8,15,3,7");
  await shows("#verdict", "Alice wins by 11");
  await shows("#line", "Alice (0, 4) → (0, 3), gains 7");
  await shows("#picture svg", "a = [8, 15, 3, 7]");
  await page.click("#legal button:not(.best)");
  await shows("#points", "Alice 8, Bob 15");
  await shoot("score");
  await enter("#param-fields input", "8,x");
  await shows("#refusal", "x");

  // A text is an input, and stays text.
  await page.select("#games", "erase");
  await shows("#picture", "Give a start");
  await enter("#input-fields input", "<b>->");
  await shows("#line", '"<b>->" → ');
  await shows("#picture svg", '"<b>->"');
  assert.equal(await page.$("b"), null);

  // The computer takes its extra turns.
  await replace("#rules", "state n\nmove n - 1 again when n == 4");
  await shows("#input-names", "n =");
  await enter("#inputs", "5");
  await page.locator("#legal ::-p-text(→ 4)").click();
  await shows("#history", "Alice 5 → 4Bob 4 → 3, againBob 3 → 2");

  // The menu, in Chinese, at a phone's width.
  await page.setViewport({ width: 380, height: 760 });
  await page.click("#lang");
  await page.select("#games", "wythoff");
  await shows("#theorem .badge", "已证明");
  await shows("#picture svg", "Wythoff");
  await page.locator('#picture [data-inputs="4 6"]').click();
  await shows("#verdict", "(4, 6) → (3, 5)");
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
  await shoot("narrow");

  assert.deepEqual(faults, []);
} finally {
  await browser.close();
}
