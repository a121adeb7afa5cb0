// One walk over what is drawn, which gathers lines of text, controls and the boxes around them.
// All three are stamped from one counter, so that nesting can be worked out afterwards from the stamps.

/**
 * @typedef {object} Box A block, or the run of blocks under a heading. One with a `kind` is a container.
 * @property {Element} element
 * @property {string} tag
 * @property {string | undefined} kind
 * @property {number} start
 * @property {number} end
 * @property {number} firstLine
 * @property {number} endLine
 * @property {number} firstControl
 * @property {number} endControl
 * @property {Box[] | null} children
 * @property {Title | null} title A heading in it that has yet to find what it heads.
 * @property {Title | null} heading The heading that it stands under.
 * @property {boolean} [inferred] Only its likeness to its neighbours makes it a row.
 * @property {boolean} [modal]
 * @property {{ top: number, max: number }} [scroll]
 * @property {number} [index] Its place among the containers.
 * @property {Box} [parent] The container around it.
 *
 * @typedef {{ text: string, rank: number }} Title
 * @typedef {{ text: string, shown: string, kind: string, element: Element, from: number, at: number, box?: Box }} Line
 *
 * @typedef {object} Found
 * @property {Element} element
 * @property {string | undefined} role Unset when it turned out to be no control.
 * @property {Context} context
 * @property {number} at
 * @property {number} line
 * @property {string} text What it shows.
 * @property {string} [wholeText] With that of the controls in it.
 * @property {string} before Loose text before it in its line.
 * @property {string} after
 * @property {string} [face] For the field within a drop-down: what that shows while it is closed.
 * @property {string} [name]
 * @property {Box} [box]
 *
 * @typedef {object} Context What an element passes on to its children.
 * @property {number} clipping
 * @property {boolean} transparent
 * @property {boolean} inField Text here is a field's content.
 * @property {boolean} inControl
 * @property {boolean} inert
 * @property {boolean} disabled
 * @property {boolean} lifted It is out of the flow, so it may lie over a dialog.
 * @property {string} cursor
 * @property {string} kind Of its text.
 */

const UNDRAWN = new Set("head script style template noscript datalist area title desc defs symbol metadata".split(" "));
const CHILDLESS = new Set("input select textarea img iframe frame video audio progress meter object embed canvas".split(" "));
const CODE_EDITOR_CLASS = /(?:^|\s)(?:CodeMirror|monaco-editor|ace_editor)(?:\s|$)/;
const MOST_LINES_IN_A_MESSAGE = 6;
const MOST_ELEMENTS = 1_000_000;

/** The Rust side knows it by its name. */
class PageTooLarge extends Error {}

class Survey {
  /** @type {Line[]} */ lines = [];
  /** @type {Found[]} */ controls = [];
  /** @type {Box[]} */ containers = [];
  /** @type {Box[]} Fixed to the viewport. */ layers = [];
  /** @type {{ element: Element, at: number, control: number, line: number, box?: Box }[]} */ hidden = [];
  /** @type {{ box: Box, context: Context }[]} */ frames = [];
  /** @type {Element[]} */ likelyHosts = [];
  /** @type {Element[]} */ possibleHosts = [];
  /** @type {ShadowRoot[]} */ roots = [];
  /** @type {string[]} Every run of text so far, and the breaks between them. */ pieces = [];
  clock = 0;
  lineFrom = 0;
  /** The piece with which the current line begins, and the one after the last control in it. */
  lineStart = 0;
  looseStart = 0;
  /** @type {Element | null} The one element that holds the current line, if it has any text. */
  lineHolder = null;
  lineKind = "plain";
  /** @type {Found | null} */
  lastInLine = null;
  /** @type {CSSStyleDeclaration[]} Of the inline elements that have just ended. Their gaps matter only if the line goes on. */
  ended = [];

  /** @param {Element} root */
  constructor(root) {
    this.root = root;
    this.box = this.newBox(root, "", undefined);
  }

