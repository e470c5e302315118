// The size of the static page, and what could set its engine apart: words of 32 bits, and the stack of a browser.

import assert from "node:assert/strict";
import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { site, visit } from "./harness.js";

const ask = (page, route, question) =>
  page.evaluate(async (...request) => (await import("./api.js")).ask(...request, "test"), route, question);

if (site) {
  visit("it loads in under 2 MB, compressed as any host does it", async ({ open, shows, server }) => {
    await open();
    await shows("#theorem .badge", "Proved");
    const names = await readdir(site);
    assert.deepEqual(
      names.filter((name) => !server.sent.has(name) && name !== "icon.svg"),
      [],
    );
    let bytes = 0;
    for (const name of names) bytes += gzipSync(await readFile(join(site, name))).length;
    assert.ok(bytes < 2_000_000, `${bytes} bytes`);
  });
}

visit("numbers beyond 32 bits are not cut short", async ({ open, page }) => {
  await open();
  const rules =
    "state n\nmove n - max(digits(n)) if n > 0\nmove n - min({d for d in digits(n) if d > 0}) if n > 0\nlose if n % 2**32 < 50";
  const answers = async (numbers) => (await ask(page, "judge", { rules, input: numbers.join(" ") })).text;
  const starts = [0n, 2n ** 32n, 2n ** 33n].flatMap((base) => [base + 99n, base + 100n, base + 137n]);
  const known = new Map();
  const wins = (n) => {
    const digits = [...String(n)].map(Number).filter((digit) => digit > 0);
    const takes = n % 2n ** 32n < 50n ? [] : [Math.max(...digits), Math.min(...digits)];
    if (!known.has(n))
      known.set(
        n,
        takes.some((take) => !wins(n - BigInt(take))),
      );
    return known.get(n);
  };
  assert.equal(await answers(starts), starts.map((n) => (wins(n) ? "Alice\n" : "Bob\n")).join(""));
});

visit("the deepest rules fit the stack", async ({ open, page }) => {
  await open();
  const rules = (depth) =>
    `state n\nmove ${"max(0, ".repeat(depth)}n - 1${")".repeat(depth)} if n > 0\nlimits n in 0..99`;
  const limit = Number(/limit is (\d+)/.exec((await ask(page, "rules", { rules: rules(5000) })).error.message)[1]);
  for (const route of ["rules", "picture", "judge"]) {
    assert.equal((await ask(page, route, { rules: rules(limit - 2), input: "7" })).error, undefined, route);
  }
});
