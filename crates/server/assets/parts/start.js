// Starting a run: the buttons, and the dialog that asks what to run and where.

import { at, get, post } from "../api.js";
import { h, render } from "../dom.js";
import { go, notify } from "../router.js";
import { icon } from "./icons.js";

/**
 * @import { Pulse, ScenarioFile } from "../types.js"
 * @typedef {{ paths?: string[], environment?: string | null }} Preset
 */

/**
 * @param {string} [name]
 * @param {() => Preset | Promise<Preset>} [preset] By default, every Scenario.
 */
export function startButton(name = "New run", preset = () => ({})) {
  const onclick = async () => ask(await preset()).catch((error) => notify(error.message));
  return h("button.button.primary", { onclick }, icon("play"), name);
}

/** @param {Preset} preset */
async function ask(preset) {
  /** @type {[{ files: ScenarioFile[] }, Pulse]} */
  const [{ files }, pulse] = await Promise.all([get("/scenarios/files"), get("/status")]);
  const unlisted = (preset.paths ?? []).filter((path) => !files.some((file) => file.path === path));
  files.unshift(...unlisted.map((path) => ({ path, name: path, tags: [], error: null })));

  const trouble = h("p.trouble", { role: "alert" });
  const dialog = /** @type {HTMLDialogElement} */ (h("dialog", { "aria-label": "Start a run" }));
  const close = () => dialog.close();
  const form = h(
    "form",
    { onsubmit: (/** @type {SubmitEvent} */ event) => submit(event, dialog, trouble) },
    h("h2", "Start a run"),
    choices(files, preset),
    options(pulse, preset.environment ?? pulse.environment),
    trouble,
    h(
      "footer",
      h("button.button", { type: "button", onclick: close }, "Cancel"),
      h("button.button.primary", { disabled: files.length === 0 }, icon("play"), "Start run"),
    ),
  );
  dialog.append(form);
  dialog.onclose = () => dialog.remove();
  document.querySelector("dialog")?.remove();
  document.body.append(dialog);
  dialog.showModal();
}

/**
 * @param {ScenarioFile[]} files
 * @param {Preset} preset
 */
function choices(files, preset) {
  if (files.length === 0) {
    return h("p.soft", "This project has no Scenario file. ", h("code", "surefoot init"), " writes a first one.");
  }
  const choice = (/** @type {ScenarioFile} */ file) => {
    const checked = !file.error && (preset.paths?.includes(file.path) ?? true);
    const box = h("input", { type: "checkbox", name: "paths", value: file.path, checked });
    const under = file.error ? h("small.trouble", file.error) : h("code.soft", file.path);
    return h("label.choice", box, h("span", h("b", file.name), under));
  };
  const list = h("div.choices", files.map(choice));
  const tick = (/** @type {boolean} */ checked, /** @type {string} */ name) => {
    const onclick = () => list.querySelectorAll("input").forEach((box) => (box.checked = checked));
    return h("button.link", { type: "button", onclick }, name);
  };
  return h("fieldset", h("legend", "Scenarios"), h("div.bulk", tick(true, "All"), tick(false, "None")), list);
}

/**
 * @param {Pulse} pulse
 * @param {string | null} chosen
 */
function options(pulse, chosen) {
  const named = pulse.environments.map((name) => h("option", { selected: name === chosen }, name));
  const fallback = !pulse.environment && h("option", { value: "" }, "Default");
  return h(
    "div.options",
    h("label.field", "Environment", h("select", { name: "environment" }, fallback, named)),
    h("label.field", "Repeats", h("input", { type: "number", name: "repeat", value: 1, min: 1, max: 100, required: true })),
    h("label.choice", h("input", { type: "checkbox", name: "replay", checked: true }), "Replay stored routes"),
  );
}

/**
 * @param {SubmitEvent} event
 * @param {HTMLDialogElement} dialog
 * @param {HTMLElement} trouble
 */
async function submit(event, dialog, trouble) {
  event.preventDefault();
  const given = new FormData(/** @type {HTMLFormElement} */ (event.target));
  if (!given.has("paths")) return render(trouble, "Choose at least one Scenario.");
  // A second click must not start a second run.
  const button = /** @type {HTMLButtonElement} */ (event.submitter);
  button.disabled = true;
  try {
    const { id } = await post("/runs", {
      paths: given.getAll("paths"),
      environment: given.get("environment") || null,
      repeat: Number(given.get("repeat")),
      replay: given.has("replay"),
    });
    dialog.close();
    await go(at`/runs/${id}`);
  } catch (error) {
    render(trouble, /** @type {Error} */ (error).message);
    button.disabled = false;
  }
}
