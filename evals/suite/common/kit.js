// What the suite's pages share. The server keeps no data, so a page reports each change to it and
// keeps its own copy.

/** @type {(selector: string, root?: ParentNode) => any} */
export const one = (selector, root = document) => root.querySelector(selector);

/** @type {(selector: string, root?: ParentNode) => any[]} */
export const all = (selector, root = document) => [...root.querySelectorAll(selector)];

/** @type {(ms: number) => Promise<void>} */
export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

export const query = Object.fromEntries(new URLSearchParams(location.search));

/**
 * Handles an event for all elements that match, now or later. A submit never leaves the page.
 * @param {string} type
 * @param {string} selector
 * @param {(element: any, event: any) => unknown} handle
 */
export function on(type, selector, handle) {
  document.addEventListener(type, (event) => {
    const element = event.target instanceof Element && event.target.closest(selector);
    if (!element) return;
    if (type === "submit") event.preventDefault();
    handle(element, event);
  });
}

/**
 * A write. Resolves to whether the server took it.
 * @param {string} to `METHOD /path`
 * @param {object} [body]
 */
export async function send(to, body = {}) {
  const [method, path] = to.split(" ");
  const headers = { "content-type": "application/json" };
  return (await fetch(path, { method, headers, body: JSON.stringify(body) })).ok;
}

/**
 * A read, which tells the oracle what is on show.
 * @type {(path: string, fields?: Record<string, any>) => Promise<unknown>}
 */
export const look = (path, fields = {}) => fetch(`${path}?${new URLSearchParams(fields)}`);

/** @type {(form: HTMLFormElement) => Record<string, string>} */
export function fieldsOf(form) {
  const data = new FormData(form);
  return Object.fromEntries([...data.keys()].map((name) => [name, data.getAll(name).join()]));
}

/**
 * Data that outlives a reload.
 * @template T
 * @param {T} seeded
 * @returns {T}
 */
export function stored(seeded) {
  const data = JSON.parse(localStorage.getItem("data") ?? "null") ?? seeded;
  addEventListener("pagehide", () => localStorage.setItem("data", JSON.stringify(data)));
  return data;
}

class Markup extends String {}

/** @type {(value: unknown) => string} */
function escaped(value) {
  if (Array.isArray(value)) return value.map(escaped).join("");
  if (value instanceof Markup) return String(value);
  return String(value === false ? "" : (value ?? "")).replace(/[&<>"]/g, (c) => `&#${c.charCodeAt(0)};`);
}

/** @type {(parts: TemplateStringsArray, ...values: unknown[]) => Markup} */
export const html = (parts, ...values) => new Markup(String.raw({ raw: parts }, ...values.map(escaped)));

/** @type {(selector: string, content: unknown) => void} */
export function draw(selector, content) {
  one(selector).innerHTML = escaped(content);
}

/** @type {(text: string, words?: string) => boolean} */
export const mentions = (text, words = "") => text.toLowerCase().includes(words.trim().toLowerCase());

/** @param {string} text */
export function toast(text) {
  one(".toast")?.remove();
  document.body.insertAdjacentHTML("beforeend", escaped(html`<div class="toast" role="status">${text}</div>`));
}
