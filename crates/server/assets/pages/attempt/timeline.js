// The steps and outcomes of an attempt. Choosing a line shows its moment.

import { h } from "../../dom.js";
import { capital, duration, words } from "../../format.js";
import { checkStatus, mark, mood } from "../../parts/status.js";
import { isWrite, requestLine } from "./requests.js";

/**
 * @import { Check, Child, Evidence, Step } from "../../types.js"
 * @import { Player } from "./player.js"
 */

/**
 * @param {Evidence} evidence
 * @param {Player} player
 */
export function timeline({ report, attempt }, player) {
  const part = (/** @type {string} */ name, /** @type {Child[]} */ lines) =>
    lines.length > 0 && h("section", { "aria-label": name }, h("h2", name), h("ol", lines));
  const lines = (/** @type {Step[]} */ steps) =>
    steps.map((step) => {
      const isInHand = !attempt.status && step.status === "not_run";
      return stepLine(step, isInHand ? attempt.state : step.status, player);
    });
  const parts = [
    part("Setup", lines(report.setup)),
    part("Steps", lines(report.steps)),
    part("Outcomes", report.outcomes.map((check) => outcomeLine(check, player))),
    part("Teardown", lines(report.teardown)),
  ];
  const onkeydown = (/** @type {KeyboardEvent} */ event) => {
    const move = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!move) return;
    event.preventDefault();
    player.choose(player.index + move);
    /** @type {HTMLElement | null} */ (document.querySelector(".timeline [aria-current]"))?.focus();
  };
  return h("div.card.timeline", { onkeydown }, parts.some(Boolean) ? parts : h("p.note", "No step has begun."));
}

/** Scrolls a long timeline to the chosen moment, and leaves the page where it is. */
export function revealMoment() {
  const [list, line] = [".timeline", ".timeline [aria-current]"].map((it) => document.querySelector(it));
  if (!list || !line) return;
  const [outer, inner] = [list, line].map((element) => element.getBoundingClientRect());
  list.scrollBy(0, Math.min(inner.top - outer.top, 0) + Math.max(inner.bottom - outer.bottom, 0));
}

/**
 * @param {Player} player
 * @param {number} index
 * @param {...Child} content
 */
function momentButton(player, index, ...content) {
  const state = { "aria-current": index === player.index || null, disabled: index < 0 };
  const onclick = () => {
    player.choose(index);
    // On a narrow screen the recording is far above.
    document.querySelector(".screen")?.scrollIntoView({ block: "nearest" });
  };
  return h("button.moment", state, { onclick }, content);
}

/**
 * @param {Step} step
 * @param {string} status
 * @param {Player} player
 */
function stepLine(step, status, player) {
  const moments = player.moments.flatMap((moment, index) => {
    if (moment.step !== step) return [];
    const writes = moment.action?.effect.requests.filter(isWrite) ?? [];
    const look = moment.status === "acted" ? "caption" : mood(moment.status);
    // Where the control stands is left to the recording.
    const brief = moment.action ? moment.title.replace(/" in "[^"]*"$/, '"') : moment.title;
    const text = h("span", { class: look, title: moment.title }, capital(brief));
    return h("li", momentButton(player, index, text, writes.slice(0, 3).map(requestLine)));
  });
  const aside = status === "verified" ? duration(step.duration_ms) : words(status);
  return h("li", h("div.step", mark(status), h("b", step.text), h("span.soft", aside)), h("ol.moments", moments));
}

/**
 * @param {Check} check
 * @param {Player} player
 */
function outcomeLine(check, player) {
  const index = player.moments.findIndex((moment) => moment.check === check);
  const text = h("span", h("b", capital(check.name)), h("small", check.observed));
  return h("li.outcome", momentButton(player, index, mark(checkStatus(check)), text));
}
