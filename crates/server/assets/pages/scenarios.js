// Every Scenario with its latest attempts.

import { get } from "../api.js";
import { h } from "../dom.js";
import { counted, sum } from "../format.js";
import { empty, heading, here, pager } from "../parts/layout.js";
import { scenarioRow } from "../parts/rows.js";
import { startButton } from "../parts/start.js";
import { tallyText } from "../parts/status.js";
import { go, redraw } from "../router.js";

/** @import { History, Page, Place, ScenarioFile, Tally } from "../types.js" */

const PAGE_SIZE = 50;

/**
 * @param {Place} place
 * @returns {Page<{ scenarios: History[], latest: Tally, has_more: boolean }>}
 */
export function scenarios({ query }) {
  const [offset, search] = [Number(query.get("offset")), query.get("search") ?? ""];
  /** @type {ScenarioFile[]} */
  let files = [];
  get("/scenarios/files").then((reply) => ([files] = [reply.files], redraw()), () => {});

  return {
    title: () => "Scenarios",
    load: () => get("/scenarios", { offset, search, limit: PAGE_SIZE }),
    view({ scenarios, latest, has_more }) {
      const isWhole = offset === 0 && !has_more && !search;
      const unrun = files
        .filter((file) => isWhole && !scenarios.some((known) => known.scenario === file.path))
        .map((file) => ({ scenario: file.path, name: file.name, is_flaky: false, attempts: [] }));
      const all = [...scenarios, ...unrun];
      const about = sum(latest) > 0 ? `Latest attempts: ${tallyText(latest)}` : counted(all.length, "Scenario");
      return [
        heading("Scenarios", { about, actions: startButton() }),
        (search || scenarios.length > 0) && searchForm(search),
        h("div.card", all.length > 0 ? h("ul", all.map(scenarioRow)) : nothing(search)),
        pager(offset, PAGE_SIZE, has_more),
      ];
    },
  };
}

/** @param {string} value */
function searchForm(value) {
  const onsubmit = (/** @type {SubmitEvent} */ event) => {
    event.preventDefault();
    const given = new FormData(/** @type {HTMLFormElement} */ (event.target));
    go(here({ search: String(given.get("search")).trim() }));
  };
  const placeholder = "Search by name or path";
  const field = h("input", { type: "search", name: "search", value, placeholder, "aria-label": placeholder });
  return h("form.filters", { role: "search", onsubmit }, field);
}

/** @param {string} search */
function nothing(search) {
  if (search) return empty("scenarios", "No Scenario matches", "Try fewer letters.");
  const text = "A Scenario is a journey in plain language, with the outcomes that decide it.";
  return empty("scenarios", "No Scenarios yet", text, h("pre.shell", "surefoot init"));
}
