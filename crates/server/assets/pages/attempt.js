// One attempt: its verdict, and its recording tied to the timeline of its steps.

import { at, fileAddress, get } from "../api.js";
import { h } from "../dom.js";
import { fact, heading } from "../parts/layout.js";
import { scenarioAddress } from "../parts/rows.js";
import { badge } from "../parts/status.js";
import { momentsOf } from "./attempt/moments.js";
import { panels } from "./attempt/panels.js";
import { Player } from "./attempt/player.js";
import { recording } from "./attempt/recording.js";
import { records } from "./attempt/records.js";
import { revealMoment, timeline } from "./attempt/timeline.js";
import { remarks, verdict } from "./attempt/verdict.js";
import { againButton, attemptTags, cancelButton, runFacts } from "./run.js";

/** @import { Evidence, Page, Place } from "../types.js" */

/**
 * @param {Place} place
 * @returns {Page<Evidence>}
 */
export function attempt({ parts: [id, index] }) {
  const player = new Player();
  // A report names some files by their whole path.
  const file = (/** @type {string} */ place) => fileAddress(id, Number(index), place.replace(/.*\//, ""));
  const drawPanels = panels(file);
  let revealed = -1;
  return {
    title: (evidence) => evidence.attempt.name,
    load: () => get(at`/runs/${id}/attempts/${index}`),
    isLive: (evidence) => !evidence.attempt.status,
    view(evidence) {
      const { run, attempt, report } = evidence;
      player.show(momentsOf(report), !attempt.status);
      if (player.index !== revealed) requestAnimationFrame(revealMoment);
      revealed = player.index;
      const history = h("a", { href: scenarioAddress(attempt.scenario) }, attempt.scenario);
      return [
        heading(attempt.name, {
          trail: [["Runs", "/runs"], [run.id, at`/runs/${run.id}`]],
          badges: [badge(attempt.status ?? attempt.state), attemptTags(attempt)],
          about: [
            runFacts(run, attempt.started_ms, attempt.duration_ms),
            ["scenarios", "contract"].includes(run.kind) && fact("file", history, "Its history"),
          ],
          actions: run.status ? againButton(run, [attempt]) : cancelButton(run),
        }),
        verdict(evidence),
        h("div.stack", remarks(report)),
        report.extraction && records(report.extraction, file),
        h("div.evidence", timeline(evidence, player), h("div.stack", recording(player, file), drawPanels(evidence, player))),
      ];
    },
  };
}
