import { draw, fieldsOf, html, look, mentions, on, one, pause, send, stored } from "/kit.js";

const PRODUCTS = [
  { id: "oat", name: "Oat milk", price: "1.60" },
  { id: "oat-barista", name: "Oat milk barista edition", price: "2.10" },
  { id: "milk", name: "Whole milk", price: "1.25", organic: true },
  { id: "lemons", name: "Lemons", price: "0.35", organic: true },
  { id: "bread", name: "Sourdough loaf", price: "3.40" },
  { id: "eggs", name: "Free-range eggs", price: "2.80", organic: true },
  { id: "coffee", name: "Ground coffee", price: "4.50", sizes: ["250 g", "500 g", "1 kg"] },
  { id: "rice", name: "Basmati rice", price: "2.20" },
  { id: "tea", name: "Green tea", price: "1.90" },
];
/** @type {Record<string, number>} */
const trolley = stored({ rice: 1, tea: 2 });
let discount = "";

function shelf() {
  const isShown = PRODUCTS.filter((it) => mentions(it.name, one("#find").value) && (it.organic || !one("#organic").checked));
  return html`<h1>${isShown.length} products</h1><div class="cards">${isShown.map((it) => html`
    <div class="card" data-id="${it.id}"><h3>${it.name}</h3><p>£${it.price}</p>
      ${it.sizes && html`<select aria-label="Pack size">${it.sizes.map((size) => html`<option>${size}</option>`)}</select>`}
      <button class="add">Add</button> <button class="wish">Add to list</button></div>`)}</div>`;
}

const lines = () => html`<h1>Your trolley</h1>
  <ul>${PRODUCTS.filter((it) => trolley[it.id]).map((it) => html`
    <li data-id="${it.id}">${it.name} <input type="number" min="1" value="${trolley[it.id]}" aria-label="Quantity">
      <button class="remove" aria-label="Remove ${it.name}">×</button></li>`)}</ul>
  <details><summary>Have a voucher?</summary><form id="voucher"><input name="code" placeholder="Voucher code"> <button>Apply</button></form></details>
  <p>${discount}</p><a href="#delivery">Checkout</a>`;

const delivery = () => html`<h1>Delivery</h1><form id="order" class="stack">
  <label>Street address <input name="street" required></label><label>Postcode <input name="postcode" required></label>
  <fieldset><legend>Slot</legend>
    <label><input type="radio" name="slot" value="am" checked> Morning (8–12)</label>
    <label><input type="radio" name="slot" value="pm"> Evening (17–21)</label></fieldset>
  <button>Place order</button></form>`;

function count() {
  draw("#count", Object.values(trolley).reduce((sum, it) => sum + it, 0));
}

function render() {
  draw("main", ({ "#trolley": lines, "#delivery": delivery }[location.hash] ?? shelf)());
  count();
}

on("click", ".add", async ({ parentElement: card }) => {
  const { id } = card.dataset;
  await send("POST /trolley", { id, size: one("select", card)?.value });
  trolley[id] = (trolley[id] ?? 0) + 1;
  // The badge lags, and the button stays as it was.
  await pause(id === "bread" ? 2500 : 100);
  count();
});
on("click", ".wish", (button) => send("POST /list", { id: button.parentElement.dataset.id }));
on("click", ".remove", async ({ parentElement: { dataset } }) => {
  await send(`DELETE /trolley/${dataset.id}`);
  delete trolley[dataset.id];
  render();
});
on("change", "li input", async ({ parentElement: { dataset }, value }) => {
  await send(`PUT /trolley/${dataset.id}`, { quantity: value });
  trolley[dataset.id] = Number(value);
  count();
});
on("submit", "#voucher", async (form) => {
  await send("POST /voucher", fieldsOf(form));
  discount = `${fieldsOf(form).code} applied`;
  render();
});
on("submit", "#order", async (form) => {
  await send("POST /orders", fieldsOf(form));
  draw("main", html`<h1>Order placed</h1><p>${Object.values(fieldsOf(form)).join(", ")}</p>`);
});
on("input", "header input", () => {
  look("/api/products", { q: one("#find").value.toLowerCase(), organic: one("#organic").checked });
  draw("main", shelf());
});
addEventListener("hashchange", render);
render();
