// One Scenario: each of its outcomes across runs and revisions.

import { get } from "../api.js";
import { h } from "../dom.js";
import { capital, duration, moment, words } from "../format.js";
import { card, empty, fact, heading, table, time } from "../parts/layout.js";
import { row, whereFacts } from "../parts/rows.js";
import { startButton } from "../parts/start.js";
import { badge, flakyBadge, mark, pastAddress } from "../parts/status.js";

/** @import { History, Page, PastAttempt, Place } from "../types.js" */

/**
 * @param {Place} place
 * @returns {Page<History>}
 */
export function scenario({ query }) {
  return {
    title: (history) => history.name,
    load: () => get("/scenarios/history", { path: query.get("path") }),
    view: ({ scenario, name, is_flaky, attempts }) => [
      heading(name, {
        trail: [["Scenarios", "/scenarios"]],
        badges: [attempts[0] && badge(attempts[0].status), is_flaky && flakyBadge()],
        about: fact("file", scenario, "File"),
        actions: startButton("Run", () => ({ paths: [scenario] })),
      }),
      attempts.length === 0
        ? h("div.card", empty("runs", "Not run yet", "Its outcomes will stand here, run by run."))
        : [
            card("Outcomes across runs", matrix(attempts), h("span.soft", "Newest first")),
            card("Attempts", h("ul", attempts.map(attemptRow))),
          ],
    ],
  };
}

/**
 * An outcome is known by its line as written, since its name may hold values of one run.
 * @param {PastAttempt} past
 */
function bySource({ outcomes }) {
  const alike = Map.groupBy(outcomes, (outcome) => outcome.source || outcome.name);
  const keyed = [...alike].flatMap(([source, all]) => all.map((one, nth) => ({ key: `${nth} ${source}`, one })));
  return new Map(keyed.map(({ key, one }) => [key, one]));
}

/** @param {PastAttempt[]} attempts */
function matrix(attempts) {
  const outcomes = attempts.map(bySource);
  const names = new Map();
  for (const [key, { name }] of outcomes.flatMap((some) => [...some])) {
    if (!names.has(key)) names.set(key, name);
  }
  const columns = attempts.map(({ revision }, index) => {
    const isFirst = index === 0 || attempts[index - 1].revision !== revision;
    return h("span.revision", { class: isFirst ? "first" : "same", title: revision }, revision ?? "none");
  });
  const verdicts = attempts.map((past) => {
    const label = `${capital(words(past.status))}, ${moment(past.started_ms)}`;
    return h("td", h("a", { href: pastAddress(past), "aria-label": label }, mark(past.status)));
  });
  const rows = [...names].map(([key, name]) => {
    const marks = outcomes.map((some) => {
      const passed = some.get(key)?.passed;
      return h("td", passed !== undefined && mark(passed === null ? "not_checked" : passed ? "passed" : "failed"));
    });
    return h("tr", h("th", { scope: "row" }, capital(name)), marks);
  });
  const verdict = h("tr.verdicts", h("th", { scope: "row" }, "Verdict"), verdicts);
  return h("div.matrix", table("Outcomes by revision", ["Revision", ...columns], [verdict, rows]));
}

/** @param {PastAttempt} past */
function attemptRow(past) {
  return row(
    {
      status: past.status,
      href: pastAddress(past),
      title: capital(past.reason),
      under: [h("code", past.run_id), whereFacts(past)],
    },
    h("div.cell.when", time(past.started_ms), h("span", duration(past.duration_ms))),
  );
}
