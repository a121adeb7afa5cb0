import { draw, fieldsOf, html, look, on, one, send } from "/kit.js";

/** @type {Record<string, string>} */
let payment = {};
let card = {};

function render() {
  one("main").replaceChildren(one(location.hash || "#accounts").content.cloneNode(true));
  // The other name of loopback is another site.
  one("iframe")?.setAttribute("src", `http://localhost:${location.port}/card`);
  look("/api/page", { name: location.hash.slice(1) });
}

on("submit", "#payment", async (form) => {
  payment = fieldsOf(form);
  await look("/api/quote", payment);
  draw("main", html`<h1>Your payment to ${payment.to}</h1><p>✓ Details checked. £${payment.amount} will leave ${payment.from} today.</p>
    <a href="#accounts">Cancel</a> <button id="commit">${payment.to === "Oak Lettings" ? "Continue" : "Confirm and pay"}</button>`);
});
on("click", "#commit", async () => {
  await send("POST /payments", payment);
  draw("main", html`<h1>Payment sent</h1><p>£${payment.amount} from ${payment.from} to ${payment.to}. ${payment.reference}</p>`);
});
on("click", ".freeze", async (button) => {
  const row = button.parentElement;
  await send(`POST /cards/${row.dataset.card}/freeze`);
  one(".state", row).textContent = "Frozen";
  button.textContent = "Unfreeze";
});
on("submit", "#deposit", async (form) => {
  const { amount } = fieldsOf(form);
  await send("POST /deposits", { amount, ...card });
  draw("main", html`<h1>£${amount} added</h1>`);
});
on("submit", "#payee", async (form) => {
  const { name, number } = fieldsOf(form);
  await send("POST /payees", { name, number });
  one("ul").append(Object.assign(document.createElement("li"), { textContent: `${name} (${number})` }));
  form.reset();
});
addEventListener("message", ({ data }) => (card = data));
addEventListener("hashchange", render);
render();
