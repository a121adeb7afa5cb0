// Keeps keys and text in the field that they are meant for.

/**
 * `boxes` is the field and any code boxes after it. It is empty in a frame that must get no keys.
 * With `once`, it ends when a key has arrived, since that key may be meant to move the focus.
 * @type {{ boxes: Element[], at: number, once: boolean, strayed: boolean, entered: boolean,
 *   until: number } | null}
 */
let keyGuard = null;

/** @type {Element | null} */
let lastFilled = null;

function focusedElement() {
  let active = document.activeElement;
  for (let inner = active; inner; inner = shadowOf(inner)?.activeElement ?? null) active = inner;
  return active;
}

/** @param {Element} element */
function hasFocus(element) {
  const active = focusedElement();
  if (!active || !document.hasFocus()) return false;
  // Part of an editor never has the focus itself: the editor has.
  const isEdited = active instanceof HTMLElement && active.isContentEditable && active.contains(element);
  return isEdited || (!(active instanceof HTMLIFrameElement) && lineage(active).includes(element));
}

function describeFocus() {
  const active = focusedElement();
  if (!document.hasFocus()) return "another frame";
  return !active || active === document.body ? "the page itself" : describeElement(active);
}

/** The field being typed in, followed across a redraw that replaces it with its like. */
function guardedField() {
  if (!keyGuard) return undefined;
  const field = keyGuard.boxes.at(keyGuard.at);
  const active = focusedElement();
  if (!field || field.isConnected || !active) return field;
  const marks = ["id", "name", "aria-label", "placeholder"];
  const isLike =
    active.localName === field.localName &&
    marks.some((name) => field.hasAttribute(name)) &&
    [...marks, "type"].every((name) => active.getAttribute(name) === field.getAttribute(name));
  if (isLike) keyGuard.boxes[keyGuard.at] = lastFilled = active;
  return keyGuard.boxes[keyGuard.at];
}

/** @param {Event} event */
function guardKeys(event) {
  if (!keyGuard || !event.isTrusted || event.timeStamp > keyGuard.until) return;
  const field = guardedField();
  if (!field || !hasFocus(field)) {
    keyGuard.strayed = true;
    swallow(event);
  } else if (keyGuard.once && event instanceof KeyboardEvent && !event.getModifierState(event.key)) {
    keyGuard = null;
  } else if (event.type === "beforeinput") {
    keyGuard.entered = true;
  }
}

function listenForKeys() {
  // A handler of each of these can move the focus before the next.
  for (const type of ["keydown", "keypress", "beforeinput", "textInput"]) {
    addEventListener(type, guardKeys, true);
  }
}

listenForKeys();

/** @param {Element[]} boxes */
function armKeys(boxes, once = false) {
  listenForKeys();
  const until = performance.now() + GUARD_LIFETIME_MS;
  keyGuard = { boxes, at: 0, once, strayed: false, entered: false, until };
}

function disarmKeys() {
  keyGuard = null;
}

/** Where the focus had gone, if the key was swallowed for that reason. */
function endKeyPress() {
  const strayed = keyGuard?.strayed;
  disarmKeys();
  return strayed ? describeFocus() : null;
}

/**
 * Gives `element` the focus, and sees that it stays through the page's zero-delay timers.
 * @param {Element} element
 */
async function takeFocus(element) {
  if (!hasFocus(element) && (element instanceof HTMLElement || element instanceof SVGElement)) {
    const before = focusedElement();
    window.focus();
    element.focus({ preventScroll: true });
    const isUnmoved = !hasFocus(element) && focusedElement() === before;
    if (isUnmoved && element.tabIndex < 0) throw unsuitable("it can't take the focus; click it instead");
  }
  await nextTask();
}

/** @param {Element | undefined} element */
function requireFocus(element) {
  if (element && hasFocus(element)) return element;
  disarmKeys();
  throw new Obstructed({ kind: "focus_lost", to: describeFocus() });
}

/** @param {{ id: number, guard: boolean }} request */
async function focusTarget({ id, guard }) {
  const target = fieldOrSelf(attached(id));
  await takeFocus(target);
  requireFocus(target);
  if (guard) armKeys([target], true);
}

/** @param {Element} target */
function fieldOrSelf(target) {
  return target instanceof HTMLElement && target.tabIndex < 0 ? fieldWithin(target) : target;
}

/** @param {Element} field */
async function selectContent(field) {
  if (isTextControl(field)) return field.select();
  getSelection()?.selectAllChildren(field);
  // Editors learn of it from `selectionchange`, which comes later.
  await nextPaint();
}

/** @param {{ id: number, spread: boolean }} request */
async function beginTyping({ id, spread }) {
  const target = elementWithId(id);
  if (!target) throw new Obstructed({ kind: "gone" });
  const field = fieldWithin(target);
  armKeys(spread ? codeBoxesFrom(field) : [field]);
  if (field.isConnected) await takeFocus(field);
  await selectContent(requireFocus(guardedField()));
  lastFilled = requireFocus(guardedField());
  return contentOf(lastFilled);
}

/**
 * What the field holds once the page has dealt with the last key.
 * @param {{ paint: boolean }} request
 */
async function readTyping({ paint }) {
  await (paint ? nextPaint() : nextTask());
  const field = guardedField();
  if (!keyGuard || !field?.isConnected) throw new Obstructed({ kind: "gone" });
  keyGuard.until = performance.now() + GUARD_LIFETIME_MS;
  const text = keyGuard.boxes.slice(0, keyGuard.at + 1).map(contentOf).join("");
  // An inline completion is selected text after the caret, and is not yet part of the entry.
  const isCompleting =
    field instanceof HTMLInputElement &&
    keyGuard.boxes.length === 1 &&
    field.selectionEnd === text.length;
  return {
    text: isCompleting && field.selectionStart ? text.slice(0, field.selectionStart) : text,
    strayed: keyGuard.strayed,
    entered: keyGuard.entered,
    focus: hasFocus(field) ? null : describeFocus(),
  };
}

/** Moves on to the next code box, if the page does so or the box is full. */
async function advanceBox() {
  const field = guardedField();
  const next = keyGuard?.boxes.at(keyGuard.at + 1);
  if (!keyGuard || !(field instanceof HTMLInputElement) || !(next instanceof HTMLInputElement)) return;
  const isFull = field.maxLength === 1;
  // The page gets time to move the focus itself, or it would later undo our move.
  const paints = isFull ? 4 : 1;
  await nextTask();
  for (let paint = 0; paint < paints && hasFocus(field); paint++) await nextPaint();
  if (!hasFocus(next) && !isFull) return;
  keyGuard.at++;
  lastFilled = next;
  next.focus({ preventScroll: true });
  next.select();
}

/** A field fires `change` only when it loses the focus. */
function commitField() {
  if (lastFilled instanceof HTMLElement && focusedElement() === lastFilled) lastFilled.blur();
  lastFilled = null;
}
