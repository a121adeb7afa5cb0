// Times shell commands on a warm session, beside agent-browser's, and reads what each background process holds.

import { execFile } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, readdirSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs, promisify } from "node:util";
import { findChromium } from "./lib/chromium.js";

const MOST_OVERHEAD_MS = 10;
const MOST_IDLE_MIB = 25;
const IDLE_MS = 3000;
const WARM_UP_ROUNDS = 5;

const { values: options } = parseArgs({
  options: {
    surefoot: { type: "string", default: process.env.SUREFOOT_PROGRAM ?? join(import.meta.dirname, "../target/release/surefoot") },
    rounds: { type: "string", default: "100" },
  },
});

const cards = Array.from({ length: 50 }, (_, n) => `<li><h2>Item ${n}</h2><p>$${n}.00</p><a href="/${n}">Details</a></li>`);
const page = `<!doctype html><title>Shop</title><p id="shown">0 presses</p>
<button onclick="shown.textContent = parseInt(shown.textContent) + 1 + ' presses'">Count</button><ul>${cards.join("")}</ul>`;
const server = createServer((_, response) => response.setHeader("content-type", "text/html").end(page));
await once(server.listen(0, "127.0.0.1"), "listening");
const url = `http://127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (server.address()).port}/`;

const folder = mkdtempSync(join(tmpdir(), "surefoot-bench-"));
const env = {
  ...process.env,
  SUREFOOT_HOME: join(folder, "home"),
  SUREFOOT_BROWSER: findChromium(),
  AGENT_BROWSER_SOCKET_DIR: folder,
  AGENT_BROWSER_EXECUTABLE_PATH: findChromium(),
};

/** @param {string} program */
const command = (program) => async (/** @type {string[]} */ ...args) =>
  (await promisify(execFile)(program, args, { env, cwd: folder })).stdout;
const surefoot = command(resolve(options.surefoot));
// Its own program, since the script that npm links would add the start of Node.
const peer = command(join(import.meta.dirname, `node_modules/agent-browser/bin/agent-browser-linux-${process.arch}`));
const nothing = command("/bin/true");

/**
 * The median time of each job. They take turns, so that all meet the same load.
 * @param {(() => Promise<unknown>)[]} jobs
 */
async function medians(...jobs) {
  const times = jobs.map(() => /** @type {number[]} */ ([]));
  for (let round = -WARM_UP_ROUNDS; round < Number(options.rounds); round++) {
    for (const [index, job] of jobs.entries()) {
      const started = performance.now();
      await job();
      if (round >= 0) times[index].push(performance.now() - started);
    }
  }
  return times.map((taken) => taken.sort((a, b) => a - b)[taken.length >> 1]);
}

/**
 * @param {string} id
 * @param {"VmRSS" | "RssAnon"} part All that is resident, or what is not the program's own file.
 */
function mebibytes(id, part) {
  return Number(new RegExp(`${part}:\\s*(\\d+)`).exec(readFileSync(`/proc/${id}/status`, "utf8"))?.[1]) / 1024;
}

/** The process that was started with the home as an argument. */
function backgroundProcess() {
  const serves = (/** @type {string} */ id) => {
    try {
      return readFileSync(`/proc/${id}/cmdline`, "utf8").split("\0").includes(env.SUREFOOT_HOME);
    } catch {
      return false;
    }
  };
  return readdirSync("/proc").find(serves) ?? "";
}

/**
 * @param {string} name
 * @param {number[]} figures Surefoot's, then the peer's.
 */
function row(name, [ours, theirs]) {
  console.log(`| ${name} | ${ours.toFixed(1)} | ${theirs.toFixed(1)} | ${(ours / theirs).toFixed(2)} |`);
}

try {
  await surefoot("browser", "open", "default", url);
  await peer("open", url);
  console.log("| | Surefoot | agent-browser | Ratio |\n|---|---|---|---|");

  // Surefoot answers `get url` without the browser, so all of its time is what a command adds.
  const [bare, ...asking] = await medians(nothing, () => surefoot("get", "url"), () => peer("get", "url"));
  row("`get url`, ms", asking);
  row("List the page, ms", await medians(() => surefoot("state"), () => peer("snapshot", "-i")));
  const clickAndLook = () => peer("click", "button").then(() => peer("snapshot", "-i"));
  row("Click and see the result, ms", await medians(() => surefoot("click", "--selector", "button"), clickAndLook));

  const pressed = `${Number(options.rounds) + WARM_UP_ROUNDS} presses`;
  for (const shown of [await surefoot("get", "text", "--selector", "#shown"), await peer("get", "text", "#shown")]) {
    if (shown.trim() !== pressed) throw new Error(`a page shows ${shown.trim()}, not ${pressed}`);
  }

  await sleep(IDLE_MS);
  const processes = [backgroundProcess(), readFileSync(join(folder, "default.pid"), "utf8").trim()];
  const resident = processes.map((id) => mebibytes(id, "VmRSS"));
  row("Idle background process, resident MiB", resident);
  row("Of that, not mapped from a file", processes.map((id) => mebibytes(id, "RssAnon")));
  console.log(`\nEach time includes the ${bare.toFixed(1)} ms that Node takes to run a program that does nothing.`);
  if (!(asking[0] - bare < MOST_OVERHEAD_MS && resident[0] < MOST_IDLE_MIB)) {
    console.error(`missed: a command should add under ${MOST_OVERHEAD_MS} ms, and the process idle under ${MOST_IDLE_MIB} MiB`);
    process.exitCode = 1;
  }
} finally {
  await Promise.allSettled([surefoot("session", "stop"), peer("close")]);
  server.close();
  rmSync(folder, { recursive: true, force: true });
}
