// Numbers controls on a picture of the page. It draws on a canvas of its own, and the page sees nothing.

const SURFACES = "canvas, svg, img";
/** In CSS pixels. A smaller drawing is an icon, which is clicked as a whole. */
const LEAST_SURFACE = 48;
const MARK_COLOURS = ["#c2185b", "#1565c0", "#2e7d32", "#6a1b9a", "#bf360c"];
const MARK_HEIGHT = 14;

/**
 * For each target that the pointer could reach now: two corners of its box, and a point that reaches it.
 * @param {{ ids: number[] }} request
 */
function placeMarks({ ids }) {
  return ids.flatMap((id) => {
    const target = elementWithId(id);
    if (!target?.isConnected) return [];
    const surfaces = surfacesOf(target);
    const [point] = pointsOn(target, surfaces, 1).points;
    if (!point) return [];
    const boxes = surfaces.map((surface) => surface.getBoundingClientRect());
    const box = boxes.find((it) => it.width > 2 && it.right > 0) ?? boxes[0];
    const drawing = target.matches(SURFACES) ? target : target.querySelector(SURFACES);
    const drawn = drawing?.getBoundingClientRect();
    const isSurface = drawn !== undefined && Math.min(drawn.width, drawn.height) >= LEAST_SURFACE;
    return [{ id, isSurface, corners: [{ x: box.left, y: box.top }, { x: box.right, y: box.bottom }], point }];
  });
}

/**
 * Carries marks from a child frame into this one, and keeps those that still show.
 * @param {{ placed: { corners: Point[], point: Point }[] }} request
 * @param {HTMLElement} owner
 */
function liftMarks({ placed }, owner) {
  const lifted = outOfFrame(owner);
  return placed
    .map((mark) => ({ ...mark, corners: mark.corners.map(lifted), point: lifted(mark.point) }))
    .filter((mark) => elementAt(mark.point) === owner);
}

/**
 * `scale` is the pixels of the new picture for each CSS pixel.
 * @param {{ jpeg: string, longestSide: number, marks: { number: number, corners: Point[] }[] }} request
 */
async function drawMarks({ jpeg, longestSide, marks }) {
  const bytes = Uint8Array.from(atob(jpeg), (byte) => byte.charCodeAt(0));
  const shot = await createImageBitmap(new Blob([bytes], { type: "image/jpeg" }));
  const scale = Math.min(1, longestSide / Math.max(innerWidth, innerHeight));
  const canvas = /** @type {HTMLCanvasElement} */ (document.createElementNS("http://www.w3.org/1999/xhtml", "canvas"));
  canvas.width = Math.round(innerWidth * scale);
  canvas.height = Math.round(innerHeight * scale);
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", { willReadFrequently: true }));
  pen.drawImage(shot, 0, 0, canvas.width, canvas.height);
  shot.close();
  pen.font = `bold ${MARK_HEIGHT - 2}px sans-serif`;
  pen.textBaseline = "middle";
  pen.lineWidth = 1.5;
  for (const { number, corners } of marks) {
    const [from, to] = corners.map(({ x, y }) => ({ x: x * scale, y: y * scale }));
    pen.strokeStyle = pen.fillStyle = MARK_COLOURS[number % MARK_COLOURS.length];
    pen.strokeRect(from.x, from.y, to.x - from.x, to.y - from.y);
    // Beside the corner, so as to cover neither an icon nor a field's label above it.
    const width = pen.measureText(`${number}`).width + 4;
    const left = Math.max(0, from.x - width + 2);
    const top = Math.max(0, from.y - 2);
    pen.fillRect(left, top, width, MARK_HEIGHT);
    pen.fillStyle = "white";
    pen.fillText(`${number}`, left + 2, top + MARK_HEIGHT / 2 + 1);
  }
  return { jpeg: canvas.toDataURL("image/jpeg", 0.8).split(",")[1], width: canvas.width, height: canvas.height, scale };
}

/**
 * The one point that was asked for, in thousandths of the target's box, if a click there reaches it.
 * @param {{ id: number, x: number, y: number }} request
 * @returns {Point[]}
 */
function pointWithin({ id, x, y }) {
  const target = asSeen(id);
  const box = target.getBoundingClientRect();
  const point = { x: box.left + (box.width * x) / 1000, y: box.top + (box.height * y) / 1000 };
  const hit = elementAt(point);
  if (judgeHit(hit, target, [target]) === "direct") return [point];
  throw new Obstructed(hit ? describeCover(hit, target) : { kind: "out_of_reach" });
}
