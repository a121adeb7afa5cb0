// What discoveries have learnt of an app: its map, its journeys, and where exploration stopped.

import { at, get, post } from "../api.js";
import { h } from "../dom.js";
import { capital, counted, number, words } from "../format.js";
import { icon } from "../parts/icons.js";
import { card, empty, facts, heading, segments, table, tile, time } from "../parts/layout.js";
import { mark } from "../parts/status.js";
import { act } from "../router.js";
import { appMap } from "./discovery/map.js";
import { discoverButton } from "./discovery/start.js";

/**
 * @import { Page, Place } from "../types.js"
 * @import { Discovery, Journey, Memory } from "./discovery/types.js"
 * @typedef {{ apps: Memory[], discoveries: Discovery[], logins: string[], findings: { sighting: { app: string } }[] }} Data
 */

const MARKS = { kept: "passed", edited: "passed", broken: "failed", dropped: "unverified" };

/**
 * @param {Place} place
 * @returns {Page<Data>}
 */
export function discovery({ query }) {
  return {
    title: () => "Discovery",
    // In this order, a discovery that has ended is in the memory that comes with it.
    load: async () => ({ ...(await get("/discoveries")), ...(await get("/memory")), ...(await get("/findings")) }),
    isLive: ({ discoveries }) => discoveries.some((one) => !one.has_ended),
    view: ({ apps, discoveries, logins, findings }) => {
      const memory = apps.find(({ app }) => app === query.get("app")) ?? apps[0];
      const start = discoverButton(logins);
      const choices = apps.map(({ app }, index) => /** @type {[string, string]} */ ([index ? app : "", app]));
      const text = "A discovery maps an app, tries its journeys, and writes the Scenarios that hold.";
      return [
        heading("Discovery", { about: memory ? [memory.app, " · explored ", time(memory.updated_ms)] : text, actions: start }),
        apps.length > 1 && h("div.filters", segments("App", "app", choices)),
        h(
          "div.stack",
          discoveries.filter((one, index) => index === 0 || !one.has_ended).map(progress),
          memory ? knowledge(memory, findings.filter((one) => one.sighting.app === memory.app).length) : h("div.card", empty("map", "No app has been explored", text)),
        ),
      ];
    },
  };
}

/** @param {Discovery} one */
function progress(one) {
  const status = one.has_ended ? (one.is_error ? "error" : "passed") : "running";
  const counts = [counted(one.pages, "page"), counted(one.scenarios, "Scenario"), counted(one.findings, "finding")];
  const onclick = () => act(post(at`/discoveries/${one.id}/cancel`), "Stopping, after cleaning up.");
  const changes = one.changes.map((change) => h("li", h("b", capital(change.difference)), ` ${change.what}: ${change.detail}`));
  const left = one.leftovers.map((what) => h("li", h("b", "Left in the app"), ` ${what}`));
  return h(
    "section.card",
    { "data-key": one.id, "aria-label": "Latest discovery" },
    h(
      "div.row",
      mark(status),
      h("div.main", h("div.line", h("b", one.note)), h("div.under", [one.app, ...counts].join(" · "))),
      !one.has_ended && h("button.button", { onclick }, icon("stop"), "Stop"),
    ),
    changes.length + left.length > 0 && h("ul.changes", changes, left),
  );
}

/**
 * @param {Memory} memory
 * @param {number} findings
 */
function knowledge(memory, findings) {
  const kept = memory.journeys.filter((one) => one.file);
  const proved = kept.filter((one) => one.proof === "proved");
  // What only lacked time needs nothing from the reader, so it goes last.
  const frontier = [...memory.frontier].sort((a, b) => Number(a.obstacle === "budget") - Number(b.obstacle === "budget"));
  const stops = frontier.map((stop) =>
    h("tr", h("td", capital(stop.what)), h("td", h("code", stop.address)), h("td", h("span.tag", capital(words(stop.obstacle))), " ", stop.why)),
  );
  return [
    h(
      "div.tiles",
      tile("Kinds of page", number(memory.pages.length), counted(memory.record_types.length, "record type")),
      tile("Scenarios", number(kept.length), `${number(proved.length)} proved able to fail`),
      tile("Frontier", number(memory.frontier.length), "not explored"),
      tile("Findings", number(findings), "not dismissed", { href: "/findings" }),
    ),
    card("Map", appMap(memory)),
    memory.journeys.length > 0 && card("Journeys", memory.journeys.map(journey)),
    stops.length > 0 && card("Frontier", table("Frontier", ["What", "Where", "Why it stopped"], stops)),
  ];
}

/** @param {Journey} one */
function journey(one) {
  const list = (/** @type {string[]} */ items) => items.length > 0 && h("ol.numbered", items.map((item) => h("li", item)));
  return h(
    "details.finding",
    { "data-key": one.name },
    h(
      "summary.row",
      mark(MARKS[one.status]),
      h(
        "div.main",
        h("div.line", h("b", one.name), one.writes && one.proof && h("span.tag", capital(words(one.proof))), one.status === "edited" && h("span.tag", "Edited")),
        h("div.under", capital(one.happened)),
      ),
      h("div.cell.when", time(one.tried_ms)),
      icon("down"),
    ),
    h(
      "div.body",
      h(
        "div.panel",
        facts([
          ["Start", h("code", one.start)],
          ["Login", one.login],
          ["Setup", list(one.setup)],
          ["Steps", list(one.steps)],
          ["Expects", list(one.expects)],
          ["File", one.file && h("code", one.file)],
        ]),
      ),
    ),
  );
}
