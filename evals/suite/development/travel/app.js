import { all, draw, fieldsOf, html, look, mentions, on, one, send } from "/kit.js";

const STATIONS = ["York", "Yorkton Parkway", "Leeds", "Newcastle", "Newcastle Airport", "Newark", "Bristol Parkway", "Bristol Temple Meads"];
const MONTHS = ["May", "June", "July", "August"];
/** @type {Record<string, string>} */
const trip = {};
let month = 0;

function render() {
  one("main").replaceChildren(one(location.hash || "#plan").content.cloneNode(true));
  if (one("#asked")) draw("#asked", trip.asked);
  if (one("#basket")) draw("#basket", `In your basket: ${trip.basket ?? "a ticket"}`);
  if (!one("#seats")) return;
  draw("#seats", [11, 12, 13].map((row) => html`<div>${[..."ABCD"].map((it) => html`<button type="button" class="seat" aria-pressed="false">${row}${it}</button>`)}</div>`));
}

function calendar() {
  one("#calendar").hidden = false;
  draw("#calendar", html`<div><button type="button" data-turn="-1">‹</button> <b>${MONTHS[month]} 2031</b> <button type="button" data-turn="1">›</button></div>
    <div class="days">${Array.from({ length: month === 1 ? 30 : 31 }, (_, day) => html`<button type="button">${day + 1}</button>`)}</div>`);
}

on("input", ".station", async (input) => {
  delete input.dataset.chosen;
  await look("/api/stations");
  const list = input.nextElementSibling;
  list.innerHTML = STATIONS.filter((it) => mentions(it, input.value)).reverse().map((it) => html`<li role="option">${it}</li>`).join("");
  list.hidden = Boolean(input.dataset.chosen);
});
on("click", "[role=option]", ({ parentElement: list, textContent }) => {
  const input = list.previousElementSibling;
  input.value = input.dataset.chosen = textContent;
  list.hidden = true;
});
on("click", "#date", calendar);
on("click", "[data-turn]", ({ dataset }) => {
  month = Math.min(3, Math.max(0, month + Number(dataset.turn)));
  calendar();
});
on("click", ".days button", (day) => {
  one("#date").value = `${day.textContent} ${MONTHS[month]} 2031`;
  one("#calendar").hidden = true;
});
on("click", "[data-by]", ({ dataset }) => draw("#adults", Math.max(1, Number(one("#adults").value) + Number(dataset.by))));
on("submit", "#journey", async () => {
  const asked = { from: one("#from").dataset.chosen, to: one("#to").dataset.chosen, date: one("#date").value, adults: one("#adults").value };
  if (!asked.from || !asked.to) return draw(".error", "Pick both stations from the suggestions");
  draw("main", "Searching…");
  await look("/api/trains", asked);
  trip.asked = Object.values(asked).join(", ");
  location.hash = "trains";
});
on("click", "[data-train]", async ({ dataset: { train } }) => {
  trip.train = train;
  await look("/api/fare", { train });
  location.hash = "extras";
});
on("click", ".seat", (seat) => all(".seat").forEach((it) => (it.ariaPressed = String(it === seat))));
on("submit", "#options", async (form) => {
  const seat = one(".seat[aria-pressed=true]")?.textContent;
  await send("POST /basket", { train: trip.train, seat, ...fieldsOf(form) });
  trip.basket = [trip.train, seat, ...Object.keys(fieldsOf(form))].filter(Boolean).join(", ");
  location.hash = "passenger";
});
on("submit", "#buy", async (form) => {
  await send("POST /purchases", fieldsOf(form));
  draw("main", html`<h1>You're booked</h1><p>${fieldsOf(form).name}: ${trip.basket}</p>`);
});
on("submit", "#retrieve", async (form) => {
  await look("/api/booking", fieldsOf(form));
  draw("#booking", html`<p>Leeds to York, 4 May. This fare can't be refunded online.</p><a href="http://localhost:${location.port}/refunds">Request a refund</a>`);
});
addEventListener("hashchange", render);
render();
