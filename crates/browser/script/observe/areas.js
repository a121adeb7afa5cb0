// The areas of an image map, which are links with no box of their own.

/** @type {WeakMap<Element, Element>} The image that each area was last seen on. */
const imagesOfAreas = new WeakMap();

/** @param {Element} image */
function areasOf(image) {
  const name = image.getAttribute("usemap")?.slice(1);
  if (!name) return [];
  const root = /** @type {Document | ShadowRoot} */ (image.getRootNode());
  const map = [...root.querySelectorAll("map")].find((it) => it.name === name || it.id === name);
  const areas = [...(map?.querySelectorAll("area[href]") ?? [])];
  for (const area of areas) imagesOfAreas.set(area, image);
  return areas;
}

/**
 * The rectangle around an area, or nothing for any other element.
 * @param {Element} area
 */
function boxOfArea(area) {
  const image = imagesOfAreas.get(area)?.getBoundingClientRect();
  if (!image) return undefined;
  const numbers = (area.getAttribute("coords")?.match(/-?[\d.]+/g) ?? []).map(Number);
  const [x, y, radius] = numbers;
  const corners = numbers.length === 3 ? [x - radius, y - radius, x + radius, y + radius] : numbers;
  if (corners.length < 4) return image;
  const [xs, ys] = [0, 1].map((axis) => corners.filter((_, index) => index % 2 === axis));
  const [left, top] = [Math.min(...xs), Math.min(...ys)];
  return new DOMRect(image.left + left, image.top + top, Math.max(...xs) - left, Math.max(...ys) - top);
}
