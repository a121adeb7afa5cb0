import { all, draw, html, look, on, one, pause, send, stored } from "/kit.js";

const cards = stored([
  ["Write press release", "To do"], ["Order banners", "To do"], ["Book venue", "To do"],
  ["Record demo", "Doing"], ["Fix signup bug", "Doing"], ["Pick a date", "Done"],
  ["Interview designers", "To do", "Hiring"], ["Post job advert", "Doing", "Hiring"],
].map(([title, lane, board = "Launch"], id) => ({ id, title, lane, board, colour: "" })));
let board = "Launch";
/** @type {any} */
let dragged;

/** @type {(element: any) => any} */
const cardOf = (element) => cards.find((it) => it.id === Number(element.closest(".card").dataset.id));

/** @type {(element: any, change: object) => Promise<void>} */
async function update(element, change) {
  const card = cardOf(element);
  await send(`PATCH /cards/${card.id}`, change);
  Object.assign(card, change);
  render();
}

/** @type {(title: string, lane: string) => Promise<void>} */
async function create(title, lane) {
  if (!title) return;
  await send("POST /cards", { title, lane, board });
  // The planted bug: what is added to Done is acknowledged and lost.
  if (lane === "Done") return;
  cards.push({ id: 100 + cards.length, title, lane, board, colour: "" });
  render();
}

function render() {
  draw("main", ["To do", "Doing", "Done"].map((lane) => html`
    <div class="lane" data-lane="${lane}"><div class="lane-title">${lane}</div>
      ${cards.filter((it) => it.lane === lane && it.board === board).map((it) => html`
        <div class="card" draggable="true" data-id="${it.id}" data-colour="${it.colour}" style="border-color: ${it.colour}"><div class="text">${it.title}</div>
          <span class="tools"><i class="ico ico-pencil"></i><i class="ico ico-palette"></i><i class="ico ico-trash"></i></span></div>`)}
      <div class="composer"><div class="btn open">+ Add a card</div></div></div>`));
  listen(".open", (button) => {
    const { parentElement: composer } = button;
    composer.innerHTML = html`<textarea placeholder="Enter a title…"></textarea><div class="btn">Add card</div>`;
    one("textarea", composer).focus();
    one(".btn", composer).onclick = () => create(one("textarea", composer).value.trim(), composer.parentElement.dataset.lane);
  });
  listen(".ico-pencil", (icon) => {
    const text = one(".text", icon.closest(".card"));
    text.innerHTML = html`<input value="${cardOf(icon).title}">`;
    one("input", text).select();
  });
  listen(".ico-palette", (icon) => {
    const colours = ["red", "green", "blue"].map((it) => html`<span class="swatch" title="${it}" style="background: ${it}"></span>`);
    icon.closest(".card").insertAdjacentHTML("beforeend", html`<div class="popup">${colours}</div>`);
    listen(".swatch", (swatch) => update(swatch, { colour: swatch.title }));
  });
  listen(".ico-trash", async (icon) => {
    const card = cardOf(icon);
    if (!confirm(`Delete "${card.title}"?`)) return;
    await send(`DELETE /cards/${card.id}`);
    cards.splice(cards.indexOf(card), 1);
    render();
  });
}

/** @type {(selector: string, handle: (element: any) => unknown) => void} */
function listen(selector, handle) {
  for (const element of all(selector)) element.onclick = () => handle(element);
}

listen(".tab", async (tab) => {
  board = tab.dataset.board;
  draw("main", html`<div class="spinner">◌</div>`);
  await look("/api/board", { board });
  await pause(600);
  render();
});
listen("#go", async () => {
  await create(one("#quick").value, "To do");
  one("#quick").value = "";
});
on("keydown", "#quick", (_, { key }) => key === "Enter" && one("#go").click());
on("keydown", ".text input", (input, { key }) => key === "Enter" && update(input, { title: input.value }));
on("dragstart", ".card", (card) => (dragged = card));
on("dragover", ".lane", (_, event) => event.preventDefault());
on("drop", ".lane", (lane) => update(dragged, { lane: lane.dataset.lane }));
render();