  run() {
    if (this.root.getElementsByTagName("*").item(MOST_ELEMENTS)) throw new PageTooLarge();
    labelMaps.clear();
    this.visit(this.root, {
      clipping: CLIPS_NOTHING,
      transparent: false,
      inField: false,
      inControl: false,
      inert: false,
      disabled: false,
      lifted: false,
      cursor: "auto",
      kind: "plain",
    });
    this.endLine();
    return this;
  }

  /**
   * @param {Element} element
   * @param {Context} outer
   */
  visit(element, outer) {
    const tag = element.localName;
    if (UNDRAWN.has(tag)) return;
    const style = styleOf(element);
    const { display } = style;
    if (display === "none" || display === "") return this.passOver(element, outer);
    if (tag === "br") return this.endLine();

    const overflow = display === "inline" || display === "table-row" ? "visible" : style.overflow;
    const isPlain = overflow === "visible" && outer.clipping === CLIPS_NOTHING && isAlwaysInFlow(display);
    const position = isPlain ? "static" : style.position;
    const hasAttributes = element.hasAttributes();
    const aria = hasAttributes ? ariaRoleOf(element) : "";
    const context = this.contextWithin(element, style, position, overflow, outer);
    const isVisible = style.visibility === "visible";
    const isShown = isVisible && !context.transparent && context.clipping === CLIPS_NOTHING;
    const textKind = TEXT_TAGS.get(tag);
    context.kind = textKind ?? context.kind;
    if (hasAttributes) readAttributes(element, aria, context);

    const kind = isShown ? containerKindOf(element, tag, aria) : undefined;
    const isInline = display.startsWith("inline") || display === "contents" || display.startsWith("ruby");
    const isBlock = kind !== undefined || !isInline || tag === "text" || textKind === "heading";
    const outerBox = this.box;
    if (isBlock) this.openBox(element, tag, kind);
    else this.keepApart(style);

    const role = roleInWalk(element, tag, aria, context, outer);
    let found = null;
    if (role && isOperable(element, style, isVisible, context, outer)) found = this.openControl(element, role, context);
    else if (role || (context.clipping && !outer.clipping)) this.noteHidden(element);

    const firstPiece = this.pieces.length;
    const firstControl = this.controls.length;
    const firstLine = this.lines.length;
    this.visitContent(element, tag, style, isShown, context);
    if (found) this.closeControl(found, firstPiece, firstControl);
    if (!isBlock) return void (this.lineHolder && this.ended.push(style));

    const box = this.closeBox(outerBox);
    if (context.kind !== outer.kind && this.lines.length - firstLine > MOST_LINES_IN_A_MESSAGE) {
      // A live region or an "error" class around a whole page says nothing about each of its lines.
      for (const line of this.lines.slice(firstLine)) if (line.kind === context.kind && aria !== "alert") line.kind = outer.kind;
    }
    if (kind === "frame") this.frames.push({ box, context });
    if (position === "fixed" && isShown) this.layers.push(box);
    if (overflow !== "visible" && isShown) noteScrolling(this, box, style);
    this.shape(box, aria, display);
  }

  /**
   * @param {Box} box
   * @param {string} aria
   * @param {string} display
   */
  shape(box, aria, display) {
    shapeBox(this, box, aria, display);
  }

  /**
   * @param {Element} element
   * @param {CSSStyleDeclaration} style
   * @param {string} position
   * @param {string} overflow
   * @param {Context} outer
   * @returns {Context}
   */
  contextWithin(element, style, position, overflow, outer) {
    return {
      clipping: clippingOf(element, style, position, overflow, outer.clipping),
      transparent: outer.transparent || style.opacity === "0",
      inField: outer.inField,
      inControl: outer.inControl,
      inert: outer.inert,
      disabled: outer.disabled,
      lifted: outer.lifted || position === "fixed" || position === "absolute",
      cursor: style.cursor,
      kind: outer.kind,
    };
  }

