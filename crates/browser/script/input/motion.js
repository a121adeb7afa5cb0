// Scrolls panes, and finds where a drag should end.

/** Less than a screenful, so that no line is skipped under a sticky header. */
const SCROLL_SHARE = 0.8;

/** @param {Element} element */
function canScroll(element) {
  if (element.scrollHeight <= element.clientHeight + 1) return false;
  const overflow = (/** @type {Element} */ it) => getComputedStyle(it).overflowY;
  // The body's overflow belongs to the viewport unless the root has one of its own.
  const viewport = overflow(document.documentElement) === "visible" ? document.body : document.documentElement;
  if (element === document.scrollingElement) return !["hidden", "clip"].includes(overflow(viewport));
  return element !== viewport && ["auto", "scroll"].includes(overflow(element));
}

/**
 * The pane or frame that takes up most of what shows of `area`.
 * @param {Element} area
 */
function mainPaneIn(area) {
  const box = area === document.documentElement ? new DOMRect(0, 0, innerWidth, innerHeight) : area.getBoundingClientRect();
  const isPane = (/** @type {Element} */ it) => it instanceof HTMLIFrameElement || canScroll(it);
  const size = (/** @type {Element} */ it) => it.clientWidth * it.clientHeight;
  return spotsIn(box)
    .flatMap((point) => elementAt(point) ?? [])
    .flatMap((hit) => lineage(hit).find(isPane) ?? [])
    .filter((pane) => lineage(pane).includes(area))
    .sort((a, b) => size(b) - size(a))
    .at(0);
}

/** @param {number | null} id */
function paneFor(id) {
  if (id === null) {
    const page = document.scrollingElement;
    return page && canScroll(page) ? page : mainPaneIn(document.documentElement);
  }
  const named = attached(id);
  if (named instanceof HTMLIFrameElement || canScroll(named)) return named;
  return mainPaneIn(named) ?? lineage(named).find(canScroll);
}

/** @type {Element | undefined} */
let frameToScroll;

/**
 * Answers "frame" when the pane is a child frame, which `ownsFrameToScroll` then picks out.
 * @param {{ id: number | null, down: boolean }} request
 */
async function scrollPane({ id, down }) {
  const pane = paneFor(id);
  frameToScroll = pane;
  if (pane instanceof HTMLIFrameElement) return "frame";
  if (!pane) return "still";
  const before = pane.scrollTop;
  const distance = Math.min(pane.clientHeight, innerHeight) * SCROLL_SHARE;
  // Lists that load on sight of their end do so only while they are on screen.
  if (pane !== document.scrollingElement) pane.scrollIntoView({ block: "nearest", behavior: "instant" });
  pane.scrollBy({ top: down ? distance : -distance, behavior: "instant" });
  const moved = pane.scrollTop !== before;
  await nextPaint();
  return moved ? "moved" : "still";
}

/**
 * @param {unknown} _
 * @param {Element} owner
 */
function ownsFrameToScroll(_, owner) {
  return owner === frameToScroll;
}

/**
 * Where in which element to let go, as fractions of its box.
 * @type {{ place: Element, across: number, down: number } | null}
 */
let dropPlan = null;

/**
 * Decided before the drag starts, since lists reshuffle under it.
 * @param {{ from: number | null, to: number }} request `from` is null if it is in another frame.
 */
function planDrop({ from, to }) {
  const place = asSeen(to);
  dropPlan = { place, across: 0.5, down: 0.5 };
  if (from === null) return;
  const source = attached(from);
  const [sourceLine, placeLine] = [lineage(source), lineage(place)];
  const item = sourceLine.findLast((element) => !placeLine.includes(element));
  const sibling = placeLine.findLast((element) => !sourceLine.includes(element));
  if (!item || !sibling) return;

  const height = (/** @type {Element} */ element) => element.getBoundingClientRect().height;
  const isAlike = item.localName === sibling.localName && height(item) <= 4 * height(source);
  const holdsOthers = sourceLine
    .slice(0, sourceLine.indexOf(item))
    .some((element) => element.matches("li, [draggable=true]"));
  if (isAlike && !holdsOthers) {
    // Lists swap two items once the pointer is past the middle of the second.
    const start = middleOf(item.getBoundingClientRect());
    const end = middleOf(sibling.getBoundingClientRect());
    const past = (/** @type {number} */ distance) => (Math.abs(distance) < 4 ? 0.5 : distance > 0 ? 0.75 : 0.25);
    dropPlan = { place: sibling, across: past(end.x - start.x), down: past(end.y - start.y) };
  } else if (height(place) <= 2 * height(source)) {
    dropPlan.down = 0.3;
  }
}

/** @returns {Promise<Point[]>} */
async function dropPoint() {
  if (!dropPlan?.place.isConnected) throw new Obstructed({ kind: "gone" });
  const { place, across, down } = dropPlan;
  const before = place.getBoundingClientRect();
  if (before.height < innerHeight || spotsIn(before).length === 0) {
    place.scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
    await nextPaint();
  }
  const box = place.getBoundingClientRect();
  const [top, bottom] = [Math.max(box.top, 0), Math.min(box.bottom, innerHeight)];
  return [{ x: box.left + box.width * across, y: top + (bottom - top) * down }];
}
