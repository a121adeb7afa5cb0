// The survey that extraction relies on: visible text with the elements around it and the way it is drawn.

const KEPT_EMPTY = "td, th, img, iframe, [role=cell], [role=gridcell], [role=columnheader]";
const LAYOUT_HINTS = ["id", "itemprop", "data-testid", "data-field", "data-label"];
/** The text of a larger element is not kept for comparing, since no record is that long. */
const MOST_PARTS_COMPARED = 2000;
/** In CSS pixels, around a crop. */
const CROP_MARGIN = 4;

/** @type {WeakMap<Element, string | null>} */
let textsAsLaidOut = new WeakMap();

class Layout extends Reading {
  /** @type {unknown[]} The starts and ends of elements, runs of text and line breaks, in reading order. */
  parts = [];
  /** @type {Map<Element, Record<string, unknown>>} */
  described = new Map();
  isStruck = false;
  isRaised = false;
  /** How far the panes around the element in hand have been scrolled. */
  scrolled = scrollY;

  /** @type {Survey["visitContent"]} */
  visitContent(element, tag, style, isShown, context) {
    const { isStruck, isRaised, scrolled } = this;
    const first = this.parts.push(null);
    this.isStruck ||= style.textDecorationLine.includes("line-through") || tag === "del" || tag === "s";
    this.isRaised ||= style.verticalAlign === "super";
    if (element !== document.scrollingElement) this.scrolled += element.scrollTop;
    super.visitContent(element, tag, style, isShown, context);
    Object.assign(this, { isStruck, isRaised, scrolled });

    if (this.parts.length === first && !(isShown && element.matches(KEPT_EMPTY))) return void this.parts.pop();
    const description = describeBox(element, tag, style, scrolled);
    this.described.set(element, description);
    this.parts[first - 1] = { open: description };
    if (frameIds.has(element)) this.parts.push({ frame: frameIds.get(element) });
    if (this.parts.push("close") - first < MOST_PARTS_COMPARED) textsAsLaidOut.set(element, element.textContent);
  }

  /** @type {Reading["addGenerated"]} */
  addGenerated(element, pseudo) {
    const before = this.shownPieces.length;
    super.addGenerated(element, pseudo);
    if (this.shownPieces.length > before) this.addRun(this.shownPieces[before], getComputedStyle(element, pseudo));
  }

  /** @type {Survey["addPiece"]} */
  addPiece = (text, style) => {
    this.pieces.push(text);
    this.shownPieces.push(text);
    if (style) this.addRun(text, style);
    else this.parts.push(text === "\n" ? "break" : "space");
  };

  /**
   * @param {string} text
   * @param {CSSStyleDeclaration} style
   */
  addRun(text, style) {
    const [size, is_bold] = [parseFloat(style.fontSize), Number(style.fontWeight) >= 600];
    this.parts.push({ run: { text, size, is_bold, is_struck: this.isStruck, is_raised: this.isRaised } });
  }
}

/**
 * @param {Element} element
 * @param {string} tag
 * @param {CSSStyleDeclaration} style
 * @param {number} scrolled
 * @returns {Record<string, unknown>}
 */
function describeBox(element, tag, style, scrolled) {
  const cell = /** @type {HTMLTableCellElement} */ (element);
  const image = /** @type {HTMLImageElement} */ (element);
  return {
    handle: idOf(element),
    tag,
    role: element.getAttribute("role") ?? undefined,
    classes: element.getAttribute("class") ?? undefined,
    hints: LAYOUT_HINTS.flatMap((name) => element.getAttribute(name) ?? []).join(" ") || undefined,
    label: element.getAttribute("aria-label") ?? element.getAttribute("alt") ?? undefined,
    address: tag === "a" ? destinationOf(element) : tag === "img" ? image.currentSrc || image.src : undefined,
    columns: cell.colSpan,
    rows: cell.rowSpan,
    top: element.getBoundingClientRect().top + scrolled,
    is_fixed: style.position === "fixed" || undefined,
  };
}

/** @param {Lease} lease */
function layout(lease) {
  acceptLease(lease);
  textsAsLaidOut = new WeakMap();
  const survey = new Layout(document.documentElement ?? document.createElement("html"), []);
  complete(survey);
  for (const { element } of survey.partial) Object.assign(survey.described.get(element) ?? {}, { is_partial: true });
  return {
    parts: survey.parts,
    language: document.documentElement?.lang ?? "",
    may_hide_roots: survey.likelyHosts.length + survey.possibleHosts.length > 0,
    next_id: nextId,
  };
}

/**
 * The elements of an area, unless one has gone or says something else by now.
 * @param {number[]} ids
 */
function unchangedElements(ids) {
  const isSame = (/** @type {Element} */ it) => it.isConnected && (textsAsLaidOut.get(it) ?? it.textContent) === it.textContent;
  const elements = ids.flatMap((id) => elementWithId(id) ?? []).filter(isSame);
  return elements.length === ids.length ? elements : [];
}

