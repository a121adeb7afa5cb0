// Finds where a pointer would reach an element, and what lies in the way when it can't.

/** @typedef {{ x: number, y: number }} Point In CSS pixels, from the corner of a frame's viewport. */

const OPERABLE =
  "a[href], button, input, select, textarea, summary, [contenteditable=true], [role=button], " +
  "[role=link], [role=checkbox], [role=radio], [role=switch], [role=menuitem], [role=tab], [role=option]";

/** Fractions of a box to try, the middle first. */
const SPOTS = [0.5, 0.2, 0.8, 0.04, 0.96];

/**
 * The element and those it is drawn within, from the inside out.
 * @param {Element} element
 */
function lineage(element) {
  const line = [];
  /** @type {Element | null} */
  let current = element;
  while (current) {
    line.push(current);
    current = drawnWithin(current);
  }
  return line;
}

/** @param {Element} element */
function drawnWithin(element) {
  const parent = element.parentNode;
  if (parent instanceof ShadowRoot) return parent.host;
  if (!(parent instanceof Element)) return null;
  // `assignedSlot` is null for a closed root.
  const slots = shadowOf(parent)?.querySelectorAll("slot") ?? [];
  return [...slots].find((slot) => slot.assignedElements().includes(element)) ?? parent;
}

/** @param {Point} point */
function elementAt({ x, y }) {
  let top = document.elementFromPoint(x, y);
  while (top) {
    const host = top;
    const root = shadowOf(host);
    let inner = root?.elementFromPoint(x, y);
    // Slotted text answers with its host, and the element around its slot comes next.
    if (inner === host) inner = root?.elementsFromPoint(x, y).find((it) => root.contains(it));
    if (!inner || !root?.contains(inner)) break;
    top = inner;
  }
  return top;
}

/** @param {Element} element */
function boxesOf(element) {
  const area = boxOfArea(element);
  if (area) return area.width > 0 && imagesOfAreas.get(element)?.checkVisibility() ? [area] : [];
  const style = getComputedStyle(element);
  if (style.visibility !== "visible") return [];
  if (style.display !== "contents" && !element.checkVisibility()) return [];
  const hasArea = (/** @type {DOMRect} */ box) => box.width > 0 && box.height > 0;
  const own = [...element.getClientRects()].filter(hasArea);
  if (own.length > 0) return own;
  // It has no size, yet its content may show: floats, or `display: contents`.
  const content = document.createRange();
  content.selectNodeContents(element);
  return [...content.getClientRects()].filter(hasArea);
}

/**
 * The small box that dresses up one form control, as a styled checkbox or a floating label does.
 * @param {Element} control
 */
function dressingOf(control) {
  const tallest = Math.max(64, 2 * control.getBoundingClientRect().height);
  const fits = (/** @type {Element} */ box) =>
    box !== document.body &&
    box.getBoundingClientRect().height <= tallest &&
    box.querySelectorAll(":is(input, select, textarea):not([type=hidden], [hidden], [aria-hidden=true])").length <= 1;
  return lineage(control).slice(1, 4).filter(fits);
}

/**
 * The shown elements on which a person would click to work `target`, the likeliest first.
 * @param {Element} target
 */
function surfacesOf(target) {
  const isShown = (/** @type {Element} */ element) => boxesOf(element).length > 0;
  const isFormControl =
    target instanceof HTMLInputElement ||
    target instanceof HTMLSelectElement ||
    target instanceof HTMLTextAreaElement;
  if (!isFormControl) return [target, ...(isUndrawable(target) ? labelsOf(target) : [])].filter(isShown);
  const mayBeUndrawn = ["checkbox", "radio", "file"].includes(target.type);
  if (!mayBeUndrawn && !isShown(target)) return [];
  return [target, ...(target.labels ?? []), ...dressingOf(target)].filter(isShown);
}

/**
 * How a click on `hit` relates to `target`: it works the target, it works another control
 * inside the target, or it goes elsewhere.
 * @param {Element | null} hit
 * @param {Element} target
 * @param {Element[]} surfaces
 * @returns {"direct" | "nested" | "elsewhere"}
 */
