// Faults of the app that were seen along the way, each once, with the way to it.

import { at, fileAddress, get, post } from "../api.js";
import { h } from "../dom.js";
import { capital, counted, moment, words } from "../format.js";
import { icon } from "../parts/icons.js";
import { empty, fact, facts, heading, segments, time } from "../parts/layout.js";
import { act } from "../router.js";

/** @import { Finding, Page, Place } from "../types.js" */

/**
 * @param {Place} place
 * @returns {Page<{ findings: Finding[] }>}
 */
export function findings({ query }) {
  const dismissed = query.get("dismissed") === "true";
  const text = "Server errors and uncaught exceptions that a run meets are listed here, whatever its verdict.";
  return {
    title: () => "Findings",
    load: () => get("/findings", { dismissed }),
    view: ({ findings }) => [
      heading("Findings", { about: "Faults of the app that were seen along the way. They decide no verdict." }),
      h("div.filters", segments("State", "dismissed", [["", "Open"], ["true", "Dismissed"]])),
      h(
        "div.card",
        findings.map((one, index) => finding(one, query.has("open") ? one.id === query.get("open") : index === 0)),
        findings.length === 0 && empty("flag", dismissed ? "Nothing has been dismissed" : "No open findings", text),
      ),
    ],
  };
}

/**
 * @param {Finding} finding
 * @param {boolean} open
 */
function finding({ id, sighting, is_dismissed, times_seen, first_seen_ms, last_seen_ms }, open) {
  const { run_id, attempt, picture, steps } = sighting;
  const onclick = () => act(post(at`/findings/${id}/${is_dismissed ? "restore" : "dismiss"}`), is_dismissed ? "Restored." : "Dismissed.");
  const evidence = run_id && attempt != null && at`/runs/${run_id}/${attempt}`;
  // The picture goes when its run is pruned, and the finding stays.
  const onerror = (/** @type {Event} */ event) => /** @type {Element} */ (event.target).removeAttribute("src");
  return h(
    "details.finding",
    { open, "data-key": id },
    h(
      "summary.row",
      h("span.mark", { class: is_dismissed ? "idle" : "doubtful" }, icon("mark")),
      h(
        "div.main",
        h("div.line", h("b", sighting.title), h("span.tag", capital(words(sighting.kind)))),
        h("div.under", fact("globe", sighting.app, "App")),
      ),
      h("div.cell.when", time(last_seen_ms), h("span", `seen ${counted(times_seen, "time")}`)),
      icon("down"),
    ),
    h(
      "div.body",
      h(
        "div.panel",
        sighting.detail && h("pre", sighting.detail),
        facts([
          ["To reproduce", steps.length > 0 && h("ol.numbered", steps.map((step) => h("li", step)))],
          ["Address", sighting.url],
          ["First seen", moment(first_seen_ms)],
        ]),
        h("div.actions", evidence && h("a.button", { href: evidence }, "See the evidence"), h("button.button", { onclick }, is_dismissed ? "Restore" : "Dismiss")),
      ),
      picture && h("img", { src: run_id ? fileAddress(run_id, attempt ?? 0, picture) : at`/api/v1/findings/${id}/picture`, alt: "", loading: "lazy", onerror }),
    ),
  );
}
