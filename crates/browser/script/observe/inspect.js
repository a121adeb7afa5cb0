// The document by its markup: the matches of a selector, and what an element holds.

/** @typedef {string | { frame: string }} MarkupPiece */

const UNREAD_TAGS = new Set("head script style template noscript svg canvas video audio object datalist".split(" "));
const MEANINGFUL_TAGS = new Set(
  "a b blockquote br caption code dd del dl dt em h1 h2 h3 h4 h5 h6 hr i li ol p pre s strong table tbody td tfoot th thead tr ul".split(" "),
);
/** Deeper tags are left out, and their text kept, since whatever reads the markup recurses on it. */
const DEEPEST_MARKUP = 60;

/**
 * @param {Lease} lease
 * @param {string} selector
 */
function select(lease, selector) {
  acceptLease(lease);
  const controls = new Set(observed?.controls.filter((found) => found.role).map((found) => found.element));
  // A file field is usually hidden behind a button, and can be given files all the same.
  const isShown = (/** @type {Element} */ it) =>
    controls.has(it) || it.matches("input[type=file]") || it.checkVisibility({ visibilityProperty: true });
  const matches = [document, ...(observed?.roots ?? [])].flatMap((root) => [...root.querySelectorAll(selector)]).filter(isShown);
  const found = matches.map((element) => {
    const control = matches.length === 1 ? controlMeantBy(element, controls) : undefined;
    return { element: idOf(element), control: control && idOf(control) };
  });
  return { found, next_id: nextId };
}

/**
 * @param {Element} element
 * @param {Set<Element>} controls
 */
function controlMeantBy(element, controls) {
  const around = lineage(element).map((it) => (it instanceof HTMLLabelElement && it.control) || it);
  const outer = around.find((it) => controls.has(it));
  if (outer) return outer;
  const inner = elementsWithin(element).filter((it) => controls.has(it));
  const wordsOf = (/** @type {Element} */ it) => squeeze(it.textContent ?? "");
  return inner.length === 1 && wordsOf(inner[0]) === wordsOf(element) ? inner[0] : undefined;
}

/**
 * @param {number | null} id The whole document for `null`.
 * @param {(element: Element) => MarkupPiece[]} read
 */
function piecesOf(id, read) {
  const element = id === null ? document.documentElement : elementWithId(id);
  return element?.isConnected ? read(element) : null;
}

/** @param {number | null} id */
function sourceOf(id) {
  return piecesOf(id, (element) => {
    // A copy in a document without a window loads nothing and runs nothing.
    const copy = document.implementation.createHTMLDocument().importNode(element, true);
    for (const it of [copy, ...copy.querySelectorAll("input")]) if (it.matches("[type=password i]")) it.removeAttribute("value");
    return [copy.outerHTML];
  });
}

/** @param {number | null} id */
function visibleTextOf(id) {
  return piecesOf(id, (element) => {
    const { lines, frames } = new Survey(element).run();
    const inner = frames.map(({ box }) => ({ at: box.start, piece: { frame: frameIds.get(box.element) ?? "" } }));
    const own = lines.map(({ at, text }) => ({ at, piece: `${text}\n` }));
    return [...own, ...inner].sort((a, b) => a.at - b.at).map(({ piece }) => piece);
  });
}

/** @param {number | null} id */
function visibleMarkupOf(id) {
  return piecesOf(id, (element) => {
    /** @type {MarkupPiece[]} */
    const pieces = [""];
    writeVisible(element, pieces, 0);
    return pieces;
  });
}

/** @param {string} text */
function escapeMarkup(text) {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll('"', "&quot;");
}

/**
 * @param {Element} element
 * @param {MarkupPiece[]} pieces Its last is a string, which is added to.
 * @param {number} depth
 */
function writeVisible(element, pieces, depth) {
  const put = (/** @type {string} */ markup) => (pieces[pieces.length - 1] += markup);
  const style = getComputedStyle(element);
  if (UNREAD_TAGS.has(element.localName) || style.display === "none" || style.opacity === "0") return;
  if (style.display !== "contents" && !element.checkVisibility()) return;
  if (clippingOf(element, style, style.position, style.overflow, CLIPS_NOTHING) === CLIPS_ALL) return;
  const isVisible = style.visibility === "visible" && !isInkless(style);
  const frame = frameIds.get(element);
  const whole = frame ? null : replacedMarkupOf(element);
  if (frame && isVisible) pieces.push({ frame }, "");
  if (whole && isVisible) put(` ${whole} `);
  if (frame || whole !== null) return;

  const tag = depth < DEEPEST_MARKUP ? tagFor(element, style) : "";
  const isLink = tag === "a" && element instanceof HTMLAnchorElement && /^(?:https?|mailto|tel):/.test(element.href);
  const gap = style.display === "inline" || style.display === "contents" ? "" : " ";
  const isClosed = element instanceof HTMLDetailsElement && !element.open;
  put(gap + (tag ? `<${tag}${isLink ? ` href="${escapeMarkup(element.href)}"` : ""}>` : ""));
  for (const child of drawnChildrenOf(element)) {
    if (child instanceof Element) writeVisible(child, pieces, depth + (tag ? 1 : 0));
    else if (child instanceof Text && isVisible && !isClosed) put(escapeMarkup(child.data));
  }
  put((tag && tag !== "br" ? `</${tag}>` : "") + gap);
}

/**
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 */
function tagFor(element, style) {
  if (MEANINGFUL_TAGS.has(element.localName)) return element.localName;
  // An old price that is struck out must not read as the price.
  if (style.textDecorationLine.includes("line-through")) return "del";
  return /^(?:inline|contents)/.test(style.display) ? "" : "div";
}

/**
 * What stands for a picture or a field. `null` for an element whose children speak for it.
 * @param {Element} element
 */
function replacedMarkupOf(element) {
  if (element instanceof HTMLImageElement) {
    const source = element.currentSrc.startsWith("http") ? element.currentSrc : "";
    return element.alt && `<img alt="${escapeMarkup(element.alt)}" src="${escapeMarkup(source)}">`;
  }
  if (element instanceof HTMLSelectElement) return escapeMarkup([...element.selectedOptions].map((it) => it.label).join(", "));
  if (element instanceof HTMLTextAreaElement) return escapeMarkup(element.value);
  if (!(element instanceof HTMLInputElement)) return null;
  if (element.type === "checkbox" || element.type === "radio") return element.checked ? "☑" : "☐";
  return element.type === "password" || /password/.test(element.autocomplete) ? "" : escapeMarkup(element.value);
}
