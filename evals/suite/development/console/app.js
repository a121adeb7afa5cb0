import { all, html, look, on, one, send, toast } from "/kit.js";

/** @type {(tag: string, mode: ShadowRootMode, build: (host: any, root: any) => void) => void} */
function define(tag, mode, build) {
  customElements.define(tag, class extends HTMLElement {
    connectedCallback() {
      this.style.cssText = "display: block; margin: 0.6rem 0";
      build(this, this.attachShadow({ mode }));
    }
  });
}

define("x-button", "closed", (_, root) => (root.innerHTML = html`<button><slot></slot></button>`));
define("x-field", "open", (host, root) => {
  root.innerHTML = html`<label for="input"><slot></slot></label> <input id="input" value="${host.getAttribute("value")}">`;
});
define("x-panel", "open", (host, root) => {
  const heading = host.getAttribute("heading");
  root.innerHTML = html`<section><h2>${heading}</h2><slot></slot><x-button>${host.getAttribute("action") ?? "Save"}</x-button></section>`;
  one("x-button", root).onclick = async () => {
    const fields = Object.fromEntries(all("x-field", host).map((it) => [it.getAttribute("name"), one("input", it.shadowRoot).value]));
    await send(host.getAttribute("to"), fields);
    toast(`${heading} saved: ${Object.values(fields).join(", ")}`);
  };
});
define("x-switch", "open", (host, root) => {
  root.innerHTML = html`<style>[aria-checked=true] { background: seagreen }</style>
    <button role="switch" aria-checked="${String(host.hasAttribute("checked"))}" aria-labelledby="label">◯</button> <span id="label"><slot></slot></span>`;
  const knob = one("button", root);
  knob.onclick = () => {
    knob.ariaChecked = String(knob.ariaChecked !== "true");
    send(`PUT /alerts/${host.getAttribute("name")}`, { on: knob.ariaChecked });
  };
});

const REGIONS = ["us", "eu", "ap", "sa"].flatMap((area) => ["north", "south", "east", "west"].flatMap((side) => [1, 2, 3].map((n) => `${area}-${side}-${n}`)));

/** @param {HTMLElement} pane */
function moreRegions(pane) {
  const next = REGIONS.slice(pane.children.length, pane.children.length + 12);
  pane.insertAdjacentHTML("beforeend", next.map((it) => html`<p>${it} <button data-region="${it}">Enable</button></p>`).join(""));
}

function render() {
  const name = location.hash.slice(1) || "general";
  one("main").replaceChildren(one(`#${name}`).content.cloneNode(true));
  one("#account").hidden = true;
  look("/api/page", { name });
  const pane = one("#pane");
  if (!pane) return;
  moreRegions(pane);
  pane.onscroll = () => pane.scrollTop + pane.clientHeight > pane.scrollHeight - 20 && moreRegions(pane);
}

on("click", "#avatar", (button) => (button.ariaExpanded = String(!one("#account").toggleAttribute("hidden"))));
on("click", "#consent button", () => one("#consent").remove());
on("click", "[data-region]", async (button) => {
  await send("POST /regions", { ...button.dataset });
  button.replaceWith("is enabled");
});
on("change", "[data-member]", async ({ dataset, value }) => {
  await send(`PUT /members/${dataset.member}/role`, { role: value });
  toast("Role changed");
});
addEventListener("hashchange", render);
if (location.search.includes("first-visit")) setTimeout(() => (one("#consent").hidden = false), 150);
setInterval(() => send("POST /telemetry"), 1500);
render();
