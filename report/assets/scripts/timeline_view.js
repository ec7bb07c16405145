// The timeline of GPU queues, threads and counters.

import { bindKeys, button, clamp, dataOf, element, fill } from "./dom.js";
import { formatDuration, formatQuantity } from "./format.js";
import { searchBox, searchNames } from "./names.js";
import { describeEvent, describePoint, pointAt } from "./timeline_describe.js";
import { TimeRange, ZOOM_STEP, bindZoomAndPan, followPointer } from "./timeline_gestures.js";
import { countUpTo, eventTimes, placeLane, placeRows, sumStartTimes } from "./timeline_model.js";
import { paintRows, paintRuler } from "./timeline_paint.js";
import { attachTooltip, describeAsElements } from "./tooltip.js";
import { adjust, stateValue } from "./view_state.js";

/**
 * @typedef {import("./timeline_model.js").EventPlace} EventPlace
 * @typedef {import("./timeline_model.js").Timeline} Timeline
 */

const OPEN_LANES = 48; // once this many are open, further rows start folded
const SHALLOW_LANES = 3;
const RARELY_SAMPLED = 0.02;
const TIMELINE_HINT =
  "Drag to pan. Ctrl and the wheel, or W and S, zoom. Click or arrow keys select an event, and show its links.";

/**
 * @param {Timeline} timeline
 * @returns {number[]} by row, the lanes that start at full height
 */
function lanesToOpen({ rows }) {
  let left = OPEN_LANES;
  const traced = rows.some(({ kind }) => kind === "slices");
  return rows.map(({ lanes, kind }) => {
    if (traced && kind === "samples") return 1;
    const filled = lanes.map(({ duration }) => duration.reduce((sum, ns) => sum + ns, 0));
    const worthwhile = filled.filter(
      (ns) => kind !== "samples" || ns >= filled[0] * RARELY_SAMPLED,
    );
    const open = Math.min(
      worthwhile.length,
      clamp(left, SHALLOW_LANES, rows.length > 1 ? OPEN_LANES / 2 : left),
    );
    left -= open;
    return open;
  });
}

class TimelineView {
  canvas = element("canvas", {
    tabindex: "0",
    role: "application",
    "aria-label": `Timeline. ${TIMELINE_HINT}`,
  });
  ruler = element("canvas", { class: "ruler", "aria-hidden": "true" });
  labels = element("div", { class: "row-labels" });
  scroller = element("div", { class: "rows" }, this.labels, this.canvas);
  length = element("span", { class: "view-length" });
  selection = element("div", { class: "selection", role: "status" });
  search = searchBox();

  /** @param {Timeline} timeline */
  constructor(timeline) {
    this.timeline = timeline;
    this.range = new TimeRange(timeline.span);
    this.openLanes = lanesToOpen(timeline);
    this.places = placeRows(timeline.rows, this.openLanes);
    this.labels.append(...timeline.rows.map((_, row) => this.rowLabel(row)));
    this.bindPointer();
    bindZoomAndPan(this.canvas, this.range);
    bindKeys(this.canvas, {
      ArrowLeft: () => this.selectAlong(-1),
      ArrowRight: () => this.selectAlong(1),
      ArrowUp: () => this.selectAcross(-1),
      ArrowDown: () => this.selectAcross(1),
      Enter: () => this.zoomToSelected(),
      Escape: () => this.select(null),
    });
    this.scroller.addEventListener("scroll", () => this.draw());
  }

  /** @returns {HTMLElement[]} */
  elements() {
    const { range } = this;
    const zoomButtons = [
      button({ "aria-label": "Zoom in" }, () => range.zoom(ZOOM_STEP), "+"),
      button({ "aria-label": "Zoom out" }, () => range.zoom(1 / ZOOM_STEP), "−"),
      button({}, () => range.set(0, range.span), "Whole run"),
    ];
    const jumps = this.timeline.highlights.map((stretch) =>
      button({ class: "action" }, () => range.show(stretch), stretch.label),
    );
    return [
      element(
        "div",
        { class: "toolbar" },
        element("div", { class: "segments" }, ...zoomButtons),
        this.search.box,
        ...jumps,
      ),
      element(
        "div",
        { class: "card timeline" },
        element("div", {}, this.length, this.ruler),
        this.scroller,
        this.selection,
      ),
    ];
  }

  /**
   * @param {number} row
   * @returns {HTMLElement}
   */
  rowLabel(row) {
    const { label, lanes, kind, series } = this.timeline.rows[row];
    const attributes = { class: `row-${kind}`, title: label };
    const peak = series && `peak ${formatQuantity(Math.max(...series.high), series.unit)}`;
    if (lanes.length < 2)
      return element(
        "div",
        attributes,
        element("span", {}, label),
        peak ? element("small", {}, peak) : null,
      );
    const isOpen = () => this.openLanes[row] === lanes.length;
    const toggle = () => {
      this.openLanes[row] = isOpen() ? 1 : lanes.length;
      made.ariaExpanded = `${isOpen()}`;
      this.places = placeRows(this.timeline.rows, this.openLanes);
      this.draw();
    };
    const made = button({ "aria-expanded": `${isOpen()}` }, toggle, label);
    return element("div", attributes, made);
  }

