// Makes static pages act as if a server had filled them in from the query.
import { all, query } from "/kit.js";

for (const slot of all("[data-echo]")) slot.textContent = query[slot.dataset.echo] ?? "";
for (const form of all("form[data-carry]")) {
  for (const [name, value] of Object.entries(query)) {
    form.append(Object.assign(document.createElement("input"), { type: "hidden", name, value }));
  }
}
