// The checks before a pointer input, and the guard that repeats them as the event arrives.

/**
 * Why no input may be sent, or not yet.
 * @typedef {Cover
 *   | { kind: "gone" | "hidden" | "out_of_reach" | "disabled" | "read_only" | "moving" }
 *   | { kind: "changed", now: string }
 *   | { kind: "focus_lost", to: string }
 *   | { kind: "unsuitable", reason: string }} Obstacle
 */

/** Thrown by a check, and turned into a reply by `inputApi.step`. */
class Obstructed extends Error {
  /** @param {Obstacle} obstacle */
  constructor(obstacle) {
    super(obstacle.kind);
    this.obstacle = obstacle;
  }
}

/** @param {string} reason */
function unsuitable(reason) {
  return new Obstructed({ kind: "unsuitable", reason });
}

/** A sandboxed frame may run no timers or listeners, ours included. Nothing moves in one. */
const isScriptless = matchMedia("(scripting: none)").matches;

/** Resolves after the next paint, or soon in a frame that the browser doesn't paint. */
async function nextPaint() {
  if (isScriptless) return;
  await new Promise((resolve) => {
    requestAnimationFrame(() => setTimeout(resolve));
    setTimeout(resolve, 100);
  });
}

/** Resolves after the zero-delay timers that the page has set so far. */
async function nextTask() {
  if (!isScriptless) await new Promise((resolve) => setTimeout(resolve));
}

/** @param {number} id */
function attached(id) {
  const element = elementWithId(id);
  if (!element?.isConnected) throw new Obstructed({ kind: "gone" });
  return element;
}

/**
 * The element, if it still is what was seen.
 * @param {number} id
 */
function asSeen(id) {
  const element = attached(id);
  const now = changeOf(id);
  if (now) throw new Obstructed({ kind: "changed", now });
  return element;
}

/** @param {Element} element */
function requireEnabled(element) {
  const disables = (/** @type {Element} */ it) =>
    it.matches("button:disabled, [aria-disabled=true]");
  if (element.matches(":disabled") || lineage(element).some(disables)) {
    throw new Obstructed({ kind: "disabled" });
  }
}

/**
 * @param {Element} element
 * @param {ScrollLogicalPosition} block
 */
async function bringIntoView(element, block) {
  (imagesOfAreas.get(element) ?? element).scrollIntoView({ block, inline: "center", behavior: "instant" });
  // Scroll handlers run with the next frame, and may close a menu or pin a header.
  await nextPaint();
}

/** @param {Element} element */
async function requireStill(element) {
  if (!isAnimated(lineage(element))) return;
  const before = middleOf(element.getBoundingClientRect());
  await nextPaint();
  await nextPaint();
  const after = middleOf(element.getBoundingClientRect());
  if (Math.hypot(after.x - before.x, after.y - before.y) > 0.5) {
    throw new Obstructed({ kind: "moving" });
  }
}

/**
 * @param {Element} target
 * @returns {Point[]}
 */
function requirePoints(target) {
  const surfaces = surfacesOf(target);
  if (surfaces.length === 0) throw new Obstructed({ kind: "hidden" });
  // An outer document may cover some of the points, so a frame offers several.
  const { points, obstacle } = pointsOn(target, surfaces, window === top ? 1 : SPOTS.length ** 2);
  if (points.length > 0) return points;
  if (obstacle) throw new Obstructed(describeCover(obstacle, target));
  const ignoresPointer = getComputedStyle(target).pointerEvents === "none";
  const dialog = [...document.querySelectorAll(DIALOGS)].findLast((it) => it.checkVisibility());
  if (ignoresPointer && dialog && !lineage(target).includes(dialog)) {
    throw new Obstructed({ ...describeCover(dialog, target), blocking: true });
  }
  throw new Obstructed({ kind: ignoresPointer ? "disabled" : "out_of_reach" });
}

