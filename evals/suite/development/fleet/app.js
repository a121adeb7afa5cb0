import { draw, fieldsOf, html, look, mentions, on, one, send, stored, toast } from "/kit.js";

const DEPOTS = ["Leeds", "Bristol", "Glasgow"];
const { vehicles, drivers, closed } = stored({
  vehicles: [
    { id: "VAN-12", model: "Ford Transit", depot: "Leeds", status: "On the road", mileage: "48200", driver: "Sam Okafor" },
    { id: "VAN-120", model: "Ford Transit", depot: "Bristol", status: "In workshop", mileage: "91050", driver: "" },
    { id: "VAN-21", model: "Renault Master", depot: "Leeds", status: "In workshop", mileage: "66400", driver: "" },
    { id: "TRK-7", model: "Volvo FL", depot: "Glasgow", status: "On the road", mileage: "153900", driver: "Lena Fischer" },
    { id: "CAR-3", model: "Ford Focus", depot: "Bristol", status: "On the road", mileage: "20310", driver: "" },
  ],
  drivers: [
    { id: "d1", name: "Sam Okafor", depot: "Leeds", status: "Active" },
    { id: "d2", name: "Sam Okafor", depot: "Glasgow", status: "Active" },
    { id: "d3", name: "Lena Fischer", depot: "Glasgow", status: "Active" },
    { id: "d4", name: "Priya Nair", depot: "Bristol", status: "Active" },
  ],
  closed: /** @type {number[]} */ ([]),
});
const FAULTS = ["Worn wiper", "Cracked mirror", "Low tyre pressure", "Dim headlamp"];
let defectsShown = 15;

const current = () => vehicles.find((it) => it.id === location.hash.split("/")[1]) ?? vehicles[0];
/** @param {string[]} names */
const options = (names) => names.map((it) => html`<option>${it}</option>`);

/** @type {Record<string, () => unknown>} */
const TABS = {
  Overview: () => html`<dl><dt>Model<dd>${current().model}<dt>Mileage
    <dd id="mileage">${current().mileage} miles <button id="edit" aria-label="Edit mileage">✎</button>
    <dt>Driver<dd>${current().driver || "Unassigned"} <button id="assign">Change</button></dl>
    <button id="delete">Delete vehicle</button>`,
  Servicing: () => html`<h2>Service history</h2><p>Last serviced on 4 March</p>`,
  Documents: () => html`<h2>Documents</h2><ul>${["Insurance", "Registration"].map((it) => html`
    <li>${it} certificate <a href="#document/${current().id}/${it}">View</a></li>`)}</ul>`,
};

/** @type {Record<string, (part: string) => unknown>} */
const PAGES = {
  vehicles: () => html`<h1>Vehicles</h1><form id="filter"><input name="q" type="search" placeholder="Filter by ID or model">
    <label>Status <select name="status"><option value="">All</option>${options(["On the road", "In workshop"])}</select></label> <button>Apply</button></form>
    <table><thead><tr><th>ID<th>Model<th>Depot<th>Status<tbody>${rows({})}</table>`,
  vehicle: (tab = "Overview") => html`<h1>${current().id}</h1><div role="tablist">${Object.keys(TABS).map((it) => html`
    <button role="tab" aria-selected="${String(it === tab)}">${it}</button>`)}</div><div role="tabpanel">${TABS[tab]()}</div>`,
  document: (kind) => html`<h1>${kind} certificate</h1><p>Issued for ${current().id}. Valid until 30 November.</p>`,
  drivers: () => html`<h1>Drivers</h1><button id="new">+ New driver</button><div class="cards">${drivers.map((it) => html`
    <div class="card"><h3>${it.name}</h3><p>${it.depot} depot · ${it.status}</p>
      ${it.status === "Active" && html`<button class="suspend" value="${it.id}">Suspend</button>`}</div>`)}</div>`,
  defects: () => html`<h1>Defects</h1><table>${Array.from({ length: defectsShown }, (_, at) => html`
    <tr><td>DF-${501 + at}<td>${vehicles[at % vehicles.length].id}<td>${FAULTS[at % FAULTS.length]}
      <td>${closed.includes(501 + at) ? "Resolved" : html`<button class="resolve" value="${501 + at}">Resolve</button>`}</tr>`)}</table>
    ${defectsShown < 45 && html`<button id="older">Show older</button>`}`,
};

