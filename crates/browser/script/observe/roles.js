// What kind of control, container or text an element declares itself to be.

/** @param {Record<string, string>} groups Each value lists the keys that map to its own key. */
function lookupOf(groups) {
  const entries = Object.entries(groups);
  return new Map(entries.flatMap(([value, keys]) => keys.split(" ").map((key) => [key, value])));
}

const CONTROL_ROLES = lookupOf({
  button: "button",
  link: "link doc-backlink doc-noteref",
  textbox: "textbox",
  searchbox: "searchbox",
  spinbutton: "spinbutton",
  combobox: "combobox",
  listbox: "listbox",
  option: "option",
  checkbox: "checkbox menuitemcheckbox",
  radio: "radio menuitemradio",
  switch: "switch",
  slider: "slider",
  tab: "tab",
  menuitem: "menuitem",
  treeitem: "treeitem",
});

const INPUT_ROLES = lookupOf({
  button: "button submit reset image",
  checkbox: "checkbox",
  radio: "radio",
  slider: "range",
  spinbutton: "number",
  searchbox: "search",
  file: "file",
});

const CONTAINER_ROLES = lookupOf({
  row: "row listitem",
  card: "article",
  section: "region group radiogroup tabpanel complementary",
  form: "form search",
  dialog: "dialog alertdialog",
  menu: "menu menubar listbox tablist",
  list: "table grid treegrid list tree feed",
  navigation: "navigation banner contentinfo",
});

const CONTAINER_TAGS = lookupOf({
  row: "tr li",
  card: "article",
  section: "section fieldset details aside",
  form: "form search",
  dialog: "dialog",
  menu: "menu",
  list: "table ul ol dl",
  navigation: "nav",
  frame: "iframe frame",
});

const TEXT_ROLES = lookupOf({
  heading: "heading",
  term: "columnheader rowheader term",
  alert: "alert",
  status: "status log",
});
const TEXT_TAGS = lookupOf({ heading: "h1 h2 h3 h4 h5 h6", term: "th dt", status: "output" });

const FIELD_ROLES = new Set(["textbox", "searchbox", "spinbutton", "combobox", "listbox", "slider"]);
const TOGGLE_ROLES = new Set(["checkbox", "radio", "switch"]);

const ERROR_CLASS =
  /(?<!\b(?:has|no|is|with)-)(?:\b|_)(?:error(?:s|list|note|message|msg|text)?|invalid-feedback|alert-danger)(?:\b|_)(?!-?boundary)/i;
const STATUS_CLASS = /(?:\b|_)(?:toast|snackbar|flash|alert|messagelist|notification|notice)(?:\b|_)/i;

/** @param {Element} element */
function ariaRoleOf(element) {
  return element.getAttribute("role")?.trim().split(" ", 1)[0].toLowerCase() ?? "";
}

/** @param {Element} element */
function isEditor(element, tag = element.localName) {
  if (tag === "body" && document.designMode === "on") return true;
  const editable = element.getAttribute("contenteditable");
  return editable !== null && element instanceof HTMLElement && element.isContentEditable;
}

/**
 * @param {Element} element
 * @returns {string | undefined}
 */
function controlRoleOf(element, tag = element.localName, aria = ariaRoleOf(element)) {
  const declared = aria ? CONTROL_ROLES.get(aria) : undefined;
  switch (tag) {
    case "input": {
      const { type, list } = /** @type {HTMLInputElement} */ (element);
      if (type === "hidden") return undefined;
      const hasList = list !== null || (type === "text" && element.getAttribute("aria-haspopup") === "listbox");
      return type === "file" ? type : (declared ?? (hasList ? "combobox" : INPUT_ROLES.get(type)) ?? "textbox");
    }
    case "select": {
      const { multiple, size } = /** @type {HTMLSelectElement} */ (element);
      return multiple || size > 1 ? "listbox" : "combobox";
    }
    case "textarea":
      return declared ?? "textbox";
    case "button":
    case "summary":
      return declared ?? "button";
    case "area":
      return imagesOfAreas.has(element) ? "link" : undefined;
    case "a":
      return declared ?? (isSliderHandle(element) ? "slider" : element.hasAttribute("href") ? "link" : undefined);
    default:
      if (tag !== "body" && !element.hasAttributes()) return undefined;
      return declared ?? (isEditor(element, tag) ? "textbox" : isSliderHandle(element) ? "slider" : undefined);
  }
}

/**
 * @param {Element} element
 * @param {string} tag
 * @param {string} aria
 */
function containerKindOf(element, tag, aria) {
  if ((tag === "object" || tag === "embed") && frameIds.has(element)) return "frame";
  if (aria === "presentation" || aria === "none") return tag === "iframe" ? "frame" : undefined;
  if (tag === "header" || tag === "footer") {
    const part = "article, aside, main, section, dialog, form, li, [role=dialog], [class*=card], [class*=modal]";
    if (!aria && !element.closest(part)) return "navigation";
  }
  if (aria === "group" && !element.matches("[aria-label], [aria-labelledby], fieldset")) return undefined;
  if (tag === "li" && CONTROL_ROLES.has(aria) && aria !== "treeitem") return undefined;
  const native = CONTAINER_TAGS.get(tag);
  return native === "frame" || native === "form" || !aria ? native : (CONTAINER_ROLES.get(aria) ?? native);
}

/**
 * @param {Element} element
 * @returns {boolean | undefined}
 */
function toggleState(element) {
  if (element instanceof HTMLInputElement && TOGGLE_ROLES.has(element.type)) return element.checked;
  const state = element.getAttribute("aria-checked") ?? element.getAttribute("aria-pressed");
  if (state !== null) return state === "true";
  if (!TOGGLE_ROLES.has(CONTROL_ROLES.get(ariaRoleOf(element)) ?? "")) return undefined;
  return element.querySelector("input:checked") !== null;
}
