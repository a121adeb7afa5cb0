// Measures what keeping runs costs: a replay, the dashboard on a full store, memory, and kills.

import { cpus, loadavg } from "node:os";
import { kills } from "./runs/kills.js";
import { memory } from "./runs/memory.js";
import { pages } from "./runs/pages.js";
import { Project } from "./runs/project.js";
import { replay } from "./runs/replay.js";

/** @type {Record<string, (project: Project) => Promise<boolean>>} Each says whether its target is met. */
const WORKS = { replay, pages, memory, kills };

const wanted = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(WORKS);
if (wanted.some((name) => !(name in WORKS))) {
  console.error(`usage: scripts/bench runs [${Object.keys(WORKS).join(" | ")}]…`);
  process.exit(2);
}

console.log(`${cpus().length} × ${cpus()[0].model}`);
for (const name of wanted) {
  console.log(`\n${name}`);
  const project = await Project.start();
  const isMet = await WORKS[name](project).finally(() => project.remove());
  console.log(`target ${isMet ? "met" : "missed"}; load average ${loadavg()[0].toFixed(1)}`);
  if (!isMet) process.exitCode = 1;
}
