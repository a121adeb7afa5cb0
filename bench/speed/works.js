// The pieces of work that are timed. Each checks, outside its time, that the tool really did it.

import { setTimeout as sleep } from "node:timers/promises";
import { FIELDS, keyOf } from "./site.js";
import { demand } from "./tool.js";

/**
 * @import { Tool } from "./tool.js"
 * @import { Site } from "./site.js"
 *
 * @typedef {object} Work
 * @property {string} key
 * @property {string} title
 * @property {number} rounds
 * @property {boolean} [isLong] Its listing would come in several parts over Surefoot's MCP.
 * @property {{ times?: number, within?: number, mebibytes?: number }} target
 * @property {(tool: Tool, site: Site) => Promise<() => Promise<number>>} prepare Gives one round, which returns its milliseconds.
 */

/** @type {<T>(work: () => Promise<T>) => Promise<[number, T]>} */
const timed = async (work) => {
  const start = performance.now();
  const result = await work();
  return [performance.now() - start, result];
};

/**
 * The first control with this name.
 * @param {Tool} tool
 * @param {string} listing
 * @param {string} name
 */
function handleOf(tool, listing, name) {
  const control = new RegExp(`(?:button|textbox|combobox|checkbox) "${name}"`);
  const handle = tool.handleIn(listing.split("\n").find((line) => control.test(line)) ?? "");
  demand(handle, `"${name}" is not listed`);
  return handle;
}

/** @type {(listing: string, name: string, count: number) => void} */
const demandButtons = (listing, name, count) =>
  demand(listing.split(`button "${name}"`).length - 1 === count, "the listing lacks some buttons");

/** @type {(path: string, name: string, count: number) => Work["prepare"]} */
const listing = (path, name, count) => async (tool, site) => {
  await tool.open(site.url(path));
  return async () => {
    const [time, listed] = await timed(tool.listControls ?? tool.list);
    demandButtons(listed, name, count);
    return time;
  };
};

/** @type {Work["prepare"]} */
async function clickAndList(tool, site) {
  await tool.open(site.url("/shop"));
  let [listed, clicks] = [await tool.list(), 0];
  return async () => {
    const handle = handleOf(tool, listed, "Add to cart");
    const [time, fresh] = await timed(() => tool.click(handle).then(tool.list));
    listed = fresh;
    demandButtons(listed, "Add to cart", 200);
    demand(new RegExp(`Cart: ${++clicks}\\b`).test(listed), "the cart's count is wrong");
    return time;
  };
}

/** @type {Work["prepare"]} A tool lists the page only if its answer to the click doesn't show the change. */
async function clickAndSee(tool, site) {
  await tool.open(site.url("/shop"));
  const handle = handleOf(tool, await tool.list(), "Add to cart");
  let clicks = 0;
  return async () => {
    const count = new RegExp(`Cart: ${++clicks}\\b`);
    const [time, shown] = await timed(() => tool.click(handle).then((answer) => (count.test(answer) ? answer : tool.list())));
    demand(count.test(shown), "the cart's count is wrong");
    return time;
  };
}

/** @type {(path: string) => Work["prepare"]} */
const lateResult = (path) => async (tool, site) => async () => {
  await tool.open(site.url(path));
  const resultIn = (/** @type {string} */ text) => /RESULT-(\d+)/.exec(text)?.[1];
  const answer = await tool.click(handleOf(tool, await tool.list(), "Load report"));
  const appeared = resultIn(answer) ?? resultIn(await tool.list());
  demand(appeared, "missed it");
  return Date.now() - Number(appeared);
};

/** @type {Work["prepare"]} */
async function form(tool, site) {
  const expected = String(new URLSearchParams(FIELDS.map((field) => [keyOf(field), field.value])));
  return async () => {
    await tool.open(site.url("/form"));
    const listed = await tool.list();
    const fields = FIELDS.map((field) => ({ ...field, handle: handleOf(tool, listed, field.label) }));
    const [time] = await timed(() => tool.submit(fields, handleOf(tool, listed, "Submit")));
    // A click may be answered before its request arrives.
    for (let wait = 0; wait < 200 && site.submitted.length === 0; wait++) await sleep(25);
    demand(site.submitted.splice(0).join("\n") === expected, "the server did not get the form once, as typed");
    return time;
  };
}

/** @type {Work[]} */
export const WORKS = [
  { key: "cards", title: "Full listing, 200 cards", rounds: 31, target: { times: 3 }, prepare: listing("/shop", "Add to cart", 200) },
  { key: "rows", title: "Full listing, 2,000 rows", rounds: 9, isLong: true, target: { times: 8 }, prepare: listing("/rows/2000", "Edit", 2000) },
  {
    key: "huge",
    title: "Full listing, 20,000 rows",
    rounds: 3,
    isLong: true,
    target: { times: 6, mebibytes: 150 },
    prepare: listing("/rows/20000", "Edit", 20_000),
  },
  { key: "click", title: "Click and see the change, 200 cards", rounds: 15, target: { times: 2 }, prepare: clickAndSee },
  { key: "relist", title: "Click and full listing, 200 cards", rounds: 15, target: { times: 2 }, prepare: clickAndList },
  { key: "fetch", title: "Delay in seeing a 400 ms fetch", rounds: 9, target: { within: 100 }, prepare: lateResult("/fetch") },
  { key: "timer", title: "Delay in seeing a 700 ms timer", rounds: 9, target: { within: 100 }, prepare: lateResult("/timer") },
  { key: "form", title: "Twelve fields read back, and submit", rounds: 15, target: { times: 1 }, prepare: form },
];
