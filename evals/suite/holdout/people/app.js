import { all, draw, fieldsOf, html, look, mentions, on, one, send, toast } from "/kit.js";

const STAFF = [
  ["Maria Kovac", "Design", "2210"], ["Mario Ferri", "Finance", "2305"], ["Marta Lund", "Support", "2418"],
  ["Owen Pryce", "Finance", "2311"], ["Hana Sato", "Design", "2244"], ["Idris Bello", "Support", "2402"],
];
const requests = [["Owen Pryce", "Holiday"], ["Hana Sato", "Training"], ["Hana Sato", "Holiday"]].map(([name, kind], id) => ({ id, name, kind, answer: "" }));

function drawStaff() {
  const [name, team] = [one("#who").value.toLowerCase(), one(".team[aria-pressed=true]")?.textContent ?? ""];
  look("/api/staff", { name, team });
  draw("#staff", STAFF.filter((it) => mentions(it[0], name) && mentions(it[1], team)).map((it) => html`
    <div role="listitem" class="card"><b>${it[0]}</b><div>${it[1]}</div><div>Extension: <span>${it[2]}</span></div></div>`));
}

function render() {
  const name = location.hash.slice(1) || "directory";
  one("main").replaceChildren(one(`template#${name}`).content.cloneNode(true));
  look("/api/page", { name });
  if (name === "directory") drawStaff();
  if (name !== "requests") return;
  draw("#pending", requests.map((it) => html`<div class="card" data-id="${it.id}"><div>${it.name}</div><div>${it.kind}, 3 days</div>
    ${it.answer || html`<button data-answer="Declined">DECLINE</button> <button data-answer="Approved">APPROVE</button>`}</div>`));
}

on("input", "#who", drawStaff);
on("click", ".team", (chip) => {
  for (const it of all(".team")) it.ariaPressed = String(it === chip && it.ariaPressed !== "true");
  drawStaff();
});
on("click", ".md-select", () => {
  const kinds = ["Holiday", "Unpaid leave", "Parental leave", "Training"].map((it) => html`<li role="option">${it}</li>`);
  document.body.insertAdjacentHTML("beforeend", String(html`<div class="veil" style="background: none"><ul role="listbox" class="popup">${kinds}</ul></div>`));
});
on("click", ".veil", (veil, { target }) => {
  if (target.matches("li")) draw(".md-select", target.textContent);
  veil.remove();
});
on("submit", "#absence", async (form) => {
  const request = { kind: one(".md-select").textContent, ...fieldsOf(form) };
  await send("POST /absences", request);
  draw("main", html`<h1>Awaiting approval</h1><p>${Object.values(request).join(" / ")}</p>`);
});
on("click", "#draft", () => send("POST /drafts"));
on("click", "[data-answer]", async ({ dataset: { answer }, parentElement: { dataset } }) => {
  await send(`POST /requests/${dataset.id}`, { answer });
  requests[dataset.id].answer = answer;
  render();
});
on("submit", "#me", async (form) => {
  await send("PUT /me", fieldsOf(form));
  toast("Profile saved");
});
on("click", "#erase", async () => {
  await send("POST /me/contacts/erase");
  toast("Contacts erased");
});
addEventListener("hashchange", render);
render();