/** @param {{ id: number, align: ScrollLogicalPosition | null, enabled: boolean }} request */
async function aim({ id, align, enabled }) {
  const target = asSeen(id);
  if (enabled) requireEnabled(target);
  const surfaces = surfacesOf(target);
  // A control that is hidden off screen is found by its label.
  const isPlaced = (/** @type {Element} */ element) => {
    const box = element.getBoundingClientRect();
    return box.width > 2 && box.right + scrollX > 0;
  };
  const surface = surfaces.find(isPlaced) ?? surfaces[0];
  if (surface && align) await bringIntoView(surface, align);
  if (surface) await requireStill(surface);
  return requirePoints(asSeen(id));
}

/**
 * Carries points from a child frame into this one, and keeps those that still reach it.
 * @param {{ points: Point[], test: boolean }} request
 * @param {HTMLElement} owner
 */
async function lift({ points, test }, owner) {
  if (!test) return points.map(outOfFrame(owner));
  await requireStill(owner);
  const lifted = points.map(outOfFrame(owner));
  const hits = lifted.map(elementAt);
  const clear = lifted.filter((_, index) => hits[index] === owner);
  if (clear.length > 0) return clear;
  const around = lineage(owner);
  const obstacle = hits.find((hit) => hit && (!around.includes(hit) || isInert(owner)));
  throw new Obstructed(obstacle ? describeCover(obstacle, owner) : { kind: "out_of_reach" });
}

/**
 * `target` is null in a frame that the events should only pass through.
 * @type {{ target: Element | null, hovered: boolean, press: "unseen" | "landed" | "swallowed",
 *   swallowing: boolean, until: number } | null}
 */
let pointerGuard = null;

const PRESS_EVENTS = [
  "pointerdown", "mousedown", "pointerup", "mouseup", "click", "auxclick", "dblclick", "contextmenu",
];

/** Ends a guard that was never lifted, so that it can't take a person's input. */
const GUARD_LIFETIME_MS = 20_000;

/** @param {Event} event */
function swallow(event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}

/** @param {Event} event */
function guardPointer(event) {
  const guard = pointerGuard;
  if (!guard || !event.isTrusted || !(event instanceof MouseEvent)) return;
  if (event.timeStamp > guard.until) return;
  const { target } = guard;
  const isOnTarget = () =>
    target !== null &&
    judgeHit(elementAt({ x: event.clientX, y: event.clientY }), target, surfacesOf(target)) === "direct";

  if (event.type === "pointermove") {
    guard.hovered = isOnTarget();
    return;
  }
  if (event.type === "pointerdown") {
    // The first click of a double click may have drawn the target anew.
    const wasRedrawn = guard.press === "landed" && !target?.isConnected;
    const wasRecycled = guard.press === "unseen" && target !== null && changeOfRow(target) !== null;
    guard.swallowing = guard.press === "swallowed" || wasRecycled || !(wasRedrawn || isOnTarget());
    if (guard.press === "unseen") guard.press = guard.swallowing ? "swallowed" : "landed";
  }
  if (guard.swallowing) swallow(event);
}

function listenForPointer() {
  for (const type of ["pointermove", ...PRESS_EVENTS]) addEventListener(type, guardPointer, true);
}

// At once, so as to come before the page's own listeners.
listenForPointer();

/** @param {{ id: number | null }} request */
function armPointer({ id }) {
  // `document.open()` removes every listener.
  listenForPointer();
  const target = id === null ? null : attached(id);
  const until = performance.now() + GUARD_LIFETIME_MS;
  const press = isScriptless && target ? "landed" : "unseen";
  pointerGuard = { target, hovered: isScriptless, press, swallowing: false, until };
}

/** What came of the press. The guard ends here, unless it has the release to swallow as well. */
function judgePress() {
  const press = pointerGuard?.press ?? "unseen";
  if (!pointerGuard?.swallowing) pointerGuard = null;
  return press;
}
