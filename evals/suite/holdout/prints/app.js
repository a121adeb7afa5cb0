import { draw, fieldsOf, html, look, mentions, on, one, send, toast } from "/kit.js";

const photos = [["Harbour at dawn", "Cornwall"], ["Beach huts", "Cornwall"], ["Beach picnic", "Family"], ["Lighthouse", "Cornwall"], ["Gran at 90", "Family"], ["Surf beach", "Cornwall"]]
  .map(([caption, album], id) => ({ id, caption, album, loved: false }));
const book = [["Ana Reyes", "3 Elm Close, Leeds"], ["Sam Whitlock", "80 Dock Road, Bristol"], ["Sam Whitlock", "12 Kirk Wynd, Perth"], ["Joy Adeyemi", "5 The Green, Bristol"]];
const lines = ["1 × Lighthouse, 6x4, Gloss"];
const shown = { q: "", album: "All", usual: 0 };

/** @type {(name: string) => unknown} */
const icon = (name) => html`<svg aria-hidden="true"><use href="#icon-${name}"/></svg>`;

/** @type {(name: string, title: string, values: string[]) => unknown} */
const toggles = (name, title, values) => html`<p>${title}</p><div role="group" aria-label="${title}">${values.map((value, index) => html`
  <input class="btn-check" type="radio" id="${name}${index}" name="${name}" value="${value}" ${!index && "checked"} ${value === "Pearl" && "disabled"}><label for="${name}${index}">${value}</label>`)}</div>`;

/** @param {unknown} [content] Nothing closes the layer. */
function layer(content) {
  one("#layer").hidden = !content;
  draw("#layer", content);
}

function drawPhotos() {
  const found = photos.filter((it) => mentions(it.caption, shown.q) && ["All", it.album].includes(shown.album));
  look("/api/photos", { q: shown.q.toLowerCase(), album: shown.album });
  one("#find input").value = shown.q;
  draw("#albums", `Album: ${shown.album}`);
  draw("#total", `${found.length} photos`);
  draw("#grid", found.map((it) => html`<figure class="card" data-id="${it.id}"><div class="thumb"></div><figcaption>${it.caption}</figcaption>
    <button data-do="print">Order prints</button><button class="btn-icon" data-do="love" aria-pressed="${String(it.loved)}">${icon("heart")}</button><button class="btn-icon" data-do="edit">${icon("pencil")}</button><button class="btn-icon" data-do="bin">${icon("trash")}</button></figure>`));
}

function render() {
  const name = location.hash.slice(1) || "photos";
  one("main").replaceChildren(one(`template#${name}`).content.cloneNode(true));
  draw("#badge", `(${lines.length})`);
  if (name === "photos") drawPhotos();
  if (name === "basket") draw("#lines", lines.map((it) => html`<li>${it}</li>`));
  if (name !== "addresses") return;
  draw("#book", book.map(([who, where], id) => html`<tr><td>${who}<td>${where}<td>${id === shown.usual ? "Default address" : html`<button data-usual="${id}">Make default</button>`}`));
}

/** @type {Record<string, (photo: (typeof photos)[number]) => unknown>} */
const ACTIONS = {
  print: (it) => layer(html`<form id="print" class="offcanvas" role="dialog" aria-modal="true" aria-label="Print options" data-id="${it.id}"><h2>Prints of ${it.caption}</h2>
    ${toggles("size", "Size", ["6x4", "7x5", "10x8"])}${toggles("finish", "Finish", ["Gloss", "Matte", "Pearl"])}<small>Pearl is out of stock.</small>
    <p><label>Copies <input name="copies" type="number" min="1" value="1"></label></p><button type="button" data-close>Cancel</button> <button>Add to basket</button></form>`),
  edit: (it) => layer(html`<form id="rename" class="card" role="dialog" aria-modal="true" aria-label="Edit photo" data-id="${it.id}"><h2>Edit photo</h2>
    <p><label>Caption <input name="caption" value="${it.caption}"></label></p><button type="button" data-close>Cancel</button> <button>Done</button></form>`),
  bin: (it) => layer(html`<form id="bin" class="card" role="alertdialog" aria-modal="true" aria-label="Delete photo" data-id="${it.id}">
    <p>Delete “${it.caption}” for good?</p><button type="button" data-close>Keep it</button> <button>Yes, delete</button></form>`),
  async love(it) {
    it.loved = !it.loved;
    await send(`PUT /photos/${it.id}/favourite`, { on: it.loved });
    drawPhotos();
    toast(it.loved ? "Added to favourites" : "Removed from favourites");
  },
};

/** @type {(element: HTMLElement) => any} */
const photoOf = (element) => photos.find((it) => String(it.id) === element.dataset.id);

on("click", "[data-do]", (button) => ACTIONS[button.dataset.do](photoOf(button.closest("figure"))));
on("click", "[data-close]", () => layer());
on("click", "#albums", (button) => {
  const menu = one(".dropdown-menu");
  menu.hidden = !menu.hidden;
  button.ariaExpanded = String(!menu.hidden);
});
on("click", "[data-album]", (link, event) => {
  event.preventDefault();
  Object.assign(shown, { album: link.dataset.album, q: one("#find input").value });
  render();
});
on("submit", "#find", (form) => {
  shown.q = fieldsOf(form).q;
  drawPhotos();
});
on("submit", "#print", async (form) => {
  const [{ caption }, { size, finish, copies }] = [photoOf(form), fieldsOf(form)];
  await send("POST /basket", { caption, size, finish, copies });
  lines.push(`${copies} × ${caption}, ${size}, ${finish}`);
  layer();
  render();
  toast("Added to your basket");
});
on("submit", "#rename", async (form) => {
  await send(`PATCH /photos/${form.dataset.id}`, fieldsOf(form));
  Object.assign(photoOf(form), fieldsOf(form));
  layer();
  drawPhotos();
});
on("submit", "#bin", async (form) => {
  await send(`DELETE /photos/${form.dataset.id}`);
  photos.splice(photos.indexOf(photoOf(form)), 1);
  layer();
  drawPhotos();
  toast("Photo deleted");
});
on("submit", "#design", async (form) => {
  await send("POST /designs", fieldsOf(form));
  toast("Design saved");
});
on("click", "[data-usual]", async ({ dataset: { usual } }) => {
  await send("PUT /default-address", { id: usual });
  shown.usual = Number(usual);
  render();
});
on("submit", "#voucher", async (form) => {
  draw("#verdict", "Checking…");
  draw("#verdict", (await send("POST /vouchers", fieldsOf(form))) ? "Voucher applied" : "That voucher has expired");
});
addEventListener("hashchange", render);
render();
