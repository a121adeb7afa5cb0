// How well, how fast and how dearly attempts have ended.

import { get } from "../api.js";
import { h } from "../dom.js";
import { counted, duration, money, number, percent, utcDay } from "../format.js";
import { VERDICTS, chart, legend } from "../parts/charts.js";
import { card, empty, heading, segments, table, tile } from "../parts/layout.js";
import { environmentFilter } from "./runs.js";

/**
 * @import { Chart, Series } from "../parts/charts.js"
 * @import { Figures, Metrics, Page, Place } from "../types.js"
 */

/**
 * @param {string} name
 * @param {string} key
 * @returns {Series}
 */
const figure = (name, key, mood = "busy") => ({ name, mood, of: (figures) => figures[key] });

/**
 * @param {string} name
 * @param {string} key
 * @returns {Series}
 */
const count = (name, key, mood = "busy") => ({ name, mood, of: (figures) => figures.counts[key] });

/** @type {(Chart & { shape: "bars" | "lines" })[]} */
const CHARTS = [
  { label: "Attempts", shape: "bars", format: number, least: 2, series: VERDICTS },
  {
    label: "Completion and evidence",
    shape: "lines",
    format: percent,
    series: [figure("Verified", "verified_completion_rate", "good"), figure("Evidence", "evidence_completeness")],
  },
  { label: "Median time", shape: "lines", format: duration, series: [figure("Median", "median_ms")] },
  { label: "False claims caught", shape: "bars", format: number, least: 2, series: [count("Caught", "false_claims", "bad")] },
  {
    label: "Recovery and field accuracy",
    shape: "lines",
    format: percent,
    series: [figure("Recovery", "recovery_rate", "good"), figure("Fields", "field_accuracy")],
  },
  {
    label: "Pauses for a person",
    shape: "lines",
    format: percent,
    least: 0.1,
    series: [figure("Approval", "approval_rate", "doubtful"), figure("Rescue", "rescue_rate")],
  },
  { label: "Retries", shape: "bars", format: number, least: 2, series: [count("Retries", "retries")] },
  {
    label: "Cost per completed task",
    shape: "bars",
    format: money,
    least: 0.001,
    series: [
      figure("Model", "model_usd_per_completion"),
      figure("Browser", "browser_usd_per_completion", "good"),
      figure("Tools", "tool_usd_per_completion", "doubtful"),
    ],
  },
];

/**
 * @param {Place} place
 * @returns {Page<Metrics & { environments: string[] }>}
 */
export function metrics({ query }) {
  const filter = { days: query.get("days"), environment: query.get("environment") };
  return {
    title: () => "Metrics",
    async load() {
      const [metrics, pulse] = await Promise.all([get("/metrics", filter), get("/status")]);
      return { ...metrics, environments: pulse.environments };
    },
    view: (metrics) => [
      heading("Metrics", { about: `${counted(metrics.total.counts.attempts, "attempt")} since ${utcDay(metrics.since_ms)}. Days are in UTC.` }),
      h(
        "div.filters",
        segments("Period", "days", [["7", "7 days"], ["14", "14 days"], ["", "30 days"], ["90", "90 days"]]),
        environmentFilter(metrics.environments, filter.environment),
      ),
      metrics.days.length === 0
        ? h("div.card", empty("chart", "No attempts in this period", "Figures and charts appear once a run has ended."))
        : [tiles(metrics.total), h("div.charts", CHARTS.map((one) => chartCard(metrics, one))), byDay(metrics)],
    ],
  };
}

/** @param {Figures} total */
function tiles(total) {
  const { counts } = total;
  const of = (/** @type {number} */ part, /** @type {number} */ whole, noun = "attempt") => `${number(part)} of ${counted(whole, noun)}`;
  const priced = (/** @type {number | null} */ usd) => (usd == null ? "per completed task" : `${money(usd)} per completed task`);
  const unpriced = counts.unpriced_calls > 0 && `leaves out ${counted(counts.unpriced_calls, "unpriced call")}`;
  const fields = counts.fields_expected > 0 ? of(counts.fields_right, counts.fields_expected, "field") : "no expected values given";
  const retries = counts.retried > 0 ? `${of(counts.recovered, counts.retried)}, ${number(counts.retries)} retried moves` : "nothing had to be retried";
  return h(
    "div.tiles",
    tile("Verified completion", percent(total.verified_completion_rate), of(counts.passed, counts.attempts)),
    tile("False claims caught", number(counts.false_claims), `among ${counted(counts.claims, "claim")} of success`),
    tile("Median time", duration(total.median_ms), "of attempts that passed"),
    tile("Evidence complete", percent(total.evidence_completeness), of(counts.evidenced, counts.attempts)),
    tile("Field accuracy", percent(total.field_accuracy), fields),
    tile("Recovery rate", percent(total.recovery_rate), retries),
    tile("Approval rate", percent(total.approval_rate), of(counts.approved, counts.attempts)),
    tile("Rescue rate", percent(total.rescue_rate), of(counts.rescued, counts.attempts)),
    tile("Model cost", money(total.model_usd_per_completion), unpriced || "per completed task"),
    tile("Browser time", duration(total.browser_ms_per_completion), priced(total.browser_usd_per_completion)),
    tile("Tool calls", number(total.tool_calls_per_completion), priced(total.tool_usd_per_completion)),
    tile("Replayed", percent(counts.replayed / counts.attempts), of(counts.replayed, counts.attempts)),
  );
}

/**
 * @param {Metrics} metrics
 * @param {(typeof CHARTS)[number]} one
 */
function chartCard(metrics, one) {
  // The tiles tell of a figure that is nothing throughout.
  const series = one.series.filter((line) => line.of(metrics.total));
  if (series.length === 0) return null;
  return card(one.label, chart(metrics, { ...one, series }, one.shape), one.series.length > 1 && legend(series));
}

/** @param {Metrics} metrics */
function byDay(metrics) {
  const columns = CHARTS.flatMap(({ series, format }) => series.map((line) => ({ ...line, format })));
  const rows = metrics.days.toReversed().map(({ start_ms, figures }) =>
    h("tr", h("th", { scope: "row" }, utcDay(start_ms)), columns.map(({ of, format }) => h("td", format(of(figures))))),
  );
  const whole = table("Figures by day", ["Day", ...columns.map(({ name }) => name)], rows);
  return h("details.card.figures", h("summary", "The same figures as a table"), whole);
}
