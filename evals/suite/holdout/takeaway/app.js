import { draw, fieldsOf, html, look, mentions, on, one, send } from "/kit.js";

const PLACES = [["Luigi's", "Italian", "4.2", true], ["Saffron", "Indian", "4.8", false], ["Roma Express", "Italian", "3.9", false], ["Bao House", "Chinese", "4.5", true]];
const DISHES = [["Margherita", "9.00"], ["Margherita, vegan", "9.50"], ["Garlic bread", "4.00"], ["Tiramisu", "5.50"]];
const order = [{ dish: "Cola", count: 1, note: "" }];

const home = () => html`<h1>Restaurants near you</h1>
  <form id="narrow"><label>Cuisine <select name="cuisine"><option value="">All cuisines<option>Chinese<option>Indian<option>Italian</select></label>
    <label><input type="checkbox" role="switch" name="free"> Free delivery</label></form><div id="places" class="cards"></div>`;

function drawPlaces() {
  const { cuisine, free = "" } = fieldsOf(one("#narrow"));
  look("/api/places", { cuisine, free });
  draw("#places", PLACES.filter((it) => mentions(String(it[1]), cuisine) && (it[3] || !free)).map(([name, kind, stars]) => html`
    <a class="card" href="#menu/${name}"><h2>${name}</h2><div>${kind}</div><div>Rating ${stars} ★</div></a>`));
}

/** @param {string} name */
const menu = (name) => html`<h1>${name}</h1>${DISHES.map(([dish, price]) => html`
  <article><h3>${dish}</h3><span>€${price}</span> <button data-dish="${dish}">+</button></article>`)}`;

const checkout = () => html`<h1>Almost there</h1><form id="finish" class="stack">
  <label>Deliver to <input name="address" required></label><label>Mobile <input name="mobile" type="tel" required></label>
  <div role="radiogroup" aria-label="Payment"><label><input type="radio" name="pay" value="card" checked> Saved card</label><label><input type="radio" name="pay" value="cash"> Cash on delivery</label></div>
  <button>Order now</button></form>`;

function drawOrder() {
  draw("aside", html`<h2>Your order</h2>${order.map((it, index) => html`<div data-line="${index}"><span>${it.count} × ${it.dish} ${it.note}</span>
    <button data-by="-1" aria-label="One fewer">−</button><button data-by="1" aria-label="One more">+</button></div>`)}<a href="#checkout">Go to checkout</a>`);
}

function render() {
  const [page, name] = decodeURIComponent(location.hash.slice(1)).split("/");
  draw("main", page === "menu" ? menu(name) : page === "checkout" ? checkout() : home());
  if (page === "menu") look("/api/menu", { name });
  if (!page) drawPlaces();
  drawOrder();
}

on("change", "#narrow", drawPlaces);
on("click", "[data-dish]", ({ dataset: { dish } }) => {
  one(".veil").hidden = false;
  draw(".veil", html`<form id="dish" class="card stack" role="dialog" aria-label="${dish}"><h2>${dish}</h2><input type="hidden" name="dish" value="${dish}">
    <label><input type="checkbox" name="extras" value="olives"> Olives</label><label><input type="checkbox" name="extras" value="cheese"> Extra cheese</label>
    <button type="button" id="close">Close</button> <button>Add to order</button></form>`);
});
on("click", "#close", () => (one(".veil").hidden = true));
on("submit", "#dish", async (form) => {
  const { dish, extras = "" } = fieldsOf(form);
  await send("POST /lines", { dish, extras });
  order.push({ dish, count: 1, note: extras && `with ${extras}` });
  one(".veil").hidden = true;
  drawOrder();
});
on("click", "[data-by]", async ({ dataset: { by }, parentElement: { dataset } }) => {
  const line = order[dataset.line];
  line.count += Number(by);
  await send("PATCH /lines", { dish: line.dish, count: line.count });
  drawOrder();
});
on("submit", "#finish", async (form) => {
  await send("POST /checkout", fieldsOf(form));
  draw("main", html`<h1>On its way</h1><p>${Object.values(fieldsOf(form)).join(" · ")}</p>`);
});
addEventListener("hashchange", render);
render();
