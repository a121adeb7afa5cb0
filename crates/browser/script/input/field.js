// Tells what kind of field an element is, reads it, and sets the kinds that take no typing.

const NATIVE_FORMATS = new Map([
  ["date", "a date, as in 2030-01-31"],
  ["time", "a time, as in 14:30"],
  ["month", "a month, as in 2030-01"],
  ["week", "a week, as in 2030-W05"],
  ["datetime-local", "a date and time, as in 2030-01-31T14:30"],
  ["color", "a colour, as in #336699"],
  ["range", "a number"],
]);
const TYPED_INPUTS = ["text", "search", "email", "url", "tel", "password", "number"];
const FILLABLE = "input:not([type=hidden]), textarea, [contenteditable]:not([contenteditable=false])";

/**
 * @param {Element} element
 * @returns {element is HTMLInputElement | HTMLTextAreaElement}
 */
function isTextControl(element) {
  return element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement;
}

/**
 * The element that takes the text: a wrapper with a role stands for the one field in it.
 * @param {Element} target
 */
function fieldWithin(target) {
  if (isTextControl(target) || (target instanceof HTMLElement && target.isContentEditable)) {
    return target;
  }
  const inner = [...(shadowOf(target) ?? target).querySelectorAll(FILLABLE)];
  return inner.length === 1 ? inner[0] : target;
}

/** @param {Element} field */
function kindOfField(field) {
  if (field instanceof HTMLTextAreaElement) return "lines";
  if (field instanceof HTMLInputElement) {
    if (NATIVE_FORMATS.has(field.type)) return "native";
    if (field.type === "number" || field.type === "password") return field.type;
    if (TYPED_INPUTS.includes(field.type)) return "line";
  } else if (field instanceof HTMLElement && field.isContentEditable) {
    return "editor";
  } else if (field.matches("[role=slider], [role=spinbutton], [aria-valuenow]") || isSliderHandle(field)) {
    return "slider";
  } else if (field.matches("[role=textbox], [contenteditable]")) {
    throw new Obstructed({ kind: "read_only" });
  }
  throw unsuitable("it takes no text; click it, or choose one of its options");
}

/** @param {{ id: number }} request */
function inspectField({ id }) {
  const field = fieldWithin(asSeen(id));
  requireEnabled(field);
  const kind = kindOfField(field);
  if ((isTextControl(field) && field.readOnly) || field.ariaReadOnly === "true") {
    throw new Obstructed({ kind: "read_only" });
  }
  return {
    kind,
    // Unlike `location.origin`, this is right for sandboxed and `srcdoc` frames.
    origin: self.origin,
    focused: hasFocus(field),
    maxLength: isTextControl(field) && field.maxLength >= 0 ? field.maxLength : null,
    boxes: codeBoxesFrom(field).length,
  };
}

/**
 * `first` and the boxes after it, when it is one of a row that takes a character each.
 * @param {Element} first
 * @returns {Element[]}
 */
function codeBoxesFrom(first) {
  if (!(first instanceof HTMLInputElement)) return [first];
  const isBox = (/** @type {HTMLInputElement} */ input) =>
    first.maxLength === 1
      ? input.maxLength === 1
      : input.type === first.type && input.offsetWidth > 0 && input.offsetWidth <= 72;
  let boxes = [first];
  for (const holder of isBox(first) ? lineage(first).slice(1, 5) : []) {
    const inputs = [...holder.querySelectorAll("input")].filter((it) => it.type !== "hidden");
    const following = inputs.slice(inputs.indexOf(first));
    const end = following.findIndex((input) => !isBox(input));
    if (following[0] === first) boxes = end < 0 ? following : following.slice(0, end);
  }
  return boxes;
}

/** @param {Element} field */
function contentOf(field) {
  if (isTextControl(field)) return field.value;
  if (!(field instanceof HTMLElement)) return "";
  // Editors draw their placeholder inside themselves, and pad empty lines with invisible marks.
  let text = field.innerText;
  for (const decoration of field.querySelectorAll("[contenteditable=false]")) {
    if (getComputedStyle(decoration).pointerEvents === "none") {
      text = text.replace(decoration.textContent ?? "", "");
    }
  }
  return text.replace(/[\u200b\ufeff]/g, "").trim();
}

