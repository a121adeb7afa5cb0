// The memory of Surefoot and of its browser over 500 Scenarios in a row. It reads Linux's /proc.

import { once } from "node:events";
import { copyFileSync, mkdirSync, readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { median } from "./project.js";

const SCENARIOS = 500;
const STRETCH = 100;
/** From the second hundred to the last, of both together. */
const MOST_GROWTH = 1.1;

/**
 * A process may end while it is being read.
 * @param {() => string} read
 */
function orNothing(read) {
  try {
    return read();
  } catch {
    return "";
  }
}

/**
 * Shared pages count in part, so that the processes of a browser can be added up.
 * @param {string} id
 */
function mebibytes(id) {
  return Number(orNothing(() => readFileSync(`/proc/${id}/smaps_rollup`, "utf8")).match(/^Pss_Anon:\s+(\d+)/m)?.[1] ?? 0) / 1024;
}

/**
 * @param {string} id
 * @returns {string[]}
 */
function descendants(id) {
  const ofTask = (/** @type {string} */ task) => orNothing(() => readFileSync(`/proc/${id}/task/${task}/children`, "utf8"));
  const children = orNothing(() => readdirSync(`/proc/${id}/task`).map(ofTask).join(" ")).split(" ").filter(Boolean);
  return children.flatMap((child) => [child, ...descendants(child)]);
}

/** @param {import("./project.js").Project} project */
export async function memory(project) {
  const { folder } = project;
  mkdirSync(join(folder, "many"));
  for (let count = 0; count < SCENARIOS; count++) {
    copyFileSync(join(folder, "scenarios/annual-pricing.yaml"), join(folder, `many/${count}.yaml`));
  }
  const run = project.spawn("run", "many");
  const [id, ended] = [String(run.pid), once(run, "exit")];
  const samples = [];
  for await (const line of createInterface(run.stdout)) {
    if (line.startsWith("✓")) samples.push([mebibytes(id), descendants(id).map(mebibytes).reduce((a, b) => a + b, 0)]);
  }
  if ((await ended)[0] !== 0 || samples.length !== SCENARIOS) throw new Error("not every Scenario passed");

  const totals = [];
  for (let from = 0; from < SCENARIOS; from += STRETCH) {
    const stretch = samples.slice(from, from + STRETCH);
    const [own, browser] = [0, 1].map((side) => median(stretch.map((sample) => sample[side])));
    console.log(`Scenarios ${from + 1} to ${from + STRETCH}: Surefoot ${own.toFixed(1)} MiB, browser ${browser.toFixed(0)} MiB`);
    totals.push(own + browser);
  }
  return totals[totals.length - 1] <= totals[1] * MOST_GROWTH;
}
