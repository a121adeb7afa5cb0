// How long each page of the dashboard takes with 10,000 runs stored, from the navigation until it is drawn.

import { readFileSync } from "node:fs";
import { chromium } from "playwright-core";
import { findChromium } from "../lib/chromium.js";
import { addressOf, median } from "./project.js";

const LOADS = 9;
const TARGET_MS = 200;

// The router adds `.page` only once it has the page's data.
const NOTE_DRAWING = `window.drawn = new Promise((resolve) => {
  const note = () => document.querySelector(".page") && requestAnimationFrame(() => resolve(performance.now()));
  new MutationObserver(note).observe(document, { childList: true, subtree: true });
})`;

/**
 * Unlike the time on the clock, it hardly depends on what else the machine is doing. Linux counts in hundredths.
 * @param {number | undefined} id
 */
function processorMs(id) {
  const [user, system] = readFileSync(`/proc/${id}/stat`, "utf8").split(") ")[1].split(" ").slice(11);
  return (Number(user) + Number(system)) * 10;
}

/** @param {import("./project.js").Project} project */
export async function pages(project) {
  const { run_id } = await project.json("run", "scenarios/checkout.yaml", "--repeat=5");
  console.log(project.sql(readFileSync(new URL("multiply.sql", import.meta.url), "utf8")));
  const history = "/scenarios/history?path=scenarios/7.yaml";
  const paths = ["/", "/scenarios", history, "/runs", "/runs?status=failed", `/runs/${run_id}`, `/runs/${run_id}/0`, "/approvals", "/findings", "/trends"];

  const server = project.spawn("serve", "--port=0");
  const browser = await chromium.launch({ executablePath: findChromium() });
  try {
    const [link, page] = [await addressOf(server), await browser.newPage()];
    await page.addInitScript(NOTE_DRAWING);
    await page.goto(link);
    let slowest = 0;
    for (const path of paths) {
      const [times, spent] = [/** @type {number[]} */ ([]), processorMs(server.pid)];
      for (let load = 0; load < LOADS; load++) {
        await page.goto(new URL(path, link).href, { waitUntil: "commit" });
        times.push(Number(await page.evaluate("drawn")));
        if (/^(Not found|This page)/.test(await page.title())) throw new Error(`${path} was not loaded`);
      }
      const work = (processorMs(server.pid) - spent) / LOADS;
      console.log(`${path}: ${Math.round(median(times))} ms, with ${Math.round(work)} ms of the server's processor time`);
      slowest = Math.max(slowest, median(times));
    }
    return slowest < TARGET_MS;
  } finally {
    await browser.close();
    server.kill();
  }
}
