// How a status looks. Each has a word and a shape as well as a colour.

import { at } from "../api.js";
import { h } from "../dom.js";
import { capital, moment, number, words } from "../format.js";
import { icon } from "./icons.js";

/** @import { Check, PastAttempt, Run, Tally } from "../types.js" */

/** @type {Record<string, [mood: string, drawing: string]>} The worst first. */
const LOOKS = {
  failed: ["bad", "cross"],
  rejected: ["bad", "cross"],
  error: ["broken", "mark"],
  approval_required: ["doubtful", "pause"],
  paused: ["doubtful", "pause"],
  pending: ["doubtful", "pause"],
  blocked: ["doubtful", "mark"],
  unconfirmed: ["doubtful", "mark"],
  unverified: ["doubtful", "dash"],
  incomplete: ["doubtful", "mark"],
  passed: ["good", "tick"],
  verified: ["good", "tick"],
  approved: ["good", "tick"],
  running: ["busy", "spinner"],
  queued: ["idle", "dash"],
};
const HISTORY_LENGTH = 20;

/** @param {string} status */
export const mood = (status) => LOOKS[status]?.[0] ?? "idle";

/** @param {string} status */
export function mark(status) {
  const named = { role: "img", "aria-label": words(status), title: capital(words(status)) };
  return h("span.mark", { class: mood(status) }, named, icon(LOOKS[status]?.[1] ?? "dash"));
}

/** @param {string} status */
export function badge(status) {
  const drawing = icon(LOOKS[status]?.[1] ?? "dash");
  return h("span.badge", { class: mood(status) }, drawing, capital(words(status)));
}

export const flakyBadge = () =>
  h("span.badge.doubtful", { title: "It has both passed and not, on one state of the app" }, "Flaky");

/** @param {Run} run */
export function runStatus(run) {
  return run.status ?? (run.tally.paused && !run.tally.running ? "paused" : "running");
}

/** @param {Check} check */
export function checkStatus(check) {
  if (check.passed) return "passed";
  return check.observed === "not checked" ? "not_checked" : "failed";
}

/** @param {Tally} tally */
export function ordered(tally) {
  const order = Object.keys(LOOKS);
  return Object.entries(tally).sort(([a], [b]) => order.indexOf(a) - order.indexOf(b));
}

/** @param {Tally} tally */
export function tallyText(tally) {
  return ordered(tally).map(([status, count]) => `${number(count)} ${words(status)}`).join(", ");
}

/** @param {Tally} tally */
export function tallyBar(tally) {
  const parts = ordered(tally).map(([status, count]) => h("i", { class: mood(status), "--share": count }));
  return h("span.bar", { "aria-hidden": true }, parts);
}

/** @param {PastAttempt} past */
export const pastAddress = (past) => at`/runs/${past.run_id}/${past.attempt}`;

/**
 * A Scenario's latest attempts, the oldest on the left. Its own page has them for the keyboard.
 * @param {PastAttempt[]} attempts
 */
export function strip(attempts) {
  const gaps = Array.from({ length: HISTORY_LENGTH - attempts.length }, () => h("i"));
  const bars = attempts.toReversed().map((past) => {
    const title = [words(past.status), moment(past.started_ms), past.revision].filter(Boolean).join(" · ");
    return h("a", { class: mood(past.status), href: pastAddress(past), title, tabindex: -1 });
  });
  return h("span.strip", { "aria-hidden": true }, gaps, bars);
}
