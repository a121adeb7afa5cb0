// Runs one piece of work on every tool, a round of each in turn, so that all meet the same load.

import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { agentBrowser } from "./tools/agent-browser.js";
import { playwrightLibrary, playwrightMcp } from "./tools/playwright.js";
import { surefootMcp, surefootShell } from "./tools/surefoot.js";

/**
 * @import { Setup, Tool } from "./tool.js"
 * @typedef {{ name: string, isOurs: boolean, times: number[], failure?: string, mebibytes?: number }} Result
 */

export const TOOLS = [
  { name: "Surefoot, shell", isOurs: true, start: surefootShell },
  { name: "Surefoot, MCP", isOurs: true, start: surefootMcp },
  { name: "agent-browser", isOurs: false, start: agentBrowser },
  { name: "Playwright", isOurs: false, start: playwrightLibrary },
  { name: "Playwright MCP", isOurs: false, start: playwrightMcp },
];

/** @param {Tool} tool */
function peakMemoryOf(tool) {
  if (process.platform !== "linux" || !tool.driver) return undefined;
  return Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${tool.driver()}/status`, "utf8"))?.[1]) / 1024;
}

/**
 * One tool's part in a piece of work. A tool that fails is closed, lest it go on loading the machine.
 * @param {typeof TOOLS[number]} entrant
 * @param {Omit<Setup, "folder">} programs
 * @param {(tool: Tool) => Promise<() => Promise<number>>} prepare
 */
function enter({ name, isOurs, start }, programs, prepare) {
  /** @type {Result} */
  const result = { name, isOurs, times: [] };
  const folder = mkdtempSync(join(tmpdir(), "bench-"));
  /** @type {Tool | undefined} */
  let tool;
  /** @type {(() => Promise<number>) | undefined} */
  let round;
  const close = async () => {
    await tool?.close().catch((error) => console.error(`${name} did not close: ${error.message}`));
    tool = undefined;
    rmSync(folder, { recursive: true, force: true });
  };
  const play = async (/** @type {boolean} */ counts) => {
    if (result.failure) return;
    try {
      tool ??= await start({ ...programs, folder });
      round ??= await prepare(tool);
      const time = await round();
      if (counts) result.times.push(time);
      result.mebibytes = peakMemoryOf(tool);
    } catch (error) {
      result.failure = /** @type {Error} */ (error).message;
      await close();
    }
  };
  return { result, play, close };
}

/**
 * @param {import("./works.js").Work} work
 * @param {import("./site.js").Site} site
 * @param {Omit<Setup, "folder">} programs
 * @param {typeof TOOLS} tools
 */
export async function measure(work, site, programs, tools) {
  const entrants = tools.filter(({ start }) => !(work.isLong && start === surefootMcp));
  const parts = entrants.map((entrant) => enter(entrant, programs, (tool) => work.prepare(tool, site)));
  const closeAll = () => Promise.all(parts.map((part) => part.close()));
  // Background processes would outlive a Ctrl-C.
  const interrupt = () => closeAll().then(() => process.exit(130));
  process.once("SIGINT", interrupt);
  // The first round warms up, and each begins with another tool.
  for (let round = 0; round <= work.rounds; round++) {
    for (const index of parts.keys()) await parts[(index + round) % parts.length].play(round > 0);
  }
  process.off("SIGINT", interrupt);
  await closeAll();
  return parts.map((part) => part.result);
}
