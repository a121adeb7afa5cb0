// Turns a survey into one frame's part of an observation.

/** @type {Survey | undefined} The one behind the latest observation. */
let observed;
/** @type {Survey | undefined} The latest of any kind. */
let surveyed;

/** @param {Survey} survey */
function complete(survey) {
  surveyed = survey.run();
  const modal = findModal(survey);
  nestContainers(survey);
  return modal;
}

/**
 * @param {Element} element
 * @param {Context} context
 * @param {number} at
 * @param {Box | undefined} modal
 */
function isShutOut(element, context, at, modal) {
  if (context.inert) return true;
  if (!modal || (modal.start <= at && at < modal.end)) return false;
  // The list of a drop-down in a dialog is often put at the end of the body, over the dialog.
  const popup = context.lifted ? lineage(element).find(isLifted) : undefined;
  return !popup || popup.contains(modal.element) || !(isOnTop(element) || isOnTop(popup));
}

/**
 * A figure that can be clicked, or one of several alike in a row, as in a timetable.
 * @param {Found[]} controls
 * @param {number} index
 */
function isKnownByColumn(controls, index) {
  const { text, box } = controls[index];
  const isTwin = (/** @type {Found | undefined} */ other) => other?.text === text && other.box === box;
  if (!text || box?.kind !== "row") return false;
  return !/\p{L}/u.test(text) || isTwin(controls[index - 1]) || isTwin(controls[index + 1]) || isInGrid(controls[index].element);
}

/**
 * Its row has a heading, as well as its column.
 * @param {Element} element
 */
function isInGrid(element) {
  return element.parentElement?.localName === "td" && element.parentElement.parentElement?.firstElementChild?.localName === "th";
}

/**
 * @param {Survey} survey
 * @param {Box | undefined} modal
 */
function reportControls(survey, modal) {
  const forms = new Map(survey.containers.filter((box) => box.kind === "form").map((box) => [box.element, box.index]));
  const focused = focusedElement();
  const [left, top] = [scrollX, scrollY];
  columnHeadings.clear();
  /** @type {Record<string, unknown>[]} */
  const controls = [];
  survey.controls.forEach((found, index) => {
    const { element, role, context } = found;
    if (!role) return;
    const control = describeControl(element, role, found.text);
    control.id = idOf(element);
    control.caption = captionOf(survey, index, control.name) || undefined;
    if (isKnownByColumn(survey.controls, index)) control.description ??= columnHeadingOf(element) || undefined;
    if (found.face && found.face !== control.caption) control.description ??= found.face;
    if (context.kind === "term" && !TOGGLE_ROLES.has(role) && !FIELD_ROLES.has(role)) control.column_order = columnOrderOf(element);
    control.container = found.box?.index;
    control.line = found.line;
    if (element === focused) control.focused = true;
    if (context.disabled) control.disabled = true;
    const invitesDrag = context.cursor === "grab" || context.cursor === "move";
    if (invitesDrag || (role === "clickable" && isSortable(element))) control.draggable = true;
    if (isShutOut(element, context, found.at, modal)) control.inert = true;
    if (forms.size > 0) {
      const ownership = ownershipOf(element);
      control.form = ownership ? forms.get(ownership.form) : enclosing(found.box, ["form"])?.index;
      if (ownership?.submits) control.submits = true;
    }
    const drawn = isUndrawable(element) && !element.checkVisibility() ? (labelsOf(element)[0] ?? element) : element;
    const { x, y, width, height } = boxOfArea(drawn) ?? drawn.getBoundingClientRect();
    control.rect = [Math.round(x + left), Math.round(y + top), Math.round(width), Math.round(height)];
    found.name = control.name;
    controls.push(control);
  });
  return controls;
}

/**
 * @param {Box | undefined} box
 * @param {string[]} kinds
 */
function enclosing(box, kinds) {
  while (box && !kinds.includes(box.kind ?? "")) box = box.parent;
  return box;
}

/**
 * @param {Box} box
 * @param {number} handle
 */
function reportContainer(box, handle) {
  const { element, kind } = box;
  return {
    kind,
    parent: box.parent?.index,
    label: labelOf(box) || undefined,
    hints: element.hasAttributes() ? identifiersOf(element) : undefined,
    first_line: box.firstLine,
    end_line: box.endLine,
    posts: (kind === "form" && element.getAttribute("method")?.toLowerCase() === "post") || undefined,
    modal: box.modal,
    scroll: box.scroll,
    handle,
  };
}

/**
 * @param {Survey} survey
 * @param {Box | undefined} modal
 */
function reportFrames({ frames, controls }, modal) {
  return frames.map(({ box, context }) => ({
    id: frameIds.get(box.element),
    container: box.index,
    control: controls.slice(0, box.firstControl).filter((found) => found.role).length,
    caption: labelOfReplaced(box.element),
    inert: isShutOut(box.element, context, box.start, modal),
  }));
}

/** @param {Lease} lease */
function observe(lease) {
  acceptLease(lease);
  const survey = new Survey(document.documentElement ?? document.createElement("html"));
  const modal = complete(survey);
  const controls = reportControls(survey, modal);
  const containers = survey.containers.map((box) => reportContainer(box, idOf(box.element)));
  const texts = survey.lines.map((line) => [line.text, line.kind, line.box?.index ?? null, idOf(line.element)]);
  observed = survey;
  watchForChange(survey);
  releaseDetached(controls.length + containers.length + texts.length);
  const scroller = document.scrollingElement;
  return {
    title: document.title,
    scroll: { top: scrollY, max: scroller ? Math.max(0, scroller.scrollHeight - scroller.clientHeight) : 0 },
    controls,
    containers,
    texts,
    frames: reportFrames(survey, modal),
    may_hide_roots: survey.likelyHosts.length + survey.possibleHosts.length > 0,
    next_id: nextId,
  };
}
