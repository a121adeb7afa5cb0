// Why an attempt has its status: the check or the step that gave it, and what else is worth knowing.

import { at } from "../../api.js";
import { h } from "../../dom.js";
import { capital } from "../../format.js";
import { icon } from "../../parts/icons.js";
import { checkStatus, mark, mood } from "../../parts/status.js";

/** @import { Evidence, Location, Report } from "../../types.js" */

/** @param {Evidence} evidence */
export function verdict({ attempt, report }) {
  const status = attempt.status ?? attempt.state;
  const stopped = [...report.setup, ...report.steps].find((step) => step.fault);
  const failed = report.outcomes.find((check) => checkStatus(check) === "failed");
  const cause = ["failed", "blocked"].includes(status) ? (stopped?.fault ?? failed) : undefined;
  const waiting = !attempt.status && report.approvals.find((approval) => approval.state === "pending");

  let title = capital(attempt.reason || status);
  if (cause && cause === failed) title = `An outcome does not hold: ${failed.name}`;
  let note = "";
  if (status === "failed" && report.agent_claim === "done") note = "The agent claimed success, and a check overruled it.";
  if (status === "passed") note = "Checked on fresh evidence. The agent's own claim passes nothing.";
  if (status === "error") note = "This is no verdict on the app.";
  return h(
    "section.callout",
    { class: mood(status), "aria-label": "Verdict" },
    mark(status),
    h(
      "div",
      h("h2", title),
      note && h("p.soft", note),
      cause && [comparison(cause), source(stopped?.location ?? failed?.location)],
    ),
    waiting && h("a.button.primary", { href: at`/approvals/${waiting.id}` }, "Review"),
  );
}

/** @param {{ expected: string | null, observed: string | null }} check */
export function comparison({ expected, observed }) {
  const side = (/** @type {string} */ name, /** @type {string | null} */ text) =>
    text && h("div", h("dt", name), h("dd", text));
  return h("dl.comparison", side("Expected", expected), side("Observed", observed));
}

/** @param {Location | undefined} location */
export function source(location) {
  if (!location?.line) return null;
  return h("p.source", h("code.soft", `${location.file}:${location.line}`), h("code", location.source_line.trim()));
}

/** @param {Report} report */
export function remarks(report) {
  const remark = (/** @type {string} */ drawing, /** @type {import("../../types.js").Child} */ content) =>
    h("section.callout.doubtful", h("span.mark", icon(drawing)), h("div", content));
  const repairs = report.repairs.map(({ step, cause, was, now }) => {
    const side = (/** @type {string} */ name, /** @type {string[]} */ moves) =>
      h("div", h("dt", name), h("dd", moves.join("\n") || "no action"));
    return remark("repair", [
      h("h2", `The route was repaired at “${step}”`),
      h("p.soft", `${capital(cause)}. Outcomes are never repaired.`),
      h("dl.comparison", side("Was", was), side("Now", now)),
    ]);
  });
  const recoveries = (report.recoveries ?? []).filter(({ remedy }) => remedy);
  const recovered = recoveries.map(({ sign, remedy }) => h("p.soft", `${capital(sign)}: ${remedy}.`));
  return [repairs, recovered.length > 0 && remark("replay", [h("h2", "It had to recover"), recovered]), report.warnings.map((warning) => remark("mark", h("p", capital(warning))))];
}
