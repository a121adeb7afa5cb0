// The pages that are measured, served on loopback.

import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";

/** @typedef {{ label: string, type: string, value: string }} Field */

/** @type {Field[]} */
export const FIELDS = [
  ["First name", "text", "Test"],
  ["Last name", "text", "Person"],
  ["Email", "email", "test@example.test"],
  ["Phone", "tel", "5550100"],
  ["Company", "text", "Engines Ltd"],
  ["Street", "text", "12 Main Road"],
  ["City", "text", "London"],
  ["Postcode", "text", "N1 9GU"],
  ["Secret", "password", "pw-for-bench"],
  ["Notes", "textarea", "Leave at the door"],
  ["Country", "select", "Japan"],
  ["Terms", "checkbox", "on"],
].map(([label, type, value]) => ({ label, type, value }));

const WORDS = "amber birch cedar delta ember fjord grove heron iris juniper kelp".split(" ");
const word = (/** @type {number} */ index) => WORDS[index % WORDS.length];

/** @param {Field} field */
export const keyOf = ({ label }) => label.toLowerCase().replace(" ", "_");

/** @type {(count: number, item: (index: number) => string) => string} */
const repeat = (count, item) => Array.from({ length: count }, (_, index) => item(index)).join("");

/** @type {(title: string, body: string) => string} */
const page = (title, body) => `<!doctype html><html lang=en><meta charset=utf-8><title>${title}</title>
  <link rel=icon href="data:,"><style>body{font:14px sans-serif}label{display:block;margin:4px}</style>
  <body><h1>${title}</h1>${body}</html>`;

function form() {
  const fields = FIELDS.map((field) => {
    const named = `id=${keyOf(field)} name=${keyOf(field)}`;
    const control = {
      textarea: `<textarea ${named}></textarea>`,
      select: `<select ${named}><option>France<option>Japan<option>Kenya</select>`,
    }[field.type];
    return `<label for=${keyOf(field)}>${field.label}</label>${control ?? `<input ${named} type=${field.type}>`}`;
  });
  return page("Sign up", `<form method=post action=/submit>${fields.join("")}<button>Submit</button></form>`);
}

function shop() {
  const card = (/** @type {number} */ it) =>
    `<article><div class=pic></div><h3><a href=#p${it}>${word(it)} ${word(it * 7)} ${it}</a></h3>` +
    `<p>$${5 + ((it * 37) % 95)}.99</p><button>Add to cart</button></article>`;
  return page("Shop", `<style>main{display:grid;grid-template-columns:repeat(4,1fr);gap:12px}.pic{height:80px;background:#ccd}</style>
    <p id=out>Cart: 0</p><main>${repeat(200, card)}</main><script>let count = 0;
    for (const button of document.querySelectorAll("button"))
      button.addEventListener("click", () => (out.textContent = "Cart: " + ++count))</script>`);
}

/** @param {number} rows */
function table(rows) {
  const row = (/** @type {number} */ it) =>
    `<tr><td>${it}<td>${word(it)} ${word(it * 3)}<td>user${it}@example.test<td>${(it * 7919) % 10000}<td><button>Edit</button>`;
  return page("Users", `<p id=out>Idle</p><table id=users><thead><tr><th>Id<th>Name<th>Email<th>Score<th>Action
    <tbody>${repeat(rows, row)}</table><script>users.addEventListener("click", ({ target }) => {
      if (target.tagName === "BUTTON") out.textContent = "Editing " + target.closest("tr").cells[0].textContent })</script>`);
}

/** The result carries the time at which it appeared. */
const delayed = (/** @type {string} */ start) =>
  page("Report", `<button id=go>Load report</button><div id=out></div><script>
    const show = () => (out.innerHTML = "<button>RESULT-" + Date.now() + "</button>");
    go.onclick = () => ${start}</script>`);

/** @type {Record<string, () => string>} */
const PAGES = {
  "/form": form,
  "/submit": () => page("Thanks", ""),
  "/shop": shop,
  "/rows/2000": () => table(2000),
  "/rows/20000": () => table(20_000),
  "/fetch": () => delayed(`fetch("/slow").then((it) => it.text()).then(show)`),
  "/timer": () => delayed("setTimeout(show, 700)"),
};

/** @typedef {Awaited<ReturnType<typeof serve>>} Site */
export async function serve() {
  /** @type {string[]} */
  const submitted = [];
  const server = createServer(async (request, response) => {
    if (request.url === "/slow") return void setTimeout(() => response.end("done"), 400);
    if (request.method === "POST") submitted.push(await text(request));
    const html = PAGES[request.url ?? ""]?.();
    response.writeHead(html ? 200 : 404, { "content-type": "text/html" }).end(html);
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  return { url: (/** @type {string} */ path) => `http://127.0.0.1:${port}${path}`, submitted };
}
