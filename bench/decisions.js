// Times the local decider on a page of 200 controls, by the figures in its own trace.

import { execFile } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { promisify } from "node:util";
import { findChromium } from "./lib/chromium.js";

const MOST_MS = 10;
const CARDS = 50;
const program = resolve(process.env.SUREFOOT_PROGRAM ?? join(import.meta.dirname, "../target/release/surefoot"));

const names = ["Blue", "Green", "Amber", "Slate", "Coral"].flatMap((colour) =>
  ["Mug", "Lamp", "Rope", "Chart", "Flask", "Oar", "Bell", "Kettle", "Compass", "Blanket"].map((thing) => `${colour} ${thing}`));
const cards = names.map((name, n) => `<li><h2><a href="/${n}">${name}</a></h2><p>$${n + 5}.00</p>
<label>Quantity <input value="1"></label> <label><input type="checkbox"> Gift wrap</label>
<button onclick="shown.textContent = parseInt(shown.textContent) + 1 + ' in the cart'">Add to cart</button></li>`);
const page = `<!doctype html><title>Shop</title><p id="shown">0 in the cart</p><ul>${cards.join("")}</ul>`;
const server = createServer((_, response) => response.setHeader("content-type", "text/html").end(page));
await once(server.listen(0, "127.0.0.1"), "listening");
const start = `http://127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (server.address()).port}/`;

const chosen = names.filter((_, n) => n % 4 === 0);
const steps = chosen.flatMap((name) =>
  [`Set the quantity of ${name} to 3`, `Tick gift wrap for ${name}`, `Add the ${name} to the cart`]);
const folder = mkdtempSync(join(tmpdir(), "surefoot-bench-"));
const outcomes = [{ text: `${chosen.length} in the cart` }];
writeFileSync(join(folder, "shop.json"), JSON.stringify({ name: "Shop", start, steps, outcomes }));
const env = { ...process.env, SUREFOOT_HOME: folder, SUREFOOT_BROWSER: findChromium(), SUREFOOT_TRACE: "1" };
try {
  const { stderr } = await promisify(execFile)(program, ["run", "shop.json"], { env, cwd: folder, maxBuffer: 2 ** 28 });
  // The first reads the vocabulary.
  const [, ...warm] = [...stderr.matchAll(new RegExp(`chose a move among ${4 * CARDS} controls in (\\d+) µs`, "g"))];
  const times = warm.map(([, micros]) => Number(micros) / 1000).sort((a, b) => a - b);
  const median = times[times.length >> 1];
  console.log(`${times.length} decisions: median ${median.toFixed(1)} ms, slowest ${times[times.length - 1].toFixed(1)} ms`);
  process.exitCode = median < MOST_MS ? 0 : 1;
} finally {
  server.close();
  rmSync(folder, { recursive: true });
}
