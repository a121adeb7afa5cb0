// Sliders and sortable items that declare no role, and are known by their classes and listeners.

const HANDLE_CLASS = /handle|thumb|knob/i;
const SLIDER_CLASS = /slider|range/i;
const SORTABLE_CLASS = /sortable|draggable|reorder/i;
const FIXED_CLASS = /(?:un|not?[_-]?)(?:sortable|draggable)|disabled/i;
const READOUT_HINT = /val|amount|output|current/i;
const NUMBER = /(?<![\p{L}\d.])[-−]?\d+(?:,\d{3})*(?:\.\d+)?/gu;
/** Numbers with at most a short unit, alone or after a label and a colon. "Channel 2" is a name. */
const READOUT = /^(?:[^:=]*[:=])?[^\p{L}\d]*\d(?:[^\p{L}]|(?<=\d ?)\p{L}{1,4}(?!\p{L}))*$/u;
const MOST_ELEMENTS_AROUND_A_SLIDER = 200;

/** @param {Element} element */
function isSliderHandle(element) {
  const classes = element.getAttribute("class");
  if (!classes || !HANDLE_CLASS.test(classes) || !element.matches("[tabindex], a[href='#']")) return false;
  // A carousel is called a slider too, and has thumbnails.
  if (element.querySelector("img") || /thumbnail/i.test(classes)) return false;
  return SLIDER_CLASS.test(`${classes} ${element.parentElement?.getAttribute("class")}`);
}

/**
 * The numbers that an element shows as its own text or value.
 * @param {Element} element
 */
function readingsOf(element) {
  if (element.matches(OPERABLE) && !element.matches("input[type=text], input[type=number], input:not([type])") && !isSliderHandle(element)) return [];
  const texts = [...element.childNodes].map((node) => (node instanceof Text ? node.data : " "));
  const text = squeeze(element instanceof HTMLInputElement ? element.value : texts.join(""));
  if (!READOUT.test(text) || !element.checkVisibility() || holdsSecret(element)) return [];
  const numbers = text.replace(/^[^:=]*[:=]/, "").match(NUMBER) ?? [];
  return numbers.map((number) => ({ element, number: number.replaceAll(",", "").replace("−", "-") }));
}

/**
 * The value that is shown beside a handle. The nearest box with any numbers must hold one for each
 * of its handles, since a wrong one, such as the end of the scale, would be taken for the value.
 * @param {Element} handle
 */
function readoutOf(handle) {
  for (const holder of lineage(handle).slice(0, 5)) {
    const within = [holder, ...holder.querySelectorAll("*")];
    if (within.length > MOST_ELEMENTS_AROUND_A_SLIDER) break;
    const readings = within.flatMap(readingsOf);
    if (readings.length === 0) continue;
    const handles = within.filter(isSliderHandle);
    const marked = readings.filter(({ element }) => READOUT_HINT.test(`${element.localName} ${identifiersOf(element)}`));
    return [marked, readings].find((it) => it.length === handles.length)?.[handles.indexOf(handle)]?.number;
  }
  return undefined;
}

/**
 * Whether it is one of several items that the mouse can pick up, though nothing says `draggable`.
 * @param {Element} element
 */
function isSortable(element) {
  if (pointerListeners.size === 0) return false;
  const list = element.parentElement;
  if (!list || !(pointerListeners.has(element) || pointerListeners.has(list))) return false;
  const classes = `${element.getAttribute("class")} ${list.getAttribute("class")}`;
  const isHeld = holdListeners.has(element) || (holdListeners.has(list) && element.localName === "li");
  if (!(isHeld || SORTABLE_CLASS.test(classes)) || FIXED_CLASS.test(classes) || element.localName === "th") return false;
  return isAlike(element, element.nextElementSibling) || isAlike(element, element.previousElementSibling);
}
