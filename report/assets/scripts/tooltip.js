// What a box under the pointer is.

import { clamp, element, fill } from "./dom.js";

/** @typedef {{title: string, lines: string[]}} Description */

const POINTER_CLEARANCE = 14;
const tooltip = element("div", { class: "tooltip", hidden: "" });

/**
 * @param {Description} description
 * @returns {HTMLElement[]}
 */
export function describeAsElements({ title, lines }) {
  const details = lines.filter(Boolean).map((line) => element("span", {}, line));
  return [element("strong", { class: "code" }, title), ...details];
}

/**
 * @param {HTMLElement} target
 * @param {(x: number, y: number) => Description | null} describeAt
 */
export function attachTooltip(target, describeAt) {
  document.body.append(tooltip);
  target.addEventListener("pointermove", (event) => {
    const description = event.buttons ? null : describeAt(event.offsetX, event.offsetY);
    tooltip.hidden = !description;
    target.classList.toggle("pointing", Boolean(description));
    if (!description) return;
    fill(tooltip, ...describeAsElements(description));
    const { offsetWidth, offsetHeight } = tooltip;
    const below = event.clientY + POINTER_CLEARANCE;
    const top =
      below + offsetHeight < innerHeight ? below : event.clientY - POINTER_CLEARANCE - offsetHeight;
    const left = clamp(
      event.clientX + POINTER_CLEARANCE,
      0,
      document.body.clientWidth - offsetWidth - 4,
    );
    tooltip.style.translate = `${left}px ${top}px`;
  });
  for (const name of ["pointerleave", "pointerdown", "wheel"]) {
    target.addEventListener(name, () => (tooltip.hidden = true), { passive: true });
  }
}
