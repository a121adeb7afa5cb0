// Shows the page that the address names, and keeps it up to date from the API.

import { Refusal } from "./api.js";
import { byId, h, render } from "./dom.js";
import { capital } from "./format.js";
import { empty } from "./parts/layout.js";

/** @import { Page, Place } from "./types.js" */
/** @typedef {{ path: string, open: (place: Place) => Page<any> }} Route */

const LIVE_INTERVAL = 1000;
const IDLE_INTERVAL = 5000;
const NOTICE_TIME = 6000;

/** @type {Route[]} */
let routes = [];
/** @type {{ page: Page<any>, data?: unknown, timer?: number, loads: number }} */
let current;
let afterLoad = () => {};

/**
 * @param {Route[]} known
 * @param {() => void} onLoad Called whenever the page's data is asked for.
 */
export function start(known, onLoad) {
  [routes, afterLoad] = [known, onLoad];
  document.addEventListener("click", followLink);
  document.addEventListener("visibilitychange", () => document.hidden || refresh());
  addEventListener("popstate", open);
  return open();
}

/** @param {string} address */
export async function go(address) {
  const isSamePage = new URL(address, location.href).pathname === location.pathname;
  history.pushState(null, "", address);
  await open();
  if (isSamePage) return;
  scrollTo(0, 0);
  byId("page").focus({ preventScroll: true });
}

/** @param {MouseEvent} event */
function followLink(event) {
  const link = event.target instanceof Element ? event.target.closest("a") : null;
  const isPlain = !(event.metaKey || event.ctrlKey || event.shiftKey || event.altKey);
  if (!link || !isPlain || link.target || link.origin !== location.origin) return;
  event.preventDefault();
  if (link.hash) byId(link.hash.slice(1)).focus();
  else go(link.href);
}

function open() {
  clearTimeout(current?.timer);
  current = { page: find(), loads: 0 };
  return refresh();
}

/** @returns {Page<any>} */
function find() {
  for (const route of routes) {
    const match = location.pathname.match(`^${route.path.replaceAll("*", "([\\w-]+)")}/?$`);
    if (match) return route.open({ parts: match.slice(1), query: new URLSearchParams(location.search) });
  }
  const load = () => Promise.reject(new Refusal(404, "The dashboard has no such page."));
  return { title: () => "", load, view: () => null };
}

/** Loads the page's data again. */
export async function refresh() {
  const shown = current;
  const turn = ++shown.loads;
  clearTimeout(shown.timer);
  afterLoad();
  const loaded = await shown.page.load().then(
    (data) => ({ data, error: null }),
    (error) => ({ data: shown.data, error }),
  );
  if (shown !== current || turn !== shown.loads) return;
  shown.data = loaded.data;
  if (!loaded.error) redraw();
  else if (loaded.error.status === 401) location.reload();
  else if (shown.data === undefined) explain(loaded.error);
  else notify(loaded.error.message);
  const isLive = !loaded.error && shown.page.isLive?.(shown.data);
  shown.timer = setTimeout(() => document.hidden || refresh(), isLive ? LIVE_INTERVAL : IDLE_INTERVAL);
}

/** Draws the page again from the data that it has. */
export function redraw() {
  if (current.data === undefined) return;
  document.title = `${current.page.title(current.data)} · Surefoot`;
  const key = location.pathname;
  render(byId("page"), h("div.page", { "data-key": key }, current.page.view(current.data)));
}

/** @param {Refusal} error */
function explain(error) {
  const title = error.status === 404 ? "Not found" : "This page could not be loaded";
  document.title = `${title} · Surefoot`;
  const home = h("a.button", { href: "/" }, "Back to the overview");
  render(byId("page"), h("div.page", h("div.card", empty("alert", title, capital(error.message), home))));
}

let noticeTimer = 0;

/** @param {string} text */
export function notify(text) {
  render(byId("notices"), h("p.toast", capital(text)));
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => render(byId("notices"), null), NOTICE_TIME);
}

/**
 * Waits for a change that a person asked for, and says what came of it.
 * @param {Promise<unknown>} change
 * @param {string} [done]
 */
export async function act(change, done) {
  await change.then(() => done && notify(done), (error) => notify(error.message));
  await refresh();
}
