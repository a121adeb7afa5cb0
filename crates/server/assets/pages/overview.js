// What needs a person now, and how things have been going.

import { get } from "../api.js";
import { h } from "../dom.js";
import { NONE, capital, counted, duration, number, percent, sum, words } from "../format.js";
import { VERDICTS, chart, legend } from "../parts/charts.js";
import { card, empty, heading, tile, time } from "../parts/layout.js";
import { approvalRow, row, runRow, scenarioRow } from "../parts/rows.js";
import { startButton } from "../parts/start.js";
import { mark } from "../parts/status.js";
import { redraw } from "../router.js";

/**
 * @import { Approval, Finding, History, Metrics, Page, Readiness, Run, Tally } from "../types.js"
 * @typedef {{ scenarios: Tally, troubled: History[], active: Run[], recent: Run[],
 *   findings: Finding[], open_findings: number, metrics: Metrics, approvals: Approval[] }} Data
 */

const PROBE_INTERVAL = 15_000;

/** @returns {Page<Data>} */
export function overview() {
  /** @type {Readiness[] | undefined} */
  let environments;
  let probedAt = 0;

  // An environment that is down may take seconds to say so, and the page does not wait for it.
  async function probe() {
    if (Date.now() - probedAt < PROBE_INTERVAL) return;
    probedAt = Date.now();
    environments = await get("/environments").then((reply) => reply.environments, () => environments);
    redraw();
  }

  return {
    title: () => "Overview",
    async load() {
      probe();
      const [summary, inbox] = await Promise.all([get("/overview"), get("/approvals")]);
      const approvals = inbox.approvals.filter((/** @type {Approval} */ one) => one.state === "pending");
      return { ...summary, approvals };
    },
    isLive: (data) => data.active.length > 0,
    view: (data) => [
      heading("Overview", { about: summary(data), actions: startButton() }),
      data.approvals.length > 0 && h("div.urgent", card("Waiting for you", h("ul", data.approvals.map(approvalRow)))),
      data.recent.length + data.active.length > 0 && tiles(data),
      h(
        "div.columns",
        h("div.stack", mainColumn(data)),
        h("div.stack", environmentsCard(environments), verdictsCard(data.metrics), findingsCard(data.findings)),
      ),
    ],
  };
}

/** @param {Data} data */
function summary({ scenarios }) {
  const [all, passing] = [sum(scenarios), scenarios.passed ?? 0];
  if (all === 0) return "No Scenario has run yet.";
  if (all === passing) return "Every Scenario passed the last time it ran.";
  return `${counted(all - passing, "Scenario")} of ${number(all)} did not pass the last time.`;
}

/** @param {Data} data */
function tiles({ scenarios, metrics: { total } }) {
  const [all, passing] = [sum(scenarios), scenarios.passed ?? 0];
  const share = all > 0 ? [number(passing), h("small", ` / ${number(all)}`)] : NONE;
  const href = "/trends?days=14";
  return h(
    "div.tiles",
    tile("Scenarios passing", share, "on their latest attempt", { href: "/scenarios" }),
    tile("Verified completion", percent(total.verified_completion_rate), `${counted(total.counts.attempts, "attempt")} in 14 days`, { href }),
    tile("False claims caught", number(total.counts.false_claims), "a check overruled the agent", { href }),
    tile("Median time", duration(total.median_ms), "of attempts that passed", { href }),
  );
}

/**
 * @param {string} href
 * @param {string} name
 */
const more = (href, name) => h("a.link", { href }, name);

/** @param {Data} data */
function mainColumn({ active, troubled, recent }) {
  if (recent.length + active.length === 0) {
    const steps = h("pre.shell", "surefoot init\nsurefoot run scenarios");
    const text = "Every run from the command line, CI or this page appears here, with its evidence.";
    return h("div.card", empty("runs", "Run your first Scenario", text, steps));
  }
  return [
    active.length > 0 && card("Active runs", h("ul", active.map(runRow))),
    troubled.length > 0 && card("Not passing", h("ul", troubled.map(scenarioRow)), more("/scenarios", "All Scenarios")),
    recent.length > 0 && card("Recent runs", h("ul", recent.map(runRow)), more("/runs", "All runs")),
  ];
}

/** @param {Readiness[] | undefined} environments */
function environmentsCard(environments) {
  const line = (/** @type {Readiness} */ one) =>
    h(
      "li.row",
      h("span", { "aria-hidden": true }, mark(one.is_ready ? "passed" : "failed")),
      h("div.main", h("div.line", h("b", one.name)), h("div.under", h("span", one.base_url))),
      h("span.state", { class: one.is_ready ? "good" : "bad", title: one.detail }, one.is_ready ? "Ready" : "Not ready"),
    );
  const none = ["Name one under ", h("code", "[environments]"), " in ", h("code", "surefoot.toml"), "."];
  const note = h("p.note", environments ? none : "Asking each whether it is ready…");
  return card("Environments", environments?.length ? h("ul", environments.map(line)) : note);
}

/** @param {Metrics} metrics */
function verdictsCard(metrics) {
  if (metrics.days.length === 0) return null;
  const drawn = chart(metrics, { label: "Attempts", series: VERDICTS, format: number, least: 2 }, "bars");
  return card("Last 14 days", drawn, legend(VERDICTS));
}

/** @param {Finding[]} findings */
function findingsCard(findings) {
  const line = (/** @type {Finding} */ { id, sighting, last_seen_ms }) =>
    row({
      status: "blocked",
      href: `/findings?open=${id}`,
      title: sighting.title,
      under: [h("span", capital(words(sighting.kind))), time(last_seen_ms)],
    });
  if (findings.length === 0) return card("Findings", h("p.note", "No server error or exception has been seen."));
  return card("Findings", h("ul", findings.map(line)), more("/findings", "All findings"));
}
