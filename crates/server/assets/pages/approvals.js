// The inbox: what waits for a person, and what has been decided.

import { get } from "../api.js";
import { h } from "../dom.js";
import { card, empty, heading } from "../parts/layout.js";
import { approvalRow } from "../parts/rows.js";

/** @import { Approval, Page } from "../types.js" */

const MOST_DECIDED = 50;

/** @returns {Page<{ approvals: Approval[] }>} */
export function approvals() {
  return {
    title: () => "Approvals",
    load: () => get("/approvals"),
    isLive: () => true,
    view({ approvals }) {
      const pending = approvals.filter(({ state }) => state === "pending");
      const decided = approvals.filter(({ state }) => state !== "pending").slice(0, MOST_DECIDED);
      const text = "A run that needs approval for a side effect, or help with a page, waits here with its browser alive.";
      return [
        heading("Approvals", { about: "An approval is good once, and void if what was shown for it changes." }),
        pending.length > 0
          ? h("div.urgent", card("Waiting for you", h("ul", pending.map(approvalRow))))
          : h("div.card", empty("inbox", "Nothing is waiting", text)),
        decided.length > 0 && card("Decided", h("ul", decided.map(approvalRow))),
      ];
    },
  };
}
