// Builds and updates the page. A string only ever becomes a text node or an attribute's value.

/** @import { Child } from "./types.js" */

const SVG_TAGS = new Set(["svg", "path", "circle", "rect", "g", "text", "line"]);
const HANDLERS = ["onclick", "oninput", "onchange", "onsubmit", "onkeydown", "ontoggle", "onerror"];

/**
 * @param {string} selector A tag with its classes, as in `a.button.primary`.
 * @param {...(Child | Record<string, unknown>)} parts Children, and objects of attributes.
 * @returns {HTMLElement}
 */
export function h(selector, ...parts) {
  const [tag, ...classes] = selector.split(".");
  const element = /** @type {HTMLElement} */ (
    SVG_TAGS.has(tag)
      ? document.createElementNS("http://www.w3.org/2000/svg", tag)
      : document.createElement(tag)
  );
  if (classes.length > 0) element.classList.add(...classes);
  for (const part of parts) {
    if (part?.constructor !== Object) element.append(...nodes(/** @type {Child} */ (part)));
    else for (const [name, value] of Object.entries(part)) set(element, name, value);
  }
  return element;
}

/**
 * @param {HTMLElement} element
 * @param {string} name
 * @param {unknown} value
 */
function set(element, name, value) {
  if (name.startsWith("on")) Reflect.set(element, name, value);
  else if (name.startsWith("aria-") && value != null) element.setAttribute(name, String(value));
  else if (value == null || value === false) return;
  // The content policy forbids the `style` attribute, and allows this.
  else if (name.startsWith("--")) element.style.setProperty(name, String(value));
  else if (name === "class") element.classList.add(String(value));
  else element.setAttribute(name, value === true ? "" : String(value));
}

/**
 * @param {Child} child
 * @returns {Node[]}
 */
function nodes(child) {
  if (Array.isArray(child)) return child.flatMap(nodes);
  if (child == null || child === false || child === "") return [];
  return [child instanceof Node ? child : document.createTextNode(String(child))];
}

/**
 * Changes only what differs, so that focus, scrolling and typed text survive.
 * @param {Element} parent
 * @param {Child} content
 */
export function render(parent, content) {
  const wanted = nodes(content);
  const present = [...parent.childNodes];
  for (const [index, node] of wanted.entries()) {
    const old = present[index];
    if (!old) parent.append(node);
    else if (old.nodeName !== node.nodeName || keyOf(old) !== keyOf(node)) old.replaceWith(node);
    else if (old instanceof Element) update(/** @type {HTMLElement} */ (old), node);
    else if (old.nodeValue !== node.nodeValue) old.nodeValue = node.nodeValue;
  }
  for (const old of present.slice(wanted.length)) old.remove();
}

/**
 * An element with a `data-key` never turns into another record's, under the pointer or the focus.
 * @param {Node} node
 */
function keyOf(node) {
  return node instanceof Element ? node.getAttribute("data-key") : null;
}

/**
 * @param {HTMLElement} old
 * @param {Node} node
 */
function update(old, node) {
  const fresh = /** @type {HTMLElement} */ (node);
  for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    if (value === old.getAttribute(name) || name === "open") continue;
    if (name === "style") old.style.cssText = fresh.style.cssText;
    else if (value === null) old.removeAttribute(name);
    else old.setAttribute(name, value);
  }
  for (const name of HANDLERS) Reflect.set(old, name, Reflect.get(fresh, name));
  if (old instanceof HTMLInputElement && old.type === "range") old.value = old.defaultValue;
  render(old, [...fresh.childNodes]);
}

/** @param {Event} event */
export function valueOf(event) {
  return /** @type {HTMLInputElement} */ (event.currentTarget).value;
}

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}