/** @param {Record<string, string>} filter */
function rows({ q, status }) {
  return vehicles.filter((it) => mentions(`${it.id} ${it.model}`, q) && mentions(it.status, status)).map((it) => html`
    <tr><td><a href="#vehicle/${it.id}">${it.id}</a><td>${it.model}<td>${it.depot}<td>${it.status}</tr>`);
}

function render() {
  const [page, id, part] = (location.hash.slice(1) || "vehicles").split("/");
  look("/api/page", { page, id: id ?? "", part: part ?? "" });
  one("dialog").close();
  draw("main", PAGES[page](part));
}

/** @type {(id: string, title: string, body: unknown, action: string) => void} */
function ask(id, title, body, action) {
  draw("dialog", html`<form id="${id}" class="stack"><h2>${title}</h2>${body}<button type="button" id="cancel">Cancel</button> <button>${action}</button></form>`);
  one("dialog").showModal();
}

on("click", "#cancel", () => one("dialog").close());
on("click", "[role=tab]", (tab) => (location.hash = `vehicle/${current().id}/${tab.textContent}`));
on("submit", "#filter", async (form) => {
  const filter = fieldsOf(form);
  await look("/api/vehicles", { ...filter, q: filter.q.toLowerCase() });
  draw("tbody", rows(filter));
});
on("click", "#edit", () => draw("#mileage", html`<form id="odometer"><input name="mileage" type="number" aria-label="Mileage" value="${current().mileage}"> <button>Save</button></form>`));
on("click", "#assign", () => ask("driver", "Assign a driver", drivers.map((it) => html`
  <label><input type="radio" name="driver" value="${it.id}" required> ${it.name} (${it.depot})</label>`), "Assign"));
on("submit", "#odometer, #driver", async (form) => {
  const fields = fieldsOf(form);
  await send(`PATCH /vehicles/${current().id}`, fields);
  Object.assign(current(), fields, fields.driver && { driver: drivers.find((it) => it.id === fields.driver)?.name });
  render();
  toast("Vehicle updated");
});
on("click", "#delete", () => ask("removal", `Delete ${current().id}?`, html`<p>Its history is deleted too.</p>`, "Yes, delete"));
on("submit", "#removal", async () => {
  await send(`DELETE /vehicles/${current().id}`);
  vehicles.splice(vehicles.indexOf(current()), 1);
  location.hash = "vehicles";
  toast("Vehicle deleted");
});
on("click", "#new", () => ask("hire", "New driver", html`
  <label>Full name <input name="name" required></label><label>Mobile <input name="mobile" type="tel"></label>
  <label>Licence no. <input name="licence" required></label><label>Licence expiry <input name="expiry" type="date"></label>
  <label>Home depot <select name="depot">${options(DEPOTS)}</select></label>
  <label><input type="checkbox" name="nights" value="yes"> Available for night shifts</label>
  <label><input type="checkbox" name="welcome" value="yes" checked> Send a welcome text</label>`, "Create driver"));
on("submit", "#hire", async (form) => {
  const fields = fieldsOf(form);
  await send("POST /drivers", fields);
  drivers.push({ id: `d${drivers.length + 1}`, name: fields.name, depot: fields.depot, status: "Active" });
  render();
});
on("click", ".suspend", async ({ value }) => {
  await send(`POST /drivers/${value}/suspend`);
  for (const it of drivers) if (it.id === value) it.status = "Suspended";
  render();
});
on("click", "#older", async () => {
  await look("/api/defects", { from: defectsShown });
  defectsShown += 15;
  render();
});
on("click", ".resolve", async ({ value }) => {
  await send(`POST /defects/${value}/resolve`);
  closed.push(Number(value));
  render();
  toast("Defect resolved");
});
addEventListener("hashchange", render);
render();
