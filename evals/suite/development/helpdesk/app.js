import { draw, fieldsOf, html, look, on, one, send, stored, toast } from "/kit.js";

const tickets = stored([
  ["104", "Printer offline", "Mara Voss", "Open", "High"],
  ["1041", "Cannot reset password", "Ian Cole", "Open", "Normal"],
  ["1042", "Cannot reset password", "Lena Ortiz", "Open", "Normal"],
  ["1043", "VPN drops every hour", "Sam Patel", "Pending", "High"],
  ["1044", "Invoice is wrong", "Mara Voss", "Pending", "Low"],
  ["1045", "Win a free cruise", "Unknown", "Open", "Low"],
].map(([id, subject, requester, status, priority]) => ({ id, subject, requester, status, priority, assignee: "Nobody", notes: "" })));
const filter = { status: "All", priority: "Any" };

/** @type {(choices: string[], chosen: string) => unknown} */
const options = (choices, chosen) => choices.map((it) => html`<option ${it === chosen && "selected"}>${it}</option>`);
/** @type {(element?: any) => any} */
const ticketOf = (element) => tickets.find((it) => it.id === (element?.closest("tr")?.dataset.id ?? location.hash.slice(1)));

function list() {
  const shown = tickets.filter((it) => ["All", it.status].includes(filter.status) && ["Any", it.priority].includes(filter.priority));
  return html`<h1>Tickets</h1>
    <div role="tablist">${["All", "Open", "Pending", "Closed"].map((it) => html`<button role="tab" aria-selected="${String(it === filter.status)}">${it}</button>`)}</div>
    <p><label>Priority <select id="by-priority">${options(["Any", "Low", "Normal", "High"], filter.priority)}</select></label></p>
    <table><thead><tr><th>No.<th>Subject<th>Requester<th>Status<th>Priority<th>Assignee<th></thead><tbody>${shown.map((it) => html`
      <tr data-id="${it.id}"><td>#${it.id}<td><a href="#${it.id}">${it.subject}</a><td>${it.requester}<td>${it.status}<td>${it.priority}<td>${it.assignee}
        <td><button class="more" aria-haspopup="menu" aria-label="More actions">⋮</button>
          <div role="menu" class="popup" hidden><div role="menuitem">Assign to me</div><div role="menuitem">Close ticket</div><div role="menuitem">Delete</div></div>`)}
    </table>`;
}

/** @param {(typeof tickets)[number]} ticket */
const detail = (ticket) => html`<a href="#">← Back to tickets</a><h1>${ticket.subject}</h1><div class="columns">
  <section aria-label="Conversation"><p>${ticket.notes}</p>
    <form id="reply" class="stack"><label>Reply <textarea name="text"></textarea></label>
      <label><input type="checkbox" name="internal"> Internal note</label><button>Submit</button></form></section>
  <form id="properties" class="card stack" aria-label="Properties">
    <label>Assignee <select name="assignee">${options(["Nobody", "Me", "Priya Nair", "Priya Shah", "Tom Berg"], ticket.assignee)}</select></label>
    <label>Status <select name="status">${options(["Open", "Pending", "Closed"], ticket.status)}</select></label>
    <button>Update</button></form></div>`;

const render = () => draw("main", ticketOf() ? detail(ticketOf()) : list());

/** @type {(ticket: any, change: object) => Promise<void>} */
async function update(ticket, change) {
  // A refusal is ignored, which is the planted bug of ticket 1044.
  await send(`PATCH /tickets/${ticket.id}`, change);
  Object.assign(ticket, change);
  render();
  toast("Ticket updated");
}

function refilter() {
  look("/api/tickets", filter);
  render();
}

/** @param {boolean} isOpen */
function showPriorities(isOpen) {
  one("[role=listbox]").hidden = !isOpen;
  one("#priority").ariaExpanded = String(isOpen);
}

on("click", "#new", () => one("dialog").showModal());
on("click", "#dismiss", () => one("dialog").close());
on("click", "#priority", () => showPriorities(one("[role=listbox]").hidden));
on("click", "[role=option]", (option) => {
  draw("#priority", option.textContent.trim());
  showPriorities(false);
});
on("submit", "#create", async (form) => {
  const priority = one("#priority").textContent;
  await send("POST /tickets", { ...fieldsOf(form), priority });
  tickets.push({ id: "1046", subject: fieldsOf(form).subject, requester: "Me", status: "Open", priority, assignee: "Nobody", notes: "" });
  one("dialog").close();
  render();
});
on("click", "[role=tab]", (tab) => {
  filter.status = tab.textContent;
  refilter();
});
on("change", "#by-priority", (select) => {
  filter.priority = select.value;
  refilter();
});
on("click", "body", (_, { target }) => {
  one("[role=menu]:not([hidden])")?.setAttribute("hidden", "");
  if (target.matches(".more")) target.nextElementSibling.hidden = false;
});
on("click", "[role=menuitem]", async (item) => {
  const ticket = ticketOf(item);
  if (item.textContent === "Assign to me") return update(ticket, { assignee: "Me" });
  if (item.textContent === "Close ticket") return update(ticket, { status: "Closed" });
  await send(`DELETE /tickets/${ticket.id}`);
  tickets.splice(tickets.indexOf(ticket), 1);
  render();
});
on("submit", "#properties", (form) => update(ticketOf(), fieldsOf(form)));
on("submit", "#reply", async (form) => {
  const { text, internal } = fieldsOf(form);
  await send(`POST /tickets/${ticketOf().id}/replies`, { text, internal });
  ticketOf().notes = `${internal ? "Private" : "Public"}: ${text}`;
  render();
});
addEventListener("hashchange", render);
look("/api/tickets", filter);
render();