  /**
   * @param {Element} element
   * @param {string} tag
   * @param {CSSStyleDeclaration} style
   * @param {boolean} isShown
   * @param {Context} context
   */
  visitContent(element, tag, style, isShown, context) {
    const isRead = isShown && !context.inField;
    if (CHILDLESS.has(tag)) {
      const isLettered = isRead && element instanceof HTMLInputElement && element.type !== "image";
      if (isLettered) this.addText(buttonText(element), element, style, context);
      if (isRead && tag === "img") for (const area of areasOf(element)) this.openControl(area, "link", context);
      return;
    }
    const isCustom = tag.includes("-");
    const root = isCustom || SHADOW_HOSTS.has(tag) ? this.rootOf(element, isCustom) : null;
    const isFolded = tag === "details" && !element.hasAttribute("open");
    if (element.hasAttributes() && style.contentVisibility === "hidden") return this.noteHidden(element);

    const assigned = tag === "slot" && element instanceof HTMLSlotElement ? element.assignedNodes() : null;
    if (!root && !assigned && !element.firstElementChild) {
      const text = isRead && !isFolded && element.textContent;
      return text ? this.addText(text, element, style, context) : undefined;
    }
    let index = 0;
    let child = assigned?.[0] ?? (root ?? element).firstChild;
    for (; child; child = assigned?.length ? assigned[++index] : child.nextSibling) {
      const type = child.nodeType;
      if (type === Node.TEXT_NODE) {
        if (isRead && !isFolded) this.addText(/** @type {Text} */ (child).data, element, style, context);
      } else if (type === Node.ELEMENT_NODE) {
        const inner = /** @type {Element} */ (child);
        if (isFolded && inner.localName !== "summary") this.noteHidden(inner);
        else this.visit(inner, context);
      }
    }
  }

  /**
   * @param {Element} element
   * @param {boolean} isCustom
   */
  rootOf(element, isCustom) {
    const root = shadowOf(element);
    if (root) this.roots.push(root);
    else if (isCustom || !element.firstChild) this.likelyHosts.push(element);
    else if (!probedHosts.has(element)) this.possibleHosts.push(element);
    return root;
  }

  /**
   * An element that isn't drawn. A checkbox or file input may still be worked through its label.
   * @param {Element} element
   * @param {Context} outer
   */
  passOver(element, outer) {
    const role = outer.clipping === CLIPS_NOTHING && isDressed(element) ? controlRoleOf(element) : undefined;
    if (role) this.lastInLine = this.openControl(element, role, outer);
    else this.noteHidden(element);
  }

  /** @param {Element} element */
  noteHidden(element) {
    this.hidden.push({ element, at: ++this.clock, control: this.controls.length, line: this.lines.length });
  }

  /**
   * @param {string} text
   * @param {Element} holder
   * @param {CSSStyleDeclaration} style
   * @param {Context} context
   */
  addText(text, holder, style, context) {
    if (!/\S/.test(text)) return this.lineHolder ? this.addPiece(" ") : undefined;
    if (isInkless(style)) return;
    this.keepApart();
    const isPreformatted = text.includes("\n") && style.whiteSpaceCollapse !== "collapse";
    if (isPreformatted) {
      for (const [index, row] of text.split("\n").entries()) {
        if (index > 0) this.endLine();
        this.addText(row, holder, style, context);
      }
      return;
    }
    this.addPiece(text, style);
    this.lineHolder = this.lineHolder && this.lineHolder !== holder ? this.box.element : holder;
    if (this.lineKind === "plain") this.lineKind = context.kind;
  }

  /** @type {(text: string, style?: CSSStyleDeclaration) => void} */
  addPiece = (text) => {
    this.pieces.push(text);
  };

  /**
   * Inline elements that CSS sets apart, such as badges, are separate words.
   * @param {CSSStyleDeclaration} [next] Of the one that begins here.
   */
  keepApart(next) {
    if (!this.lineHolder || (!next && this.ended.length === 0)) return;
    const ended = this.ended.splice(0);
    if (/\s$/.test(this.pieces.at(-1) ?? "")) return;
    const isGap = (/** @type {string} */ margin, /** @type {string} */ padding) => parseFloat(margin) + parseFloat(padding) > 3;
    const isApart = ended.some((it) => isGap(it.marginRight, it.paddingRight)) || (next && isGap(next.marginLeft, next.paddingLeft));
    if (isApart) this.addPiece(" ");
  }

  /** @param {number} first */
  textFrom(first, pieces = this.pieces) {
    const count = pieces.length - first;
    return count <= 0 ? "" : squeeze(count === 1 ? pieces[first] : pieces.slice(first).join(""));
  }

