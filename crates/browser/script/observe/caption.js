// What a person would take for a control's label, where that isn't its accessible name.

const LONGEST_LOOSE_LABEL = 120;

/**
 * @param {Box | undefined} inner
 * @param {Box | undefined} outer
 */
function isWithin(inner, outer) {
  return !outer || (inner !== undefined && outer.start <= inner.start && inner.end <= outer.end);
}

/**
 * A drop-down or an editor that a script has built stands just after the native field that it hides.
 * @param {Element} element
 */
function labelOfReplaced(element) {
  for (const holder of lineage(element).slice(0, 8)) {
    const field = holder.previousElementSibling;
    if (!field?.matches("select, textarea")) continue;
    const isReplaced = field.ariaHidden === "true" || !field.checkVisibility();
    return isReplaced ? squeeze(labelsOf(field).map((label) => label.textContent).join(" ")) : "";
  }
  return "";
}

/**
 * A drawn drop-down may be labelled through a field that it hides, within it or beside its arrow.
 * @param {Element} element
 * @param {string} role
 */
function labelOfInnerField(element, role) {
  const isArrow = role === "button" && element.getAttribute("aria-haspopup") === "listbox";
  const holder = isArrow ? element.parentElement : role === "combobox" ? element : null;
  const fields = holder?.querySelectorAll("input") ?? [];
  if (fields.length !== 1 || (isArrow && !fields[0].readOnly)) return "";
  return squeeze((labelsOf(fields[0])[0] ?? holder?.querySelector("label"))?.textContent ?? "");
}

/**
 * The whole line before or after a control, if it is near and no other control lies between.
 * @param {Survey} survey
 * @param {number} index Of the control.
 * @param {-1 | 1} direction
 */
function neighbouringLine({ lines, controls }, index, direction) {
  const found = controls[index];
  let at = direction < 0 ? found.line - 1 : found.line;
  // An error may stand between a field and its label.
  while (lines[at]?.kind === "alert") at += direction;
  const line = lines[at];
  if (!line) return "";
  const other = controls[index + direction];
  if (other?.role && (direction < 0 ? other.at > line.from : other.at < line.at)) return "";
  if (!isWithin(found.box, line.box) || enclosing(found.box, ["row"]) !== enclosing(line.box, ["row"])) return "";
  const [own, theirs] = [found.element, line.element].map((element) => element.getBoundingClientRect());
  const isLevel = theirs.top < own.bottom && own.top < theirs.bottom;
  const isNear = isLevel || (direction < 0 && own.top >= theirs.top && own.top - theirs.bottom < 48);
  return isNear ? line.text : "";
}

/**
 * @param {Survey} survey
 * @param {number} index Of the control.
 * @param {string} name
 */
function captionOf(survey, index, name) {
  const { element, role = "", text, before, after, box, face } = survey.controls[index];
  const isToggle = TOGGLE_ROLES.has(role);
  const isField = isToggle || FIELD_ROLES.has(role) || role === "file";
  const innerLabel = !name || !isField ? labelOfInnerField(element, role) : "";
  if (innerLabel) return innerLabel;
  if (text && (!isField || isToggle)) return text === name ? "" : text;
  // A heading such as "Actions" names none of the several icons under it.
  const isAlone = () => [index - 1, index + 1].every((at) => !element.closest(CELLS)?.contains(survey.controls[at]?.element ?? null));
  if (!isField) return name || !isAlone() ? "" : columnHeadingOf(element);

  // A placeholder or a title only stands in for a label, and some drop-downs are named by their value.
  const standIns = [element.getAttribute("placeholder"), element.getAttribute("title")];
  const isCustomList = role === "combobox" && !element.matches("select, input");
  if (name && !isCustomList && !standIns.includes(name)) return columnHeadingOf(element);
  const line = (/** @type {-1 | 1} */ direction) => neighbouringLine(survey, index, direction);
  const row = box?.kind === "row" && box.endLine > box.firstLine ? survey.lines[box.firstLine].text : "";
  const caption = isToggle
    ? after || before || columnHeadingOf(element) || line(1) || line(-1) || row
    : labelOfReplaced(element) || before || columnHeadingOf(element) || line(-1) || after || face || rowHeadingOf(element);
  // The number beside a slider is its value, or its neighbour's.
  if (role === "slider" && READOUT.test(caption)) return /^[^:=]*(?=[:=])/.exec(caption)?.[0].trim() ?? "";
  return caption === name || caption.length > LONGEST_LOOSE_LABEL ? "" : caption;
}
