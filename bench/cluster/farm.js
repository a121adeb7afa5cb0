// An app, a project and its workers, on the servers of scripts/cluster-servers.

import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { copyFileSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";

const PROGRAM = process.env.SUREFOOT_PROGRAM ?? "surefoot";
const PAGE = readFileSync(new URL("page.html", import.meta.url));

export class Farm {
  /** How long the app takes over each page and each write. */
  delayMs = 0;
  #writes = 0;
  #folder = mkdtempSync(join(tmpdir(), "surefoot-bench-"));
  /** @type {import("node:child_process").ChildProcess[]} */
  #workers = [];
  #app = createServer(async (request, response) => {
    if (request.method === "POST") this.#writes++;
    await sleep(this.delayMs);
    response.setHeader("content-type", "text/html").end(request.url === "/" ? PAGE : "");
  });

  static async start() {
    const farm = new Farm();
    copyFileSync(new URL("note.yaml", import.meta.url), join(farm.#folder, "note.yaml"));
    await once(farm.#app.listen(0, "127.0.0.1"), "listening");
    return farm;
  }

  get #options() {
    const env = { ...process.env, SUREFOOT_TEMPORAL_TASK_QUEUE: basename(this.#folder) };
    return { cwd: this.#folder, env };
  }

  /**
   * Gives its process id once it is ready.
   * @param {number} slots
   */
  async addWorker(slots) {
    const worker = spawn(PROGRAM, ["worker", "--slots", String(slots)], this.#options);
    const [said] = await once(worker.stderr, "data");
    if (!worker.pid || !String(said).includes("ready")) throw new Error(`the worker did not start: ${said}`);
    worker.stderr.resume();
    this.#workers.push(worker);
    return worker.pid;
  }

  /**
   * Times the whole command. It throws unless every attempt passed, with one write each.
   * @param {number} scenarios
   * @param {string[]} flags
   */
  async run(scenarios, flags) {
    const { port } = /** @type {import("node:net").AddressInfo} */ (this.#app.address());
    const command = ["run", "note.yaml", "--json", "--repeat", String(scenarios), ...flags];
    const [started, writes] = [performance.now(), this.#writes];
    const { stdout } = await promisify(execFile)(PROGRAM, [...command, "--base-url", `http://127.0.0.1:${port}`], {
      ...this.#options,
      maxBuffer: Infinity,
    });
    const wallMs = performance.now() - started;
    if (this.#writes - writes !== scenarios) throw new Error("the app did not get one write from each");
    /** @type {{ duration_ms: number }[]} */
    const attempts = JSON.parse(stdout).scenarios;
    return { wallMs, attemptsMs: attempts.reduce((sum, attempt) => sum + attempt.duration_ms, 0) };
  }

  /** The process id of each. */
  servers() {
    const data = process.env.SUREFOOT_TEST_SERVERS ?? "";
    const pid = (/** @type {string} */ file) => parseInt(readFileSync(join(data, file), "utf8"));
    return { Temporal: pid("temporal.pid"), Postgres: pid("postgres/postmaster.pid"), SeaweedFS: pid("s3.pid") };
  }

  async remove() {
    await Promise.all(this.#workers.map((worker) => worker.kill() && once(worker, "exit")));
    this.#app.close();
    rmSync(this.#folder, { recursive: true });
  }
}
