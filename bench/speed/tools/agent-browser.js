// agent-browser's native program, without the Node.js launcher in front of it.

import { chmodSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { TIME_LIMIT, demand, shell } from "../tool.js";

const PROGRAM = fileURLToPath(
  new URL(`../../node_modules/agent-browser/bin/agent-browser-${process.platform}-${process.arch}`, import.meta.url),
);

/** @type {(setup: import("../tool.js").Setup) => Promise<import("../tool.js").Tool>} */
export async function agentBrowser({ chromium, folder }) {
  chmodSync(PROGRAM, 0o755);
  const variables = {
    AGENT_BROWSER_EXECUTABLE_PATH: chromium,
    AGENT_BROWSER_SOCKET_DIR: folder,
    AGENT_BROWSER_DEFAULT_TIMEOUT: String(TIME_LIMIT),
  };
  const run = shell(PROGRAM, variables, folder);
  await run("set", "viewport", "1280", "800");
  return {
    open: (url) => run("open", url),
    list: () => run("snapshot"),
    listControls: () => run("snapshot", "-i"),
    handleIn: (line) => /ref=(\w+)/.exec(line)?.[1],
    click: (handle) => run("click", `@${handle}`),
    async submit(fields, submit) {
      const commands = fields.flatMap(({ type, handle, value }) =>
        type === "checkbox"
          ? [`check @${handle}`, `is checked @${handle}`]
          : [`${type === "select" ? "select" : "fill"} @${handle} "${value}"`, `get value @${handle}`],
      );
      const said = await run("batch", "--bail", ...commands);
      demand(fields.every(({ type, value }) => said.includes(type === "checkbox" ? "true" : value)), "a field reads wrong");
      await run("click", `@${submit}`);
    },
    driver: () => Number(readFileSync(join(folder, "default.pid"), "utf8")),
    close: () => run("close"),
  };
}