  endLine() {
    if (this.lineHolder) {
      if (this.lastInLine) this.lastInLine.after = this.textFrom(this.looseStart);
      const text = this.textFrom(this.lineStart);
      this.lines.push({ text, shown: this.shownLine(), kind: this.lineKind, element: this.lineHolder, from: this.lineFrom, at: ++this.clock, box: undefined });
      this.addPiece("\n");
      this.lineHolder = null;
      this.lineKind = "plain";
      if (this.ended.length > 0) this.ended = [];
    }
    this.lineStart = this.looseStart = this.pieces.length;
    this.lineFrom = this.clock;
    this.lastInLine = null;
  }

  /** The line as it is drawn. Only a reading keeps that. */
  shownLine() {
    return "";
  }

  /**
   * @param {Element} element
   * @param {string} role
   * @param {Context} context
   */
  openControl(element, role, context) {
    const before = this.textFrom(this.looseStart);
    if (this.lastInLine) this.lastInLine.after = before;
    this.lastInLine = null;
    this.looseStart = this.pieces.length;
    /** @type {Found} */
    const found = { element, role, context, at: ++this.clock, line: this.lines.length, text: "", before, after: "", box: undefined };
    this.controls.push(found);
    return found;
  }

  /**
   * @param {Found} found
   * @param {number} firstPiece
   * @param {number} firstInner The first control within it.
   */
  closeControl(found, firstPiece, firstInner) {
    if (found.role === "clickable" && !isTarget(this, found, firstPiece, firstInner)) {
      found.role = undefined;
      if (this.controls.length === firstInner) this.controls.pop();
      this.looseStart = Math.max(this.lineStart, Math.min(this.looseStart, firstPiece));
      return;
    }
    if (found.role !== "listbox") found.text = this.textFrom(firstPiece);
    if (this.controls.length > firstInner) shareText(found, this.controls.slice(firstInner));
    this.lastInLine = found;
    this.looseStart = this.pieces.length;
  }

  /**
   * @param {Element} element
   * @param {string} tag
   * @param {string | undefined} kind
   * @returns {Box}
   */
  newBox(element, tag, kind) {
    const [firstLine, firstControl] = [this.lines.length, this.controls.length];
    return { element, tag, kind, start: ++this.clock, end: 0, firstLine, endLine: 0, firstControl, endControl: 0, children: null, title: null, heading: null };
  }

  /**
   * @param {Element} element
   * @param {string} tag
   * @param {string | undefined} kind
   */
  openBox(element, tag, kind) {
    this.endLine();
    this.box = this.newBox(element, tag, kind);
  }

  /** @param {Box} outer */
  closeBox(outer) {
    this.endLine();
    const { box } = this;
    box.end = ++this.clock;
    box.endLine = this.lines.length;
    box.endControl = this.controls.length;
    if (box.kind) this.containers.push(box);
    if (sizeOf(box) > 0) (outer.children ??= []).push(box);
    this.box = outer;
    return box;
  }

  /**
   * Makes a container of a box, unless it is one.
   * @param {Box} box
   * @param {string} kind
   */
  promote(box, kind) {
    if (!box.kind) this.containers.push(box);
    box.kind = kind;
  }
}

/**
 * @param {Element} element
 * @param {string} aria
 * @param {Context} context
 */
function readAttributes(element, aria, context) {
  const classes = element.getAttribute("class") ?? "";
  const live = element.getAttribute("aria-live");
  if (TEXT_ROLES.has(aria)) context.kind = TEXT_ROLES.get(aria) ?? context.kind;
  else if (ERROR_CLASS.test(classes) && !element.querySelector("input, select, textarea")) context.kind = "alert";
  else if (context.kind === "plain" && ((live && live !== "off") || STATUS_CLASS.test(classes))) context.kind = "status";
  if (element.hasAttribute("inert")) context.inert = true;
  if (element.getAttribute("aria-disabled") === "true") context.disabled = true;
  if (CODE_EDITOR_CLASS.test(classes)) context.inField = true;
  if (aria === "listbox" || aria === "option") context.inField = false;
}
