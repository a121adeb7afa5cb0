// The pieces that pages are laid out with.

import { withQuery } from "../api.js";
import { h } from "../dom.js";
import { moment, relative } from "../format.js";
import { icon } from "./icons.js";

/** @import { Child } from "../types.js" */

/**
 * @param {Child} title
 * @param {{ trail?: [string, string][], badges?: Child, about?: Child, actions?: Child }} parts
 *   `trail` has the name and the address of each page above this one.
 */
export function heading(title, { trail = [], badges, about, actions }) {
  const links = trail.map(([name, href]) => [h("a", { href }, name), icon("next")]);
  return h(
    "header.heading",
    h(
      "div",
      links.length > 0 && h("nav.trail", { "aria-label": "Breadcrumb" }, links),
      h("div.title", h("h1", title), badges),
      about && h("div.about", about),
    ),
    h("div.actions", actions),
  );
}

/**
 * @param {string} title
 * @param {Child} content
 * @param {Child} [aside] Stands at the end of the title's line.
 */
export function card(title, content, aside) {
  return h("section.card", { "aria-label": title }, h("header", h("h2", title), aside), content);
}

/**
 * @param {string} drawing
 * @param {string} title
 * @param {Child} text
 * @param {Child} [action]
 */
export function empty(drawing, title, text, action) {
  return h("div.empty", h("span.emblem", icon(drawing)), h("h2", title), h("p", text), action);
}

/**
 * @param {string} name
 * @param {Child} value
 * @param {Child} note
 * @param {{ href?: string, mood?: string | false }} [more]
 */
export function tile(name, value, note, { href, mood } = {}) {
  const parts = [h("span.name", name), h("b", { class: mood }, value), h("span.soft", note)];
  return h(href ? "a.card.tile" : "div.card.tile", { href }, parts);
}

/**
 * A small fact with its drawing, or nothing when there is no text.
 * @param {string} drawing
 * @param {Child} text
 * @param {string} meaning
 */
export function fact(drawing, text, meaning) {
  return text && h("span.fact", { title: meaning }, icon(drawing), h("span", text));
}

/** @param {[string, Child][]} pairs Those with no value are left out. */
export function facts(pairs) {
  const given = pairs.filter(([, value]) => (Array.isArray(value) ? value.length > 0 : value));
  return h("dl.facts", given.map(([name, value]) => [h("dt", name), h("dd", value)]));
}

/** @param {number} ms */
export function time(ms) {
  return h("time", { datetime: new Date(ms).toISOString(), title: moment(ms) }, relative(ms));
}

/**
 * This page's address with some of its query changed. Paging starts over unless it is among them.
 * @param {import("../api.js").Query} changes
 */
export function here(changes) {
  const kept = Object.fromEntries(new URLSearchParams(location.search));
  return withQuery(location.pathname, { ...kept, before: null, offset: null, ...changes });
}

/**
 * Links that each give the query's `key` a value. The first is the default.
 * @param {string} label
 * @param {string} key
 * @param {[string, Child][]} choices
 */
export function segments(label, key, choices) {
  const chosen = new URLSearchParams(location.search).get(key) ?? "";
  const link = (/** @type {[string, Child]} */ [value, name]) =>
    h("a", { href: here({ [key]: value }), "aria-current": value === chosen || null }, name);
  return h("nav.segments", { "aria-label": label }, choices.map(link));
}

/**
 * @param {number} offset
 * @param {number} size
 * @param {boolean} hasMore
 */
export function pager(offset, size, hasMore) {
  const link = (/** @type {number} */ to, /** @type {string} */ name) =>
    h("a.button", { href: here({ offset: Math.max(to, 0) || null }) }, name);
  return h("div.pager", offset > 0 && link(offset - size, "Previous"), hasMore && link(offset + size, "Next"));
}

/**
 * @param {string} label
 * @param {Child[]} columns
 * @param {Child} rows
 */
export function table(label, columns, rows) {
  const head = h("thead", h("tr", columns.map((name) => h("th", { scope: "col" }, name))));
  const whole = h("table", { "aria-label": label }, head, h("tbody", rows));
  return h("div.scroller", { tabindex: 0, role: "group", "aria-label": label }, whole);
}
