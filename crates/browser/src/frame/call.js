/**
 * Calls a function of the page script. One JSON string crosses the protocol faster than a tree.
 * @this {any} the page script's API
 * @param {string} path such as `input.hit`
 * @param {boolean} asJson
 * @param {unknown[]} args
 */
export default async function (path, asJson, ...args) {
  const names = path.split(".");
  const owner = names.slice(0, -1).reduce((object, name) => object[name], this);
  const result = await owner[names[names.length - 1]](...args);
  return asJson ? JSON.stringify(result ?? null) : result;
}
