// Starting a discovery: the button, and the dialog that asks where and how.

import { get, post } from "../../api.js";
import { h, render } from "../../dom.js";
import { icon } from "../../parts/icons.js";
import { notify, refresh } from "../../router.js";

/** @import { Pulse } from "../../types.js" */

/** @param {string[]} logins */
export function discoverButton(logins) {
  const onclick = () => ask(logins).catch((error) => notify(error.message));
  return h("button.button.primary", { onclick }, icon("map"), "New discovery");
}

/** @param {string[]} logins */
async function ask(logins) {
  /** @type {Pulse} */
  const pulse = await get("/status");
  const choice = (/** @type {string} */ name, /** @type {string} */ none, /** @type {string[]} */ names) =>
    h("select", { name }, h("option", { value: "" }, none), names.map((one) => h("option", one)));
  const trouble = h("p.trouble", { role: "alert" });
  const dialog = /** @type {HTMLDialogElement} */ (h("dialog", { "aria-label": "Start a discovery" }));
  dialog.append(
    h(
      "form",
      { onsubmit: (/** @type {SubmitEvent} */ event) => submit(event, dialog, trouble) },
      h("h2", "Start a discovery"),
      h("label.field", "Start at", h("input", { name: "url", value: "/", required: true })),
      h("label.field", "Explore first", h("input", { name: "focus", placeholder: "Such as billing" })),
      h(
        "div.options",
        h("label.field", "Environment", choice("environment", "Default", pulse.environments)),
        h("label.field", "Login", choice("login", "None", logins)),
        h("label.field", "Seconds", h("input", { type: "number", name: "seconds", value: 270, min: 1, max: 86400, required: true })),
      ),
      h("label.choice", h("input", { type: "checkbox", name: "writes" }), "Make, change and remove records of its own"),
      trouble,
      h(
        "footer",
        h("button.button", { type: "button", onclick: () => dialog.close() }, "Cancel"),
        h("button.button.primary", icon("play"), "Start discovery"),
      ),
    ),
  );
  dialog.onclose = () => dialog.remove();
  document.querySelector("dialog")?.remove();
  document.body.append(dialog);
  dialog.showModal();
}

/**
 * @param {SubmitEvent} event
 * @param {HTMLDialogElement} dialog
 * @param {HTMLElement} trouble
 */
async function submit(event, dialog, trouble) {
  event.preventDefault();
  const given = new FormData(/** @type {HTMLFormElement} */ (event.target));
  try {
    await post("/discoveries", {
      url: given.get("url"),
      focus: given.get("focus") || null,
      environment: given.get("environment") || null,
      login: given.get("login") || null,
      max_seconds: Number(given.get("seconds")),
      allow_writes: given.has("writes"),
    });
    dialog.close();
    await refresh();
  } catch (error) {
    render(trouble, /** @type {Error} */ (error).message);
  }
}
