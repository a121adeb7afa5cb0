// The survey that checks rely on: text as CSS shows it too, matches of a selector, and what is left unread.

/** @typedef {{ start: number, end: number }} Span */

const FEWEST_VIRTUAL_ROWS = 4;

class Reading extends Survey {
  /** @type {string[]} Runs beside `pieces`. */
  shownPieces = [];
  /** @type {{ selector: string, written: string, shown: string, has_area: boolean, span: Span }[]} */
  matches = [];
  /** @type {Box[]} Lists of which only a part is in the document. */
  partial = [];

  /**
   * @param {Element} root
   * @param {string[]} selectors
   */
  constructor(root, selectors) {
    super(root);
    this.selectors = selectors;
  }

  /** @type {Survey["contextWithin"]} */
  contextWithin(element, style, position, overflow, outer) {
    const context = super.contextWithin(element, style, position, overflow, outer);
    if (isErased(element, style)) context.transparent = true;
    return context;
  }

  /** @type {Survey["visitContent"]} */
  visitContent(element, tag, style, isShown, context) {
    const isOpenControl = this.controls.at(-1)?.element === element;
    const [first, start] = [this.pieces.length, isOpenControl ? this.clock : ++this.clock];
    const isRead = isShown && !context.inField && !CHILDLESS.has(tag);
    if (isRead) this.addGenerated(element, "::before");
    super.visitContent(element, tag, style, isShown, context);
    if (isRead) this.addGenerated(element, "::after");
    for (const selector of isShown ? this.selectors.filter((it) => element.matches(it)) : []) {
      const [written, shown] = [this.pieces, this.shownPieces].map((pieces) => pieces.slice(first).map((piece) => (piece === "\n" ? piece : piece.replace(/\s+/g, " "))).join("").replace(/ +/g, " "));
      const isOpenBox = this.box.element === element;
      // A block's span is its box, whose end is stamped later.
      const span = isOpenBox ? this.box : { start, end: ++this.clock };
      this.matches.push({ selector, written, shown, has_area: boxesOf(element).length > 0, span });
    }
  }

  /**
   * @param {Element} element
   * @param {string} pseudo
   */
  addGenerated(element, pseudo) {
    const text = generatedText(element, pseudo);
    if (!/[\p{L}\p{N}\p{Sc}]/u.test(text)) return;
    const style = styleOf(element, pseudo);
    if (style.visibility !== "visible" || style.opacity === "0" || isInkless(style)) return;
    this.keepApart();
    this.pieces.push("");
    this.shownPieces.push(transformText(text, style.textTransform, true));
    this.lineHolder ??= element;
  }

  /** @type {Survey["addPiece"]} */
  addPiece = (text, style) => {
    const startsWord = !/[\p{L}\p{N}]$/u.test(this.pieces.at(-1) ?? "");
    this.pieces.push(text);
    this.shownPieces.push(style ? transformText(text, style.textTransform, startsWord) : text);
  };

  shownLine() {
    return this.textFrom(this.lineStart, this.shownPieces);
  }

  /** @type {Survey["shape"]} */
  shape(box, aria, display) {
    if (declaresMore(box) || leavesRoomForMore(box)) this.partial.push(box);
    super.shape(box, aria, display);
  }
}

/** @param {Box} box */
function declaresMore({ element, children }) {
  const exceeds = (/** @type {string | null | undefined} */ total, /** @type {() => number} */ present) =>
    total === "-1" || (Number(total) > 0 && Number(total) > present());
  return (
    exceeds(element.getAttribute("aria-rowcount"), () => element.querySelectorAll("tr, [role=row]").length) ||
    exceeds(children?.[0].element.getAttribute("aria-setsize"), () => element.querySelectorAll("[aria-setsize]").length)
  );
}

/**
 * A virtual list keeps blank room for the rows that it hasn't drawn.
 * @param {Box} box
 */
function leavesRoomForMore({ element, children }) {
  if (!children || children.length < FEWEST_VIRTUAL_ROWS) return false;
  const build = buildOf(children[children.length >> 1].element).split(".")[0];
  const rows = children.filter((child) => child.tag === build);
  if (rows.length < FEWEST_VIRTUAL_ROWS) return false;
  const around = lineage(element).slice(0, 4);
  const pane = around.find((it) => it !== document.documentElement && it !== document.body && it.scrollHeight > it.clientHeight + 1 && getComputedStyle(it).overflowY !== "visible");
  const drawn = children.reduce((sum, child) => sum + child.element.getBoundingClientRect().height, 0);
  const isFar = (/** @type {number} */ extent, /** @type {number} */ view) => drawn >= view / 2 && extent - drawn > Math.max(view / 2, 100);
  if (pane) return isFar(pane.scrollHeight, pane.clientHeight) && blankIn(pane) > Math.max(pane.clientHeight / 2, 100);
  // When the page itself scrolls, only a size that a script has set tells a list from a tall column.
  const isSized = (/** @type {Element | null} */ it) => /(?:height|padding[a-z-]*): *[\d.e+]{4,}px/.test(it?.getAttribute("style") ?? "");
  const spacers = [element.firstElementChild, element.lastElementChild].filter((it) => !it?.textContent?.trim());
  const sized = around.slice(0, 3).find(isSized) ?? (spacers.some(isSized) ? element : null);
  return sized !== null && isFar(sized.scrollHeight, innerHeight) && blankIn(sized) > innerHeight / 2;
}

/**
 * The tallest stretch of an element's scrollable height that has neither text nor a picture.
 * @param {Element} element
 */
function blankIn(element) {
  const hasContent = (/** @type {Element} */ it) =>
    it.matches("img, svg, canvas, video, iframe, input, textarea, select") || [...it.childNodes].some((node) => node instanceof Text && node.data.trim());
  const boxes = elementsWithin(element).slice(1).filter(hasContent).flatMap(boxesOf).sort((a, b) => a.top - b.top);
  const top = element.getBoundingClientRect().top - element.scrollTop;
  let [reached, tallest] = [top, 0];
  for (const box of boxes) [tallest, reached] = [Math.max(tallest, box.top - reached), Math.max(reached, box.bottom)];
  return Math.max(tallest, top + element.scrollHeight - reached);
}

/** @param {string} selector */
function isSelector(selector) {
  try {
    document.createDocumentFragment().querySelector(selector);
    return true;
  } catch {
    return false;
  }
}

/**
 * @param {Lease} lease
 * @param {string[]} selectors
 */
function read(lease, selectors) {
  acceptLease(lease);
  const survey = new Reading(document.documentElement ?? document.createElement("html"), selectors);
  complete(survey);
  const spanOf = (/** @type {Span} */ { start, end }) => ({ start, end });
  return {
    lines: survey.lines.map(({ at, text, shown }) => [at, text, shown === text ? null : shown]),
    controls: survey.controls.filter((found) => found.role).map(({ at, element }) => [at, idOf(element)]),
    containers: survey.containers.map((box) => ({ kind: box.kind, label: labelOf(box), heading: box.heading?.text ?? "", span: spanOf(box) })),
    matches: survey.matches.map((match) => ({ ...match, span: spanOf(match.span) })),
    partial: survey.partial.map(spanOf),
    is_loading: document.readyState === "loading",
    frames: survey.frames.map(({ box }) => ({ id: frameIds.get(box.element), at: box.start, has_source: /^(?!about:|javascript:)./.test(box.element.getAttribute("src") ?? "") })),
    may_hide_roots: survey.likelyHosts.length + survey.possibleHosts.length > 0,
    next_id: nextId,
  };
}
