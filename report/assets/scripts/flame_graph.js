// One flame graph on a canvas: click or Enter zooms, and the arrow keys walk the tree.

import { Surface } from "./canvas.js";
import { bindKeys, element, fill } from "./dom.js";
import { attachTooltip } from "./tooltip.js";

/**
 * @typedef {import("./stack_sums.js").Branch} Branch
 *
 * @typedef {object} FlameBox
 * @property {Branch} branch
 * @property {FlameBox | null} parent
 * @property {number} x
 * @property {number} width
 * @property {number} row -1 for an ancestor of the zoomed box that is folded away
 *
 * @typedef {object} FlamePicture
 * @property {Branch} root
 * @property {string} zoom the path to the box that fills the width, as `onZoom` gave it
 * @property {import("./names.js").Names} names
 * @property {boolean[] | null} found by function, while searching
 * @property {(branch: Branch) => import("./tooltip.js").Description} describe
 */

const FLAME_ROW = 20;
const FLAME_MAX_ROWS = 400; // browsers refuse taller canvases; zooming reaches the rest
const FLAME_ANCESTORS_SHOWN = 6;
const FLAME_MIN_WIDTH = 0.6;

/**
 * @param {FlamePicture} picture
 * @param {number} width
 * @returns {FlameBox[]} the root, down to the zoomed box
 */
function zoomedBoxes({ root, zoom }, width) {
  /** @type {FlameBox[]} */
  const path = [{ branch: root, parent: null, x: 0, width, row: 0 }];
  for (const step of zoom.split(".")) {
    const parent = path[path.length - 1];
    const branch = parent.branch.children().find((child) => `${child.function}` === step);
    if (!branch) break;
    path.push({ branch, parent, x: 0, width, row: -1 });
  }
  path
    .slice(1)
    .slice(-FLAME_ANCESTORS_SHOWN)
    .forEach((box, index) => (box.row = index + 1));
  return path;
}

/**
 * @param {FlameBox} zoomed
 * @param {number} maxRows
 * @returns {FlameBox[]} it and its descendants that are wide enough to see, row by row
 */
function boxesUnder(zoomed, maxRows) {
  const boxes = [zoomed];
  const scale = zoomed.width / zoomed.branch.total;
  for (const parent of boxes) {
    let x = parent.x;
    for (const branch of parent.row + 1 < maxRows ? parent.branch.children() : []) {
      const width = branch.total * scale;
      if (!(width >= FLAME_MIN_WIDTH)) break;
      boxes.push({ branch, parent, x, width, row: parent.row + 1 });
      x += width;
    }
  }
  return boxes;
}

/**
 * @param {FlameBox | null} box
 * @returns {string}
 */
function zoomPathOf(box) {
  const steps = [];
  for (; box?.parent; box = box.parent) steps.push(box.branch.function);
  return steps.reverse().join(".");
}

export class FlameGraph {
  /** @type {FlameBox[]} */
  boxes = [];
  /** @type {FlamePicture | null} */
  picture = null;
  /** @type {Branch | null} where the pointer or the keyboard is */
  cursor = null;
  height = 0;