function judgeHit(hit, target, surfaces) {
  if (!hit) return "elsewhere";
  const line = lineage(hit);
  const depth = line.findIndex((element) => surfaces.includes(element));
  if (depth < 0) return passesClicksTo(target, hit) ? "direct" : "elsewhere";
  const between = line.slice(0, depth);
  const other = between.find((element) => element.matches(OPERABLE));
  if (line[depth] !== target) {
    const isLayer = between.some((element) => getComputedStyle(element).position === "fixed");
    return other || isLayer ? "elsewhere" : "direct";
  }
  const isWrapped = other?.textContent?.trim() === target.textContent?.trim();
  return !other || isWrapped ? "direct" : "nested";
}

/**
 * Text that ignores the pointer is clicked through, onto what holds it.
 * @param {Element} target
 * @param {Element} hit
 */
function passesClicksTo(target, hit) {
  if (target.matches(OPERABLE) || hit.contains(document.body)) return false;
  const listens = (/** @type {Element} */ it) => getComputedStyle(it).pointerEvents !== "none";
  return lineage(target).find(listens) === hit;
}

/**
 * Points spread over the part of `box` that is in the viewport.
 * @param {DOMRect} box
 * @returns {Point[]}
 */
function spotsIn(box) {
  const left = Math.max(box.left, 0);
  const top = Math.max(box.top, 0);
  const width = Math.min(box.right, innerWidth) - left;
  const height = Math.min(box.bottom, innerHeight) - top;
  if (width < 2 || height < 2) return [];
  return SPOTS.flatMap((down) =>
    SPOTS.map((across) => ({ x: left + width * across, y: top + height * down })),
  );
}

/**
 * Up to `wanted` points that reach `target`, and the first thing found in the way.
 * @param {Element} target
 * @param {Element[]} surfaces
 * @param {number} wanted
 */
function pointsOn(target, surfaces, wanted) {
  /** @type {Point[]} */
  const points = [];
  /** @type {Element | undefined} */
  let obstacle;
  const line = lineage(imagesOfAreas.get(target) ?? target);
  for (const surface of surfaces) {
    // A field's label or frame is no way round something that lies over the field itself.
    if (obstacle && !isUndrawable(target) && !target.matches("[role=combobox][readonly]")) break;
    for (const point of boxesOf(surface).slice(0, 8).flatMap(spotsIn)) {
      const hit = elementAt(point);
      const verdict = judgeHit(hit, target, surfaces);
      if (verdict === "direct") points.push(point);
      else if (hit && (!line.includes(hit) || isInert(target))) obstacle ??= hit;
      if (points.length === wanted) return { points, obstacle };
    }
    if (points.length > 0) break;
  }
  return { points, obstacle };
}

/** @param {Element} element */
function isInert(element) {
  const modal = document.querySelector(":modal");
  const line = lineage(element);
  return (modal !== null && !line.includes(modal)) || line.some((it) => it.hasAttribute("inert"));
}

/**
 * Maps points in a frame's viewport to the viewport of the document that holds the frame.
 * @param {HTMLElement} owner
 * @returns {(point: Point) => Point}
 */
function outOfFrame(owner) {
  let matrix = new DOMMatrix().scale(owner.currentCSSZoom ?? 1);
  for (const element of lineage(owner)) {
    const { rotate, scale, transform } = getComputedStyle(element);
    const [across, down = across] = scale === "none" ? [1] : scale.split(" ").map(Number);
    const own = new DOMMatrix().rotate(parseFloat(rotate) || 0).scale(across, down);
    matrix = own.multiply(new DOMMatrix(transform)).multiply(matrix);
  }
  // Whatever the transforms, the middle of the element stays the middle of its bounding box.
  const middle = middleOf(owner.getBoundingClientRect());
  const style = getComputedStyle(owner);
  const left = owner.clientLeft + parseFloat(style.paddingLeft) - owner.offsetWidth / 2;
  const top = owner.clientTop + parseFloat(style.paddingTop) - owner.offsetHeight / 2;
  return ({ x, y }) => ({
    x: middle.x + matrix.a * (x + left) + matrix.c * (y + top),
    y: middle.y + matrix.b * (x + left) + matrix.d * (y + top),
  });
}

/** @param {DOMRect} box */
function middleOf(box) {
  return { x: box.left + box.width / 2, y: box.top + box.height / 2 };
}
