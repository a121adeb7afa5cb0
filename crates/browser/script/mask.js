// Covers text and fields for a screenshot. The driver picks them, so no secret is sent here.

const RUN_OF_TEXT = "a, abbr, b, bdi, code, em, font, i, kbd, mark, s, samp, small, span, strong, sub, sup, u";
/** Any one of the fill, the shadow and the clear text hides it, should the page overrule another. */
const MASK_STYLE = {
  filter: "contrast(0)",
  backgroundColor: "gray",
  boxShadow: "inset 0 0 0 100vmax gray",
  color: "transparent",
  textShadow: "none",
};

/** @type {Set<Element>[]} */
let maskable = [];
/** @type {Animation[]} */
let appliedMasks = [];

const maskApi = {
  /** The text of each line and each field. */
  candidates() {
    /** @type {Map<unknown, { text: string, elements: Set<Element> }>} */
    const groups = new Map();
    /** @type {(key: unknown, text: string, element: Element) => void} */
    const add = (key, text, element) => {
      const group = groups.get(key) ?? { text: "", elements: new Set() };
      group.text += text;
      group.elements.add(element);
      groups.set(key, group);
    };
    /** @type {(element: Element, line: Element) => void} */
    const walk = (element, line) => {
      if (element.matches("script, style")) return;
      if (element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement) {
        add(element, `${element.value}\n${element.placeholder}`, element);
        if (element.value.length === 1) add("the boxes of a code", element.value, element);
        return;
      }
      if (element instanceof HTMLSelectElement) return add(element, element.textContent, element);
      for (const child of [...(shadowOf(element)?.childNodes ?? []), ...element.childNodes]) {
        if (child instanceof Element) walk(child, child.matches(RUN_OF_TEXT) ? line : child);
        else if (child instanceof Text) add(line, child.data, element);
      }
    };
    if (document.documentElement) walk(document.documentElement, document.documentElement);
    const shown = [...groups.values()].filter((group) => group.text.trim());
    maskable = shown.map((group) => group.elements);
    return shown.map((group) => group.text);
  },

  /**
   * An animation changes how an element looks without touching the document.
   * @param {Element} element
   */
  cover(element) {
    appliedMasks.push(element.animate([MASK_STYLE, MASK_STYLE], { duration: 60_000 }));
  },

  /** @param {number[]} indices */
  apply(indices) {
    for (const index of indices) maskable[index].forEach(maskApi.cover);
    maskable = [];
  },

  remove() {
    for (const mask of appliedMasks) mask.cancel();
    appliedMasks = [];
  },
};
