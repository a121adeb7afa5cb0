// Times Surefoot and its peers, in turns, on one Chromium binary.

import { execFileSync } from "node:child_process";
import { cpus, loadavg } from "node:os";
import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { findChromium } from "./lib/chromium.js";
import { TOOLS, measure } from "./speed/measure.js";
import { heading, judge } from "./speed/report.js";
import { serve } from "./speed/site.js";
import { WORKS } from "./speed/works.js";

const keys = WORKS.map((work) => work.key);
const USAGE = `usage: scripts/bench speed [WORK…] [--without TOOL]…
WORK is any of ${keys.join(", ")}; by default, all. SUREFOOT_PROGRAM names a build to measure.`;

const { values: options, positionals: wanted } = parseArgs({
  allowPositionals: true,
  options: { without: { type: "string", multiple: true, default: [] }, help: { type: "boolean" } },
});
if (options.help || wanted.some((key) => !keys.includes(key))) {
  console.error(USAGE);
  process.exit(options.help ? 0 : 2);
}

const programs = { chromium: findChromium(), surefoot: resolve(process.env.SUREFOOT_PROGRAM ?? "target/release/surefoot") };
const tools = TOOLS.filter(({ name }) => !options.without.includes(name));
const names = tools.map(({ name }) => name);
const site = await serve();

const version = execFileSync(programs.chromium, ["--version"], { encoding: "utf8", stdio: "pipe" }).trim();
console.log(`${version}; ${cpus().length} × ${cpus()[0].model}. Medians, in ms.\n\n${heading(names)}`);
for (const work of WORKS.filter(({ key }) => wanted.length === 0 || wanted.includes(key))) {
  const results = await measure(work, site, programs, tools);
  const { isMet, line } = judge(work, results, names);
  console.log(line);
  for (const { name, failure } of results) if (failure) console.error(`${name}: ${failure.slice(0, 400)}`);
  if (!isMet) process.exitCode = 1;
}
console.log(`\nLoad average over the last five minutes: ${loadavg()[1].toFixed(1)}`);
