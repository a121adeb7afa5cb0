// What the browser sent.

import { h } from "../../dom.js";

/** @import { Request } from "../../types.js" */

/** @param {Request} request */
export const isWrite = (request) => !["GET", "HEAD", "OPTIONS"].includes(request.method);

/** @param {Request} request */
function answer({ outcome }) {
  const isBad = outcome.state === "failed" || (outcome.status ?? 0) >= 400;
  const mood = isBad ? "bad" : outcome.status ? "good" : "idle";
  return h("span.state", { class: mood, title: outcome.error }, outcome.status ?? outcome.state);
}

/** @param {Request} request */
export function requestLine(request) {
  const url = URL.parse(request.url);
  const path = h("span.path", { title: request.url }, url ? url.pathname + url.search : request.url);
  return h("code.request", h("b", request.method), path, answer(request));
}

/** @param {Request} request */
export function requestWithBody(request) {
  if (!request.body) return requestLine(request);
  return h("details", h("summary", requestLine(request)), h("pre", request.body));
}
