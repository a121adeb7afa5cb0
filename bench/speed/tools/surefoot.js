// Surefoot's named sessions, from the shell and over MCP. An input reads its field back by itself.

import { execFileSync } from "node:child_process";
import { connect, shell } from "../tool.js";

/** @import { Setup, Tool } from "../tool.js" */

const handleIn = (/** @type {string} */ line) => /^ *\[(\d+)\]/.exec(line)?.[1];

/** @param {Setup} setup */
const variablesOf = ({ chromium, folder }) => ({ SUREFOOT_BROWSER: chromium, SUREFOOT_HOME: folder });

/** @type {(setup: Setup) => Promise<Tool>} */
export async function surefootShell(setup) {
  const run = shell(setup.surefoot, variablesOf(setup), setup.folder);
  return {
    open: (url) => run("browser", "open", "default", url),
    list: () => run("state", "--all"),
    handleIn,
    click: (handle) => run("click", handle),
    async submit(fields, submit) {
      for (const { type, handle, value } of fields) {
        await (type === "checkbox" ? run("click", handle) : run(type === "select" ? "select" : "input", handle, value));
      }
      await run("click", submit);
    },
    // The background process is the oldest one with the home among its arguments.
    driver: () => Number(execFileSync("pgrep", ["-o", "-f", `${setup.folder}$`])),
    close: () => run("session", "stop"),
  };
}

/** @type {(setup: Setup) => Promise<Tool>} */
export async function surefootMcp(setup) {
  const { call, close } = await connect([setup.surefoot, "mcp"], variablesOf(setup), setup.folder);
  const click = (/** @type {string} */ handle) => call("click", { number: Number(handle) });
  return {
    open: (url) => call("open", { url }),
    list: () => call("state", { all: true }),
    handleIn,
    click,
    async submit(fields, submit) {
      for (const { type, handle, value } of fields) {
        const number = Number(handle);
        if (type === "checkbox") await click(handle);
        else await (type === "select" ? call("select", { number, options: [value] }) : call("input", { number, text: value }));
      }
      await click(submit);
    },
    close: () => close().then(() => shell(setup.surefoot, variablesOf(setup), setup.folder)("session", "stop")),
  };
}
