// The dashboard's only way to the server. The cookie that the link set stands for the token.

/** @typedef {Record<string, string | number | boolean | null | undefined>} Query */

/**
 * @param {string} path
 * @param {Query} [query] Empty values are left out.
 */
export function withQuery(path, query = {}) {
  const given = Object.entries(query).filter(([, value]) => value != null && value !== "");
  const text = new URLSearchParams(given.map(([name, value]) => [name, String(value)])).toString();
  return text ? `${path}?${text}` : path;
}

/**
 * A path in which each value is one part, whatever it holds.
 * @param {TemplateStringsArray} fixed
 * @param {...(string | number)} values
 */
export function at(fixed, ...values) {
  return String.raw(fixed, ...values.map(encodeURIComponent));
}

/**
 * @param {string} run
 * @param {number} attempt
 * @param {string} name
 */
export function fileAddress(run, attempt, name) {
  return at`/api/v1/runs/${run}/attempts/${attempt}/files/${name}`;
}

export class Refusal extends Error {
  /**
   * @param {number} status 0 when the server was not reached.
   * @param {string} message
   */
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

/**
 * @param {string} path
 * @param {RequestInit} [options]
 * @returns {Promise<any>}
 */
async function send(path, options) {
  const response = await fetch(`/api/v1${path}`, options).catch(() => {
    throw new Refusal(0, "The server does not answer. Is surefoot serve still running?");
  });
  const body = await response.json().catch(() => null);
  if (response.ok) return body;
  throw new Refusal(response.status, body?.error?.message ?? response.statusText);
}

/**
 * @param {string} path
 * @param {Query} [query]
 */
export function get(path, query) {
  return send(withQuery(path, query));
}

/**
 * @param {string} path
 * @param {object} [body]
 */
export function post(path, body = {}) {
  const headers = { "content-type": "application/json" };
  return send(path, { method: "POST", headers, body: JSON.stringify(body) });
}
