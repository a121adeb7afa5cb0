// Compares the accessible names that Surefoot computes with Chromium's own, on pages of a running app.

import { parseArgs } from "node:util";
import { findChromium } from "./lib/chromium.js";
import { inject } from "./lib/page-script.js";

const USAGE = `usage: scripts/bench names URL… [--pages N] [--user NAME] [--click SELECTOR]…
Follows links from each URL to N pages of different shapes. With --user, signs in on the first
page, with the password in BENCH_PASSWORD. Each --click is made on the last page, which is then compared again.`;
const TARGET = 0.99;
/** Links that may end the session or change data. */
const UNSAFE_LINK = /log-?out|sign-?out|delete|remove|cancel/i;

const { values: options, positionals: starts } = parseArgs({
  allowPositionals: true,
  options: {
    pages: { type: "string", default: "40" },
    user: { type: "string" },
    click: { type: "string", multiple: true, default: [] },
  },
});
if (starts.length === 0) {
  console.error(USAGE);
  process.exit(2);
}

const totals = { pages: 0, compared: 0, agreed: 0, unexposed: 0 };
/** @type {Map<string, number>} */
const differences = new Map();

/**
 * Returns the page's controls.
 * @param {any} session
 * @returns {Promise<{ href?: string }[]>}
 */
async function compare(session) {
  const evaluate = await inject(session);
  const { controls } = JSON.parse((await evaluate("JSON.stringify(see.observe({ first: 1, acknowledged: 0 }))")).value);
  totals.pages++;
  for (const { id, name, role } of controls) {
    const { objectId, description } = await evaluate(`see.elementWithId(${id})`);
    const [node] = (await session.send("Accessibility.getPartialAXTree", { objectId, fetchRelatives: false })).nodes;
    // Chromium has no name for what it leaves out of its tree, such as an `aria-hidden` link.
    if (node.ignored) {
      totals.unexposed++;
      continue;
    }
    const theirs = (node.name?.value ?? "").replace(/\s+/g, " ").trim();
    const difference = `${role} ${description}: ${JSON.stringify(name)}, Chromium ${JSON.stringify(theirs)}`;
    totals.compared++;
    if (theirs === name) totals.agreed++;
    else differences.set(difference, (differences.get(difference) ?? 0) + 1);
  }
  return controls;
}

/** @param {any} page */
async function signIn(page) {
  const form = page.locator("form:has([type=password])").first();
  await form.locator("[type=text], [type=email]").first().fill(options.user);
  await form.locator("[type=password]").fill(process.env.BENCH_PASSWORD ?? "");
  await Promise.all([page.waitForNavigation(), form.locator("[type=password]").press("Enter")]);
}

/** @param {string} url */
function shapeOf(url) {
  return new URL(url).pathname.replace(/[^/]*\d[^/]*/g, "*");
}

const { chromium } = await import("playwright-core");
const browser = await chromium.launch({ executablePath: findChromium() });
const page = await browser.newPage();
const session = await page.context().newCDPSession(page);
const queue = [...starts];
const shapes = new Set(queue.map(shapeOf));
for (const [index, url] of queue.entries()) {
  if (index >= Number(options.pages)) break;
  // A link may turn out to be a download.
  if (!(await page.goto(url).catch(() => null))) continue;
  if (index === 0 && options.user) {
    await compare(session);
    await signIn(page);
  }
  for (const { href } of await compare(session)) {
    if (!href || new URL(href).origin !== new URL(url).origin || UNSAFE_LINK.test(href)) continue;
    if (!shapes.has(shapeOf(href))) queue.push(href);
    shapes.add(shapeOf(href));
  }
}
for (const selector of options.click) {
  await page.locator(selector).first().click();
  await page.evaluate("Promise.allSettled(document.getAnimations().map((it) => it.finished))");
  await compare(session);
}
await browser.close();

for (const [difference, times] of differences) console.log(`${times}× ${difference}`);
const share = totals.agreed / totals.compared;
console.log(
  `${totals.agreed} of ${totals.compared} names agree (${(100 * share).toFixed(2)}%) on ${totals.pages} pages; ` +
    `${totals.unexposed} more controls are not in Chromium's tree`,
);
process.exitCode = share >= TARGET ? 0 : 1;
