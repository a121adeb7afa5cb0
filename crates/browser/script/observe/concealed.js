// Lists the controls that are in the document but not shown, with what may reveal each.

const POINTING_ATTRIBUTES = "aria-controls aria-owns popovertarget commandfor data-target data-bs-target href".split(" ");
const MOST_CONCEALED = 2000;

/**
 * The shown controls that name each id as their target.
 * @param {Survey} survey
 */
function controlsByTarget(survey) {
  /** @type {Map<string, Element[]>} */
  const pointing = new Map();
  for (const { element, role } of survey.controls) {
    for (const attribute of role ? POINTING_ATTRIBUTES : []) {
      const value = element.getAttribute(attribute);
      if (!value || (attribute === "href" && !value.startsWith("#"))) continue;
      for (const id of value.replace(/^#/, "").split(" ")) {
        if (!pointing.has(id)) pointing.set(id, []);
        if (id) pointing.get(id)?.push(element);
      }
    }
  }
  return pointing;
}

/**
 * The shown things beside a hidden element. A menu usually follows its button, or the text that is hovered.
 * @param {Survey} survey
 * @param {Survey["hidden"][number]} hidden
 */
function neighboursOf({ controls, lines }, { element, control, line }) {
  const nearby = [...controls.slice(Math.max(0, control - 6), control).reverse(), ...controls.slice(control, control + 2)];
  const opens = (/** @type {Element} */ it) => it.matches("summary, [aria-expanded=false], [aria-haspopup]");
  for (const holder of lineage(element).slice(1, 4)) {
    if (holder === document.documentElement) break;
    const within = nearby.filter((it) => it.role && !FIELD_ROLES.has(it.role) && holder.contains(it.element)).map((it) => it.element);
    const text = [lines[line - 1], lines[line]].find((it) => it && holder !== document.body && holder.contains(it.element));
    const likeliest = [...within.filter(opens), ...within].slice(0, 3);
    if (likeliest.length > 0 || text) return likeliest.length > 0 || !text ? likeliest : [text.element];
  }
  return [];
}

/**
 * @param {Element} root
 * @returns {Element[]}
 */
function elementsWithin(root) {
  const withShadow = (/** @type {Element} */ element) => [element, ...[...(shadowOf(element)?.children ?? [])].flatMap(elementsWithin)];
  return [root, ...root.querySelectorAll("*")].flatMap(withShadow);
}

/** @param {Lease} lease */
function concealed(lease) {
  acceptLease(lease);
  labelMaps.clear();
  const survey = observed ?? new Survey(document.documentElement);
  const pointing = controlsByTarget(survey);
  const shown = new Set(survey.controls.filter((found) => found.role).map((found) => found.element));
  const listed = new Set(shown);
  const found = [];
  for (const hidden of survey.hidden.filter(({ element }) => element.isConnected)) {
    let neighbours;
    for (const element of found.length < MOST_CONCEALED ? elementsWithin(hidden.element) : []) {
      const listens = pointerListeners.has(element) && element.childElementCount <= 2 && !element.querySelector(OPERABLE);
      const role = controlRoleOf(element) ?? (listens ? "clickable" : undefined);
      if (!role || listed.has(element)) continue;
      listed.add(element);
      const text = FIELD_ROLES.has(role) ? "" : squeeze(element.textContent ?? "");
      const control = describeControl(element, role, text, true);
      Object.assign(control, { id: idOf(element), caption: text === control.name ? "" : text, submits: ownershipOf(element)?.submits });
      const declared = lineage(element).flatMap((around) => [
        ...(pointing.get(around.getAttribute("id") ?? "") ?? []),
        ...(ariaRoleOf(around) === "tabpanel" ? referencesOf(around, "aria-labelledby") : []).filter((tab) => shown.has(tab)),
      ]);
      neighbours ??= neighboursOf(survey, hidden);
      const openers = [...new Set(declared.length > 0 ? declared : neighbours)].slice(0, 4).map(idOf);
      found.push({ control, openers, holder: hidden.box && idOf(hidden.box.element) });
    }
  }
  return { found, next_id: nextId };
}
