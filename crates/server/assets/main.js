// Starts the dashboard, and draws what stands around every page.

import { get } from "./api.js";
import { byId, h, render } from "./dom.js";
import { PAGES } from "./pages.js";
import { icon } from "./parts/icons.js";
import { start } from "./router.js";

/** @import { Pulse } from "./types.js" */

const THEME_KEY = "surefoot.theme";

/** @type {Pulse | undefined} */
let pulse;

/** @param {(typeof PAGES)[number]} page */
function navigationLink(page) {
  const isCurrent = `/${location.pathname.split("/")[1]}` === page.path;
  const count = (page.counter && pulse?.[page.counter]) || 0;
  return h(
    "a",
    { href: page.path, "aria-current": isCurrent ? "page" : null, "aria-label": page.name },
    { "aria-description": count > 0 ? `${count} open` : null },
    icon(page.icon ?? ""),
    h("span", page.name),
    count > 0 && h("span.count", { class: page.counter }, count),
  );
}

function isDark() {
  const chosen = document.documentElement.dataset.theme;
  return chosen ? chosen === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
}

function switchTheme() {
  const theme = isDark() ? "light" : "dark";
  document.documentElement.dataset.theme = theme;
  localStorage.setItem(THEME_KEY, theme);
  drawSidebar();
}

function drawSidebar() {
  const logo = h("img", { src: new URL("logo.svg", import.meta.url), alt: "", width: 28, height: 28 });
  const label = isDark() ? "Use the light theme" : "Use the dark theme";
  render(byId("sidebar"), [
    h("a.brand", { href: "/" }, logo, h("span", h("b", "Surefoot"), h("small", pulse?.project))),
    h("nav", { "aria-label": "Main" }, PAGES.filter((page) => page.name).map(navigationLink)),
    h(
      "div.colophon",
      h("a", { href: "/api/v1/openapi.json", target: "_blank" }, "API"),
      h("span", pulse && `v${pulse.version}`),
      h("button.button.quiet", { onclick: switchTheme, "aria-label": label, title: label },
        icon(isDark() ? "sun" : "moon")),
    ),
  ]);
}

async function updateSidebar() {
  drawSidebar();
  pulse = await get("/status").catch(() => pulse);
  drawSidebar();
}

// The token has become a cookie, and must not stay in the address bar or the history.
const address = new URL(location.href);
address.searchParams.delete("token");
history.replaceState(null, "", address);

const theme = localStorage.getItem(THEME_KEY);
if (theme) document.documentElement.dataset.theme = theme;
start(PAGES, updateSidebar);
