// Zooming and panning the timeline with the pointer, the wheel and the keyboard.

import { bindKeys, clamp } from "./dom.js";
import { adjust, stateValue } from "./view_state.js";

const SHORTEST_VIEW_NS = 20;
const DRAG_THRESHOLD = 4;
const WHEEL_ZOOM_RATE = 0.004;
export const ZOOM_STEP = 1.6;

/** The stretch of time in view. It lives in the URL. */
export class TimeRange {
  /** @param {number} span of the whole run */
  constructor(span) {
    this.span = span;
  }

  /** @returns {{from: number, to: number}} */
  get() {
    const [from, to] = stateValue("time").split("-").map(Number);
    return from < to && to <= this.span ? { from, to } : { from: 0, to: this.span };
  }

  /**
   * @param {number} from
   * @param {number} length
   */
  set(from, length) {
    length = Math.round(Math.min(Math.max(length, SHORTEST_VIEW_NS), this.span));
    from = Math.round(clamp(from, 0, this.span - length));
    adjust({ time: length < this.span ? `${from}-${from + length}` : null });
  }

  /** @param {{start: number, end: number}} stretch shown with a margin */
  show({ start, end }) {
    this.set(start - (end - start) * 0.1, (end - start) * 1.2);
  }

  /**
   * @param {number} factor above 1 to come closer
   * @param {number} anchor the place that stays, as a share of the width
   */
  zoom(factor, anchor = 0.5) {
    const { from, to } = this.get();
    const length = Math.max((to - from) / factor, SHORTEST_VIEW_NS);
    this.set(from + (to - from - length) * anchor, length);
  }

  /** @param {number} widths */
  pan(widths) {
    const { from, to } = this.get();
    this.set(from + (to - from) * widths, to - from);
  }
}

/**
 * @param {HTMLElement} target
 * @param {(dx: number, dy: number, event: PointerEvent) => void} onDrag
 * @param {(event: PointerEvent) => void} onClick for a press that did not become a drag
 */
export function followPointer(target, onDrag, onClick) {
  /** @type {PointerEvent | null} */
  let last = null;
  let dragging = false;
  target.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    target.setPointerCapture(event.pointerId);
    [last, dragging] = [event, false];
  });
  target.addEventListener("pointermove", (event) => {
    if (!last) return;
    const [dx, dy] = [event.clientX - last.clientX, event.clientY - last.clientY];
    dragging ||= Math.hypot(dx, dy) >= DRAG_THRESHOLD;
    if (!dragging) return;
    last = event;
    onDrag(dx, dy, event);
  });
  target.addEventListener("pointerup", (event) => {
    if (last && !dragging) onClick(event);
    last = null;
  });
  target.addEventListener("pointercancel", () => (last = null));
}

/**
 * @param {HTMLElement} canvas
 * @param {TimeRange} range
 */
export function bindZoomAndPan(canvas, range) {
  /** @param {WheelEvent} event */
  const turn = (event) => {
    const sideways = event.shiftKey ? event.deltaX || event.deltaY : event.deltaX;
    // A pinch on a touchpad arrives as the wheel with Ctrl.
    if (event.ctrlKey || event.metaKey) {
      range.zoom(Math.exp(-event.deltaY * WHEEL_ZOOM_RATE), event.offsetX / canvas.clientWidth);
    } else if (event.shiftKey || Math.abs(sideways) > Math.abs(event.deltaY)) {
      range.pan(sideways / canvas.clientWidth);
    } else return;
    event.preventDefault();
  };
  canvas.addEventListener("wheel", turn, { passive: false });
  let anchor = 0.5;
  canvas.addEventListener("pointermove", (event) => (anchor = event.offsetX / canvas.clientWidth));
  canvas.addEventListener("pointerleave", () => (anchor = 0.5));
  const closer = () => range.zoom(ZOOM_STEP, anchor);
  const farther = () => range.zoom(1 / ZOOM_STEP, anchor);
  bindKeys(canvas, {
    w: closer,
    "+": closer,
    s: farther,
    "-": farther,
    a: () => range.pan(-0.15),
    d: () => range.pan(0.15),
    0: () => range.set(0, range.span),
  });
}
