// All that is known of the chosen moment: why that control, what came of it, what a check saw.

import { h } from "../../dom.js";
import { capital, words } from "../../format.js";
import { facts } from "../../parts/layout.js";
import { requestWithBody } from "./requests.js";
import { comparison, source } from "./verdict.js";

/**
 * @import { Action, Fault } from "../../types.js"
 * @import { Moment } from "./moments.js"
 */

const MOST_LINES = 8;

/** @param {Moment | undefined} moment */
export function details(moment) {
  if (!moment) return h("p.soft", "Nothing has happened yet.");
  const { action, check, step } = moment;
  if (action) return [choice(action), effect(action)];
  if (check) return [h("h3", check.passed ? "The check holds" : "The check does not hold"), comparison(check), source(check.location)];
  if (step?.fault) return [stop(step.fault), source(step.location)];
  const isSkipped = step?.status === "skipped";
  const why = isSkipped ? "The text that it depends on was not visible." : "It only reads, or the page already was as it asks.";
  return [h("p.soft", why), source(step?.location)];
}

/** @param {Action} action */
function choice({ choice, decider, skill }) {
  const best = Math.max(...choice.candidates.map(({ score }) => score), 0.01);
  const candidates = choice.candidates.map(({ control, score, is_chosen, objection }) =>
    h(
      "li",
      { class: is_chosen ? "busy" : "idle" },
      h("span", capital(control), is_chosen && h("span.badge", "Chosen"), objection && h("small", objection)),
      h("span.meter", { "--share": Math.max(score, 0) / best }),
      h("code", score.toFixed(2)),
    ),
  );
  const who = decider === "route" ? "The stored route" : `The ${decider} decider`;
  return [
    h("h3", "Why this control"),
    h("p", `${who} chose it`, choice.reason ? `: ${choice.reason}. ` : ". ", h("span.tag", capital(words(skill)))),
    candidates.length > 0 && h("ol.candidates", candidates),
  ];
}

/** @param {Action} action */
function effect({ effect }) {
  const lines = (/** @type {string[]} */ texts) => {
    const rest = texts.length - MOST_LINES;
    return [...texts.slice(0, MOST_LINES), ...(rest > 0 ? [`and ${rest} more`] : [])].join("\n");
  };
  const list = facts([
    ["Opened", effect.navigated],
    ["Sent", effect.requests.map(requestWithBody)],
    ["Appeared", lines(effect.appeared)],
    ["Went", lines(effect.disappeared)],
    ["Changed", lines(effect.changed)],
    ["Dialog", lines(effect.dialogs.map((dialog) => dialog.message))],
    ["Downloaded", lines(effect.downloads.map((download) => download.name))],
    ["Console", lines(effect.problems.map((problem) => problem.message))],
  ]);
  return [h("h3", "What came of it"), list.hasChildNodes() ? list : h("p.soft", "Nothing was seen to change.")];
}

/** @param {Fault} fault */
function stop(fault) {
  const nearest = fault.nearest.map((miss) => h("p", h("code", miss.control), `: ${miss.why_not}`));
  return [h("h3", "Why it stopped"), h("p", capital(fault.message)), comparison(fault), facts([["Nearest", nearest], ["Help", fault.help]])];
}
