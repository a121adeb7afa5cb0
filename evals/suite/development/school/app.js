import { all, draw, fieldsOf, html, look, mentions, on, one, query, send, toast } from "/kit.js";

const students = [
  ["s1", "Amy Chen", "9", "Current"],
  ["s2", "Leo Martin", "9", "Current"],
  ["s3", "Nia Brooks", "10", "Current"],
  ["s4", "Omar Haddad", "10", "Current"],
  ["s5", "Leo Martin", "11", "Current"],
  ["s6", "Rosa Martin", "11", "Former"],
].map(([id, name, year, status]) => ({ id, name, year, status }));
const dots = { present: "green", late: "orange", absent: "red" };
const { course, tab = "grades" } = query;

/** @type {(element: any) => string} */
const studentOf = (element) => element.closest("tr").dataset.id;

if (one("#course")) {
  const roll = students.slice(0, 4);
  look("/api/course", { course, tab });
  draw("#course", course);
  one(`#${tab}`).hidden = false;
  for (const link of all("[data-tab]")) link.href = `?${new URLSearchParams({ course, tab: link.dataset.tab })}`;
  draw("#grades tbody", roll.map((it, row) => html`<tr data-id="${it.id}"><th>${it.name}${["quiz1", "quiz2", "midterm"].map((work, column) => html`
    <td data-work="${work}" tabindex="0" style="cursor: pointer">${61 + row * 7 + column * 3}</td>`)}`));
  draw("#attendance tbody", roll.map((it) => html`<tr data-id="${it.id}"><th>${it.name}<td>${Object.entries(dots).map(([mark, colour]) => html`
    <span class="dot" data-mark="${mark}" style="background: ${colour}"></span>`)}<td class="mark">`));
}
if (one("#students")) {
  const shown = students.filter((it) => mentions(it.name, query.name) && (!query.year || query.year === it.year) && (query.former || it.status === "Current"));
  draw("#students tbody", shown.map((it) => html`
    <tr data-id="${it.id}"><td>${it.name}<td>Year ${it.year}<td>${it.status}<td><button class="reset">Reset password</button>`));
}

on("click", "[data-work]:not(:has(input))", (cell) => {
  cell.innerHTML = html`<form><input name="mark" aria-label="Mark" size="3" value="${cell.textContent}"></form>`;
  one("input", cell).select();
});
on("submit", "[data-work] form", async (form) => {
  const cell = form.parentElement;
  const { mark } = fieldsOf(form);
  await send("PUT /marks", { course, student: studentOf(cell), work: cell.dataset.work, mark });
  cell.textContent = mark;
  toast("Mark saved");
});
on("click", ".dot", async (dot) => {
  await send("PUT /attendance", { course, student: studentOf(dot), mark: dot.dataset.mark });
  one(".mark", dot.closest("tr")).textContent = `Marked ${dot.dataset.mark}`;
});
on("submit", "#assignment form", async (form) => {
  await send("POST /assignments", { course, ...fieldsOf(form) });
  draw("#assignment", html`<p>“${fieldsOf(form).title}” was added to the gradebook.`);
});
on("click", ".reset", async (button) => {
  await send(`POST /students/${studentOf(button)}/reset`);
  toast("Password reset");
});
on("submit", "#policy", async (form) => {
  await send("PUT /policy", fieldsOf(form));
  toast("Policy updated");
});
