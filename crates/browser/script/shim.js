const shimIds = new Map(), shimEls = new Map(), shimPrints = new Map();
function elementWithId(id) { return shimEls.get(id); }
function knownId(el) { return shimIds.get(el); }
function shadowOf(el) { return el.shadowRoot; }
function nameOf(el) { return (el.getAttribute("aria-label") || el.labels?.[0]?.textContent || (el.matches("input,select,textarea") ? "" : el.textContent || el.querySelector("slot")?.assignedNodes()[0]?.textContent || "")).replace(/\s+/g, " ").trim(); }
function describeElement(el) { return `${el.localName === "input" ? "textbox" : el.localName} "${nameOf(el)}"`; }
function changeOf(id) { const now = describeElement(shimEls.get(id)); return now === shimPrints.get(id) ? null : now; }
function toggleState(el) { return el.matches("[type=checkbox],[type=radio]") ? el.checked : el.ariaChecked === null ? undefined : el.ariaChecked === "true"; }
function shimObserve(base) {
  const out = { controls: [], texts: [], containers: [] };
  const id = (el) => { if (!shimIds.has(el)) { shimIds.set(el, base + shimIds.size); shimEls.set(shimIds.get(el), el); } shimPrints.set(shimIds.get(el), describeElement(el)); return shimIds.get(el); };
  const walk = (el) => {
    if (el.matches("script,style,head,template") || (el.hidden && !el.labels?.length)) return;
    if (el.matches("a,button,input,select,textarea,[contenteditable],[role=button],[role=slider],body[aria-label]")) out.controls.push({ id: id(el), name: nameOf(el), role: el.type === "radio" ? "radio" : "button", checked: toggleState(el), options: [...(el.options ?? [])].map((o) => ({ label: o.label, value: o.value, selected: o.selected })) });
    else if (el.matches("section,nav")) out.containers.push({ handle: id(el), label: el.ariaLabel ?? el.querySelector("h2").textContent });
    else if (el.matches("p,li,body")) out.texts.push({ handle: id(el), text: el.innerText.trim() });
    for (const c of [...(el.shadowRoot?.children ?? []), ...el.children]) walk(c);
  };
  walk(document.documentElement);
  return { ...out, title: document.title };
}
