// Tells whether the document, or one control in it, has changed since it was last observed.

const CHANGE_EVENTS = ["transitionend", "animationend", "toggle"];
const MUTATIONS = { subtree: true, childList: true, attributes: true, characterData: true };
const CLOCK_TEXT = /\d:\d\d:\d\d|\d ?(?:s|secs?|seconds?)\b/;

let isStale = true;
let fieldStates = "";
const mutations = new MutationObserver(markStale);
/**
 * Keeps our wrapper of each node that we listen on. Were it collected, listing the page's listeners
 * would make another, and Chromium would file that one in the page's world.
 * @type {WeakSet<Node>}
 */
const listenedOn = new WeakSet();

function markStale() {
  isStale = true;
  mutations.disconnect();
}

/**
 * A script that sets a field's value causes no mutation and no event.
 * @param {Survey} survey
 */
function stateOfFields({ controls }) {
  let state = "";
  for (const { element, role } of controls) {
    if (role === "button" || role === "link") continue;
    if (element instanceof HTMLInputElement) state += `${element.checked}${element.value}\n`;
    else if (isTextControl(element) || element instanceof HTMLSelectElement) state += `${element.value}\n`;
  }
  return state;
}

/** @param {Survey} survey */
function watchForChange(survey) {
  mutations.disconnect();
  for (const root of [document, ...survey.roots]) {
    mutations.observe(root, MUTATIONS);
    listenedOn.add(root);
    for (const type of CHANGE_EVENTS) root.addEventListener(type, markStale, true);
  }
  isStale = false;
  fieldStates = stateOfFields(survey);
}

function hasChanged() {
  if (mutations.takeRecords().length > 0) markStale();
  return isStale || !observed || stateOfFields(observed) !== fieldStates;
}

/**
 * The first words of a row, which say what it stands for. A virtual list gives the same row to another record.
 * @param {Line[]} lines
 */
function subjectOf(lines) {
  return lines.map((line) => line.text).filter((text) => !CLOCK_TEXT.test(text)).slice(0, 2).join(" ");
}

/**
 * What the element is now, if that is not what was observed.
 * @param {number} id
 */
function changeOf(id) {
  const element = elementWithId(id);
  if (!element || !observed) return null;
  const found = observed.controls.find((it) => it.element === element && it.role);
  labelMaps.clear();
  if (found && ((controlRoleOf(element) ?? impliedRoleOf(element)) !== found.role || nameOf(element, found.role) !== found.name)) {
    return describeElement(element);
  }
  if (found?.role === "clickable" && found.text && !CLOCK_TEXT.test(found.text)) {
    const text = new Survey(element).run().textFrom(0);
    if (text !== (found.wholeText ?? found.text)) return `"${text}"`;
  }
  return changeOfRow(element);
}

/** @param {Element} element */
function changeOfRow(element) {
  if (!observed) return null;
  const isIt = (/** @type {Found | Line} */ item) => item.element === element;
  const row = enclosing((observed.controls.find(isIt) ?? observed.lines.find(isIt))?.box, ["row", "card"]);
  if (!row || row.endLine === row.firstLine || (isTextControl(element) && hasFocus(element))) return null;
  const now = subjectOf(new Survey(row.element).run().lines);
  const was = subjectOf(observed.lines.slice(row.firstLine, row.endLine));
  // A row may gain a line, such as an error, and still be the same.
  return !was || `${now} `.startsWith(`${was} `) ? null : `in the row "${now}"`;
}
