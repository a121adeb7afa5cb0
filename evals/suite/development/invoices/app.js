import { draw, fieldsOf, html, look, mentions, on, one, send, stored, toast } from "/kit.js";

const { invoices, lines } = stored({
  invoices: [
    ["INV-201", "Harbour Cafe", "480.00", "Paid"],
    ["INV-202", "Harbour Cafe", "480.00", "Overdue"],
    ["INV-203", "Harbour Cafe Events", "1,150.00", "Sent"],
    ["INV-204", "Birch & Sons", "920.00", "Overdue"],
    ["INV-205", "Lumen Studio", "300.00", "Sent"],
    ["INV-206", "Birch & Sons", "75.00", "Sent"],
  ].map(([id, client, total, status]) => ({ id, client, total, status })),
  lines: [{ name: "Consulting", price: 90, quantity: 1 }, { name: "Rush fee", price: 50, quantity: 1 }],
});
/** @type {Record<string, number>} */
const prices = { "Hosting": 20, "Hosting setup": 120, "Logo design": 400 };
const filter = { q: "", status: "All" };
let paying = invoices[0];

/** @type {(element: any) => any} */
const invoiceOf = (element) => invoices.find((it) => it.id === element.closest("tr").dataset.id);
/** @type {(element: any) => any} */
const lineOf = (element) => lines[element.closest("tr").sectionRowIndex];

const rows = () => invoices.filter((it) => mentions(it.client + it.id, filter.q) && ["All", it.status].includes(filter.status)).map((it) => html`
  <tr data-id="${it.id}"><th scope="row">${it.id}<td>${it.client}<td>£${it.total}<td>${it.status}
    <td><button class="copy">Duplicate</button> ${!["Paid", "Void"].includes(it.status) && html`
      <button class="pay">Record payment</button> <button class="remind">Send reminder</button> <button class="void">Void</button>`}`);

/** @type {Record<string, (name: string, period: string) => unknown>} */
const pages = {
  invoices: () => html`<h1>Invoices</h1><p><input type="search" placeholder="Client or number" value="${filter.q}">
    ${["All", "Sent", "Overdue", "Paid"].map((it) => html`<button class="chip" aria-pressed="${String(it === filter.status)}">${it}</button> `)}
    <table><thead><tr><th>Number<th>Client<th>Total<th>Status<th></thead><tbody>${rows()}</table>`,
  draft: () => html`<h1>Draft for Lumen Studio</h1><table><thead><tr><th>Item<th>Qty<th>Price<th></thead><tbody>${lines.map((it) => html`
    <tr><td>${it.name}<td><input type="number" min="1" value="${it.quantity}"><td>£${it.price}<td><button class="drop" title="Remove line">✕</button>`)}</table>
    <p id="total">${total()}</p><h2>Saved items</h2>
    <ul>${Object.keys(prices).map((name) => html`<li>${name} (£${prices[name]}) <button class="add" value="${name}">Add</button>`)}</ul>
    <button id="save">Save draft</button>`,
  report(name, period = "This month") {
    look("/api/report", { name, period });
    return html`<h1>${name}</h1><div role="tablist">${["This month", "Last month", "This quarter", "Last quarter"].map((it) => html`
      <a role="tab" href="#report/${name}/${it}" aria-selected="${String(it === period)}">${it}</a> `)}</div><p>Total: £${name.length * period.length}.00`;
  },
};

const total = () => `Total: £${lines.reduce((sum, it) => sum + it.price * it.quantity, 0)}`;

function render() {
  const [page, name, period] = decodeURIComponent(location.hash.slice(1) || "invoices").split("/");
  draw("main", pages[page](name, period));
}

/** @type {(button: any, isOpen?: boolean) => void} */
function expand(button, isOpen = button.nextElementSibling.hidden) {
  button.nextElementSibling.hidden = !isOpen;
  button.ariaExpanded = String(isOpen);
}

on("click", "#reports, #category", (button) => expand(button));
on("click", "nav a", () => expand(one("#reports"), false));
on("click", "[role=option]", (option) => {
  draw("#category", option.textContent);
  expand(one("#category"), false);
});
on("click", "[data-opens]", (button) => one(button.dataset.opens).showModal());
on("click", "[data-closes]", (button) => button.closest("dialog").close());
on("submit", "#expense form", async (form) => {
  await send("POST /expenses", { ...fieldsOf(form), category: one("#category").textContent });
  one("#expense").close();
  toast("Expense recorded");
});
on("input", "[type=search]", (field) => {
  filter.q = field.value;
  look("/api/invoices", filter);
  draw("tbody", rows());
});
on("click", ".chip", async (chip) => {
  filter.status = chip.textContent;
  await look("/api/invoices", filter);
  render();
});
on("click", ".copy", async (button) => {
  await send(`POST /invoices/${invoiceOf(button).id}/copies`);
  toast("Copied to a new draft");
});
on("click", ".remind", async (button) => {
  await send(`POST /invoices/${invoiceOf(button).id}/reminders`);
  toast("Reminder emailed");
});
on("click", ".void", async (button) => {
  const invoice = invoiceOf(button);
  // The row changes at once, and a late refusal is ignored, which is the planted bug of INV-206.
  invoice.status = "Void";
  render();
  toast("Invoice voided");
  await send(`POST /invoices/${invoice.id}/void`);
});
on("click", ".pay", (button) => {
  paying = invoiceOf(button);
  one("#payment [name=amount]").value = paying.total;
  one("#payment").showModal();
});
on("submit", "#payment form", async (form) => {
  await send(`POST /invoices/${paying.id}/payments`, fieldsOf(form));
  paying.status = fieldsOf(form).amount === paying.total ? "Paid" : "Part paid";
  one("#payment").close();
  render();
});
on("input", "[type=number]", (field) => {
  lineOf(field).quantity = Number(field.value);
  draw("#total", total());
});
on("click", ".drop", (button) => {
  lines.splice(lines.indexOf(lineOf(button)), 1);
  render();
});
on("click", ".add", ({ value }) => {
  lines.push({ name: value, price: prices[value], quantity: 1 });
  render();
});
on("click", "#save", async () => {
  await send("PUT /draft", { lines: lines.map((it) => `${it.quantity} ${it.name}`).join(", ") });
  toast("Draft saved");
});
addEventListener("hashchange", render);
render();
