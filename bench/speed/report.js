// Medians and ratios, as rows of a Markdown table.

/** @import { Result } from "./measure.js" */

const whole = (/** @type {number} */ number) => Math.round(number).toLocaleString("en");

/** @param {Result} result */
function medianOf({ times, failure }) {
  return failure ? Infinity : [...times].sort((a, b) => a - b)[times.length >> 1];
}

/** @param {string[]} cells */
const row = (cells) => `| ${cells.join(" | ")} |`;

/** @param {string[]} names */
export function heading(names) {
  const cells = ["Work", ...names, "Ratio", "Target"];
  return `${row(cells)}\n${"|---".repeat(cells.length)}|`;
}

/**
 * The ratio is that of the fastest peer to the faster of Surefoot's two doors.
 * @param {import("./works.js").Work} work
 * @param {Result[]} results
 * @param {string[]} names
 */
export function judge({ title, target, isLong }, results, names) {
  const [ours, theirs] = [true, false].map((side) => Math.min(...results.filter((it) => it.isOurs === side).map(medianOf)));
  const ratio = theirs / ours;
  const memory = Math.max(...results.map((it) => (it.isOurs ? (it.mebibytes ?? 0) : 0)));
  const lacksPeer = target.times !== undefined && theirs === Infinity;
  const isMet = !lacksPeer && ratio >= (target.times ?? 0) && ours <= (target.within ?? Infinity) && memory <= (target.mebibytes ?? Infinity);
  const cells = names.map((name) => {
    const result = results.find((it) => it.name === name);
    if (!result) return "";
    if (result.failure) return result.failure === "missed it" ? "missed" : "failed";
    return whole(medianOf(result)) + (isLong && result.mebibytes ? ` (${whole(result.mebibytes)} MiB)` : "");
  });
  const aims = [target.times && `${target.times}×`, target.within && `${target.within} ms`, target.mebibytes && `${target.mebibytes} MiB`];
  const verdict = `${aims.filter(Boolean).join(", ")}: ${lacksPeer ? "no peer finished" : isMet ? "met" : "missed"}`;
  return { isMet, line: row([title, ...cells, target.times && Number.isFinite(ratio) ? `${ratio.toFixed(1)}×` : "", verdict]) };
}
