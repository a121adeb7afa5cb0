// The rows that more than one page lists.

import { at, withQuery } from "../api.js";
import { h } from "../dom.js";
import { capital, duration, words } from "../format.js";
import { fact, time } from "./layout.js";
import { flakyBadge, mark, runStatus, strip, tallyBar, tallyText } from "./status.js";

/** @import { Approval, Child, History, Run } from "../types.js" */

/**
 * A row whose title is a link, which the whole row follows.
 * @param {{ status: string, href: string, title: Child, tags?: Child, under: Child }} main
 * @param {...Child} cells
 */
export function row({ status, href, title, tags, under }, ...cells) {
  const first = h("div.line", h("a.cover", { href }, title), tags);
  return h("li.row", { "data-key": href }, mark(status), h("div.main", first, h("div.under", under)), cells);
}

/** @param {{ environment: string | null, revision: string | null }} run */
export function whereFacts(run) {
  return [fact("globe", run.environment, "Environment"), fact("revision", run.revision, "Revision")];
}

/** @param {Run} run */
export function runRow(run) {
  return row(
    {
      status: runStatus(run),
      href: at`/runs/${run.id}`,
      title: run.title,
      tags: run.kind !== "scenarios" && h("span.tag", capital(run.kind)),
      under: [h("code", run.id), whereFacts(run)],
    },
    h("div.cell.tally", tallyBar(run.tally), h("span", tallyText(run.tally))),
    h("div.cell.when", time(run.started_ms), h("span", run.status ? duration(run.duration_ms) : "in progress")),
  );
}

/** @param {string} path */
export const scenarioAddress = (path) => withQuery("/scenarios/history", { path });

/** @param {History} history */
export function scenarioRow(history) {
  const [latest] = history.attempts;
  const hasFault = latest && latest.status !== "passed";
  return row(
    {
      status: latest?.status ?? "not_run",
      href: scenarioAddress(history.scenario),
      title: history.name,
      tags: history.is_flaky && flakyBadge(),
      under: hasFault ? h("span", { title: latest.reason }, capital(latest.reason)) : h("code", history.scenario),
    },
    h("div.cell.history", strip(history.attempts)),
    h("div.cell.when", latest ? [time(latest.started_ms), h("span", duration(latest.duration_ms))] : "Not run yet"),
  );
}

/** @param {Approval} approval */
export function approvalTags(approval) {
  const names = approval.kind === "rescue" ? ["rescue"] : approval.classes;
  return names.map((name) => h("span.tag", capital(words(name))));
}

/** @param {Approval} approval */
export function approvalRow(approval) {
  const by = approval.decided_by ? ` by ${approval.decided_by}` : "";
  return row(
    {
      status: approval.state,
      href: at`/approvals/${approval.id}`,
      title: capital(approval.action),
      tags: approvalTags(approval),
      under: [h("span", approval.subject), fact("globe", approval.url, "Page")],
    },
    h("div.cell.when", time(Date.parse(approval.requested_at)), h("span", `${approval.state}${by}`)),
  );
}
