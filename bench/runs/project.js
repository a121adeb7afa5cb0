// A project in a temporary folder, with the sample app running and its Scenarios that can be repeated.

import { execFile, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { promisify } from "node:util";
import { findChromium } from "../lib/chromium.js";

const PROGRAM = resolve(process.env.SUREFOOT_PROGRAM ?? "target/release/surefoot");
const SAMPLE = resolve(process.env.SAMPLE_PROGRAM ?? "target/debug/examples/serve");

/** @param {number[]} values */
export const median = (values) => [...values].sort((a, b) => a - b)[values.length >> 1];

/**
 * The first address that a server prints.
 * @param {import("node:child_process").ChildProcessWithoutNullStreams} server
 */
export async function addressOf(server) {
  const [printed] = await once(server.stdout, "data");
  return String(String(printed).match(/http:\S+/));
}

export class Project {
  folder = mkdtempSync(join(tmpdir(), "surefoot-bench-"));
  #sample = spawn(SAMPLE);
  url = "";

  static async start() {
    const project = new Project();
    project.url = await addressOf(project.#sample);
    for (const name of ["checkout.yaml", "annual-pricing.yaml"]) {
      cpSync(join("crates/sample/scenarios", name), join(project.folder, "scenarios", name));
    }
    return project;
  }

  get options() {
    const settings = { SUREFOOT_BASE_URL: this.url, SUREFOOT_BROWSER: findChromium(), TMPDIR: this.folder };
    return { cwd: this.folder, env: { ...process.env, ...settings }, maxBuffer: 2 ** 28 };
  }

  /** @param {string[]} words */
  spawn(...words) {
    return spawn(PROGRAM, words, this.options);
  }

  /**
   * Fails unless the command exits with 0.
   * @param {string[]} words
   */
  async json(...words) {
    return JSON.parse((await promisify(execFile)(PROGRAM, [...words, "--json"], this.options)).stdout);
  }

  /**
   * Runs statements on the store, and gives the first row of the last.
   * @param {string} input
   */
  sql(input) {
    const words = [new URL("sql.py", import.meta.url).pathname, join(this.folder, ".surefoot/surefoot.db")];
    return execFileSync("python3", words, { input, encoding: "utf8" }).trim();
  }

  remove() {
    this.#sample.kill();
    rmSync(this.folder, { recursive: true, force: true, maxRetries: 5 });
  }
}
