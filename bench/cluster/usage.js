// What a process and its descendants use, from Linux's /proc.

import { readFileSync, readdirSync } from "node:fs";

const TICKS_A_SECOND = 100;

/**
 * Empty for a process that has just ended.
 * @param {number | string} pid
 * @param {string} name
 */
function read(pid, name) {
  try {
    return readFileSync(`/proc/${pid}/${name}`, "utf8");
  } catch {
    return "";
  }
}

/**
 * The fields of `stat` that follow the command's name.
 * @param {number | string} pid
 */
const stat = (pid) => read(pid, "stat").replace(/^.*\) /s, "").split(" ").map(Number);

/** @param {number} root */
function family(root) {
  const all = readdirSync("/proc").map(Number).filter(Number.isInteger);
  const parents = new Map(all.map((pid) => [pid, stat(pid)[1]]));
  const members = [root];
  for (const member of members) members.push(...all.filter((pid) => parents.get(pid) === member));
  return members;
}

/**
 * With that of the descendants that have ended.
 * @param {number} root
 */
export function cpuSeconds(root) {
  const ticks = family(root).flatMap((pid) => stat(pid).slice(11, 15));
  return ticks.reduce((sum, more) => sum + more, 0) / TICKS_A_SECOND;
}

/**
 * Proportional set size, so that shared pages count once.
 * @param {number} root
 */
export function memoryMiB(root) {
  const sizes = family(root).map((pid) => Number(/^Pss: +(\d+)/m.exec(read(pid, "smaps_rollup"))?.[1] ?? 0));
  return sizes.reduce((sum, more) => sum + more, 0) / 1024;
}
