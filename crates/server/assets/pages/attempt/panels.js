// The tabs under the recording: the chosen moment, and the logs of the whole attempt.

import { byId, h } from "../../dom.js";
import { capital, counted, duration, money, words } from "../../format.js";
import { approvalRow } from "../../parts/rows.js";
import { redraw } from "../../router.js";
import { details } from "./details.js";
import { requestWithBody } from "./requests.js";

/**
 * @import { Action, Child, Evidence, ModelCall } from "../../types.js"
 * @import { Player } from "./player.js"
 */

/** @param {(name: string) => string} file */
export function panels(file) {
  /** @type {string | undefined} */
  let chosen;
  /** @type {Map<string, string>} The text of each model exchange that has been opened. */
  const exchanges = new Map();

  /** @param {ModelCall} call */
  function modelCall(call) {
    const { evidence, usage } = call;
    const ontoggle = async () => {
      if (!evidence || exchanges.has(evidence)) return;
      const reply = await fetch(file(evidence)).catch(() => null);
      exchanges.set(evidence, reply?.ok ? await reply.text() : "It could not be loaded.");
      redraw();
    };
    const cost = usage.unpriced_calls > 0 ? "no price known" : money(usage.cost_usd);
    const figures = [counted(usage.input_tokens + usage.output_tokens, "token"), cost, duration(call.duration_ms)];
    const line = h("span.request", h("b", capital(call.role)), h("code.path", `${call.decider} ${call.model}`), h("span.soft", figures.join(" · ")));
    const text = evidence ? (exchanges.get(evidence) ?? "Loading…") : "The exchange was not kept.";
    return h("li", h("details", { ontoggle }, h("summary", line), h("pre", text)), call.error && h("p.trouble", call.error));
  }

  return (/** @type {Evidence} */ { report }, /** @type {Player} */ player) => {
    const requests = byAction(player, ({ effect }) => effect.requests.map(requestWithBody));
    const problems = byAction(player, ({ effect }) =>
      effect.problems.map(({ kind, message }) => h("div", h("span.state.bad", capital(words(kind))), h("pre", message))),
    );
    const calls = report.model_log.map(modelCall);
    /** @type {{ name: string, count?: number, content: Child }[]} */
    const tabs = [
      { name: "Details", content: details(player.moment) },
      { name: "Requests", count: requests.count, content: log(requests.lines, "No action caused a request.") },
      { name: "Console", count: problems.count, content: log(problems.lines, "No error or exception was logged.") },
      { name: "Model", count: calls.length, content: log(calls, "No model was called.") },
    ];
    const { approvals } = report;
    if (approvals.length > 0) tabs.push({ name: "Approvals", count: approvals.length, content: h("ul", approvals.map(approvalRow)) });

    const index = Math.max(0, tabs.findIndex((tab) => tab.name === chosen));
    const choose = (/** @type {number} */ at) => {
      chosen = tabs.at(at % tabs.length)?.name;
      redraw();
      byId(`tab-${chosen}`).focus();
    };
    const onkeydown = (/** @type {KeyboardEvent} */ event) => {
      const move = { ArrowRight: 1, ArrowLeft: -1 }[event.key];
      if (move) choose(index + move);
    };
    const buttons = tabs.map(({ name, count }, at) =>
      h(
        "button",
        { role: "tab", id: `tab-${name}`, "aria-selected": at === index, tabindex: at === index ? 0 : -1 },
        { onclick: () => choose(at) },
        name,
        Boolean(count) && h("span.count", count),
      ),
    );
    const { name, content } = tabs[index];
    return h(
      "div.card",
      h("div.tabs", { role: "tablist", onkeydown }, buttons),
      h("div.panel", { role: "tabpanel", "aria-labelledby": `tab-${name}`, "data-key": name }, content),
    );
  };
}

/**
 * @param {Child[]} lines
 * @param {string} ifNone
 */
function log(lines, ifNone) {
  return lines.length > 0 ? h("ol.log", lines) : h("p.soft", ifNone);
}

/**
 * Entries under the action that caused them.
 * @param {Player} player
 * @param {(action: Action) => Child[]} entriesOf
 */
function byAction(player, entriesOf) {
  const groups = player.moments
    .map(({ action, title }, index) => ({ title, index, entries: action ? entriesOf(action) : [] }))
    .filter(({ entries }) => entries.length > 0);
  const lines = groups.map(({ title, index, entries }) =>
    h("li", h("button.link", { onclick: () => player.choose(index) }, capital(title)), entries),
  );
  return { lines, count: groups.reduce((count, { entries }) => count + entries.length, 0) };
}
