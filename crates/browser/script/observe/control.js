// Describes one control in the shape of the domain's `Control`. What is false or empty is left out.
// No text is cut here, because half of a secret could no longer be recognised.

/** @type {WeakSet<Element>} A "show password" button changes a field's type, but not what it holds. */
const secretFields = new WeakSet();

const HINT_ATTRIBUTES = new Set(
  "id name class autocomplete data-testid data-test-id data-test data-cy data-qa data-action data-icon icon".split(" "),
);
const TOOLTIP_ATTRIBUTES = ["data-tooltip", "data-original-title", "data-bs-original-title", "data-tip"];
const CURRENT_CLASS = /(?:^|[_-])(?:active|selected|current)$/;
const CHOSEN_CLASS = /[_-]selected(?:\s|$)/;
const DISABLED_CLASS = /(?:^|\s)(?:[\w-]+-)?disabled(?:\s|$)/;
/** @type {[number, string][]} Each with the angle at which it ends. */
const HUES = [[15, "red"], [45, "orange"], [70, "yellow"], [170, "green"], [255, "blue"], [310, "purple"], [345, "pink"]];
const ICON_PARTS = "svg, use, img, i, [class*=icon], [data-icon]";

/** @param {Element} field */
function holdsSecret(field) {
  if (!(field instanceof HTMLInputElement)) return false;
  const masking = getComputedStyle(field).getPropertyValue("-webkit-text-security");
  if (field.type === "password" || (masking && masking !== "none")) secretFields.add(field);
  return secretFields.has(field);
}

/** @param {Element} field */
function fieldText(field) {
  if (field instanceof HTMLSelectElement) return [...field.selectedOptions].map((it) => it.label).join(", ");
  if (field instanceof HTMLInputElement && field.files) return [...field.files].map((it) => it.name).join(", ");
  if (isTextControl(field)) return field.value;
  const declared = field.getAttribute("aria-valuetext") ?? field.getAttribute("aria-valuenow");
  if (declared !== null) return declared;
  if (isSliderHandle(field)) return readoutOf(field) ?? "";
  if (ariaRoleOf(field) === "listbox") {
    const chosen = [...field.querySelectorAll("[aria-selected=true]")];
    return chosen.map((option) => squeeze(option.textContent ?? "")).join(", ");
  }
  const inner = fieldWithin(field);
  return holdsSecret(inner) ? "" : contentOf(inner);
}

/**
 * The identifiers that an element carries. The Rust side makes words of them.
 * @param {Element} element
 */
function identifiersOf(element, attributes = element.getAttributeNames()) {
  let found = "";
  for (const name of attributes) if (HINT_ATTRIBUTES.has(name)) found += ` ${element.getAttribute(name)}`;
  return found;
}

