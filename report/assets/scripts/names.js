// The functions that embedded data refers to by index, and searching among them.

import { element } from "./dom.js";
import { adjust, stateValue } from "./view_state.js";

/**
 * @typedef {object} Names
 * @property {string[]} label short enough for a box or a row
 * @property {string[]} name the whole name; empty where the label is
 * @property {string[]} module
 * @property {string[]} kind of code, in words
 * @property {string[]} color
 */

/**
 * @param {Names} names
 * @param {number} index
 * @returns {string}
 */
export function fullName(names, index) {
  return names.name[index] || names.label[index];
}

/**
 * @param {string} color
 * @returns {HTMLElement}
 */
export function swatch(color) {
  const made = element("span", { class: "swatch" });
  made.style.background = color;
  return made;
}

/**
 * @param {Iterable<[string, string]>} colors by their meaning
 * @returns {HTMLElement[]}
 */
export function legendEntries(colors) {
  return [...colors].map(([meaning, color]) => element("span", {}, swatch(color), meaning));
}

/**
 * @param {Names} names
 * @param {number} index
 * @returns {string} "libc.so.6 · native code"
 */
export function originOf(names, index) {
  return [names.module[index], names.kind[index]].filter(Boolean).join(" · ");
}

/**
 * Which names the search finds, in any case: as plain text, or else as a regular expression. Text
 * comes first because C++ names are full of brackets and stars.
 * @param {Names} names
 * @returns {boolean[] | null} null if nothing is searched for
 */
export function searchNames(names) {
  const wanted = stateValue("search");
  if (!wanted) return null;
  const whole = names.label.map((_, index) => fullName(names, index));
  const lower = wanted.toLowerCase();
  const found = whole.map((name) => name.toLowerCase().includes(lower));
  if (found.includes(true)) return found;
  try {
    const pattern = new RegExp(wanted, "i");
    return whole.map((name) => pattern.test(name));
  } catch {
    return found;
  }
}

/** @returns {{box: HTMLInputElement, update: () => void}} */
export function searchBox() {
  const box = element("input", {
    type: "search",
    placeholder: "Search  /",
    "aria-label": "Search",
  });
  box.spellcheck = false;
  box.addEventListener("input", () => adjust({ search: box.value }));
  const update = () => {
    if (box.value !== stateValue("search")) box.value = stateValue("search");
  };
  return { box, update };
}
