import { draw, fieldsOf, html, look, mentions, on, one, query, send } from "/kit.js";

const AUTHORS = ["Nell Harker", "Omar Said", "June Abara", "Piet Claes", "Rosa Imai"];
const BOOKS = ["River", "Winter", "Glass", "Salt", "Paper", "Iron"]
  .flatMap((first) => ["Garden", "Road", "House", "Atlas", "Letters", "Harbour"].map((second) => `The ${first} ${second}`))
  .map((title, id) => ({ id, title, author: AUTHORS[id % 5], year: 1990 + ((id * 7) % 35), format: ["Book", "Audiobook", "E-book"][id % 4 % 3], isIn: id % 7 !== 3 }));
const PAGE = 8;

/** @type {(change: Record<string, any>) => string} */
const link = (change) => `/?${new URLSearchParams({ ...query, page: "", ...change })}`;
/** @type {(book: (typeof BOOKS)[number]) => unknown} */
const entry = (it) => html`<li><a href="/?book=${it.id}">${it.title}</a><br><small>${it.author}, ${it.year}. ${it.format}</small></li>`;

function results() {
  const found = BOOKS.filter((it) => mentions(`${it.title} ${it.author}`, query.q) && (!query.format || it.format === query.format) && (!query.in || it.isIn)
    && it.year >= Number(query.from || 0) && it.year <= Number(query.to || 9999));
  if (query.sort) found.sort((a, b) => (query.sort === "new" ? b.year - a.year : a.year - b.year));
  const page = Number(query.page || 1);
  const pages = Array.from({ length: Math.ceil(found.length / PAGE) }, (_, index) => index + 1);
  look("/api/catalogue", { ...query, q: (query.q ?? "").toLowerCase() });
  return html`<div class="columns"><aside><h3>Format</h3>
      <ul>${["Book", "Audiobook", "E-book"].map((format) => html`<li><a href="${link({ format })}">${format} (${found.filter((it) => it.format === format).length})</a></li>`)}</ul>
      <form id="refine" class="stack"><h3>Published</h3><label>From <input name="from" size="4" value="${query.from}"></label><label>To <input name="to" size="4" value="${query.to}"></label>
        <label><input type="checkbox" name="in" ${query.in && "checked"}> On the shelf now</label><button>Refine</button></form></aside>
    <div><h1>${found.length} results</h1>
      <select id="sort" title="Sort by">${[["", "Relevance"], ["new", "Date (newest first)"], ["old", "Date (oldest first)"]].map(([value, label]) => html`<option value="${value}" ${value === query.sort && "selected"}>${label}</option>`)}</select>
      <ol>${found.slice((page - 1) * PAGE, page * PAGE).map(entry)}</ol>
      <p>${pages.map((it) => (it === page ? html`<b>${it}</b> ` : html`<a href="${link({ page: it })}">${it}</a> `))}
        ${page < pages.length && html`<a href="${link({ page: page + 1 })}" rel="next">»</a>`}</p></div></div>`;
}

function record() {
  const book = BOOKS[Number(query.book)];
  look("/api/book", { title: book.title });
  return html`<h1>${book.title}</h1><p>by ${book.author}</p>
    <button id="reserve" ${!book.isIn && "disabled"}>Reserve</button> ${!book.isIn && "Reference copy only."} <button id="shelve">Save for later</button><div id="hold"></div>`;
}

let arrivals = 0;
function moreArrivals() {
  arrivals += PAGE;
  draw("main", html`<h1>New arrivals</h1><ul>${BOOKS.slice(0, arrivals).map(entry)}</ul>${arrivals < BOOKS.length && html`<button id="more">Show more</button>`}`);
}

const loans = () => html`<h1>My loans</h1><form id="renew"><table>${BOOKS.slice(6, 10).map((it) => html`
  <tr><td><input type="checkbox" name="ids" value="${it.id}"><td>${it.title}<td id="due-${it.id}">Due 4 May`)}</table>
  <p>Renewed items are due on 25 May.</p><button>Renew selected</button> <button type="button" id="renew-all">Renew all</button></form>`;

on("change", "#sort", ({ value }) => location.assign(link({ sort: value })));
on("submit", "#refine", (form) => location.assign(link({ in: "", ...fieldsOf(form) })));
on("submit", "#news", (form) => send("POST /newsletter", fieldsOf(form)));
on("click", "#more", () => look("/api/arrivals").then(moreArrivals));
on("click", "#shelve", () => send("POST /saved", { book: query.book }));
on("click", "#renew-all", () => send("POST /renewals", { ids: "all" }));
on("click", "#reserve", () => draw("#hold", html`<form id="place"><p><label>Collect from <select name="branch"><option>Central<option>Eastfield<option>Westgate</select></label> <button>Place reservation</button></form>`));
on("submit", "#place", async (form) => {
  await send("POST /holds", { book: query.book, ...fieldsOf(form) });
  draw("#hold", `Reserved for collection at ${fieldsOf(form).branch}`);
});
on("submit", "#renew", async (form) => {
  await send("POST /renewals", fieldsOf(form));
  for (const id of fieldsOf(form).ids.split(",")) draw(`#due-${id}`, "Due 25 May");
});

one("[name=q]").value = query.q ?? "";
if (query.view === "arrivals") moreArrivals();
else draw("main", query.book ? record() : query.view === "loans" ? loans() : results());
