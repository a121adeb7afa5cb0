// Numbers, times and names as people read them.

const MINUTE = 60_000;
const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;
/** Stands for a figure that there is nothing to take of. */
export const NONE = "–";

const numbers = new Intl.NumberFormat("en");
const moments = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeStyle: "medium" });
const days = new Intl.DateTimeFormat("en-GB", { day: "numeric", month: "short", timeZone: "UTC" });

/** @param {number | null} value */
export const number = (value) => (value == null ? NONE : numbers.format(+value.toFixed(1)));

/** @param {number} ms */
export const moment = (ms) => moments.format(ms);

/** @param {number} ms */
export const utcDay = (ms) => days.format(ms);

/** @param {string} name Such as `approval_required`. */
export const words = (name) => name.replaceAll("_", " ");

/** @param {string} text */
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/**
 * @param {number} count
 * @param {string} noun
 */
export const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

/**
 * Rounded down, so that 100% means all.
 * @param {number | null} rate
 */
export function percent(rate) {
  return rate == null ? NONE : `${number(Math.floor(rate * 1000 + 1e-9) / 10)}%`;
}

/** @param {number | null} ms */
export function duration(ms) {
  if (ms == null) return NONE;
  if (ms < 1000) return `${Math.round(ms)} ms`;
  if (ms < MINUTE) return `${(Math.floor(ms / 100) / 10).toFixed(1)} s`;
  if (ms < HOUR) return `${Math.floor(ms / MINUTE)} min ${Math.floor((ms % MINUTE) / 1000)} s`;
  return `${Math.floor(ms / HOUR)} h ${Math.floor((ms % HOUR) / MINUTE)} min`;
}

/** @param {number | null} usd */
export function money(usd) {
  if (usd == null) return NONE;
  if (usd > 0 && usd < 0.0001) return "<$0.0001";
  return `$${usd.toFixed(usd === 0 || usd >= 1 ? 2 : 4)}`;
}

/** @param {number} ms */
export function relative(ms) {
  const span = Math.abs(Date.now() - ms);
  if (span < MINUTE) return ms > Date.now() + 2000 ? "in under a minute" : "just now";
  let amount = counted(Math.floor(span / DAY), "day");
  if (span < DAY) amount = `${Math.floor(span / HOUR)} h`;
  if (span < HOUR) amount = `${Math.floor(span / MINUTE)} min`;
  return ms > Date.now() ? `in ${amount}` : `${amount} ago`;
}

/** @param {Record<string, number>} tally */
export const sum = (tally) => Object.values(tally).reduce((total, count) => total + count, 0);
