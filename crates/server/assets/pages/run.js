// One run: its attempts, the worst first, as they progress.

import { at, get, post, withQuery } from "../api.js";
import { h } from "../dom.js";
import { capital, counted, duration, number, sum, words } from "../format.js";
import { icon } from "../parts/icons.js";
import { card, fact, heading, pager, time } from "../parts/layout.js";
import { row } from "../parts/rows.js";
import { startButton } from "../parts/start.js";
import { badge, mood, ordered, runStatus, tallyBar } from "../parts/status.js";
import { act } from "../router.js";

/** @import { Attempt, Page, Place, Run } from "../types.js" */

const PAGE_SIZE = 100;

/**
 * @param {Place} place
 * @returns {Page<Run & { attempts: Attempt[] }>}
 */
export function run({ parts: [id], query }) {
  const offset = Number(query.get("offset"));
  return {
    title: (run) => run.title,
    load: () => get(at`/runs/${id}`, { offset, limit: PAGE_SIZE }),
    isLive: (run) => !run.status,
    view: (run) => [
      heading(run.title, {
        trail: [["Runs", "/runs"]],
        badges: [badge(runStatus(run)), run.is_cancelled && h("span.tag", "Cancelled")],
        about: [h("code", run.id), runFacts(run, run.started_ms, run.duration_ms)],
        actions: run.status ? againButton(run, run.attempts) : cancelButton(run),
      }),
      progress(run),
      card("Attempts", h("ul", run.attempts.map((attempt) => attemptRow(run, attempt))), h("span.soft", "Worst first")),
      pager(offset, PAGE_SIZE, offset + PAGE_SIZE < sum(run.tally)),
    ],
  };
}

/**
 * @param {Run} run
 * @param {number} startedMs
 * @param {number | null} durationMs
 */
export function runFacts(run, startedMs, durationMs) {
  const runs = (/** @type {"environment" | "revision"} */ key) =>
    run[key] && h("a", { href: withQuery("/runs", { [key]: run[key] }) }, run[key]);
  return [
    fact("clock", [time(startedMs), durationMs ? `, took ${duration(durationMs)}` : ""], "Started"),
    fact("globe", runs("environment") ?? run.base_url, run.base_url ?? "Environment"),
    fact("revision", runs("revision"), "Revision"),
  ];
}

/** @param {Run} run */
export function cancelButton(run) {
  const onclick = () => act(post(at`/runs/${run.id}/cancel`), "The run stops after its teardown.");
  return h("button.button", { onclick, disabled: run.is_cancelled }, icon("stop"), "Cancel run");
}

/**
 * @param {Run} run
 * @param {Attempt[]} attempts
 */
export function againButton(run, attempts) {
  const paths = [...new Set(attempts.map((attempt) => attempt.scenario))];
  return run.kind === "scenarios" && startButton("Run again", () => ({ paths, environment: run.environment }));
}

/** @param {Run} run */
function progress({ tally, status }) {
  const ended = sum(tally) - (tally.queued ?? 0) - (tally.running ?? 0) - (tally.paused ?? 0);
  const all = counted(sum(tally), "attempt");
  const counts = ordered(tally).map(([name, count]) =>
    h("span", { class: mood(name) }, `${number(count)} ${words(name)}`),
  );
  const line = h("div.line", h("b", status ? all : `${number(ended)} of ${all} ended`), h("div.legend", counts));
  return h("div.card.progress", line, tallyBar(tally));
}

/** @param {Attempt} attempt */
export function attemptTags(attempt) {
  const tag = (/** @type {string} */ drawing, /** @type {string} */ text) => h("span.tag", icon(drawing), text);
  return [
    attempt.repeat > 1 && h("span.tag", `Repeat ${attempt.repeat}`),
    attempt.is_replayed && tag("replay", "Replayed"),
    attempt.repairs > 0 && tag("repair", counted(attempt.repairs, "repair")),
    attempt.model_calls > 0 && tag("model", counted(attempt.model_calls, "model call")),
  ];
}

/**
 * @param {Run} run
 * @param {Attempt} attempt
 */
function attemptRow(run, attempt) {
  return row(
    {
      status: attempt.status ?? attempt.state,
      href: at`/runs/${run.id}/${attempt.attempt}`,
      title: attempt.name,
      tags: attemptTags(attempt),
      under: h("span", { title: attempt.reason }, capital(attempt.reason || attempt.state)),
    },
    h("div.cell.when", h("span", attempt.status ? duration(attempt.duration_ms) : attempt.state)),
  );
}
