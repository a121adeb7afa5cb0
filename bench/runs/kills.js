// Real runs that get SIGKILL at random moments, and what the store holds afterwards.

import { once } from "node:events";
import { text } from "node:stream/consumers";
import { isDeepStrictEqual } from "node:util";

const KILLS = 50;
const RUN = ["run", "scenarios/annual-pricing.yaml"];

/** @param {import("./project.js").Project} project */
export async function kills(project) {
  const started = performance.now();
  const finished = [await project.json(...RUN)];
  let usual = performance.now() - started;
  for (let killed = 0; killed < KILLS; ) {
    const [run, begun] = [project.spawn(...RUN, "--json"), performance.now()];
    // Some get to their end, so that there are finished runs among those that are killed.
    const timer = setTimeout(() => run.kill("SIGKILL"), Math.random() * usual * 1.3);
    const [printed, [, signal]] = await Promise.all([text(run.stdout), once(run, "exit")]);
    clearTimeout(timer);
    if (signal) killed++;
    else usual = performance.now() - begun;
    if (printed.endsWith("}\n")) finished.push(JSON.parse(printed));
  }

  /** @type {{ runs: { id: string, status: string | null }[] }} */
  const { runs } = await project.json("runs", "list", "--limit=500");
  const stored = new Map();
  for (const { id } of runs) stored.set(id, await project.json("runs", "show", id));
  const lost = finished.filter((run) => !isDeepStrictEqual(stored.get(run.run_id)?.scenarios, run.scenarios));
  const count = (/** @type {string | null} */ status) => runs.filter((run) => run.status === status).length;
  const soundness = project.sql("PRAGMA integrity_check");
  console.log(`${KILLS} kills; ${finished.length} runs finished, and ${lost.length} of them are lost or differ`);
  console.log(`${count("error")} show as errors, ${count(null)} as still running; integrity check: ${soundness}`);
  return lost.length === 0 && count(null) === 0 && soundness === "ok";
}
