import { draw, fieldsOf, html, look, on, one, send, stored, toast } from "/kit.js";

const posts = stored(["Spring fair", "Spring fair photos", "Opening hours"].map((title) => ({ title, status: "Published" })));

const list = () => html`<h1>Posts</h1><table>${posts.map((it, id) => html`<tr data-id="${id}"><td>${it.title}<td>${it.status}<td>
  <a href="#" data-do="view"><i class="fa fa-eye"></i></a> <a href="#" data-do="copy"><i class="fa fa-copy"></i></a> <a href="#" data-do="pin"><i class="fa fa-thumbtack"></i></a>`)}</table>`;

function render() {
  const name = location.hash.slice(1);
  look("/api/page", { name });
  if (name) one("main").replaceChildren(one(`#${name}`).content.cloneNode(true));
  else draw("main", list());
}

/** @param {string} status */
async function store(status) {
  const fields = fieldsOf(one("#post"));
  await send("POST /posts", { ...fields, status, content: one("iframe").contentDocument.body.innerText.trim() });
  posts.push({ title: fields.title, status });
  location.hash = "";
}

on("submit", "#post", (_, { submitter }) => (submitter.value === "Draft" ? store("Draft") : (one("#ready").hidden = false)));
on("click", "#really", () => store("Published"));
on("click", "[data-do]", async (link, event) => {
  event.preventDefault();
  const { id } = link.closest("tr").dataset;
  if (link.dataset.do === "view") return toast(`Preview of ${posts[id].title}`);
  await send(`POST /posts/${id}/${link.dataset.do}`);
  posts.push({ title: `${link.dataset.do} of ${posts[id].title}`, status: "Draft" });
  render();
});
on("submit", "#options", async (form) => {
  // The planted bug: it is acknowledged, and gone after a reload.
  await send("POST /options", fieldsOf(form));
  toast("Settings saved");
});
addEventListener("hashchange", render);
render();
