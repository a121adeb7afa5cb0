// Joins the official MCP client to `surefoot mcp`, for tests to drive: each line of stdin is a tool
// call, or `null` for the list of tools, and each line of stdout is its result.

import { createInterface } from "node:readline";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

const [command, ...args] = process.argv.slice(2);
const env = /** @type {Record<string, string>} */ (process.env);
const client = new Client({ name: "surefoot-tests", version: "1" });
await client.connect(new StdioClientTransport({ command, args, env }));

for await (const line of createInterface({ input: process.stdin })) {
  const call = JSON.parse(line);
  const asked = call ? client.callTool(call, undefined, { timeout: 300_000 }) : client.listTools();
  const result = await asked.catch((error) => ({ isError: true, content: [{ text: error.message }] }));
  console.log(JSON.stringify(result));
}
await client.close();
