// One pause: what is asked, the paused browser as it is now, and the answer.

import { at, get, post } from "../api.js";
import { byId, h } from "../dom.js";
import { capital, moment } from "../format.js";
import { icon } from "../parts/icons.js";
import { card, fact, facts, heading, time } from "../parts/layout.js";
import { approvalTags } from "../parts/rows.js";
import { badge } from "../parts/status.js";
import { act } from "../router.js";
import { LiveView } from "./approval/live.js";

/** @import { Approval, Page, Place } from "../types.js" */

/**
 * @param {Place} place
 * @returns {Page<Approval>}
 */
export function approval({ parts: [id] }) {
  const live = new LiveView(at`/approvals/${id}`);
  return {
    title: ({ kind }) => capital(kind),
    async load() {
      const approval = await get(at`/approvals/${id}`);
      if (approval.state === "pending") live.update();
      return approval;
    },
    isLive: ({ state }) => state === "pending",
    view: (approval) => [
      heading(capital(approval.action), {
        trail: [["Approvals", "/approvals"]],
        badges: [badge(approval.state), approvalTags(approval)],
        about: [
          fact("scenarios", approval.subject, "Asked by"),
          fact("clock", time(Date.parse(approval.requested_at)), "Asked"),
          fact("runs", approval.run_id && h("a", { href: at`/runs/${approval.run_id}` }, approval.run_id), "Run"),
        ],
      }),
      h(
        "div.columns",
        live.view(approval),
        h("div.stack", approval.state === "pending" ? decision(approval) : answer(approval), shown(approval)),
      ),
    ],
  };
}

/** @param {Approval} approval */
function decision({ id, kind, expires_at }) {
  const button = (/** @type {string} */ verb, /** @type {string} */ name) => {
    const note = () => /** @type {HTMLInputElement} */ (byId("note")).value || null;
    const onclick = () => act(post(at`/approvals/${id}/${verb}`, { by: "the dashboard", note: note() }));
    const isYes = verb === "approve";
    return h("button.button", { onclick, class: isYes && "primary" }, isYes && icon("tick"), name);
  };
  const isRescue = kind === "rescue";
  const text = isRescue
    ? "Click and type in the page to get past what stopped the run, then hand it back."
    : "Approving lets this one action through. If the page's facts change first, the approval is void.";
  return card(
    "Your decision",
    h(
      "div.panel",
      h("p", text),
      h("label.field", "Note (optional)", h("input", { id: "note", maxlength: 500, autocomplete: "off" })),
      h(
        "div.actions",
        button("approve", isRescue ? "Hand back" : "Approve"),
        button("reject", "Reject"),
      ),
    ),
    expires_at && h("span.soft", "Expires ", time(Date.parse(expires_at))),
  );
}

/** @param {Approval} approval */
function answer({ state, decided_by, decided_at, note }) {
  const when = decided_at && moment(Date.parse(decided_at));
  return card(capital(state), h("div.panel", facts([["By", decided_by], ["At", when], ["Note", note]])));
}

/** @param {Approval} approval */
function shown(approval) {
  const part = (/** @type {string} */ name, /** @type {string[]} */ lines) =>
    lines.length > 0 && [h("h3", name), h("pre", lines.join("\n"))];
  const parts = [part("The page says", approval.facts), part("Held in the browser", approval.held)];
  return parts.some(Boolean) && card("What it is for", h("div.panel", parts));
}