/**
 * The setters of this world bypass the wrappers with which React tracks a value, so it sees a change.
 * @param {Element} control
 */
function announceChange(control) {
  control.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  control.dispatchEvent(new Event("change", { bubbles: true }));
}

/**
 * The value that `field` would make of `text`, tried on a copy so that a bad one erases nothing.
 * @param {HTMLInputElement} field
 * @param {string} text
 */
function nativeValue(field, text) {
  const copy = document.createElement("input");
  for (const name of ["type", "min", "max", "step", "value"]) {
    const value = field.getAttribute(name);
    if (value !== null) copy.setAttribute(name, value);
  }
  copy.value = text;
  if (field.type === "range") {
    if (text !== "" && copy.valueAsNumber === Number(text)) return copy.value;
    const { min, max, step } = field;
    throw unsuitable(`it takes a number from ${min || 0} to ${max || 100}, in steps of ${step || 1}`);
  }
  const fits = field.type === "color" ? CSS.supports("color", text) : copy.value !== "" || text === "";
  if (!fits) throw unsuitable(`it takes ${NATIVE_FORMATS.get(field.type)}`);
  return copy.value;
}

/**
 * What keys would enter in such a field depends on the locale, so it is set as its picker sets it.
 * @param {{ id: number, text: string }} request
 */
async function setNative({ id, text }) {
  const field = fieldWithin(asSeen(id));
  if (!(field instanceof HTMLInputElement)) throw new Obstructed({ kind: "gone" });
  const expected = nativeValue(field, text.trim());
  field.focus({ preventScroll: true });
  if (field.value !== expected) {
    field.value = expected;
    announceChange(field);
    await nextTask();
  }
  return { expected, observed: field.value };
}

/** @param {{ id: number }} request */
async function readSlider({ id }) {
  await nextTask();
  const slider = attached(id);
  const number = (/** @type {string | null | undefined} */ text) => (text ? Number(text) : null);
  return {
    now: number(slider.ariaValueNow ?? readoutOf(slider)),
    min: number(slider.ariaValueMin),
    max: number(slider.ariaValueMax),
  };
}

/** @param {{ id: number, options: { index: number, value: string | null }[] }} request */
function selectOptions({ id, options }) {
  const select = asSeen(id);
  if (!(select instanceof HTMLSelectElement)) {
    throw unsuitable("it is not a native list; open it and click an option");
  }
  requireEnabled(select);
  if (select.ariaReadOnly === "true") throw new Obstructed({ kind: "read_only" });
  if (!select.multiple && options.length !== 1) throw unsuitable("it takes exactly one option");
  const chosen = options.map(({ index, value }) => {
    const option = select.options.item(index);
    if (!option || (value !== null && option.value !== value)) {
      throw new Obstructed({ kind: "changed", now: "its options are different" });
    }
    if (option.matches(":disabled") && !option.selected) {
      throw unsuitable(`its option "${option.label}" is disabled`);
    }
    return option;
  });

  select.focus({ preventScroll: true });
  const all = [...select.options];
  if (all.every((option) => option.selected === chosen.includes(option))) return;
  if (select.multiple) for (const option of all) option.selected = chosen.includes(option);
  else chosen[0].selected = true;
  announceChange(select);
}

/**
 * The file input that `target` is or labels.
 * @param {number} id
 */
function fileInputOf(id) {
  const target = elementWithId(id);
  const input = target instanceof HTMLLabelElement ? target.control : target;
  return input instanceof HTMLInputElement && input.type === "file" ? input : null;
}

/** @param {{ id: number }} request */
function inspectUpload({ id }) {
  const target = asSeen(id);
  const input = fileInputOf(id);
  requireEnabled(input ?? target);
  return input && { multiple: input.multiple };
}

/** @param {{ id: number }} request */
function readToggle({ id }) {
  const target = asSeen(id);
  if (target.ariaReadOnly === "true") throw new Obstructed({ kind: "read_only" });
  const state = toggleState(target);
  if (state === undefined) throw unsuitable("it does not say whether it is checked; click it instead");
  return state;
}
