// Sorting for the tables that are written into the page. Numeric cells carry their exact value.

import { button, findAll } from "./dom.js";

/**
 * @param {HTMLTableCellElement} cell
 * @returns {number} also of a change that is written as text; below all others for a cell without one
 */
function cellNumber(cell) {
  const change = /^[-+][\d.]+(?=%)/.exec((cell.textContent ?? "").replaceAll(",", ""));
  return Number(cell.dataset.value ?? change?.[0] ?? -Number.MAX_VALUE);
}

/**
 * @param {HTMLTableCellElement} a
 * @param {HTMLTableCellElement} b
 * @returns {number}
 */
function compareCells(a, b) {
  return (
    cellNumber(a) - cellNumber(b) ||
    (a.textContent ?? "").localeCompare(b.textContent ?? "", "en", { numeric: true })
  );
}

/** @param {HTMLElement} table */
export function makeSortable(table) {
  const headings = findAll("thead th", table);
  const [body] = findAll("tbody", table);
  const rows = /** @type {HTMLTableRowElement[]} */ (findAll("tr", body));
  headings.forEach((heading, column) => {
    const sort = () => {
      const largestFirst = heading.ariaSort
        ? heading.ariaSort === "ascending"
        : heading.classList.contains("number");
      for (const other of headings) other.ariaSort = null;
      heading.ariaSort = largestFirst ? "descending" : "ascending";
      rows.sort((a, b) => (largestFirst ? -1 : 1) * compareCells(a.cells[column], b.cells[column]));
      body.append(...rows);
    };
    heading.append(button({}, sort, ...heading.childNodes));
  });
}
