// Finds the containers that markup doesn't declare: what a heading heads, rows built alike, panes and layers.

const TITLE_TAGS = new Set(["legend", "caption", "summary"]);
const HEADER_CLASS = /head|title|toolbar/i;
const ITEM_CLASS = /(?:(?:^|[\s_-])(?:item|card|tile|entry|result|record)|\w[_-]row)(?:\s|$)/i;
const LAYER_CLASS = /modal|dialog|pop-?up|popover|overlay|consent|cookie|drawer|lightbox/i;
const LAYOUT_TAGS = new Set("td th tbody thead tfoot body html main dd dt label button p".split(" "));
const MOST_LINES_IN_A_ROW = 40;
const LOWEST_RANK = 7;

/** @param {Box} box */
function sizeOf(box) {
  return box.endLine - box.firstLine + box.endControl - box.firstControl;
}

/**
 * @param {Survey} survey
 * @param {Box} box
 * @param {CSSStyleDeclaration} style
 */
function noteScrolling(survey, box, style) {
  const { element } = box;
  if (!/auto|scroll/.test(style.overflowY) || CHILDLESS.has(box.tag) || box.tag === "html") return;
  // The overflow of the body is the viewport's, unless the root has one of its own.
  if (box.tag === "body" && getComputedStyle(document.documentElement).overflow === "visible") return;
  const max = element.scrollHeight - element.clientHeight;
  if (max < 2) return;
  box.scroll = { top: element.scrollTop, max };
  survey.promote(box, box.kind ?? "pane");
}

/**
 * Called for each box once its children are known.
 * @param {Survey} survey
 * @param {Box} box
 * @param {string} aria
 * @param {string} display
 */
function shapeBox(survey, box, aria, display) {
  const { tag, children } = box;
  const isHeading = aria === "heading" || TEXT_TAGS.get(tag) === "heading";
  if ((isHeading || TITLE_TAGS.has(tag)) && box.endLine > box.firstLine) {
    const text = survey.lines.slice(box.firstLine, box.endLine).map((line) => line.text).join(" ");
    const rank = isHeading ? Number(box.element.getAttribute("aria-level") ?? tag[1]) || 2 : LOWEST_RANK;
    box.title = { text, rank };
  } else if (children) {
    placeTitles(survey, box, children, display);
    if (tag !== "tr" && tag !== "tbody" && box.kind !== "menu") findRows(survey, children);
  }
  box.children = null;
}

/**
 * Gives each heading among `children` to the box or run that it heads, or passes it outwards.
 * @param {Survey} survey
 * @param {Box} box
 * @param {Box[]} children
 * @param {string} display
 */
function placeTitles(survey, box, children, display) {
  const first = children.find((child) => child.title);
  if (!first?.title) {
    // A card or a dialog often keeps its heading and its content in an inner wrapper.
    const inner = children[0];
    const isWrapper = inner.firstLine === box.firstLine && (!inner.kind || inner.kind === "section" || inner.kind === "form");
    const headed = children.filter((child) => child.heading);
    if (headed.length !== 1) return;
    if (isWrapper && headed[0] === inner) box.heading = inner.heading;
    // The lone line of a basket: columns side by side, one of them with a heading.
    const isStrip = !box.kind && children.length > 2 && box.endLine - box.firstLine <= 12 && isSideBySide(box, display);
    if (isStrip && headed[0].kind === "section" && sizeOf(headed[0]) <= 5) {
      box.heading = headed[0].heading;
      survey.promote(box, "card");
    }
    return;
  }
  const { title } = first;
  const ends = (/** @type {Box} */ next, /** @type {Title} */ above) => {
    const other = next.title ?? (next.kind === "section" ? next.heading : null);
    return other !== null && other.rank <= above.rank;
  };
  const leads = first.firstLine - box.firstLine <= 2;
  const hasRival = children.some((child) => child.start > first.start && ends(child, title));
  const isOwner = leads && (!hasRival || title.rank === LOWEST_RANK);
  if (isOwner && isHeader(box, first, display)) {
    box.title = title;
    return;
  }
  if (isOwner) {
    box.heading = title;
    if (!box.kind || box.kind === "pane") survey.promote(box, "section");
  } else if (leads && (box.kind === "dialog" || box.kind === "card")) box.heading = title;

  if (box.tag === "tr") return;
  children.forEach((child, index) => {
    if (!child.title || (isOwner && child === first)) return;
    let after = index + 1;
    while (after < children.length && !ends(children[after], child.title)) after++;
    const next = children[after];
    const [end, endLine, endControl] = next ? [next.start - 0.75, next.firstLine, next.firstControl] : [box.end - 0.25, box.endLine, box.endControl];
    const run = { ...child, kind: "section", start: child.start - 0.5, end, endLine, endControl, heading: child.title };
    survey.containers.push(run);
  });
}

