import { all, draw, fieldsOf, html, look, on, one, send, stored, toast } from "/kit.js";

const classes = [
  ["mon-spin", "Monday", "Spin", "07:00", "Dara", 4],
  ["mon-yoga", "Monday", "Power Yoga", "18:30", "Ines", 6],
  ["mon-box", "Monday", "Boxing", "19:30", "Kofi", 0],
  ["wed-yoga-am", "Wednesday", "Power Yoga", "07:00", "Ines", 9],
  ["wed-yoga-pm", "Wednesday", "Power Yoga", "18:30", "Marek", 2],
  ["wed-pilates", "Wednesday", "Pilates", "19:30", "Ines", 1],
].map(([id, day, name, time, coach, left]) => ({ id: String(id), day, name, time, coach, left }));
const goods = { bar: "Protein bar", box: "Protein bar, box of 12", towel: "Gym towel", bottle: "Water bottle" };
const trainers = ["Ada", "Bruno", "Carla", "Dev", "Elin", "Farid"].flatMap((first) => ["Moss", "Novak", "Okafor", "Park", "Quinn"].map((last) => `${first} ${last}`));
const me = stored({ booked: ["mon-spin"], liked: [""], basket: /** @type {Record<string, number>} */ ({ bottle: 1 }), plan: "" });
const joining = {};

/** @type {(element: any) => string} */
const idOf = (element) => element.closest("[data-id]").dataset.id;

/** @param {(typeof classes)[number]} it */
const classCard = (it) => html`<div class="card" data-id="${it.id}"><b>${it.name}</b>
  <span class="like" style="float: right; cursor: pointer"><svg class="icon-heart" viewBox="0 0 24 24" style="${me.liked.includes(it.id) && "fill: crimson"}">
    <path d="M12 21 3 11a5 5 0 0 1 9-5 5 5 0 0 1 9 5z"/></svg></span>
  <p>${it.time} with ${it.coach}<br>${it.left ? `${it.left} left` : "Class full"}</p>
  ${me.booked.includes(it.id) ? html`<i>Booked</i>` : html`<button class="book" ${!it.left && "disabled"}>Book</button>`}
  ${!it.left && html`<button class="wait">Join waitlist</button>`}</div>`;

/** @type {Record<string, () => unknown>} */
const pages = {
  timetable: () => html`<h1>This week</h1>${["Monday", "Wednesday"].map((day) => html`
    <h2>${day}</h2><div class="cards">${classes.filter((it) => it.day === day).map(classCard)}</div>`)}`,
  bookings: () => html`<h1>My bookings</h1><ul>${classes.filter((it) => me.booked.includes(it.id)).map((it) => html`<li>${it.name}, ${it.day} ${it.time}`)}</ul>`,
  trainers: () => html`<h1>Personal trainers</h1><div id="trainers"></div><button id="more">Show more</button>`,
  shop: () => html`<h1>Shop</h1><div class="columns"><ul class="cards">${Object.entries(goods).map(([id, name]) => html`
    <li class="card" data-id="${id}"><h3>${name}</h3><button data-by="1">Add to basket</button>`)}</ul>
    <aside class="card"><h2>Basket</h2>${Object.entries(goods).map(([id, name]) => me.basket[id] > 0 && html`
      <p data-id="${id}">${name} <button data-by="-1" aria-label="Decrease quantity">−</button> ${me.basket[id]}
        <button data-by="1" aria-label="Increase quantity">+</button> <button data-by="${-me.basket[id]}">Remove</button>`)}
      <p>Items: ${Object.values(me.basket).reduce((a, b) => a + b, 0)}</p><button id="pay">Pay with saved card</button></aside></div>`,
  membership: () => me.plan ? html`<h1>Your ${me.plan} trial has started</h1>` : html`<h1>Try a membership</h1><p>Step 1 of 3</p>
    <form data-next="club" class="stack"><fieldset><legend>Plan</legend>${[["Off-peak", 19], ["Anytime", 35], ["Anytime Plus", 49]].map(([plan, price]) => html`
      <label class="card"><input type="radio" class="unseen" name="plan" value="${plan}" required><b>${plan}</b> £${price} a month</label>`)}</fieldset>
    <style>label:has(:checked) { background: #def; }</style><button>Continue</button></form>`,
  club: () => html`<h1>Where and when</h1><p>Step 2 of 3</p><form data-next="review" class="stack">
    <label>Home club <select name="club"><option>City Centre<option>Riverside<option>Riverside North</select></label>
    <label>Start date <input type="date" name="start" required></label><a href="#membership">Back</a> <button>Continue</button></form>`,
  review: () => html`<h1>Review</h1><p>Step 3 of 3</p><p>${Object.values(joining).join(" · ")}</p><form id="join" class="stack">
    <label><input type="checkbox" name="offers"> Email me offers</label>
    <label><input type="checkbox" name="rules" required> I have read and accept the club rules</label><button>Start my free trial</button></form>`,
};

async function moreTrainers() {
  const from = all("#trainers > div").length;
  await look("/api/trainers", { from });
  draw("#trainers", trainers.slice(0, from + 10).map((name) => html`<div class="card" data-id="${name}">${name} <button class="intro">Request intro session</button></div>`));
  one("#more").hidden = from + 10 >= trainers.length;
}

function render() {
  draw("main", pages[location.hash.slice(1) || "timetable"]());
  if (one("#trainers")) moreTrainers();
}

on("click", ".book", (button) => {
  draw(".veil", html`<div class="card" data-id="${idOf(button)}"><h2>Almost there</h2><p>We are holding your spot for five minutes.</p>
    <button class="shut">Not now</button> <button class="shut confirm">Confirm booking</button></div>`);
  one(".veil").hidden = false;
});
on("click", ".shut", () => (one(".veil").hidden = true));
on("click", ".confirm", async (button) => {
  const id = idOf(button);
  // The toast comes before the answer, and stays when the booking is refused.
  toast("You're booked in");
  if (await send("POST /bookings", { class: id })) me.booked.push(id);
  render();
});
on("click", ".wait", async (button) => {
  await send("POST /waitlist", { class: idOf(button) });
  toast("You're on the waitlist");
});
on("click", ".like", async (heart) => {
  me.liked.push(idOf(heart));
  await send("POST /favourites", { class: idOf(heart) });
  render();
  toast("Saved to favourites");
});
on("click", "#more", moreTrainers);
on("click", ".intro", async (button) => {
  await send("POST /intros", { trainer: idOf(button) });
  toast("Request sent");
});
on("click", "[data-by]", async (button) => {
  const id = idOf(button);
  me.basket[id] = (me.basket[id] ?? 0) + Number(button.dataset.by);
  await send(`PUT /basket/${id}`, { quantity: String(me.basket[id]) });
  render();
});
on("click", "#pay", async () => {
  await send("POST /orders");
  me.basket = {};
  draw("main", html`<h1>Thanks for your order</h1>`);
});
on("submit", "[data-next]", (form) => {
  Object.assign(joining, fieldsOf(form));
  location.hash = form.dataset.next;
});
on("submit", "#join", async (form) => {
  const fields = /** @type {Record<string, string>} */ ({ ...joining, ...fieldsOf(form) });
  await send("POST /memberships", fields);
  me.plan = fields.plan;
  location.hash = "membership";
});
addEventListener("hashchange", render);
render();
