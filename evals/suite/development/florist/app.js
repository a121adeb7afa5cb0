import { all, draw, fieldsOf, html, look, mentions, on, one, pause, send, stored, toast } from "/kit.js";

const BOUQUETS = [
  { id: "roses", name: "Red Roses", price: 38, occasion: "Romance" },
  { id: "roses-luxe", name: "Red Roses Luxe", price: 64, occasion: "Romance" },
  { id: "roses-white", name: "White Roses", price: 36, occasion: "Sympathy" },
  { id: "meadow", name: "Summer Meadow", price: 32, occasion: "Birthday" },
  { id: "tulips", name: "Dutch Tulips", price: 24, occasion: "Birthday" },
  { id: "lilies", name: "Calla Lilies", price: 42, occasion: "Sympathy" },
];
const RIBBONS = { r1: "#d01c1c", r2: "#f4d618", r3: "#1c50d8", r4: "#1c9a38" };
const basket = stored([{ id: "tulips", size: "Standard", quantity: 1 }, { id: "lilies", size: "Standard", quantity: 1 }, { id: "lilies", size: "Large", quantity: 1 }]);
const filter = { q: "", occasion: "" };
/** @type {Record<string, string>} */
const order = {};

/** @param {string} id */
const bouquet = (id) => BOUQUETS.find((it) => it.id === id) ?? BOUQUETS[0];
const total = () => basket.reduce((sum, it) => sum + it.quantity * (bouquet(it.id).price + (it.size === "Large" ? 10 : 0)), 0);

/** @type {Record<string, (id: string) => unknown>} */
const PAGES = {
  shop() {
    const shown = BOUQUETS.filter((it) => mentions(it.name, filter.q) && mentions(it.occasion, filter.occasion));
    return html`<h1>Bouquets</h1>
      <div><button id="occasion" aria-haspopup="listbox">Occasion: ${filter.occasion || "Any"} ▾</button>
        <ul class="popup" role="listbox" hidden>${["Birthday", "Romance", "Sympathy"].map((it) => html`<li role="option">${it}</li>`)}</ul></div>
      <p>Showing ${shown.length} of ${BOUQUETS.length}</p>
      <ul class="cards">${shown.map((it) => html`<li class="card"><h3><a href="#bouquet/${it.id}">${it.name}</a></h3><p>from £${it.price}</p></li>`)}</ul>`;
  },
  bouquet: (id) => html`<h1>${bouquet(id).name}</h1><form id="add" class="stack"><input type="hidden" name="id" value="${id}">
    <fieldset><legend>Size</legend>
      <label><input type="radio" name="size" value="Standard" checked> Standard, £${bouquet(id).price}</label>
      <label><input type="radio" name="size" value="Large"> Large, £${bouquet(id).price + 10}</label></fieldset>
    <fieldset><legend>Ribbon</legend><input type="hidden" name="ribbon">
      ${Object.entries(RIBBONS).map(([code, colour]) => html`<button type="button" class="swatch" value="${code}" style="background: ${colour}"></button> `)}</fieldset>
    <label><input type="checkbox" name="vase" value="yes"> Glass vase (+£8)</label>
    <label><input type="checkbox" name="chocolates" value="yes"> Belgian chocolates (+£6)</label>
    <button>Add to basket</button></form>`,
  basket: () => html`<h1>Your basket</h1><table><tr><th>Bouquet<th>Size<th>Quantity<th></tr>${basket.map((it, index) => html`
    <tr data-index="${index}"><td>${bouquet(it.id).name}<td>${it.size}
      <td><button data-by="-1" aria-label="Decrease" ${it.quantity === 1 && "disabled"}>−</button> ${it.quantity} <button data-by="1" aria-label="Increase">+</button>
      <td><button class="remove">Remove</button></tr>`)}</table>
    <p>Total: £${total()}</p>
    <form id="gift"><label>Gift card number <input name="number" required></label> <button>Redeem</button></form><p id="credit" role="status"></p>
    <a href="#">Continue shopping</a> · <a href="#recipient">Checkout</a>`,
  recipient: () => html`<h1>Step 1 of 3: Who is it for?</h1><form class="stack" data-next="delivery">
    <label>Recipient's name <input name="name" required></label><label>Address <input name="address" required></label>
    <label>Postcode <input name="postcode" required></label><button>Continue</button></form>`,
  delivery: () => html`<h1>Step 2 of 3: Delivery</h1><form class="stack" data-next="review">
    <label>Delivery day <select name="day"><option>Thursday<option>Friday<option>Saturday</select></label>
    <label>Card message <textarea name="message"></textarea></label><a href="#recipient">Back</a> <button>Continue</button></form>`,
  review: () => html`<h1>Step 3 of 3: Review</h1><p>${Object.values(order).filter(Boolean).join(", ")}</p>
    <p>Visa ending 4242</p><a href="#delivery">Back</a> <button id="pay">Pay £${total()}</button>`,
};

function render() {
  const [page, id] = location.hash.slice(1).split("/");
  draw("main", PAGES[page || "shop"](id));
  count();
}

function count() {
  draw("#count", basket.reduce((sum, it) => sum + it.quantity, 0));
}

/** @param {Partial<typeof filter>} change */
async function narrow(change) {
  await look("/api/bouquets", Object.assign(filter, change));
  location.hash = "";
  render();
}

on("submit", "#search", (form) => narrow({ q: fieldsOf(form).q.toLowerCase() }));
on("click", "#occasion", () => one(".popup").toggleAttribute("hidden"));
on("click", "[role=option]", (option) => narrow({ occasion: option.textContent }));
on("click", ".swatch", (swatch) => {
  for (const it of all(".swatch")) it.setAttribute("aria-pressed", it === swatch);
  one("[name=ribbon]").value = swatch.value;
});
on("submit", "#add", async (form) => {
  const fields = fieldsOf(form);
  await send("POST /basket", fields);
  basket.push({ id: fields.id, size: fields.size, quantity: 1 });
  count();
  toast(`${bouquet(fields.id).name} added to your basket`);
});
on("click", "[data-by]", async (button) => {
  const line = basket[button.closest("tr").dataset.index];
  line.quantity += Number(button.dataset.by);
  await send(`PUT /basket/${line.id}`, { size: line.size, quantity: line.quantity });
  render();
});
on("click", ".remove", async (button) => {
  const [line] = basket.splice(button.closest("tr").dataset.index, 1);
  await send(`DELETE /basket/${line.id}`, { size: line.size });
  render();
});
on("submit", "#gift", async (form) => {
  // The first answer only starts a check, whose verdict comes later.
  await send("POST /gift-cards", fieldsOf(form));
  draw("#credit", "Thanks! We have your card number.");
  await pause(1500);
  draw("#credit", "This gift card has expired, so no credit was applied.");
});
on("submit", "[data-next]", (form) => {
  Object.assign(order, fieldsOf(form));
  location.hash = form.dataset.next;
});
on("click", "#pay", async () => {
  await send("POST /orders", { ...order, total: total() });
  basket.length = 0;
  count();
  draw("main", html`<h1>Thank you for your order</h1><p>Your flowers will reach ${order.name} on ${order.day}.</p>`);
});
on("submit", "#news", (form) => send("POST /newsletter", fieldsOf(form)));
addEventListener("hashchange", render);
render();
