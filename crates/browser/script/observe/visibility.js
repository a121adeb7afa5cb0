// The ways in which CSS keeps an element that is laid out from being seen.

/** How far an ancestor's clipping reaches, since a positioned element may escape it. */
const CLIPS_NOTHING = 0;
const CLIPS_FLOW = 1;
const CLIPS_ABSOLUTE = 2;
const CLIPS_ALL = 3;

const TRANSPARENT_COLOUR = /^rgba\(.*, 0\)$|\/ 0\)$/;

/** @type {Record<string, WeakMap<Element, CSSStyleDeclaration>>} By pseudo-element. */
const styles = { "": new WeakMap(), "::before": new WeakMap(), "::after": new WeakMap() };

/**
 * A computed style is always current, and costs as much to make as three of its properties to read.
 * @param {Element} element
 */
function styleOf(element, pseudo = "") {
  const known = styles[pseudo];
  let style = known.get(element);
  if (!style) known.set(element, (style = getComputedStyle(element, pseudo)));
  return style;
}

/**
 * CSS makes a block of whatever it takes out of the flow.
 * @param {string} display
 */
function isAlwaysInFlow(display) {
  return display === "inline" || display === "table-cell" || display === "table-row" || display === "inline-block";
}

/**
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 * @param {string} position
 * @param {string} overflow
 * @param {number} inherited
 */
function clippingOf(element, style, position, overflow, inherited) {
  const isOutOfFlow = position === "absolute" || position === "fixed";
  const escapes = position === "fixed" ? CLIPS_ABSOLUTE : isOutOfFlow ? CLIPS_FLOW : CLIPS_NOTHING;
  if (inherited > escapes) return position === "static" ? inherited : Math.max(inherited, CLIPS_ABSOLUTE);
  if (position === "static" && overflow === "visible") return CLIPS_NOTHING;
  if (element === document.body || element === document.documentElement) return CLIPS_NOTHING;
  if (style.display === "contents") return CLIPS_NOTHING;

  const box = element.getBoundingClientRect();
  const isAway = position === "fixed" ? isOffScreen(box) : isOutOfFlow && isBanished(element, style);
  if (isAway || (isOutOfFlow && isCutAway(style))) return CLIPS_ALL;
  const isFlat = (box.width <= 1 && style.overflowX !== "visible") || (box.height <= 1 && style.overflowY !== "visible");
  if (isFlat && style.display !== "inline") return position === "static" ? CLIPS_FLOW : CLIPS_ABSOLUTE;
  return CLIPS_NOTHING;
}

/** @param {CSSStyleDeclaration} style */
function isCutAway(style) {
  const [top, right, bottom, left] = style.getPropertyValue("clip").match(/-?[\d.]+(?=px)/g)?.map(Number) ?? [];
  return bottom - top <= 1 || right - left <= 1 || /^(?:inset\((?:50|100)%\)|circle\(0(?:px|%)?[ )])/.test(style.clipPath);
}

/** @param {DOMRect} box */
function isOffScreen(box) {
  if (box.width === 0 || box.height === 0) return false;
  const { width = innerWidth, height = innerHeight } = visualViewport ?? {};
  return box.right <= 0 || box.bottom <= 0 || box.left >= width || box.top >= height;
}

/**
 * Whether it has been put beyond the page's top or leading edge, rather than scrolled there in a pane.
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 */
function isBanished(element, style) {
  const box = element.getBoundingClientRect();
  const isBeyond = (box.right + scrollX <= 0 && box.left < 0 && style.direction === "ltr") || (box.bottom + scrollY <= 0 && box.top < 0);
  const isScrolled = (/** @type {Element} */ it) => it !== document.scrollingElement && (it.scrollTop !== 0 || it.scrollLeft !== 0);
  return isBeyond && !lineage(element).some(isScrolled);
}

/**
 * Whether the text directly within an element is drawn so that nobody could read it.
 * @param {CSSStyleDeclaration} style
 */
function isInkless(style) {
  if (style.fontSize === "0px") return true;
  // Gradient lettering is transparent over a background that is clipped to it.
  const { color } = style;
  return color.endsWith(" 0)") && TRANSPARENT_COLOUR.test(color) && style.backgroundClip !== "text";
}

/**
 * The rarer ways, which cost too much to look for in anything but a check.
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 */
function isErased(element, style) {
  if (isCutAway(style) || style.filter.includes("opacity(0)")) return true;
  const isMoved = style.transform !== "none" || style.scale !== "none" || style.position === "relative";
  if (isMoved && isBanished(element, style)) return true;
  return /^matrix\((?:0, 0,|[^,]+, [^,]+, 0, 0,)/.test(style.transform) || /(?:^| )0(?: |$)/.test(style.scale) || parseFloat(style.textIndent) <= -999;
}

/**
 * @param {string} text
 * @param {string} transform
 * @param {boolean} startsWord
 */
function transformText(text, transform, startsWord) {
  if (transform === "uppercase") return text.toUpperCase();
  if (transform === "lowercase") return text.toLowerCase();
  if (transform !== "capitalize") return text;
  const raise = (/** @type {string} */ letter, /** @type {number} */ at) => (at > 0 || startsWord ? letter.toUpperCase() : letter);
  return text.replace(/(?<![\p{L}\p{N}\p{M}'’_])\p{L}/gu, raise);
}