  /**
   * @param {boolean} growsUp
   * @param {(zoom: string, branch: Branch) => void} onZoom
   * @param {number} maxRows
   */
  constructor(growsUp, onZoom, maxRows = FLAME_MAX_ROWS) {
    this.maxRows = maxRows;
    this.growsUp = growsUp;
    const label = "Flame graph. Arrow keys move, Enter zooms in, Escape zooms out.";
    this.canvas = element("canvas", {
      class: "flame",
      tabindex: "0",
      role: "application",
      "aria-label": label,
    });
    this.spoken = element("p", { class: "spoken", "aria-live": "polite" });
    this.outline = element("div", { class: "flame-cursor", hidden: "" });
    this.element = element("div", { class: "flame-graph" }, this.canvas, this.outline, this.spoken);
    /** @param {FlameBox | undefined} box */
    const zoomTo = (box) => box && onZoom(zoomPathOf(box), box.branch);
    this.canvas.addEventListener("click", (event) =>
      zoomTo(this.boxAt(event.offsetX, event.offsetY)),
    );
    this.canvas.addEventListener("pointermove", (event) =>
      this.moveCursor(this.boxAt(event.offsetX, event.offsetY)),
    );
    for (const name of ["blur", "pointerleave"]) {
      this.canvas.addEventListener(name, () => this.moveCursor(undefined));
    }
    attachTooltip(this.canvas, (x, y) => {
      const box = this.boxAt(x, y);
      return box && this.picture ? this.picture.describe(box.branch) : null;
    });
    const inward = () =>
      this.step((from) => this.boxes.find((box) => box.row === from.row + 1 && box.x === from.x));
    const outward = () =>
      this.step((from) => this.boxAt(from.x + from.width / 2, this.topOf(from.row - 1)));
    /** @param {number} offset */
    const sideways = (offset) => this.step((from) => this.boxes[this.boxes.indexOf(from) + offset]);
    bindKeys(this.canvas, {
      ArrowDown: growsUp ? outward : inward,
      ArrowUp: growsUp ? inward : outward,
      ArrowLeft: () => sideways(-1),
      ArrowRight: () => sideways(1),
      Enter: () => zoomTo(this.cursorBox()),
      Escape: () => zoomTo(this.boxes[0]),
    });
  }

  /**
   * @param {FlamePicture} picture
   * @returns {Branch} the one that fills the width
   */
  draw(picture) {
    this.picture = picture;
    const path = zoomedBoxes(picture, this.canvas.clientWidth);
    const zoomed = path[path.length - 1];
    this.boxes = [
      ...path.slice(0, -1).filter((box) => box.row >= 0),
      ...boxesUnder(zoomed, this.maxRows),
    ];
    this.height = FLAME_ROW * (this.boxes[this.boxes.length - 1].row + 1);
    const surface = new Surface(this.canvas, this.height);
    const { names, found } = picture;
    for (const box of this.boxes) {
      const index = box.branch.function;
      const strength = found ? (found[index] ? 1 : 0.2) : box.row < zoomed.row ? 0.3 : 1;
      surface.box(names.color[index], this.areaOf(box), names.label[index], strength);
    }
    this.moveCursor(this.boxes.find((box) => box.branch === this.cursor));
    return zoomed.branch;
  }

  /**
   * @param {number} row
   * @returns {number}
   */
  topOf(row) {
    return this.growsUp ? this.height - FLAME_ROW * (row + 1) : FLAME_ROW * row;
  }

  /**
   * @param {FlameBox} box
   * @returns {[number, number, number, number]}
   */
  areaOf(box) {
    return [box.x, this.topOf(box.row), box.width, FLAME_ROW];
  }

  /**
   * @param {number} x
   * @param {number} y
   * @returns {FlameBox | undefined}
   */
  boxAt(x, y) {
    const top = y - (y % FLAME_ROW);
    return this.boxes.find(
      (box) => this.topOf(box.row) === top && x >= box.x && x < box.x + box.width,
    );
  }

  /** @returns {FlameBox} */
  cursorBox() {
    return this.boxes.find((box) => box.branch === this.cursor) ?? this.boxes[0];
  }

  /** @param {(from: FlameBox) => FlameBox | undefined} next */
  step(next) {
    const box = next(this.cursorBox()) ?? this.cursorBox();
    this.moveCursor(box);
    this.outline.scrollIntoView({ block: "nearest" });
    const description = this.picture?.describe(box.branch);
    fill(this.spoken, description ? [description.title, ...description.lines].join(". ") : null);
  }

  /** @param {FlameBox | undefined} box */
  moveCursor(box) {
    this.cursor = box?.branch ?? null;
    this.outline.hidden = !box;
    if (!box) return;
    const sides = [box.x, this.topOf(box.row), Math.max(box.width - 1, 1), FLAME_ROW - 1];
    const [left, top, width, height] = sides.map((pixels) => `${pixels}px`);
    Object.assign(this.outline.style, { left, top, width, height });
  }
}
