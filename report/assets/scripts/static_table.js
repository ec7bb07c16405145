// Sorting for the tables that are written into the page. Numeric cells carry their exact value.

import { button, findAll } from "./dom.js";

/**
 * @param {HTMLTableCellElement} a
 * @param {HTMLTableCellElement} b
 * @returns {number}
 */
function compareCells(a, b) {
  if (!a.dataset.value && !b.dataset.value)
    return (a.textContent ?? "").localeCompare(b.textContent ?? "");
  return (
    Number(a.dataset.value ?? -Number.MAX_VALUE) - Number(b.dataset.value ?? -Number.MAX_VALUE)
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
