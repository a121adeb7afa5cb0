// A replayed journey with its evidence, against the same journey in Playwright Test with tracing on.

import { execFile } from "node:child_process";
import { createRequire } from "node:module";
import { promisify } from "node:util";
import { median } from "./project.js";

const ROUNDS = 7;
/** Several in one command, so that starting a runner and a browser counts for little. */
const REPEATS = [1, 10];

/**
 * @param {import("./project.js").Project} project
 * @param {number} repeats
 */
async function surefoot(project, repeats) {
  const { scenarios } = await project.json("run", "scenarios/checkout.yaml", `--repeat=${repeats}`);
  const isWhole = (/** @type {{ replayed: boolean, screenshot: string | null }} */ it) => it.replayed && it.screenshot;
  if (!scenarios.every(isWhole)) throw new Error("an attempt was not replayed, or has no pictures");
}

/**
 * @param {import("./project.js").Project} project
 * @param {number} repeats
 */
async function playwright(project, repeats) {
  const program = createRequire(import.meta.url).resolve("@playwright/test/cli");
  const settings = new URL("playwright.config.js", import.meta.url).pathname;
  const words = [program, "test", "--config", settings];
  const options = { ...project.options, env: { ...project.options.env, REPEATS: String(repeats) } };
  const { stats } = JSON.parse((await promisify(execFile)(process.execPath, words, options)).stdout);
  if (stats.expected !== repeats) throw new Error("Playwright did not run every test");
}

/** @param {import("./project.js").Project} project */
export async function replay(project) {
  await project.json("run", "scenarios/checkout.yaml");
  await playwright(project, 1);
  let isMet = true;
  for (const repeats of REPEATS) {
    /** @type {number[][]} */
    const times = [[], []];
    for (let round = 0; round < (repeats > 1 ? 3 : ROUNDS); round++) {
      for (const [side, tool] of [surefoot, playwright].entries()) {
        const started = performance.now();
        await tool(project, repeats);
        times[side].push(performance.now() - started);
      }
    }
    const [ours, theirs] = times.map((all) => Math.round(median(all)));
    console.log(`${repeats} in a command: Surefoot ${ours} ms, Playwright Test ${theirs} ms, ratio ${(ours / theirs).toFixed(2)}`);
    isMet &&= ours <= theirs;
  }
  return isMet;
}
