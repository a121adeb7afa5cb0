// An attempt as a row of moments that can be looked at: each action, stop and check, in order.

import { checkStatus } from "../../parts/status.js";

/**
 * @import { Action, Check, Picture, Report, Step } from "../../types.js"
 * @typedef {object} Moment
 * @property {string} title
 * @property {string} status
 * @property {Picture | null} picture
 * @property {Step} [step]
 * @property {Action} [action]
 * @property {Check} [check]
 */

/**
 * @param {Report} report
 * @returns {Moment[]}
 */
export function momentsOf(report) {
  const last = report.screenshot ? { file: report.screenshot, at_ms: NaN, mark: null } : null;
  const outcomes = report.outcomes
    .filter((check) => checkStatus(check) !== "not_checked")
    .map((check) => ofCheck(check));
  /** @type {Moment[]} */
  const moments = [
    ...[...report.setup, ...report.steps].flatMap((step) => ofStep(step, last)),
    ...outcomes,
    ...report.teardown.flatMap((step) => ofStep(step, null)),
  ];
  // A step that made no action left the page as it was.
  let shown = moments.find((moment) => moment.action)?.action?.before ?? last;
  for (const moment of moments) {
    moment.picture ??= shown && { ...shown, mark: null };
    shown = moment.picture;
  }
  return moments;
}

/**
 * @param {Step} step
 * @param {Picture | null} last The page on which the attempt stopped.
 * @returns {Moment[]}
 */
function ofStep(step, last) {
  /** @type {Moment[]} */
  const moments = step.actions.map((action) => {
    return { title: action.description, status: "acted", picture: action.after, step, action };
  });
  moments.push(...step.checks.map((check) => ofCheck(check, step)));
  if (step.fault) {
    moments.push({ title: step.fault.message, status: step.status, picture: last, step });
  } else if (moments.length === 0 && step.status !== "not_run") {
    const title = step.status === "skipped" ? "skipped" : "no action was needed";
    moments.push({ title, status: "acted", picture: null, step });
  }
  return moments;
}

/**
 * @param {Check} check
 * @param {Step} [step]
 * @returns {Moment}
 */
function ofCheck(check, step) {
  return { title: check.name, status: checkStatus(check), picture: check.picture, step, check };
}
