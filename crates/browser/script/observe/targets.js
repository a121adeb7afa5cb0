// Decides which elements a person could work: those without a role, and those that are not plainly drawn.

const POINTING_CURSORS = new Set(["pointer", "grab", "move"]);
const NEVER_CLICKABLE = new Set("html body main form table tbody thead ul ol dialog iframe details slot".split(" "));
const MOST_LINES_IN_A_TARGET = 12;
const OPTION_CLASS = /(?:^|\s)[\w-]*(?:select|dropdown|autocomplete)[\w-]*[_-]option(?:\s|$)/;

/**
 * The role of an element, or `clickable` for one that may turn out to be a control. Updates `context`.
 * @param {Element} element
 * @param {string} tag
 * @param {string} aria
 * @param {Context} context
 * @param {Context} outer
 */
function roleInWalk(element, tag, aria, context, outer) {
  const role = controlRoleOf(element, tag, aria);
  if (role) {
    const takesText = FIELD_ROLES.has(role) && role !== "listbox" && role !== "slider";
    if (takesText) context.inField = true;
    context.inControl = role !== "listbox";
    // What is within an editor or a drop-down's face is its content, unless it is a field itself.
    const isContent = outer.inField && tag !== "input" && tag !== "textarea" && (takesText || role === "link");
    return isContent ? undefined : role;
  }
  if (NEVER_CLICKABLE.has(tag)) return undefined;
  if (tag === "label" && element instanceof HTMLLabelElement && element.control) {
    context.inControl = true;
    return undefined;
  }
  const startsPointing = context.cursor !== outer.cursor && POINTING_CURSORS.has(context.cursor);
  const invites = startsPointing || element.hasAttributes() && element.getAttribute("draggable") === "true";
  if (!pointerListeners.has(element) && !((invites || isSortable(element)) && !outer.inControl)) return undefined;
  return impliedRoleOf(element);
}

/** @param {Element} element One that declares no role. */
function impliedRoleOf(element) {
  return OPTION_CLASS.test(element.getAttribute("class") ?? "") ? "option" : "clickable";
}

/**
 * A row or a menu entry is not labelled by the buttons in it, and a drop-down's face speaks for its field.
 * @param {Found} outer
 * @param {Found[]} inner
 */
function shareText(outer, inner) {
  // A drawn box around a real one is the same box.
  if (TOGGLE_ROLES.has(outer.role ?? "") && !outer.text && inner.some((it) => TOGGLE_ROLES.has(it.role ?? ""))) outer.role = undefined;
  if (!["clickable", "menuitem", "treeitem"].includes(outer.role ?? "")) return;
  const fields = inner.filter((it) => FIELD_ROLES.has(it.role ?? ""));
  if (outer.role === "clickable" && fields.length === 1 && fields[0].role === "combobox" && outer.element.localName !== "tr") {
    fields[0].face ??= outer.text;
  }
  outer.wholeText = outer.text;
  for (const { role, text } of inner.toReversed()) {
    const at = role && text ? outer.text.lastIndexOf(text) : -1;
    if (at > 0) outer.text = squeeze(outer.text.slice(0, at) + outer.text.slice(at + text.length));
  }
}

/**
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 * @param {boolean} isVisible
 * @param {Context} context
 * @param {Context} outer
 */
function isOperable(element, style, isVisible, context, outer) {
  // A drawn switch may keep a hidden twin, only to be sent with its form.
  if (context.transparent && element.matches(":is([role=checkbox], [role=radio], [role=switch]) + input[aria-hidden=true]")) return false;
  // What is merely transparent may show under the pointer, as the buttons of a row do.
  const isDrawn = isVisible && context.clipping === CLIPS_NOTHING;
  if (isDrawn && !(context.transparent && style.pointerEvents === "none")) return true;
  return isDressed(element) || (outer.clipping === CLIPS_NOTHING && !outer.transparent && isVisible && isUndrawable(element));
}

/**
 * Pages hide these, since they can't be styled, and draw something else in their place.
 * @param {Element} element
 */
function isUndrawable(element) {
  if (element instanceof HTMLButtonElement) return TOGGLE_ROLES.has(ariaRoleOf(element));
  return element instanceof HTMLInputElement && ["checkbox", "radio", "file"].includes(element.type);
}

/** @param {Element} element */
function isDressed(element) {
  const isSeen = (/** @type {Element} */ label) =>
    label.checkVisibility({ visibilityProperty: true, opacityProperty: true }) && boxesOf(label).length > 0;
  return isUndrawable(element) && labelsOf(element).some(isSeen);
}

/**
 * Whether an element without a role is itself the thing to click, and doesn't just listen for others.
 * @param {Survey} survey
 * @param {Found} found
 * @param {number} firstPiece
 * @param {number} firstInner
 */
function isTarget(survey, found, firstPiece, firstInner) {
  const { element, context } = found;
  if (survey.lines.length - found.line > MOST_LINES_IN_A_TARGET || survey.controls.length - firstInner > 8) return false;
  const { width, height } = element.getBoundingClientRect();
  const isBackdrop = width * height > 0.6 * innerWidth * innerHeight && !element.matches("canvas, :has(> canvas)");
  const isTitle = element.matches("[role$=dialog] :is(h1, h2):first-child");
  if (width * height === 0 || isBackdrop || isTitle) return false;
  if (element.getAttribute("draggable") === "true" || isSortable(element)) return true;
  const inner = survey.controls.slice(firstInner).filter((it) => it.role);
  if (inner.length === 0) return true;
  const bare = (/** @type {string} */ text) => text.replace(/\s/g, "").length;
  const addsText = bare(survey.textFrom(firstPiece)) > inner.reduce((sum, it) => sum + bare(it.text), 0);
  const isItem = element.localName === "tr" || element.localName === "li";
  return addsText && (POINTING_CURSORS.has(context.cursor) || isItem);
}
