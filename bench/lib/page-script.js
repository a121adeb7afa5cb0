// Runs Surefoot's page script in a page that Playwright has opened.

import { readFileSync } from "node:fs";

const LISTING = new URL("../../crates/browser/src/script.rs", import.meta.url);

/** The same files as the browser crate joins, with the script's own lookup by id exposed. */
export function pageScript() {
  const paths = [...readFileSync(LISTING, "utf8").matchAll(/include_str!\("(.+?)"\)/g)];
  const files = paths.map(([, path]) => readFileSync(new URL(path, LISTING), "utf8"));
  return `globalThis.see = (() => { ${files.join("\n")}; return { ...observeApi, elementWithId } })()`;
}

/**
 * Injects the script into an isolated world, and returns a function that evaluates there.
 * @param {any} session A protocol session of the page.
 */
export async function inject(session) {
  const { frameTree } = await session.send("Page.getFrameTree");
  const world = await session.send("Page.createIsolatedWorld", { frameId: frameTree.frame.id });
  const evaluate = async (/** @type {string} */ expression) => {
    const reply = await session.send("Runtime.evaluate", { expression, contextId: world.executionContextId });
    if (reply.exceptionDetails) throw new Error(reply.result.description);
    return reply.result;
  };
  await evaluate(pageScript());
  return evaluate;
}
