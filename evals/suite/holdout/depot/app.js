import { draw, fieldsOf, html, look, on, one, query, send } from "/kit.js";

const ITEMS = ["Bolt", "Nut", "Washer", "Screw", "Rivet", "Anchor"]
  .flatMap((kind) => [4, 5, 6, 8, 10, 12, 16].flatMap((size) => ["zinc", "brass", "steel"].map((metal) => `${kind} M${size} ${metal}`)))
  .map((name, index) => ({ name, code: `SK${1000 + index}`, bin: `B-${(index * 7) % 90}` }));
/** @type {(name: string) => unknown} */
const depots = (name) => html`<select name="${name}"><option>--<option>Derby<option>Hull<option>Luton</select>`;

/** @type {Record<string, () => unknown>} */
const SCREENS = {
  items: () => html`<h3>ITEM LIST</h3><table border="1"><tr><th>Code<th>Description<th>Bin<th>Count<th>${ITEMS.map((it) => html`
    <tr data-code="${it.code}"><td><a href="?show=item&code=${it.code}">${it.code}</a><td>${it.name}<td>${it.bin}<td><input size="4"><td><input type="button" value="Post">`)}</table>`,
  item: () => html`<h3>ITEM ${query.code}</h3><p>${ITEMS.find((it) => it.code === query.code)?.name}</p>`,
  receive: () => html`<h3>GOODS IN</h3><form action="/receipts"><p>Item code <input name="code"><p>Qty <input name="quantity"><p>Depot ${depots("depot")}<p><input type="submit" value="OK"> <input type="reset" value="Clear"></form>`,
  transfer: () => html`<h3>STOCK TRANSFER (1/2)</h3><form id="route"><p>Source depot ${depots("from")}<p>Destination depot ${depots("to")}<p><input type="submit" value="Proceed >>"></form>`,
  lines: () => html`<h3>STOCK TRANSFER (2/2)</h3><form action="/transfers"><input type="hidden" name="from" value="${query.from}"><input type="hidden" name="to" value="${query.to}">
    <p>Item code <input name="code"><p>Units <input name="units"><p><input type="submit" value="Finish"></form>`,
  reports: () => html`<h3>REPORTS</h3><p>Valuation <input type="button" value="Run" data-report="valuation"><p>Slow movers <input type="button" value="Run" data-report="slow"><div id="result"></div>`,
  result: () => html`<h3>${query.report === "slow" ? "SLOW MOVERS" : "VALUATION"}</h3>${ITEMS.slice(0, 3).map((it) => html`<p>${it.code} ${it.name}`)}`,
};

on("submit", "#route", (form) => location.assign(`?${new URLSearchParams({ show: "lines", ...fieldsOf(form) })}`));
on("submit", "form[action]", async (form) => {
  await send(`POST ${form.getAttribute("action")}`, fieldsOf(form));
  draw("main", `POSTED: ${Object.values(fieldsOf(form)).join(" ")}`);
});
on("click", "[value=Post]", async (button) => {
  const row = button.closest("tr");
  await send(`POST /counts/${row.dataset.code}`, { count: one("input", row).value });
  button.replaceWith(`Counted ${one("input", row).value}`);
});
on("click", "[data-report]", async ({ dataset: { report } }) => {
  draw("#result", "Please wait...");
  await look("/api/run", { report });
  draw("#result", html`<a href="?show=result&report=${report}">View report</a>`);
});
look("/api/screen", query);
draw("main", SCREENS[query.show]());
