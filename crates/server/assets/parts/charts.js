// Charts of a figure by day. Each is described in words, and the metrics page has their table.

import { h } from "../dom.js";
import { DAY, utcDay } from "../format.js";

/**
 * @import { Figures, Metrics } from "../types.js"
 * @typedef {{ name: string, mood: string, of: (figures: Figures) => number | null }} Series
 * @typedef {{ label: string, series: Series[], format: (value: number | null) => string, least?: number }} Chart
 *   `least` is the lowest that the top of the scale may be.
 */

/**
 * Every day of the period, with figures where it had attempts.
 * @param {Metrics} metrics
 */
function calendar(metrics) {
  const length = Math.max(1, Math.floor((Date.now() - metrics.since_ms) / DAY) + 1);
  return Array.from({ length }, (_, index) => {
    const start = metrics.since_ms + index * DAY;
    return { start, figures: metrics.days.find((day) => day.start_ms === start)?.figures };
  });
}

/**
 * The next round number, whose half is round too.
 * @param {number} highest
 */
function ceiling(highest) {
  const unit = 10 ** Math.floor(Math.log10(highest));
  return unit * ([1, 2, 3, 4, 6, 8].find((step) => step * unit >= highest) ?? 10);
}

/**
 * @param {Metrics} metrics
 * @param {Chart} chart
 * @param {"bars" | "lines"} shape Bars are stacked.
 */
export function chart(metrics, { label, series, format, least = 1 }, shape) {
  const days = calendar(metrics).map(({ start, figures }) => ({
    start,
    values: series.map((one) => (figures ? one.of(figures) : null)),
  }));
  const heights = days.flatMap(({ values }) =>
    shape === "bars" ? values.map(Number).reduce((a, b) => a + b) : values.map(Number),
  );
  const top = ceiling(Math.max(least, ...heights));

  const columns = days.map(({ start, values }, index) => {
    const marks = values.map(
      (value, at) =>
        value != null &&
        (value > 0 || shape === "lines") &&
        h("i", { class: series[at].mood, "--height": value / top }),
    );
    const lines = series.map((one, at) => h("span", `${one.name}: ${format(values[at])}`));
    const side = index * 2 > days.length ? "left" : "right";
    return h("div.day", marks, h("div.tip", { class: side }, h("b", utcDay(start)), lines));
  });
  const paths = series.map((one, at) => {
    const points = days.flatMap(({ values }, index) =>
      values[at] == null ? [] : `${index + 0.5} ${1 - values[at] / top}`,
    );
    return points.length > 1 && h("path", { class: one.mood, d: `M${points.join("L")}` });
  });
  const drawing = h("svg", { viewBox: `0 0 ${days.length} 1`, preserveAspectRatio: "none" }, paths);
  const dates = [0, days.length >> 1, days.length - 1].map((at) => h("span", utcDay(days[at].start)));
  return h(
    "div.chart",
    { role: "img", "aria-label": `${label}, by day` },
    h("div.scale", [top, top / 2, 0].map((value) => h("span", format(value)))),
    h("div.plot", { class: shape }, shape === "lines" && drawing, columns),
    h("div.dates", dates),
  );
}

/** @param {Series[]} series */
export function legend(series) {
  return h("div.legend", series.map((one) => h("span", { class: one.mood }, one.name)));
}

/** @type {Series[]} */
export const VERDICTS = [
  { name: "Passed", mood: "good", of: ({ counts }) => counts.passed },
  { name: "Failed", mood: "bad", of: ({ counts }) => counts.failed },
  { name: "Other", mood: "doubtful", of: ({ counts }) => counts.attempts - counts.passed - counts.failed },
];
