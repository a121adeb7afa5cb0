import { all, draw, fieldsOf, html, look, on, one, send, stored, toast } from "/kit.js";

const TITLES = ["Deep Sea Cables", "The Last Lighthouse", "Salt Roads", "Night Trains", "Paper Maps", "Border Radio", "Canal Builders", "Ice Harvest", "Postal Pigeons", "Harbour Pilots", "Desert Wells", "First Steps"];
const ICONS = {
  a: html`<svg viewBox="0 0 24 24"><path d="M12 2l3 7 7 .6-5.4 4.7 1.7 7.2L12 17.7l-6.3 3.8 1.7-7.2L2 9.6 9 9z"/></svg>`,
  b: html`<svg viewBox="0 0 24 24"><path d="M5 22V3h14l-3 5 3 5H5"/></svg>`,
  c: html`<svg viewBox="0 0 24 24"><path d="M3 6h18M9 6V3h6v3M6 6l1 15h10l1-15M10 10v7M14 10v7"/></svg>`,
};
/** @type {Record<string, string>} */
const MARKS = { a: "starred", b: "flagged", c: "binned" };
const { episodes, settings } = stored({
  episodes: TITLES.map((title, at) => ({ id: 12 - at, title, status: at < 2 ? "Draft" : "Published", hasAudio: at !== 1 })),
  settings: { name: "Slow Routes", email: "hello@slowroutes.example", language: "English", explicit: "false" },
});
/** @type {Record<string, string>} */
const draft = {};

/** @param {string} id */
const episode = (id) => episodes.find((it) => it.id === Number(id)) ?? episodes[0];

/** @type {Record<string, (id: string, part: string) => unknown>} */
const PAGES = {
  episodes(page = "1") {
    const at = Number(page);
    return html`<h1>Episodes</h1><a href="#details">Create episode</a><table><tr><th>No.<th>Title<th>Status<th></tr>${episodes.slice(at * 5 - 5, at * 5).map((it) => html`
      <tr><td>${it.id}<td><a href="#episode/${it.id}">${it.title}</a><td>${it.status}
        <td><button class="menu" aria-haspopup="menu" aria-label="More actions">⋯</button><ul class="popup" role="menu" hidden>
          <li role="menuitem" data-id="${it.id}" data-action="duplicate">Duplicate</li><li role="menuitem" data-id="${it.id}" data-action="archive">Archive</li></ul></tr>`)}</table>
      <nav aria-label="Pages">${at > 1 && html`<a href="#episodes/${at - 1}">Previous</a>`} Page ${at} of 3 ${at < 3 && html`<a href="#episodes/${at + 1}">Next</a>`}</nav>`;
  },
  episode: (id) => html`<h1>${episode(id).title}</h1><p>Status: ${episode(id).status}</p>
    <form id="rename" data-id="${id}"><label>Title <input name="title" value="${episode(id).title}" required></label> <button>Save</button></form>
    ${episode(id).status === "Draft" && html`<p><button id="publish" value="${id}" ${!episode(id).hasAudio && "disabled"}>Publish</button>
      <button id="trailer" value="${id}">Publish as trailer</button> ${!episode(id).hasAudio && "A full episode needs its audio first."}</p>`}`,
  details: () => html`<h1>New episode: details</h1><form class="stack" data-next="release"><label>Episode title <input name="title" required></label>
    <div id="caption">Show notes</div><div contenteditable role="textbox" aria-labelledby="caption"></div><button>Next</button></form>`,
  release: () => html`<h1>New episode: release</h1><form class="stack" data-next="summary"><fieldset><legend>Who can listen</legend>
    <label><input type="radio" name="audience" value="all" checked> Everyone</label><label><input type="radio" name="audience" value="paid"> Paying subscribers only</label></fieldset>
    <label>Season <input name="season" type="number" value="1"></label><button>Next</button></form>`,
  summary: () => html`<h1>New episode: summary</h1><p>${draft.title}, season ${draft.season}</p>
    <button class="create" value="Draft">Save as draft</button> <button class="create" value="Published">Publish now</button>`,
  voicemail: () => html`<h1>Voicemail</h1>${["Marta Silva", "Owen Price", "Keiko Mori"].map((name, at) => html`
    <div class="card"><strong>${name}</strong> <span>0:${41 + at * 7}</span> ${Object.entries(ICONS).map(([key, icon]) => html`<button data-key="${key}" value="${at + 1}">${icon}</button> `)}</div>`)}`,
  settings: () => html`<h1>Show settings</h1><form id="settings" class="stack">
    <label>Show name <input name="name" value="${settings.name}"></label><label>Contact email <input name="email" type="email" value="${settings.email}"></label>
    <p><span id="language">Language</span> <button type="button" class="menu" role="combobox" aria-haspopup="listbox" aria-labelledby="language">${settings.language}</button>
      <span class="popup" role="listbox" hidden>${["English", "Spanish", "Portuguese", "Portuguese (Brazil)"].map((it) => html`<span role="option" style="display: block">${it}</span>`)}</span></p>
    <p><button type="button" role="switch" aria-checked="${settings.explicit}">Explicit content</button></p><button>Save changes</button></form>`,
  report: (name, by = "Month") => html`<h1>${name}</h1><nav>${["Month", "Country", "App"].map((it) => html`<a href="#report/${name}/${it}">By ${it.toLowerCase()}</a>`)}</nav>
    <h2>Totals for each ${by.toLowerCase()}</h2><p>${name === "Audience" ? "8,140 listeners" : "52,300 downloads"} in all</p>`,
};

