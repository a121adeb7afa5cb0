// What the benchmark needs of a tool, and the ways of talking to one.

import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { promisify } from "node:util";

/**
 * @typedef {object} Tool
 * @property {(url: string) => Promise<unknown>} open
 * @property {() => Promise<string>} list Every control and all text.
 * @property {() => Promise<string>} [listControls] A shorter listing, where the tool has one.
 * @property {(line: string) => string | undefined} handleIn How a line of a listing names its control.
 * @property {(handle: string) => Promise<string>} click Returns the tool's answer.
 * @property {(fields: Entry[], submit: string) => Promise<unknown>} submit Fills, reads back and sends a form.
 * @property {() => number | undefined} [driver] The id of the process between the caller and the browser.
 * @property {() => Promise<unknown>} close
 *
 * @typedef {import("./site.js").Field & { handle: string }} Entry
 * @typedef {{ chromium: string, surefoot: string, folder: string }} Setup `folder` is the tool's own, and empty.
 */

export const TIME_LIMIT = 180_000;

/**
 * @param {string} program
 * @param {Record<string, string>} variables
 * @param {string} cwd
 */
export function shell(program, variables, cwd) {
  const options = { env: { ...process.env, ...variables }, cwd, maxBuffer: Infinity, timeout: TIME_LIMIT };
  return async (/** @type {string[]} */ ...args) => (await promisify(execFile)(program, args, options)).stdout;
}

/**
 * Starts an MCP server. The official client would add its own validation to each measurement.
 * @param {string[]} command
 * @param {Record<string, string>} variables
 * @param {string} cwd
 */
export async function connect([program, ...args], variables, cwd) {
  const server = spawn(program, args, { env: { ...process.env, ...variables }, cwd, stdio: ["pipe", "pipe", "inherit"] });
  const ended = once(server, "exit");
  /** @type {Map<number, (reply: any) => void>} */
  const waiting = new Map();
  createInterface({ input: server.stdout }).on("line", (line) => {
    const message = JSON.parse(line);
    if (!message.method) waiting.get(message.id)?.(message);
  });
  const send = (/** @type {object} */ message) => server.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  /** @type {(method: string, params: object) => Promise<any>} */
  const ask = (method, params) =>
    new Promise((resolve, reject) => {
      setTimeout(() => reject(new Error("timed out")), TIME_LIMIT).unref();
      waiting.set(waiting.size + 1, ({ result, error }) => (error ? reject(new Error(error.message)) : resolve(result)));
      send({ id: waiting.size, method, params });
    });
  await ask("initialize", { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "bench", version: "1" } });
  send({ method: "notifications/initialized" });
  return {
    pid: server.pid,
    /** @type {(name: string, given?: object) => Promise<string>} */
    async call(name, given = {}) {
      const { content, isError } = await ask("tools/call", { name, arguments: given });
      const text = content.map((/** @type {{ text?: string }} */ part) => part.text).join("\n");
      if (isError) throw new Error(text);
      return text;
    },
    async close() {
      server.stdin.end();
      setTimeout(() => server.kill(), 20_000).unref();
      await ended;
    },
  };
}

/** @type {(holds: unknown, complaint: string) => asserts holds} */
export const demand = (holds, complaint) => {
  if (!holds) throw new Error(complaint);
};