/**
 * Whether a box is only the top of something: a heading, with perhaps a subtitle and some buttons.
 * @param {Box} box
 * @param {Box} titled
 * @param {string} display
 */
function isHeader(box, titled, display) {
  if ((box.kind && box.kind !== "navigation") || box.tag === "body") return false;
  const extra = sizeOf(box) - sizeOf(titled);
  if (box.endLine === titled.endLine && (box.tag === "a" || box.endControl === titled.endControl)) return true;
  if (extra > 8 || box.kind) return false;
  const classes = box.element.getAttribute("class") ?? "";
  if (box.tag === "header" || box.tag === "hgroup" || HEADER_CLASS.test(classes)) return true;
  return isSideBySide(box, display) && !ITEM_CLASS.test(classes) && !isAlike(box.element, box.element.nextElementSibling) && !isAlike(box.element, box.element.previousElementSibling);
}

/**
 * @param {Box} box
 * @param {string} display
 */
function isSideBySide(box, display) {
  return display === "flex" && getComputedStyle(box.element).flexDirection === "row";
}

/** @param {Element | null} element */
function buildOf(element) {
  const outline = (/** @type {Element | null | undefined} */ it) => (it ? `${it.localName}.${it.classList[0] ?? ""}` : "");
  const first = element?.firstElementChild;
  return `${outline(element)} ${outline(first)} ${element?.classList.length ? "" : outline(first?.nextElementSibling)}`;
}

/**
 * @param {Element} element
 * @param {Element | null} other
 */
function isAlike(element, other) {
  return buildOf(element) === buildOf(other);
}

/**
 * @param {Survey} survey
 * @param {Box[]} siblings
 */
function findRows(survey, siblings) {
  const mayBeRow = (/** @type {Box} */ box) =>
    (!box.kind || (box.kind === "section" && box.tag === "div")) &&
    !box.title &&
    (box.tag === "p" || !LAYOUT_TAGS.has(box.tag)) &&
    box.endLine > box.firstLine &&
    box.endLine - box.firstLine <= MOST_LINES_IN_A_ROW;
  for (const alike of Map.groupBy(siblings.filter(mayBeRow), (box) => buildOf(box.element)).values()) {
    const { element, tag } = alike[0];
    if (tag === "p" && !repeatsControl(survey, alike)) continue;
    const isItem = ITEM_CLASS.test(element.getAttribute("class") ?? "") || element.hasAttribute("data-id");
    const hasParts = alike.some((box) => sizeOf(box) > 1) || element.childElementCount > 1;
    if (!isItem && !(alike.length > 1 && hasParts)) continue;
    const [one, two] = alike.slice(0, 2).map((box) => box.element.getBoundingClientRect());
    const isLevel = two !== undefined && Math.abs(one.top - two.top) < one.height / 2;
    const mayBeCells = !hasParts || (isLevel && !repeatsControl(survey, alike.filter((box) => box.endLine - box.firstLine > 1)));
    for (const box of alike) {
      survey.promote(box, box.heading ? "card" : "row");
      box.inferred = !box.heading && mayBeCells;
    }
  }
}

/**
 * The cells of a row differ, but cards side by side each have their own "Buy".
 * @param {Survey} survey
 * @param {Box[]} boxes
 */
function repeatsControl({ controls }, boxes) {
  const keyOf = (/** @type {Found} */ it) => it.text || `${it.role} ${it.element.getAttribute("class")}`;
  const pressed = (/** @type {Box} */ box) => controls.slice(box.firstControl, box.endControl).filter((it) => it.role && !FIELD_ROLES.has(it.role) && !TOGGLE_ROLES.has(it.role));
  const keys = boxes.flatMap((box) => [...new Set(pressed(box).map(keyOf))]);
  return new Set(keys).size < keys.length;
}

