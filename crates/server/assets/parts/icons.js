// Line drawings on a grid of 20.

import { h } from "../dom.js";

const RING = "M10 2.5a7.5 7.5 0 1 0 0 15 7.5 7.5 0 0 0 0-15Z";

/** @type {Record<string, string>} */
const DRAWINGS = {
  alert: "M10 3 2.5 16h15ZM10 8.5v3M10 13.8v.1",
  chart: "M3 3v14h14M6.5 13l3-4 2.5 2 4.5-5.5",
  clock: `${RING}M10 6v4l2.5 2`,
  cross: "m6 6 8 8M14 6l-8 8",
  dash: "M6.5 10h7",
  down: "m5.5 8 4.5 4.5L14.5 8",
  file: "M5 2.5h6.5L15.5 6.5v11H5ZM11 3v4h4",
  flag: "M5 17.5V3M5 3.5h10.5L13 7.5l2.5 4H5",
  globe: `${RING}M2.5 10h15M10 2.5c-4 4-4 11 0 15 4-4 4-11 0-15Z`,
  hand: "M7 10.5V4a1.3 1.3 0 0 1 2.6 0v4.5l4.6.9c1 .2 1.5 1 1.3 2l-.9 5.6H8l-3.7-4.7c-.9-1.2.7-2.4 1.7-1.3L7 12",
  inbox: "M3 11 5 4h10l2 7v5H3ZM3 11h4l1 2h4l1-2h4",
  map: "m2.5 5 5-2 5 2 5-2v12l-5 2-5-2-5 2ZM7.5 3v12M12.5 5v12",
  mark: "M10 5.5v5.5M10 14.3v.1",
  model: "M10 2.5c.6 4.4 3.1 6.9 7.5 7.5-4.4.6-6.9 3.1-7.5 7.5-.6-4.4-3.1-6.9-7.5-7.5 4.4-.6 6.9-3.1 7.5-7.5Z",
  moon: "M16.5 11.7A7 7 0 0 1 8.3 3.5a7 7 0 1 0 8.2 8.2Z",
  next: "m8 5 5 5-5 5",
  overview: "M3 3h5.5v7H3ZM11.5 3H17v4h-5.5ZM11.5 10H17v7h-5.5ZM3 13h5.5v4H3Z",
  pause: "M7.5 5.5v9M12.5 5.5v9",
  play: "M6.5 4.5v11l9-5.5Z",
  previous: "m12 5-5 5 5 5",
  repair: "M12.5 3a4 4 0 0 0-3.6 5.6L3.5 14a1.7 1.7 0 0 0 2.5 2.5l5.4-5.4A4 4 0 0 0 17 7l-2.5 2L11 5.5 13.5 3Z",
  replay: "M3.5 10a6.5 6.5 0 1 0 2-4.7L3.5 7.2M3.5 3.5v3.7h3.7",
  revision: "M10 7a3 3 0 1 0 0 6 3 3 0 0 0 0-6ZM2.5 10H7M13 10h4.5",
  runs: `${RING}M8.5 7.3v5.4l4.2-2.7Z`,
  scenarios: "m3 5.5 1.5 1.5L7 4M3 13.5 4.5 15 7 12M10.5 5.5H17M10.5 13.5H17",
  spinner: "M10 4.5a5.5 5.5 0 1 1-5.5 5.5",
  stop: "M5.5 5.5h9v9h-9Z",
  sun: "M10 7a3 3 0 1 0 0 6 3 3 0 0 0 0-6ZM10 2v2M10 16v2M2 10h2M16 10h2M4.3 4.3l1.4 1.4M14.3 14.3l1.4 1.4M4.3 15.7l1.4-1.4M14.3 5.7l1.4-1.4",
  tick: "m5.5 10.5 3 3 6-7",
  up: "m5.5 12 4.5-4.5 4.5 4.5",
};

/** @param {string} name */
export function icon(name) {
  const drawing = h("path", { d: DRAWINGS[name] });
  return h("svg.icon", { class: `icon-${name}`, viewBox: "0 0 20 20", "aria-hidden": true }, drawing);
}
