// What the browser tests share. With `WHOWINS_SITE` they try that static page, and otherwise `$WHOWINS serve`.
// With `WHOWINS_SCREENSHOTS` they save some pictures in that folder.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { after, test } from "node:test";
import puppeteer from "puppeteer-core";

export const site = process.env.WHOWINS_SITE;
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml" };
const FOLDER = "/some/folder/";

export const TAKE = "state n\nmove n - k for k in 1..3";
/** Solving any position of it takes all the time that there is. */
export const ENDLESS = "state n\nmove n - 1 for k in 1..10**30 if k * k % 7 == 3";
export const PHONE = { width: 375, height: 700, hasTouch: true, isMobile: true };

/** The plainest of hosts: it knows few types, compresses nothing, and has the page in a folder. */
async function host() {
  const sent = new Set();
  const withheld = new Set();
  const server = createServer(async (request, response) => {
    const name = request.url.slice(FOLDER.length) || "index.html";
    const isOurs = request.url.startsWith(FOLDER) && !name.includes("/") && !withheld.has(name);
    const bytes = isOurs ? await readFile(join(site, name)).catch(() => null) : null;
    if (bytes) sent.add(name);
    response.writeHead(bytes ? 200 : 404, { "content-type": TYPES[extname(name)] ?? "application/octet-stream" });
    response.end(bytes);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const stop = () => server.close().closeAllConnections();
  return { url: `http://127.0.0.1:${server.address().port}${FOLDER}`, stop, sent, withheld };
}

async function serve(flags) {
  const child = spawn(process.env.WHOWINS, ["serve", "--port", "0", "--json", ...flags]);
  const ended = once(child, "exit");
  const [line] = await once(child.stdout, "data");
  return { url: JSON.parse(line).url, stop: () => child.kill() && ended };
}

const browser = await puppeteer.launch({
  executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium",
  pipe: true,
  args: [
    "--lang=en-US",
    // The page must need no network, so no name resolves.
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
  ],
});
after(() => browser.close());

/** What a user does on one page. */
function userOf(page, server) {
  const text = (selector) => page.$eval(selector, (element) => element.textContent);
  const user = {
    page,
    server,
    text,
    // biome-ignore lint/performance/useDomNodeTextContent: only what is rendered counts
    visibleText: () => page.evaluate(() => document.body.innerText),
    value: (selector) => page.$eval(selector, (field) => field.value),
    status: (card = "#theorem") => page.$eval(card, (element) => element.dataset.status),
    open: (state = {}) => page.goto(`${server.url}#${new URLSearchParams(state)}`),
    idle: () => page.waitForSelector("#busy", { hidden: true }).then(() => page.waitForSelector("#busy[hidden]")),
    click: (selector, options) => page.locator(selector).click(options),
    async shows(selector, part) {
      const has = (selector, part) => {
        const element = document.querySelector(selector);
        return element?.checkVisibility() && element.textContent.includes(part);
      };
      await page.waitForFunction(has, { polling: 20 }, selector, part).catch(async () => {
        assert.fail(`${selector} never showed "${part}", but "${await text(selector).catch(() => "was missing")}"`);
      });
    },
    async replace(selector, typed) {
      await page.waitForSelector(selector, { visible: true });
      await page.focus(selector);
      await page.$eval(selector, (field) => field.select());
      await page.keyboard.sendCharacter(typed);
    },
    async enter(selector, typed) {
      await user.replace(selector, typed);
      await page.keyboard.press("Enter");
    },
    /** Picks from the menu, and waits until the page knows the game. */
    async pick(name) {
      await page.waitForSelector(`#games option[value="${name}"]`);
      await page.select("#games", name);
      await page.waitForSelector("#theorem .badge");
    },
    async write(rules) {
      await user.replace("#rules", rules);
      await page.waitForSelector("#theorem .badge");
    },
    isInView: (selector) =>
      page.$eval(selector, (element) => {
        const { top, bottom } = element.getBoundingClientRect();
        return top >= 0 && bottom <= innerHeight;
      }),
    async shoot(name, fullPage = true) {
      const folder = process.env.WHOWINS_SCREENSHOTS;
      if (folder) await page.screenshot({ path: `${folder}/${name}.png`, fullPage });
    },
  };
  return user;
}

/** A test with a server and a browser profile of its own. No script may fail, and nothing may be asked elsewhere. */
export function visit(name, steps, { viewport = { width: 1200, height: 760 }, flags = [] } = {}) {
  test(name, async () => {
    const server = await (site ? host() : serve(flags));
    const context = await browser.createBrowserContext();
    try {
      await context.overridePermissions(server.url, ["clipboard-read", "clipboard-sanitized-write"]);
      const page = await context.newPage();
      page.setDefaultTimeout(Number(process.env.WHOWINS_PATIENCE ?? 90_000));
      await page.setViewport(viewport);
      const faults = [];
      page.on("pageerror", (error) => faults.push(error.message));
      page.on("request", (request) => {
        if (!request.url().startsWith(server.url) && !request.url().startsWith("data:")) faults.push(request.url());
      });
      await steps(userOf(page, server));
      assert.deepEqual(faults, []);
    } finally {
      await context.close();
      await server.stop();
    }
  });
}