/** @param {Element} element */
function coversViewport(element) {
  const { width, height } = element.getBoundingClientRect();
  return width >= 0.9 * innerWidth && height >= 0.9 * innerHeight;
}

/**
 * A drawer that the page has made room for is its side bar.
 * @param {Element} element
 */
function isDocked(element) {
  const { width, height } = element.getBoundingClientRect();
  const room = element.parentElement?.getBoundingClientRect();
  return room !== undefined && height >= 0.9 * innerHeight && width < 0.5 * innerWidth && Math.abs(room.width - width) < 2;
}

/** @param {Element} element */
function isOnTop(element) {
  const hit = elementAt(middleOf(element.getBoundingClientRect()));
  return hit !== null && lineage(hit).includes(element);
}

/**
 * Makes dialogs of the layers that lie over the page, and returns the one that shuts out all else.
 * @param {Survey} survey
 */
function findModal(survey) {
  const dialogs = survey.containers.filter((box) => box.kind === "dialog");
  const isVeil = (/** @type {Box} */ { element, firstLine, endLine }) => {
    if (!coversViewport(element) || endLine - firstLine === survey.lines.length) return false;
    // An app's shell is fixed too, but nothing lies beneath it.
    const stack = document.elementsFromPoint(2, innerHeight / 2);
    const isTinted = getComputedStyle(element).backgroundColor.startsWith("rgba") && !TRANSPARENT_COLOUR.test(getComputedStyle(element).backgroundColor);
    return stack.length > 0 && lineage(stack[0]).includes(element) && (firstLine === endLine || isTinted || LAYER_CLASS.test(identifiersOf(element)));
  };
  const veil = survey.layers.find(isVeil);
  for (const layer of survey.layers) {
    const overlaps = (/** @type {Box} */ other) => other.start < layer.end && layer.start < other.end;
    if (layer.endLine === layer.firstLine || dialogs.some(overlaps) || ["menu", "navigation", "list"].includes(layer.kind ?? "")) continue;
    const isNamed = layer.endControl > layer.firstControl && LAYER_CLASS.test(identifiersOf(layer.element)) && !isDocked(layer.element);
    if (layer === veil || isNamed || (veil && isOnTop(layer.element))) {
      survey.promote(layer, "dialog");
      dialogs.push(layer);
    }
  }
  const isDeclared = (/** @type {Box} */ box) => box.element.matches(":modal, [aria-modal=true]");
  const modals = dialogs.filter((box) => sizeOf(box) > 0 && (isDeclared(box) || (veil && isOnTop(box.element))));
  const modal = modals.findLast((box) => isOnTop(box.element)) ?? modals.at(-1);
  if (modal) modal.modal = true;
  return modal;
}

/**
 * Puts the containers in reading order, and tells each of them, and each item, what holds it.
 * @param {Survey} survey
 */
function nestContainers(survey) {
  /** @type {Box[]} */
  const kept = [];
  /** @type {Box | undefined} */
  let open;
  for (const box of survey.containers.sort((a, b) => a.start - b.start)) {
    while (open && open.end < box.start) open = open.parent;
    if (sizeOf(box) === 0 && box.kind === "row") continue;
    if (open?.kind === "card" || open?.kind === "dialog") open.heading ??= box.heading;
    // Side by side within a row, they are its cells.
    if (box.inferred && (open?.kind === "row" || open?.kind === "card")) continue;
    const isInnerWrapper = box.kind === "section" && box.tag === "div" && box.heading && box.heading === open?.heading;
    if (isInnerWrapper && !box.scroll && (open?.kind === "card" || open?.kind === "dialog" || open?.kind === "row")) continue;
    box.parent = open;
    box.index = kept.push(box) - 1;
    open = box;
  }
  survey.containers = kept;
  for (const items of [survey.lines, survey.controls, survey.hidden]) {
    let next = 0;
    open = undefined;
    for (const item of items) {
      while (next < kept.length && kept[next].start < item.at) open = kept[next++];
      while (open && open.end < item.at) open = open.parent;
      item.box = open;
    }
  }
}

/** @param {Box} box */
function labelOf({ element, kind, heading, start }) {
  const isRun = !Number.isInteger(start);
  const declared = !isRun && kind !== "frame" && element.hasAttributes() && squeeze(authoredName(element, { subject: element, hiddenCounts: false, referenced: false }));
  return declared || heading?.text || "";
}