  bindPointer() {
    const { canvas, ruler, scroller, range } = this;
    /** @type {(dx: number, dy: number) => void} */
    const drag = (dx, dy) => {
      scroller.scrollTop -= dy;
      range.pan(-dx / canvas.clientWidth);
    };
    followPointer(canvas, drag, ({ offsetX, offsetY }) => {
      this.select(pointAt(this.scene(), offsetX, offsetY + scroller.scrollTop).event);
    });
    canvas.addEventListener("dblclick", () => this.zoomToSelected());
    attachTooltip(canvas, (x, y) => describePoint(this.scene(), x, y + scroller.scrollTop));
    /** @param {PointerEvent} event */
    const center = ({ offsetX }) => {
      const { from, to } = range.get();
      range.set((offsetX / ruler.clientWidth) * range.span - (to - from) / 2, to - from);
    };
    followPointer(ruler, (_dx, _dy, event) => center(event), center);
  }

  /** @returns {EventPlace | null} */
  selected() {
    const [row, lane, index] = stateValue("event").split(".").map(Number);
    return this.timeline.rows[row]?.lanes[lane]?.start[index] === undefined
      ? null
      : { row, lane, index };
  }

  /** @param {EventPlace | null} place */
  select(place) {
    adjust({ event: place && `${place.row}.${place.lane}.${place.index}` });
  }

  /** @param {EventPlace} place is selected, and brought into view */
  reveal(place) {
    const { start, end } = eventTimes(this.timeline, place);
    const { from, to } = this.range.get();
    if (end < from || start > to) this.range.set(start - (to - from) / 2, to - from);
    const { top, height } = placeLane(this.places[place.row], place.lane);
    const { scrollTop, clientHeight } = this.scroller;
    this.scroller.scrollTop = clamp(scrollTop, top + height - clientHeight, top);
    this.select(place);
  }

  /** @param {number} step */
  selectAlong(step) {
    const from = this.selected();
    if (!from) return this.selectAcross(1);
    const last = this.timeline.rows[from.row].lanes[from.lane].start.length - 1;
    this.reveal({ ...from, index: clamp(from.index + step, 0, last) });
  }

  /** @param {number} step */
  selectAcross(step) {
    const from = this.selected();
    const all = this.timeline.rows.flatMap(({ lanes }, row) =>
      lanes.map(({ start }, lane) => ({ row, lane, start })),
    );
    const filled = all.filter(({ start }) => start.length);
    const next =
      filled[
        from
          ? filled.findIndex(({ row, lane }) => row === from.row && lane === from.lane) + step
          : 0
      ];
    if (!next) return;
    const time = from ? eventTimes(this.timeline, from).start : this.range.get().from;
    this.reveal({
      row: next.row,
      lane: next.lane,
      index: Math.max(0, countUpTo(next.start, time) - 1),
    });
  }

  zoomToSelected() {
    const place = this.selected();
    if (place) this.range.show(eventTimes(this.timeline, place));
  }

  /** @returns {import("./timeline_paint.js").Scene} */
  scene() {
    const { timeline, places } = this;
    return {
      timeline,
      places,
      ...this.range.get(),
      width: this.canvas.clientWidth,
      selected: this.selected(),
      found: null,
    };
  }

  draw() {
    this.search.update();
    this.places.forEach(({ height }, row) => {
      /** @type {HTMLElement} */ (this.labels.children[row]).style.height = `${height}px`;
    });
    // The canvas must not prop the scroller open when rows are folded.
    this.canvas.style.height = "0";
    const scene = { ...this.scene(), found: searchNames(this.timeline.names) };
    this.ruler.style.width = `${scene.width}px`;
    paintRuler(this.ruler, scene);
    paintRows(this.canvas, scene, this.scroller.scrollTop, this.scroller.clientHeight);
    fill(this.length, `${formatDuration(scene.to - scene.from)} in view`);
    const hint = [element("span", {}, TIMELINE_HINT)];
    fill(
      this.selection,
      ...(scene.selected ? describeAsElements(describeEvent(this.timeline, scene.selected)) : hint),
    );
  }
}

/** @type {import("./tabs.js").View} */
export function timelineView(holder) {
  const timeline = /** @type {Timeline} */ (dataOf(holder));
  sumStartTimes(timeline);
  const view = new TimelineView(timeline);
  holder.prepend(...view.elements());
  return () => view.draw();
}
