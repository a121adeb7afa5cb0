// Measures a cluster on loopback: what it adds to a Scenario, how it scales, and what a browser costs.

import { cpus, loadavg } from "node:os";
import { Farm } from "./cluster/farm.js";
import { cpuSeconds, memoryMiB } from "./cluster/usage.js";

const OVERHEAD_TARGET_MS = 250;
const SLOW_ANSWER_MS = 3000;

/** @param {number[]} numbers */
const median = (numbers) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];

/**
 * The same Scenarios one at a time, in turn on this process and on a worker.
 * @param {Farm} farm
 */
async function overhead(farm) {
  const [scenarios, rounds] = [20, 5];
  await farm.addWorker(1);
  const local = (count = scenarios) => farm.run(count, ["--jobs", "1"]);
  const remote = (count = scenarios) => farm.run(count, ["--cluster"]);
  // So that both have the route to replay.
  await local(2);
  await remote(2);
  const rows = [];
  for (let round = 0; round < rounds; round++) {
    const [here, there] = [await local(), await remote()];
    rows.push({
      "local ms": Math.round(here.wallMs / scenarios),
      "cluster ms": Math.round(there.wallMs / scenarios),
      "added ms": Math.round((there.wallMs - here.wallMs) / scenarios),
      "outside the attempt ms": Math.round((there.wallMs - there.attemptsMs) / scenarios),
    });
  }
  console.table(rows);
  const added = median(rows.map((row) => row["added ms"]));
  const [here, there] = [median(rows.map((row) => row["local ms"])), median(rows.map((row) => row["cluster ms"]))];
  console.log(`medians: ${here} ms local, ${there} ms on a worker`);
  console.log(`median: ${added} ms added to a Scenario; the target is under ${OVERHEAD_TARGET_MS}`);
  if (added >= OVERHEAD_TARGET_MS) process.exitCode = 1;
}

/**
 * An app so slow that slots are the limit, and not this machine's cores.
 * @param {Farm} farm
 */
async function throughput(farm) {
  const [slots, turns] = [2, 3];
  farm.delayMs = SLOW_ANSWER_MS;
  const rows = [];
  let first = 0;
  for (const workers of [1, 2, 3, 4]) {
    await farm.addWorker(slots);
    const scenarios = workers * slots * turns;
    const perMinute = (scenarios * 60_000) / (await farm.run(scenarios, ["--cluster"])).wallMs;
    first ||= perMinute;
    rows.push({ workers, scenarios, "a minute": +perMinute.toFixed(1), ratio: +(perMinute / first).toFixed(2) });
  }
  console.table(rows);
}

/**
 * Processor time for one Scenario, and memory for one slot.
 * @param {Farm} farm
 */
async function cost(farm) {
  const [slots, scenarios] = [8, 64];
  const worker = await farm.addWorker(slots);
  await farm.run(slots, ["--cluster"]);
  const parts = Object.entries({ "worker and browser": worker, ...farm.servers() });
  const before = parts.map(([, pid]) => cpuSeconds(pid));
  await farm.run(scenarios, ["--cluster"]);
  const spent = parts.map(([part, pid], at) => ({
    part,
    "CPU ms a Scenario": Math.round(((cpuSeconds(pid) - before[at]) * 1000) / scenarios),
  }));
  console.table(spent);

  const idle = memoryMiB(worker);
  let peak = idle;
  farm.delayMs = SLOW_ANSWER_MS;
  const sampling = setInterval(() => (peak = Math.max(peak, memoryMiB(worker))), 500);
  await farm.run(slots, ["--cluster"]).finally(() => clearInterval(sampling));
  console.log(`memory: ${Math.round(idle)} MiB idle, and ${Math.round((peak - idle) / slots)} MiB for each busy slot`);
}

/** @type {Record<string, (farm: Farm) => Promise<void>>} */
const WORKS = { overhead, throughput, cost };

const wanted = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(WORKS);
if (wanted.some((name) => !(name in WORKS))) {
  console.error(`usage: scripts/bench cluster [${Object.keys(WORKS).join(" | ")}]…`);
  process.exit(2);
}
console.log(`${cpus().length} × ${cpus()[0].model}`);
for (const name of wanted) {
  console.log(`\n${name}`);
  const farm = await Farm.start();
  await WORKS[name](farm).finally(() => farm.remove());
  console.log(`load average ${loadavg()[0].toFixed(1)}`);
}