/** @param {string | null} url */
function lastSegmentOf(url) {
  if (!url || /^(?:data|blob|javascript):/.test(url)) return "";
  const path = url.replace(/\?[^#]*/, "").replace(/[/#]+$/, "");
  return path.slice(Math.max(path.lastIndexOf("/"), path.lastIndexOf("#")) + 1).replace(/\.\w+$/, "");
}

/**
 * What a person would call a swatch. Greys have no name here, since every plain button is one.
 * @param {string} colour As a computed style gives it.
 */
function colourName(colour) {
  const [red, green, blue, alpha = 1] = /^rgba?\((.*)\)$/.exec(colour)?.[1].split(",").map(Number) ?? [0, 0, 0];
  const spread = Math.max(red, green, blue) - Math.min(red, green, blue);
  if (spread < 60 || alpha < 0.5) return "";
  const hue = (Math.atan2(Math.sqrt(3) * (green - blue), 2 * red - green - blue) * 180) / Math.PI;
  return HUES.find(([end]) => (hue + 360) % 360 < end)?.[1] ?? "red";
}

/**
 * What the pictures in a control are called.
 * @param {Element} element
 * @param {boolean} isWordless
 */
function iconHintsOf(element, isWordless) {
  const found = [];
  const parts = element.firstElementChild ? [...element.querySelectorAll(ICON_PARTS)].slice(0, 4) : [];
  for (const part of parts) found.push(identifiersOf(part));
  if (!isWordless) return found.join(" ");
  for (const part of [element, ...parts]) {
    found.push(lastSegmentOf(part.getAttribute("src") ?? part.getAttribute("href") ?? part.getAttribute("xlink:href")));
    if (part.localName === "svg") found.push(part.querySelector("title")?.textContent);
    const { backgroundImage, maskImage, content } = getComputedStyle(part);
    found.push(lastSegmentOf(/url\("(.*?)"\)/.exec(backgroundImage + maskImage + content)?.[1] ?? null));
  }
  if (element.firstElementChild) found.push(identifiersOf(element.firstElementChild));
  else if (!element.textContent?.trim()) found.push(colourName(styleOf(element).backgroundColor));
  return found.join(" ");
}

/**
 * @param {Element} element
 * @param {string} name
 */
function descriptionOf(element, name) {
  const own = ["placeholder", "aria-placeholder", "data-placeholder", "title", "aria-description"];
  const texts = [...own, ...TOOLTIP_ATTRIBUTES].map((attribute) => element.getAttribute(attribute) ?? "");
  if (!name) texts.push(element.querySelector("[title]")?.getAttribute("title") ?? "");
  texts.push(referencedText(referencesOf(element, "aria-describedby"), element));
  return [...new Set(texts.map(squeeze))].filter((text) => text && text !== name).join(" ");
}

/** @param {Element} field */
function complaintAbout(field) {
  const isNative = isTextControl(field) || field instanceof HTMLSelectElement;
  if (field.getAttribute("aria-invalid") === "true" || field.classList.contains("is-invalid")) {
    const sources = [...referencesOf(field, "aria-errormessage"), ...referencesOf(field, "aria-describedby")];
    const said = squeeze(referencedText(sources.filter((it) => it.checkVisibility()), field));
    return said || (isNative && field.validationMessage) || "marked as invalid";
  }
  if (!isNative || !field.willValidate || field.validity.valid) return undefined;
  // A required field that nobody has come to yet is not wrong.
  return !field.validity.valueMissing || field.matches(":user-invalid") ? field.validationMessage : undefined;
}

/**
 * @param {Element} element
 * @param {string} role
 * @param {Record<string, unknown>} control
 */
function addFieldState(element, role, control) {
  if (element instanceof HTMLSelectElement) {
    control.input_type = "select";
    control.options = [...element.options].map((option) => {
      const { label, value, selected } = option;
      return { label: squeeze(label), value, selected, disabled: option.matches(":disabled") };
    });
  } else if (element instanceof HTMLInputElement) {
    control.input_type = element.type;
    // The browser draws a `<datalist>` outside the page, so typing an option is the way to choose it.
    if (element.value && [...(element.list?.options ?? [])].some(({ value }) => value === element.value)) control.selected = true;
  } else if (element instanceof HTMLTextAreaElement) control.input_type = "textarea";
  else if (isEditor(element)) control.input_type = "editor";

  if (FIELD_ROLES.has(role) || role === "file") {
    const text = fieldText(element);
    control.value = holdsSecret(element) ? { secret: { filled: text !== "" } } : { text };
  }
  if (role === "slider" || role === "spinbutton") {
    const hasUsualRange = role === "slider" && element.matches("input, [role]");
    const limit = (/** @type {string} */ end, /** @type {string} */ usual) =>
      parseFloat(element.getAttribute(end) ?? element.getAttribute(`aria-value${end}`) ?? (hasUsualRange ? usual : ""));
    const range = { min: limit("min", "0"), max: limit("max", "100") };
    if (Number.isFinite(range.min) && Number.isFinite(range.max)) control.range = range;
  }
  if (element.matches("[readonly], [aria-readonly=true]")) control.read_only = true;
  if (element.matches("[required], [aria-required=true]")) control.required = true;
  if (element.matches("[multiple], [aria-multiselectable=true]")) control.multiple = true;
  control.invalid = complaintAbout(element);
}

/** @param {string} classes */
function isMarkedCurrent(classes) {
  if (!/active|selected|current/.test(classes)) return false;
  const names = classes.split(/\s+/);
  // A kit's own `kit-active`, beside its `kit-button`, only styles the press.
  const isKits = (/** @type {string} */ name) => {
    const kit = /^(?!is-|has-)([a-z]{2,})-active$/.exec(name)?.[1];
    return kit !== undefined && !names.includes(kit) && names.filter((other) => other.startsWith(`${kit}-`)).length > 2;
  };
  return names.some((name) => CURRENT_CLASS.test(name) && !isKits(name));
}

/**
 * @param {Element} element
 * @param {string} role
 * @param {Record<string, unknown>} control
 */
function addDeclaredState(element, role, control) {
  const isSet = (/** @type {string} */ name) => (element.getAttribute(name) ?? "false") !== "false";
  const classes = element.getAttribute("class") ?? "";
  const expanded = element.getAttribute("aria-expanded");
  if (expanded) control.expanded = expanded === "true";
  if (isSet("aria-selected") || isSet("aria-pressed") || isSet("aria-current")) control.selected = true;
  else if (role === "option" ? CHOSEN_CLASS.test(classes) : !FIELD_ROLES.has(role) && isMarkedCurrent(classes)) control.selected = true;
  if (isSet("aria-haspopup") || isSet("popovertarget")) control.has_popup = true;
  if (element.getAttribute("data-toggle") === "dropdown" || element.getAttribute("data-bs-toggle") === "dropdown") {
    control.has_popup = true;
  }
  if (element.matches("[draggable=true], [aria-roledescription=sortable], [aria-roledescription=draggable]")) control.draggable = true;
  if (DISABLED_CLASS.test(classes) && !element.matches(":enabled")) control.disabled = true;
  control.checked = toggleState(element);
  control.description = descriptionOf(element, /** @type {string} */ (control.name)) || undefined;
}

/** @param {Element} element */
function destinationOf(element) {
  const written = element.getAttribute("href")?.trim();
  if (written === undefined || written === "#") return undefined;
  const url = element instanceof HTMLAnchorElement ? element.href : URL.parse(written, element.baseURI)?.href;
  return url?.startsWith("javascript:") ? undefined : url;
}

/**
 * @param {Element} element
 * @param {string} role
 * @param {string} shownText
 * @returns {Record<string, unknown> & { name: string }}
 */
function describeControl(element, role, shownText, isConcealed = false) {
  const tag = element.localName;
  const name = nameOf(element, role, isConcealed);
  /** @type {Record<string, unknown> & { name: string }} */
  const control = { role, name };
  const attributes = element.hasAttributes() ? element.getAttributeNames() : [];
  const isField = tag === "input" || FIELD_ROLES.has(role) || TOGGLE_ROLES.has(role);
  if (isField) addFieldState(element, role, control);
  if (!name || attributes.some((it) => it !== "href" && it !== "id")) addDeclaredState(element, role, control);
  if (tag === "a" || tag === "area") control.href = destinationOf(element);
  if (tag === "summary") control.expanded = element.parentElement?.hasAttribute("open");
  if (element.matches(":disabled")) control.disabled = true;

  const isWordless = (!isField || role === "button") && !/[\p{L}\p{N}]{2}/u.test(shownText);
  control.hints = identifiersOf(element, attributes) + " " + iconHintsOf(element, isWordless);
  return control;
}

/**
 * The form that owns a control, and whether activating the control submits it.
 * @param {Element} element
 */
function ownershipOf(element) {
  const { form, type } = /** @type {HTMLButtonElement | HTMLInputElement} */ (element);
  return form instanceof HTMLFormElement ? { form, submits: type === "submit" || type === "image" } : null;
}
