// Accessible names, by https://www.w3.org/TR/accname/ as Chromium applies it.
// Asking Chromium itself would cost a round trip for each control.

/** @type {Map<Node, Map<Element, HTMLLabelElement[]>>} For each root. `element.labels` is quadratic. */
const labelMaps = new Map();

/** They mean nothing outside their font. */
const FONT_ICONS = /\p{Co}/gu;
const UNSPOKEN = new Set(["script", "style", "noscript", "template", "title", "desc", "datalist"]);
const NAMED_BY_AUTHOR_ONLY = new Set(
  "menu menubar listbox tree grid treegrid tablist group dialog navigation tabpanel toolbar".split(" "),
);
const BUTTON_DEFAULTS = new Map([
  ["submit", "Submit"],
  ["image", "Submit"],
  ["reset", "Reset"],
]);

/** @param {string} text */
function squeeze(text) {
  return /[^\S ]|^ | $| {2}/.test(text) ? text.replace(/\s+/g, " ").trim() : text;
}

/** @param {Element} element */
function labelsOf(element) {
  const root = /** @type {Document | ShadowRoot} */ (element.getRootNode());
  let labels = labelMaps.get(root);
  if (!labels) {
    labelMaps.set(root, (labels = new Map()));
    for (const label of root.querySelectorAll("label")) {
      const { control } = label;
      if (control) labels.set(control, [...(labels.get(control) ?? []), label]);
    }
  }
  return labels.get(element) ?? [];
}

/**
 * The elements whose ids an attribute lists.
 * @param {Element} element
 * @param {string} attribute
 */
function referencesOf(element, attribute) {
  const ids = element.getAttribute(attribute);
  if (!ids || !element.isConnected) return [];
  const root = /** @type {Document | ShadowRoot} */ (element.getRootNode());
  return ids.split(/\s+/).flatMap((id) => root.getElementById(id) ?? []);
}

/**
 * The nodes that are drawn within an element.
 * @param {Element} element
 * @returns {Iterable<Node>}
 */
function drawnChildrenOf(element) {
  const assigned = element instanceof HTMLSlotElement ? element.assignedNodes() : [];
  return assigned.length > 0 ? assigned : (shadowOf(element) ?? element).childNodes;
}

/**
 * The text of `::before` or `::after`.
 * @param {Element} element
 * @param {string} pseudo
 */
