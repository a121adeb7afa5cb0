// An app's kinds of page as a tree, each to the right of the page that first linked to it.

import { h } from "../../dom.js";
import { counted, number } from "../../format.js";

/**
 * @import { Memory, PageKind } from "./types.js"
 * @typedef {{ page: PageKind, x: number, y: number, parent?: Spot }} Spot
 */

const [WIDTH, HEIGHT] = [224, 48];
const [COLUMN, ROW, MARGIN] = [WIDTH + 48, HEIGHT + 10, 16];

/** @param {Memory} memory */
export function appMap(memory) {
  const spots = layOut(memory.pages);
  const width = Math.max(...spots.map(({ x }) => x), 0) + WIDTH + MARGIN;
  const height = Math.max(...spots.map(({ y }) => y), 0) + HEIGHT + MARGIN;
  const label = `${counted(spots.length, "kind")} of page, and the links between them`;
  const picture = h("svg", { width, height, role: "img", "aria-label": label }, spots.map(link), spots.map((spot) => box(spot, memory)));
  const key = (/** @type {string} */ mood, /** @type {string} */ name) => h("span", { class: mood }, h("i"), name);
  return [
    h("div.app-map", { tabindex: 0, role: "group", "aria-label": "Map of the app" }, picture),
    h("div.map-key", key("good", "Has a Scenario"), key("doubtful", "Has something unexplored"), key("idle", "Only seen")),
  ];
}

/**
 * A page shares its row with its first child, so the tree reads from the top left.
 * @param {PageKind[]} pages
 */
function layOut(pages) {
  /** @type {Spot[]} */
  const spots = [];
  const waiting = new Set(pages);
  let row = 0;
  /** @type {(page: PageKind, depth: number, parent?: Spot) => void} */
  const place = (page, depth, parent) => {
    if (!waiting.delete(page)) return;
    const spot = { page, parent, x: MARGIN + depth * COLUMN, y: MARGIN + row * ROW };
    const count = spots.push(spot);
    for (const child of pages.filter((other) => other.parent === page.kind)) place(child, depth + 1, spot);
    if (spots.length === count) row++;
  };
  for (const page of [...pages.filter((one) => !one.parent), ...pages]) place(page, 0);
  return spots;
}

/** @param {Spot} spot */
function link({ x, y, parent }) {
  if (!parent) return null;
  const [from, top, bottom] = [parent.x + WIDTH, parent.y + HEIGHT / 2, y + HEIGHT / 2];
  const turn = top === bottom ? "" : `H${from + 16}q8 0 8 8V${bottom - 8}q0 8 8 8`;
  return h("path", { d: `M${from} ${top}${turn}H${x}` });
}

/**
 * @param {Spot} spot
 * @param {Memory} memory
 */
function box({ page, x, y }, memory) {
  const hasScenario = memory.journeys.some((one) => one.page === page.kind && one.file);
  const hasStop = memory.frontier.some((stop) => stop.address === page.example);
  const count = page.count > 1 ? `×${number(page.count)}` : "";
  const tip = document.createElementNS("http://www.w3.org/2000/svg", "title");
  tip.textContent = [page.name, page.kind, page.purpose, ...page.features].filter(Boolean).join("\n");
  return h(
    "g",
    { transform: `translate(${x} ${y})`, class: hasScenario ? "good" : hasStop ? "doubtful" : "idle" },
    tip,
    h("rect", { width: WIDTH, height: HEIGHT, rx: 8 }),
    h("circle", { cx: 14, cy: 17, r: 4 }),
    h("text", { x: 25, y: 21 }, page.name.length > 24 ? `${page.name.slice(0, 23)}…` : page.name),
    h("text.address", { x: 10, y: 38 }, page.kind.length > 30 ? `…${page.kind.slice(-29)}` : page.kind),
    h("text.address", { x: WIDTH - 8, y: 21, "text-anchor": "end" }, count),
  );
}