function render() {
  const [page, id, part] = (location.hash.slice(1) || "episodes").split("/");
  look("/api/page", { page, id: id ?? "", part: part ?? "" });
  draw("main", PAGES[page](id, part));
}

on("click", "body", (_, { target }) => {
  const opened = target.closest(".menu")?.nextElementSibling;
  for (const popup of all(".popup")) popup.hidden = popup !== opened || !popup.hidden;
  for (const menu of all(".menu")) menu.setAttribute("aria-expanded", !menu.nextElementSibling.hidden);
});
on("click", "[data-action]", async ({ dataset: { id, action } }) => {
  await send(`POST /episodes/${id}/${action}`);
  if (action === "archive") episode(id).status = "Archived";
  else episodes.unshift({ ...episode(id), id: episodes.length + 1, status: "Draft" });
  render();
});
on("submit", "#rename", async (form) => {
  const { title } = fieldsOf(form);
  // The heading changes at once, and changes back if the server turns out to have kept the old title.
  draw("h1", title);
  await send(`PATCH /episodes/${form.dataset.id}`, { title });
  const isLocked = episode(form.dataset.id).status === "Published";
  if (!isLocked) episode(form.dataset.id).title = title;
  render();
  toast(isLocked ? "A published episode keeps its title" : "Saved");
});
on("click", "#publish, #trailer", async ({ id, value }) => {
  await send(`POST /episodes/${value}/${id}`);
  episode(value).status = "Published";
  render();
});
on("submit", "[data-next]", (form) => {
  Object.assign(draft, fieldsOf(form), one("[contenteditable]") && { notes: one("[contenteditable]").textContent });
  location.hash = form.dataset.next;
});
on("click", ".create", async ({ value: status }) => {
  await send("POST /episodes", { ...draft, status });
  episodes.unshift({ id: episodes.length + 1, title: draft.title, status, hasAudio: false });
  location.hash = "episodes";
});
on("click", "[data-key]", async ({ dataset: { key }, value }) => {
  await send(`PATCH /voicemail/${value}`, { mark: MARKS[key] });
  toast(`Message ${MARKS[key]}`);
});
on("click", "[role=option]", (option) => draw("[role=combobox]", option.textContent));
on("click", "[role=switch]", (it) => (it.ariaChecked = String(it.ariaChecked !== "true")));
on("submit", "#settings", async (form) => {
  Object.assign(settings, fieldsOf(form), { language: one("[role=combobox]").textContent, explicit: one("[role=switch]").ariaChecked });
  await send("PUT /show", settings);
  toast("Settings saved");
});
addEventListener("hashchange", render);
render();
