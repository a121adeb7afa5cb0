// Playwright as a library in the benchmark's own process, and as an MCP server.

import { fileURLToPath } from "node:url";
import { TIME_LIMIT, connect, demand } from "../tool.js";

/** @import { Setup, Tool } from "../tool.js" */

const SERVER = fileURLToPath(new URL("../../node_modules/@playwright/mcp/cli.js", import.meta.url));

const handleIn = (/** @type {string} */ line) => /\[ref=(\w+)\]/.exec(line)?.[1];

/** @type {(setup: Setup) => Promise<Tool>} */
export async function playwrightLibrary(setup) {
  const { chromium } = await import("playwright-core");
  const browser = await chromium.launch({ executablePath: setup.chromium, handleSIGINT: false });
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
  page.setDefaultTimeout(TIME_LIMIT);
  const find = (/** @type {string} */ handle) => page.locator(`aria-ref=${handle}`);
  return {
    open: (url) => page.goto(url),
    list: () => page.ariaSnapshot({ mode: "ai" }),
    handleIn,
    click: (handle) => find(handle).click().then(() => ""),
    async submit(fields, submit) {
      for (const { type, handle, value } of fields) {
        const field = find(handle);
        // `check` reads the box back by itself.
        if (type === "checkbox") await field.check();
        else {
          await (type === "select" ? field.selectOption(value) : field.fill(value));
          demand((await field.inputValue()) === value, "a field reads wrong");
        }
      }
      await find(submit).click();
    },
    close: () => browser.close(),
  };
}

/** @type {(setup: Setup) => Promise<Tool>} */
export async function playwrightMcp({ chromium, folder }) {
  const flags = ["--headless", "--isolated", "--no-sandbox", "--executable-path", chromium, "--viewport-size", "1280x800"];
  // It would write a snapshot to a file after each action, which the benchmark asks for when it needs one.
  const { call, close, pid } = await connect([process.execPath, SERVER, ...flags, "--snapshot-mode", "none"], {}, folder);
  const list = () => call("browser_snapshot");
  const click = (/** @type {string} */ target) => call("browser_click", { target });
  return {
    open: (url) => call("browser_navigate", { url }),
    list,
    handleIn,
    click,
    async submit(fields, submit) {
      const entries = fields.map(({ label: name, handle: target, type, value }) =>
        type === "checkbox"
          ? { name, target, type, value: "true" }
          : { name, target, type: type === "select" ? "combobox" : "textbox", value },
      );
      await call("browser_fill_form", { fields: entries });
      const listing = await list();
      const shown = fields.filter(({ type }) => type !== "password");
      demand(shown.every(({ type, value }) => listing.includes(type === "checkbox" ? "[checked]" : value)), "a field reads wrong");
      await click(submit);
    },
    driver: () => pid,
    close,
  };
}
