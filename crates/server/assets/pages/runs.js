// Runs, newest first, grouped by day.

import { get } from "../api.js";
import { h, valueOf } from "../dom.js";
import { DAY } from "../format.js";
import { icon } from "../parts/icons.js";
import { card, empty, heading, here, segments } from "../parts/layout.js";
import { runRow } from "../parts/rows.js";
import { startButton } from "../parts/start.js";
import { go } from "../router.js";

/** @import { Page, Place, Run } from "../types.js" */

const PAGE_SIZE = 30;
/** @type {[string, string][]} */
const STATUSES = [
  ["", "All"],
  ["running", "Running"],
  ["passed", "Passed"],
  ["failed", "Failed"],
  ["blocked", "Blocked"],
  ["error", "Error"],
];
const dates = new Intl.DateTimeFormat("en-GB", { dateStyle: "full" });

/**
 * @param {Place} place
 * @returns {Page<{ runs: Run[], environments: string[] }>}
 */
export function runs({ query }) {
  const keys = ["status", "environment", "revision", "before"];
  const filter = Object.fromEntries(keys.map((key) => [key, query.get(key)]));
  return {
    title: () => "Runs",
    async load() {
      const [list, pulse] = await Promise.all([get("/runs", { ...filter, limit: PAGE_SIZE + 1 }), get("/status")]);
      return { runs: list.runs, environments: pulse.environments };
    },
    isLive: ({ runs }) => runs.some((run) => !run.status),
    view({ runs, environments }) {
      const shown = runs.slice(0, PAGE_SIZE);
      const days = [...Map.groupBy(shown, (run) => dayName(run.started_ms))];
      const isFiltered = Object.values(filter).some(Boolean);
      return [
        heading("Runs", { actions: startButton() }),
        h(
          "div.filters",
          segments("Status", "status", STATUSES),
          environmentFilter(environments, filter.environment),
          filter.revision &&
            h("a.button", { href: here({ revision: null }) }, `Revision ${filter.revision}`, icon("cross")),
        ),
        days.map(([day, runs]) => card(day, h("ul", runs.map(runRow)))),
        shown.length === 0 && h("div.card", nothing(isFiltered)),
        h(
          "div.pager",
          filter.before && h("a.button", { href: here({}) }, "Newest"),
          runs.length > PAGE_SIZE && h("a.button", { href: here({ before: shown.at(-1)?.id }) }, "Older"),
        ),
      ];
    },
  };
}

/**
 * @param {string[]} names
 * @param {string | null} chosen
 */
export function environmentFilter(names, chosen) {
  const onchange = (/** @type {Event} */ event) => go(here({ environment: valueOf(event) }));
  const options = ["", ...names].map((value) =>
    h("option", { value, selected: value === (chosen ?? "") }, value || "All environments"),
  );
  return names.length > 0 && h("select", { "aria-label": "Environment", onchange }, options);
}

/** @param {number} ms */
function dayName(ms) {
  const date = dates.format(ms);
  if (date === dates.format(Date.now())) return "Today";
  return date === dates.format(Date.now() - DAY) ? "Yesterday" : date;
}

/** @param {boolean} isFiltered */
function nothing(isFiltered) {
  if (isFiltered) return empty("runs", "No run matches", "Try another status or environment.");
  const command = h("pre.shell", "surefoot run scenarios");
  return empty("runs", "No runs yet", "Start one here, or from the command line.", command);
}