/**
 * The part of an area that its panes and the window show, and whether that is all of it.
 * @param {Element[]} elements
 */
function shownPartOf(elements) {
  const boxes = elements.flatMap(boxesOf);
  const edge = (/** @type {"left" | "top" | "right" | "bottom"} */ side) => boxes.map((box) => box[side]);
  const whole = [Math.min(...edge("left")), Math.min(...edge("top")), Math.max(...edge("right")), Math.max(...edge("bottom"))];
  let [left, top, right, bottom] = whole;
  const panes = lineage(elements[0]).slice(1).filter(isClippingPane).map((pane) => pane.getBoundingClientRect());
  for (const pane of [...panes, new DOMRect(0, 0, innerWidth, innerHeight)]) {
    [left, top, right, bottom] = [Math.max(left, pane.left), Math.max(top, pane.top), Math.min(right, pane.right), Math.min(bottom, pane.bottom)];
  }
  const isWhole = [left, top, right, bottom].every((side, index) => Math.abs(side - whole[index]) <= 1);
  return { box: right > left && bottom > top ? [left, top, right - left, bottom - top] : null, isWhole, height: whole[3] - whole[1] };
}

/** @param {Element} element */
function isClippingPane(element) {
  return element !== document.body && element !== document.documentElement && getComputedStyle(element).overflow !== "visible";
}

/**
 * Brings the first area into view, and gives its box and those of the next that are wholly in view with it.
 * @param {number[][]} areas
 */
async function showAreas(areas) {
  const first = unchangedElements(areas[0]);
  if (first.length === 0) return [];
  const { isWhole, height } = shownPartOf(first);
  if (!isWhole || window !== top) {
    const block = height > innerHeight / 2 ? "start" : "center";
    first[0].scrollIntoView({ block, inline: "nearest", behavior: "instant" });
    await nextPaint();
    await nextPaint();
  }
  const boxes = [];
  for (const elements of areas.map(unchangedElements)) {
    const shown = elements.length > 0 ? shownPartOf(elements) : null;
    if (!shown?.box || (boxes.length > 0 && !shown.isWhole)) break;
    boxes.push(shown.box);
  }
  return boxes;
}

/** @param {number[][]} areas */
function countUnchanged(areas) {
  const changed = areas.findIndex((ids) => unchangedElements(ids).length === 0);
  return changed < 0 ? areas.length : changed;
}

/**
 * Where a frame's own viewport begins.
 * @param {Element} owner
 */
function cornerOf(owner) {
  const [box, style] = [owner.getBoundingClientRect(), getComputedStyle(owner)];
  return [box.left + owner.clientLeft + parseFloat(style.paddingLeft), box.top + owner.clientTop + parseFloat(style.paddingTop)];
}

/**
 * Cuts boxes out of a picture of the viewport. One that is outside the picture ends the list.
 * @param {string} picture Base64.
 * @param {number[][]} boxes
 */
async function cutOut(picture, boxes) {
  const bitmap = await createImageBitmap(new Blob([Uint8Array.from(atob(picture), (byte) => byte.charCodeAt(0))]));
  const canvas = /** @type {HTMLCanvasElement} */ (document.createElementNS("http://www.w3.org/1999/xhtml", "canvas"));
  const scale = bitmap.width / innerWidth;
  const crops = [];
  for (const [x, y, width, height] of boxes) {
    if (crops.length > 0 && (y < -1 || y + height > innerHeight + 1)) break;
    const [left, upper] = [x, y].map((side) => Math.max(0, side - CROP_MARGIN) * scale);
    const [right, lower] = [Math.min(innerWidth, x + width + CROP_MARGIN) * scale, Math.min(innerHeight, y + height + CROP_MARGIN) * scale];
    if (right - left < 1 || lower - upper < 1) break;
    [canvas.width, canvas.height] = [right - left, lower - upper];
    canvas.getContext("2d", { willReadFrequently: true })?.drawImage(bitmap, -Math.round(left), -Math.round(upper));
    crops.push(canvas.toDataURL("image/jpeg", 0.85).split(",")[1]);
  }
  bitmap.close();
  return crops;
}

/**
 * Scrolls on, to that element if it is further down, or else by most of a screen. Answers whether anything moved.
 * @param {number | null} id
 */
async function scrollPast(id) {
  const anchor = id === null ? undefined : elementWithId(id);
  const inner = anchor ? lineage(anchor).filter(isClippingPane) : (surveyed?.containers ?? []).filter((box) => box.scroll).map((box) => box.element);
  for (const pane of [inner, document.scrollingElement ?? []].flat().filter(canScroll)) {
    const before = pane.scrollTop;
    const upperEdge = pane === document.scrollingElement ? 0 : pane.getBoundingClientRect().top;
    const distance = Math.max((anchor?.getBoundingClientRect().top ?? 0) - upperEdge, 0.8 * pane.clientHeight);
    pane.scrollBy({ top: distance, behavior: "instant" });
    if (pane.scrollTop === before) continue;
    await nextPaint();
    return true;
  }
  return false;
}