function generatedText(element, pseudo) {
  const style = styleOf(element, pseudo);
  const { content } = style;
  if (!content.includes('"') || style.display === "none") return "";
  const parts = [...(content.match(/url\("(?:[^"\\]|\\.)*"\)|"(?:[^"\\]|\\.)*"|\//g) ?? [])];
  const strings = parts.slice(parts.lastIndexOf("/") + 1).filter((part) => part.startsWith('"'));
  const unescape = (/** @type {string} */ _, /** @type {string} */ code, /** @type {string} */ mark) =>
    mark ?? String.fromCodePoint(parseInt(code, 16));
  const text = strings.map((it) => it.slice(1, -1).replace(/\\(?:([\da-f]{1,6}) ?|(.))/g, unescape)).join("");
  return style.display === "inline" ? text : ` ${text} `;
}

/**
 * @typedef {object} Naming
 * @property {Element} subject
 * @property {boolean} hiddenCounts The text is taken from an element that is itself hidden.
 * @property {boolean} referenced A reference is being followed, and no second one may be.
 */

/**
 * @param {Element} element
 * @param {string | undefined} role
 */
function nameOf(element, role = controlRoleOf(element), hiddenCounts = false) {
  const naming = { subject: element, hiddenCounts, referenced: false };
  const fromContent = role !== undefined && role !== "clickable" && !FIELD_ROLES.has(role);
  return (
    squeeze(authoredName(element, naming)) ||
    (fromContent && squeeze(contentName(element, naming).replace(FONT_ICONS, ""))) ||
    squeeze(element.getAttribute("title") ?? "") ||
    squeeze(element.getAttribute("placeholder") ?? element.getAttribute("aria-placeholder") ?? "")
  );
}

/**
 * @param {Element[]} sources
 * @param {Element} subject
 */
function referencedText(sources, subject) {
  const textOf = (/** @type {Element} */ source) => {
    const hiddenCounts = !source.checkVisibility({ visibilityProperty: true });
    const naming = { subject, hiddenCounts, referenced: true };
    if (source !== subject) return partName(source, naming, true);
    return authoredName(source, naming) || contentName(source, naming);
  };
  return sources.map(textOf).join(" ");
}

/**
 * The name that attributes and labels give.
 * @param {Element} element
 * @param {Naming} naming
 * @returns {string}
 */
function authoredName(element, naming) {
  if (!naming.referenced && element.hasAttribute("aria-labelledby")) {
    const text = referencedText(referencesOf(element, "aria-labelledby"), naming.subject);
    if (text.trim()) return text;
  }
  const label = element.getAttribute("aria-label");
  if (label?.trim()) return label;
  switch (element.localName) {
    case "img":
    case "area":
      return element.getAttribute("alt") ?? "";
    case "svg":
      return element.querySelector(":scope > title")?.textContent ?? "";
    case "input":
      return labelledName(element, naming) || buttonText(/** @type {HTMLInputElement} */ (element));
    case "button":
    case "select":
    case "textarea":
      return labelledName(element, naming);
    default:
      return "";
  }
}

/**
 * @param {Element} element
 * @param {Naming} naming
 */
function labelledName(element, naming) {
  if (element !== naming.subject) return "";
  const isRendered = (/** @type {Element} */ label) => naming.hiddenCounts || label.checkVisibility();
  return labelsOf(element).filter(isRendered).map((label) => partName(label, naming, true)).join(" ").trim();
}

/** @param {HTMLInputElement} input */
function buttonText(input) {
  if (INPUT_ROLES.get(input.type) !== "button") return "";
  const alt = input.type === "image" && (input.alt || input.title);
  return alt || (input.getAttribute("value") ?? BUTTON_DEFAULTS.get(input.type) ?? "");
}

/**
 * @param {Element} element
 * @param {Naming} naming
 * @returns {string}
 */
function contentName(element, naming) {
  const { textTransform } = styleOf(element);
  let text = generatedText(element, "::before");
  const isAllText = !element.firstElementChild && element.localName !== "slot" && !shadowOf(element);
  if (isAllText) text += transformText(element.textContent ?? "", textTransform, !/\S$/.test(text));
  for (const child of isAllText ? [] : drawnChildrenOf(element)) {
    if (child instanceof Text) text += transformText(child.data, textTransform, !/\S$/.test(text));
    else if (child instanceof Element && child !== naming.subject) text += partName(child, naming, false);
  }
  return text + generatedText(element, "::after");
}

/**
 * What an element adds to the name of another.
 * @param {Element} element
 * @param {Naming} naming
 * @param {boolean} isSource It is a label, or was referred to.
 * @returns {string}
 */
function partName(element, naming, isSource) {
  if (UNSPOKEN.has(element.localName) && !isSource) return "";
  if (element.localName === "br") return " ";
  const { display, visibility } = styleOf(element);
  const isHidden = display === "none" || visibility !== "visible";
  const isMuted = !isSource && element.getAttribute("aria-hidden") === "true";
  if (naming.hiddenCounts ? isMuted && !naming.referenced : isHidden || isMuted) return "";

  const aria = ariaRoleOf(element);
  if (FIELD_ROLES.has(controlRoleOf(element, element.localName, aria) ?? "")) {
    const value = holdsSecret(element) ? "" : fieldText(element);
    if (value) return ` ${value} `;
  }
  const authored = aria === "presentation" || aria === "none" ? "" : authoredName(element, naming);
  if (authored) return ` ${authored} `;
  if (!isSource && !naming.referenced && NAMED_BY_AUTHOR_ONLY.has(aria)) return " ";
  const content = contentName(element, naming);
  const title = content.trim() || isGeneric(element, aria, isSource) ? null : element.getAttribute("title");
  if (title && element.getAttribute("alt") !== "") return ` ${title} `;
  return display === "inline" || display === "contents" ? content : ` ${content} `;
}

/**
 * Such an element's title adds nothing to a name.
 * @param {Element} element
 * @param {string} aria
 * @param {boolean} isSource
 */
function isGeneric(element, aria, isSource) {
  return !isSource && !aria && ["span", "div", "i", "b"].includes(element.localName);
}

/** @param {Element} element */
function describeElement(element) {
  labelMaps.clear();
  const role = controlRoleOf(element);
  return `${role ?? element.localName} "${nameOf(element, role ?? "button")}"`;
}
