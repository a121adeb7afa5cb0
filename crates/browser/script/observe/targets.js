// Decides which elements a person could work: those without a role, and those that are not plainly drawn.

const POINTING_CURSORS = new Set(["pointer", "grab", "move"]);
const NEVER_CLICKABLE = new Set("html body main form table tbody thead ul ol dialog iframe details slot".split(" "));
const MOST_LINES_IN_A_TARGET = 12;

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
  return pointerListeners.has(element) || ((invites || isSortable(element)) && !outer.inControl) ? "clickable" : undefined;
}

/**
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 * @param {boolean} isVisible
 * @param {Context} context
 * @param {Context} outer
 */
function isOperable(element, style, isVisible, context, outer) {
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
  if (width * height === 0 || isBackdrop) return false;
  if (element.getAttribute("draggable") === "true" || isSortable(element)) return true;
  const inner = survey.controls.slice(firstInner).filter((it) => it.role);
  if (inner.length === 0) return true;
  const bare = (/** @type {string} */ text) => text.replace(/\s/g, "").length;
  const addsText = bare(survey.textFrom(firstPiece)) > inner.reduce((sum, it) => sum + bare(it.text), 0);
  const isItem = element.localName === "tr" || element.localName === "li";
  return addsText && (POINTING_CURSORS.has(context.cursor) || isItem);
}
