// The columns of a table: what each is headed, and which way it is sorted.

const CELLS = "td, [role=cell], [role=gridcell]";
const TABLES = "table, [role=table], [role=grid], [role=treegrid]";
const ORDER_CLASS = /(?<=^|[\s_-])(?:asc|desc)(?=(?:ending)?(?:\s|$))/g;
/** Enough to tell an order from chance. */
const ROWS_COMPARED = 25;

/** @type {Map<Element, string[]>} For each table, during one observation. */
const columnHeadings = new Map();

/** @param {Element} cell */
function spanOf(cell) {
  return cell instanceof HTMLTableCellElement ? cell.colSpan : 1;
}

/** @param {Element} cell */
function columnOf(cell) {
  let column = 0;
  for (let it = cell.previousElementSibling; it; it = it.previousElementSibling) column += spanOf(it);
  return column;
}

/**
 * A table whose head stays put while it scrolls is often two tables, one with no rows and one with no head.
 * @param {Element} table
 * @returns {{ head: Element, body: Element }}
 */
function halvesOf(table) {
  for (const holder of lineage(table).slice(1, 7)) {
    const tables = holder.getElementsByTagName("table");
    if (tables.length < 2) continue;
    const [head, body] = tables;
    const isSplit = (head === table || body === table) && head.tHead && !head.querySelector("td") && !body.tHead;
    return isSplit ? { head, body } : { head: table, body: table };
  }
  return { head: table, body: table };
}

/** @param {Element} element */
function columnHeadingOf(element) {
  const cell = element.closest(CELLS);
  const table = cell?.closest(TABLES);
  if (!cell || !table) return "";
  let headings = columnHeadings.get(table);
  if (!headings) {
    const cells = [...(halvesOf(table).head.querySelector("thead > tr:last-child, tr, [role=row]")?.children ?? [])];
    const isHeadRow = cells.length > 0 && (cells[0].closest("thead") || cells.slice(1).some((it) => it.matches("th, [role=columnheader]")));
    const textOf = (/** @type {Element} */ it) => squeeze(it instanceof HTMLElement ? it.innerText : "");
    headings = isHeadRow ? cells.flatMap((it) => Array(spanOf(it)).fill(textOf(it))) : [];
    columnHeadings.set(table, headings);
  }
  return headings[columnOf(cell)] ?? "";
}

/** @param {Element} element */
function rowHeadingOf(element) {
  const first = element.closest("td")?.parentElement?.firstElementChild;
  return first instanceof HTMLElement && first.localName === "th" ? squeeze(first.innerText) : "";
}

/**
 * For a control in a column's heading: what the page declares, or else what the column's figures or words show.
 * @param {Element} element
 */
function columnOrderOf(element) {
  const heading = element.closest("th, [role=columnheader]");
  const table = heading?.closest(TABLES);
  if (!heading || !table || heading.parentElement?.querySelector(CELLS) && !heading.closest("thead")) return undefined;
  const declared = heading.getAttribute("aria-sort");
  if (declared) return declared.endsWith("scending") ? declared : "unsorted";
  const marked = new Set(heading.getAttribute("class")?.match(ORDER_CLASS));
  if (marked.size === 1) return `${[...marked][0]}ending`;
  const { body } = halvesOf(table);
  const column = columnOf(heading);
  const rows = body instanceof HTMLTableElement ? (body.tBodies[0]?.rows ?? []) : body.querySelectorAll("[role=row]");
  /** @type {Element[]} */
  const first = Array.prototype.slice.call(rows, 0, ROWS_COMPARED);
  const cells = first.filter((row) => row.querySelector(CELLS) && !row.contains(heading)).flatMap((row) => row.children[column] ?? []);
  return orderOf(cells.map((cell) => squeeze(cell.textContent ?? "")).filter(Boolean));
}

/** @param {string[]} texts */
function orderOf(texts) {
  const figure = (/** @type {string} */ text) => Number(/^\p{Sc}?\s?(-?[\d,]+(?:\.\d+)?)\D*$/u.exec(text)?.[1].replaceAll(",", ""));
  const day = (/** @type {string} */ text) => (/\d{4}/.test(text) && !/^\d{1,2}[/.]/.test(text) ? Date.parse(text) : NaN);
  const numbers = [figure, day].map((read) => texts.map(read)).find((read) => !read.some(Number.isNaN));
  const step = (/** @type {string} */ text, /** @type {number} */ at) =>
    Math.sign(numbers ? numbers[at + 1] - numbers[at] : text.localeCompare(texts[at], undefined, { numeric: true }));
  const steps = new Set(texts.slice(1).map(step));
  return steps.has(1) === steps.has(-1) ? "unsorted" : steps.has(1) ? "ascending" : "descending";
}
