// Names the layer that lies over a control, in words that a person recognises.

/**
 * @typedef {object} Cover
 * @property {"covered"} kind
 * @property {string} what Such as "the dialog".
 * @property {string} words Uncut, so that a secret in it can still be recognised.
 * @property {number[]} ids
 * @property {boolean} blocking It is meant to keep people from the page beneath.
 * @property {boolean} passing It is being animated, so it may be on its way out.
 */

const DIALOGS = "dialog[open], [role=dialog], [role=alertdialog], [aria-modal=true]";

/**
 * @param {Element} hit
 * @param {Element} target
 * @returns {Cover}
 */
function describeCover(hit, target) {
  const around = lineage(target);
  const own = lineage(hit).filter((element) => !around.includes(element));
  const sheet = own.findLast(isLifted) ?? own.at(-1) ?? document.querySelector(":modal") ?? hit;
  const box = sheet.getBoundingClientRect();
  const blocking = isInert(target) || box.width * box.height > 0.6 * innerWidth * innerHeight;
  const layer = blocking && !wordsOn(sheet) ? (panelOver(sheet, around) ?? sheet) : sheet;
  const isDialog = layer.matches(DIALOGS) || layer.querySelector(DIALOGS) !== null;
  const words = wordsOn(layer);
  const noun = isDialog ? "dialog" : layer instanceof HTMLIFrameElement ? "frame" : "layer";
  return {
    kind: "covered",
    what: words ? `the ${noun}` : `a ${noun} with no text (${markupOf(layer)})`,
    words,
    ids: idsWithin(layer),
    blocking,
    passing: isAnimated(lineage(hit)),
  };
}

/** @param {Element} element */
function isLifted(element) {
  return ["fixed", "absolute", "sticky"].includes(getComputedStyle(element).position);
}

/**
 * The panel that belongs to a bare backdrop: a dialog, or else a lifted neighbour with text.
 * @param {Element} backdrop
 * @param {Element[]} beneath
 */
function panelOver(backdrop, beneath) {
  const isPanel = (/** @type {Element} */ element) => {
    if (beneath.includes(element) || !wordsOn(element)) return false;
    const hits = boxesOf(element).map((box) => elementAt(middleOf(box)));
    return hits.some((hit) => hit && lineage(hit).includes(element));
  };
  const neighbours = [...(backdrop.parentNode?.children ?? [])].filter(isLifted);
  return [...document.querySelectorAll(DIALOGS)].findLast(isPanel) ?? neighbours.findLast(isPanel);
}

/** @param {Element} layer */
function wordsOn(layer) {
  const dialog = layer.matches(DIALOGS) ? layer : layer.querySelector(DIALOGS);
  const shownText = (/** @type {Element | null} */ element) =>
    element instanceof HTMLElement && element.checkVisibility() ? element.innerText.trim() : "";
  return (
    (dialog ?? layer).getAttribute("aria-label") ||
    shownText(layer.querySelector("h1, h2, h3, h4, [role=heading]")) ||
    shownText(layer) ||
    layer.getAttribute("title") ||
    ""
  );
}

/** @param {Element} element */
function markupOf({ localName, id, classList }) {
  return localName + (id ? `#${id}` : classList.length > 0 ? `.${classList[0]}` : "");
}

/**
 * @param {Element} element
 * @returns {number[]}
 */
function idsWithin(element) {
  const children = [...element.children, ...(shadowOf(element)?.children ?? [])];
  const id = knownId(element);
  return [...(id === undefined ? [] : [id]), ...children.flatMap(idsWithin)];
}

/**
 * Whether an animation that will end is running on any of the elements.
 * @param {Element[]} elements
 */
function isAnimated(elements) {
  const willEnd = (/** @type {Animation} */ animation) =>
    animation.playState === "running" &&
    Number.isFinite(animation.effect?.getComputedTiming().endTime);
  return elements.some((element) => element.getAnimations().some(willEnd));
}
