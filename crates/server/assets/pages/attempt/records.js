// What a task contract extracted: the state that it proved, its records, and what has changed.

import { at } from "../../api.js";
import { h } from "../../dom.js";
import { capital, counted, words } from "../../format.js";
import { card, table } from "../../parts/layout.js";
import { badge, mark } from "../../parts/status.js";

/** @import { Extracted, Extraction } from "../../types.js" */

const MOST_ROWS = 200;

/** @param {unknown} value */
const text = (value) => (typeof value === "object" && value ? JSON.stringify(value) : String(value ?? ""));

/**
 * @param {Extraction} extraction
 * @param {(place: string) => string} file
 */
export function records({ fields, state, records, list, comparison }, file) {
  const proofs = state.map(({ name, value, proved, evidence }) =>
    h("p.line", mark(proved ? "verified" : "failed"), h("b", `${capital(words(name))}: ${value}`), h("span.soft", evidence)),
  );
  const row = (/** @type {Extracted} */ record) => {
    const { quotes, crop } = record.trace;
    const faults = [...(record.missing ?? []).map((name) => `lacks ${name}`), ...(record.problems ?? [])];
    const values = fields.map((name) => h("td", { title: quotes[name] ?? text(record[name]) }, text(record[name])));
    const picture = crop && h("a.link", { href: file(crop), target: "_blank" }, "Picture");
    return h("tr", h("td", badge(record.status), faults.length > 0 && h("small.soft", faults.join("; "))), h("td", picture), values);
  };
  const columns = ["Status", "Source", ...fields.map((name) => capital(words(name)))];
  const content = [
    proofs.length > 0 && h("div.panel", proofs),
    records.length > 0 ? table("Records", columns, records.slice(0, MOST_ROWS).map(row)) : h("p.note", "None was found."),
    more(records.length),
  ];
  const coverage = `${counted(records.length, "record")} on ${counted(list.pages, "page")}${list.complete ? "" : `; ${list.reason}`}`;
  return h("div.records.stack", card("Records", content, h("span.soft", coverage)), comparison && changes(comparison));
}

/** @param {number} count */
function more(count) {
  return count > MOST_ROWS && h("p.note", `The API has ${count - MOST_ROWS} more.`);
}

/** @param {NonNullable<Extraction["comparison"]>} comparison */
function changes({ run_id, changes }) {
  const rows = changes.slice(0, MOST_ROWS).map(({ change, key, field, was, now }) =>
    h("tr", [capital(change), Object.values(key).map(text).join(", "), field, was, now].map((value) => h("td", text(value)))),
  );
  const content = rows.length > 0 ? table("Changes", ["Change", "Record", "Field", "Was", "Now"], rows) : h("p.note", "None.");
  return card("Changes", [content, more(changes.length)], h("a.link", { href: at`/runs/${run_id}/0` }, "The last verified run"));
}
