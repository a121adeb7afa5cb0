import { draw, html, mentions, on, one, query } from "/kit.js";

const CASES = [
  ["Rear extension", "4 Orchard Way", "Granted"], ["Loft conversion", "19 Orchard Way", "Refused"], ["Dropped kerb", "22 Orchard Way", "Pending"],
  ["Shop sign", "1 High Street", "Refused"], ["Two dwellings", "Mill Lane", "Pending"],
];

on("click", ".fold", (button) => {
  const list = one("ul", button.closest("section"));
  list.hidden = !list.hidden;
  button.ariaExpanded = String(!list.hidden);
});

if (one("#cases")) {
  const { words = "", status = "" } = query;
  const found = CASES.filter((it) => mentions(`${it[0]} ${it[1]}`, words) && mentions(it[2], status));
  one("#words").value = words;
  one("#state").value = status;
  draw("#found", `Showing ${found.length} of ${CASES.length}`);
  draw("#cases", found.map(([work, place, state]) => html`<li><h3>${work}</h3><p>${place} · <strong>${state}</strong></p></li>`));
}
