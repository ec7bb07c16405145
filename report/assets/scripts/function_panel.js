// One function's figures, with its callers and callees to click through.

import { button, element, fill, findAll, shareBar } from "./dom.js";
import { formatQuantity, formatShare } from "./format.js";
import { fullName, originOf, swatch } from "./names.js";
import { OTHER_FUNCTION } from "./stack_sums.js";
import { navigate } from "./view_state.js";

/** @typedef {import("./profile.js").ProfileChoice} ProfileChoice */

const NEIGHBORS_SHOWN = 12;
const ROUNDING_ERROR = 1e-9;

/**
 * @param {import("./names.js").Names} names
 * @param {number} index
 * @returns {HTMLElement} the function's name, which selects it
 */
export function functionButton(names, index) {
  const attributes = {
    class: "function",
    title: fullName(names, index),
    "data-function": `${index}`,
  };
  if (index === OTHER_FUNCTION) attributes.title = "Stacks too light to be kept in this file";
  const select = () => navigate({ function: index });
  return button(attributes, select, swatch(names.color[index]), names.label[index]);
}

/**
 * @param {ProfileChoice} choice
 * @param {string} title
 * @param {Map<number, number>} weights by function
 * @param {number} whole
 * @returns {HTMLElement}
 */
function neighborList(choice, title, weights, whole) {
  const ranked = [...weights].sort((a, b) => b[1] - a[1] || a[0] - b[0]);
  const items = ranked.slice(0, NEIGHBORS_SHOWN).map(([index, weight]) => {
    const amount = element(
      "span",
      { class: "number", title: formatShare(weight, whole) },
      choice.amount(weight),
    );
    return element("li", {}, functionButton(choice.names, index), shareBar(weight / whole), amount);
  });
  const hidden = ranked.length - items.length;
  const remark = hidden ? `and ${hidden} more` : items.length ? null : "None";
  return element(
    "div",
    { class: title.toLowerCase() },
    element("h4", {}, title),
    element("ul", { class: "ranking" }, ...items),
    remark && element("p", { class: "caption" }, remark),
  );
}

/**
 * @param {ProfileChoice} choice
 * @param {import("./profile.js").Hotspot} hotspot
 * @returns {HTMLElement}
 */
function figureList(choice, { self, total, calls }) {
  const figures = [["Total", choice.amountAndShare(total)]];
  if (self !== null) figures.unshift(["Self", choice.amountAndShare(self)]);
  if (calls) figures.push(["Calls", formatQuantity(calls, "count")]);
  const items = figures.map(([name, value]) =>
    element("div", {}, element("dt", {}, name), element("dd", {}, value)),
  );
  return element("dl", {}, ...items);
}

/**
 * @param {HTMLElement} panel
 * @param {ProfileChoice} choice
 * @param {import("./profile.js").Hotspot} hotspot
 */
export function fillFunctionPanel(panel, choice, hotspot) {
  const index = hotspot.function;
  const callers = choice.sums.callers(index);
  // Its total is exact, while the stacks that were cut off no longer say who called it.
  const cutOff = hotspot.total - choice.sums.weightThrough((other) => other === index);
  if (cutOff > hotspot.total * ROUNDING_ERROR) callers.set(OTHER_FUNCTION, cutOff);
  const openSandwich = () =>
    navigate({ tab: "flame", mode: "sandwich", function: index, zoom: null });
  fill(
    panel,
    element("h3", { class: "code" }, fullName(choice.names, index)),
    element("p", { class: "caption" }, originOf(choice.names, index)),
    figureList(choice, hotspot),
    neighborList(choice, "Callers", callers, hotspot.total),
    neighborList(choice, "Callees", choice.sums.callees(index), hotspot.total),
    findAll("#flame").length
      ? button({ class: "action" }, openSandwich, "Show as a sandwich")
      : null,
  );
}
