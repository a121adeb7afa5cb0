import { all, draw, html, look, on, one, send, stored, toast } from "/kit.js";

const messages = stored([
  ["Dana Whit", "Lunch on Friday?", "Shall we try the new place?"],
  ["Dana Whitfield", "Contract draft", "Please look at clause 4."],
  ["Print Shop", "Your receipt", "Thanks for your order."],
  ["Leo Marsh", "Re: Contract draft", "Fine by me."],
  ["Gym Club", "We miss you", "Come back for half price."],
].map(([from, subject, body], id) => ({ id, from, subject, body, folder: "Inbox", isStarred: false })));
let open = messages[0];
let attachment = "";

function render() {
  const folder = location.hash.slice(1) || "Inbox";
  draw("#threads", messages.filter((it) => it.folder === folder).map((it) => html`
    <li data-id="${it.id}"><button class="${it.isStarred && "starred"}"><svg><use href="#i-star"/></svg></button> <b>${it.from}</b> <span>${it.subject}</span></li>`));
}

/** @type {(to?: string, subject?: string) => void} */
function compose(to = "", subject = "") {
  one("#reader").replaceChildren(one("#editor").content.cloneNode(true));
  look("/api/editor");
  one("[name=subject]").value = subject;
  one("#recipient").value = to;
  addChip();
}

function addChip() {
  const input = one("#recipient");
  if (input.value) one("#chips").insertAdjacentHTML("beforeend", html`<span class="chip">${input.value}</span>`);
  input.value = "";
}

/** @param {string} folder */
async function move(folder) {
  await send(`POST /messages/${open.id}/move`, { folder });
  open.folder = folder;
  draw("#reader", "");
  render();
}

on("click", "#threads li", async (row, { target }) => {
  const message = messages[row.dataset.id];
  if (target.closest("button")) {
    message.isStarred = !message.isStarred;
    await send(`POST /messages/${message.id}/star`);
    return render();
  }
  open = message;
  draw("#reader", html`<div role="toolbar"><button id="reply">Reply</button> <button id="reply-all">Reply all</button> <button id="archive">Archive</button> <button id="move">Move to ▾</button>
    <div class="popup" hidden><div class="folder">Receipts</div><div class="folder">Spam</div></div></div><h2>${open.subject}</h2><p>From ${open.from}</p><p>${open.body}</p>`);
});
on("click", "#compose", () => compose());
on("click", "#reply", () => compose(open.from, `Re: ${open.subject}`));
on("click", "#reply-all", () => compose(`${open.from} and team`, `Re: ${open.subject}`));
on("click", "#archive", () => move("Archive"));
on("click", "#move", (button) => button.nextElementSibling.toggleAttribute("hidden"));
on("click", ".folder", (item) => move(item.textContent));
on("click", "#discard", () => draw("#reader", ""));
on("click", "#later", () => send("POST /scheduled"));
on("keydown", "#recipient", (_, { key }) => key === "Enter" && addChip());
on("focusout", "#recipient", addChip);
on("input", "[contenteditable]", () => send("PUT /draft"));
on("click", "#attach", () => {
  const chooser = Object.assign(document.createElement("input"), { type: "file" });
  chooser.onchange = () => draw("#file", (attachment = chooser.files?.[0].name ?? ""));
  chooser.click();
});
on("click", "#send", async () => {
  const to = all(".chip").map((it) => it.textContent);
  if (to.length === 0) return toast("Add at least one recipient");
  const subject = one("[name=subject]").value;
  if (!subject && !confirm("Send without a subject?")) return;
  await send("POST /outbox", { to, subject, body: one("[contenteditable]").innerText.trim(), attachment });
  draw("#reader", "");
  toast(`Sent to ${to.join(" and ")}`);
});
addEventListener("hashchange", render);
render();
