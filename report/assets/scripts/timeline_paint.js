// Paints the part of the timeline that is in view, and the ruler above it.

import { Surface } from "./canvas.js";
import { clamp } from "./dom.js";
import { formatDuration, formatMoment } from "./format.js";
import {
  ROW_PADDING,
  countUpTo,
  eventTimes,
  launchOf,
  placeLane,
  workLaunchedBy,
} from "./timeline_model.js";

/**
 * @typedef {import("./timeline_model.js").EventPlace} EventPlace
 * @typedef {import("./timeline_model.js").Row} Row
 * @typedef {import("./timeline_model.js").RowPlace} RowPlace
 *
 * @typedef {object} Scene
 * @property {import("./timeline_model.js").Timeline} timeline
 * @property {RowPlace[]} places
 * @property {number} from the time at the left edge
 * @property {number} to
 * @property {number} width
 * @property {EventPlace | null} selected
 * @property {boolean[] | null} found by name, while searching
 */

export const OVERVIEW_HEIGHT = 18;
const RULER_HEIGHT = OVERVIEW_HEIGHT + 22;
const TICK_SPACING = 84;
const LINKS_DRAWN = 200;

/**
 * @param {Scene} scene
 * @param {number} time
 * @returns {number}
 */
function xOf({ from, to, width }, time) {
  return ((time - from) / (to - from)) * width;
}

/**
 * @param {Scene} scene
 * @param {{start: number, end: number}} times
 * @param {number} top
 * @param {number} height
 * @returns {[number, number, number, number]} cut to the view, and at least a pixel wide
 */
function areaOfTimes(scene, { start, end }, top, height) {
  const left = Math.max(xOf(scene, start), -2);
  return [left, top, Math.max(Math.min(xOf(scene, end), scene.width + 2) - left, 1), height];
}

/**
 * @param {Scene} scene
 * @param {{start: number, end: number}} times
 * @returns {boolean}
 */
function isInView({ from, to }, { start, end }) {
  return end >= from && start <= to;
}

/**
 * @param {Scene} scene
 * @returns {{times: number[], step: number}} round times
 */
function rulerTicks({ from, to, width }) {
  const rough = Math.max(1, ((to - from) * TICK_SPACING) / width);
  const decade = 10 ** Math.floor(Math.log10(rough));
  const step = decade * ([1, 2, 5].find((factor) => factor * decade >= rough) ?? 10);
  const first = Math.ceil(from / step);
  const length = Math.floor(to / step) - first + 1;
  return { times: Array.from({ length }, (_, index) => (first + index) * step), step };
}

/**
 * @param {Surface} surface
 * @param {Scene} scene
 * @param {number} row
 * @param {number} lane
 */
function paintLane(surface, scene, row, lane) {
  const { names, rows } = scene.timeline;
  const { start, duration, name, count, cover } = rows[row].lanes[lane];
  const { top, height } = placeLane(scene.places[row], lane);
  const inset = rows[row].kind === "instants" ? height / 4 : 0;
  const sampled = rows[row].kind === "samples";
  const unseenGap = (2 * (scene.to - scene.from)) / scene.width;
  let paintedTo = -Infinity;
  for (let index = 0, end = countUpTo(start, scene.to); index < end; index++) {
    const times = { start: start[index], end: start[index] + duration[index] };
    if (times.end < scene.from) continue;
    // A frame that is sampled again within a pixel or two reads better as one named box.
    while (
      sampled &&
      index + 1 < end &&
      name[index + 1] === name[index] &&
      start[index + 1] - times.end < unseenGap
    ) {
      index++;
      times.end = start[index] + duration[index];
    }
    const area = areaOfTimes(scene, times, top + inset, height - 2 * inset);
    const faded = scene.found && !scene.found[name[index]];
    if (area[2] <= 1 && area[0] < paintedTo - 0.25 && (faded || !scene.found)) continue;
    paintedTo = area[0] + area[2];
    const merged = count[index] > 1;
    const strength = faded ? 0.15 : merged ? 0.6 + cover[index] / 350 : 1;
    const label = merged && !sampled ? `${count[index]} merged` : names.label[name[index]];
    surface.box(names.color[name[index]], area, label, strength);
  }
}

/**
 * @param {Surface} surface
 * @param {Scene} scene
 * @param {import("./timeline_model.js").Series} series
 * @param {RowPlace} place
 */
function paintCounter(surface, scene, { time, low, high, last }, place) {
  const [least, most] = [Math.min(0, ...low), Math.max(0, ...high)];
  const height = place.height - 2 * ROW_PADDING;
  /** @param {number} value */
  const yOf = (value) =>
    place.top + ROW_PADDING + height * (1 - (value - least) / (most - least || 1));
  /** @param {number} moment */
  const xInView = (moment) => clamp(xOf(scene, moment), -2, scene.width + 2);
  const path = new Path2D();
  path.moveTo(xInView(time[0]), yOf(0));
  time.forEach((moment, index) => {
    for (const values of [low, high, last]) path.lineTo(xInView(moment), yOf(values[index]));
    path.lineTo(xInView(time[index + 1] ?? scene.timeline.span), yOf(last[index]));
  });
  const { context, colors } = surface;
  context.strokeStyle = context.fillStyle = colors.accent;
  context.lineWidth = 1;
  context.stroke(path);
  path.lineTo(xInView(scene.timeline.span), yOf(0));
  context.globalAlpha = 0.15;
  context.fill(path);
  context.globalAlpha = 1;
}

/**
 * @param {Surface} surface
 * @param {Scene} scene
 * @param {number} row
 */
function paintGaps(surface, scene, row) {
  const { rows } = scene.timeline;
  const { device } = rows[row];
  const place = scene.places[row];
  const isFirstQueue = rows.findIndex((other) => other.device === device) === row;
  for (const gap of scene.timeline.gaps) {
    if (gap.device !== device || !isInView(scene, gap)) continue;
    const [x, top, width, height] = areaOfTimes(scene, gap, place.top, place.height - 1);
    surface.fill(surface.colors.warning, [x, top, width, height], 0.1);
    if (!isFirstQueue) continue;
    surface.fill(surface.colors.warning, [x, top, width, 2]);
    if (width < 76) continue;
    surface.label(
      surface.colors.warning,
      `idle ${formatDuration(gap.end - gap.start)}`,
      x,
      top + height / 2,
      width,
    );
  }
}

/**
 * @param {Surface} surface
 * @param {Scene} scene
 * @param {EventPlace} place
 */
function outlineEvent(surface, scene, place) {
  const times = eventTimes(scene.timeline, place);
  if (!isInView(scene, times)) return;
  const { top, height } = placeLane(scene.places[place.row], place.lane);
  surface.outline(surface.colors.text, areaOfTimes(scene, times, top, height));
}

/**
 * @param {Surface} surface
 * @param {Scene} scene
 * @param {EventPlace} work
 */
function paintLaunchLink(surface, scene, work) {
  const launch = launchOf(scene.timeline, work);
  if (!launch) return;
  // GPU rows lie above all threads, so the arrow rises from the call's top to the work's bottom.
  const fromY = placeLane(scene.places[launch.call.row], launch.call.lane).top;
  const toY = placeLane(scene.places[work.row], work.lane + 1).top;
  const fromX = xOf(scene, launch.time);
  const toX = xOf(scene, eventTimes(scene.timeline, work).start) + 1;
  const bend = (fromY + toY) / 2;
  const { context } = surface;
  context.strokeStyle = context.fillStyle = surface.colors.text;
  context.lineWidth = 1;
  context.stroke(
    new Path2D(`M${fromX} ${fromY}C${fromX} ${bend} ${toX} ${bend} ${toX} ${toY + 4}`),
  );
  context.fill(new Path2D(`M${toX} ${toY - 2}l-3.5 7h7z M${fromX - 2} ${fromY - 2}h4v4h-4z`));
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Scene} scene
 * @param {number} scrolled
 * @param {number} height
 */
export function paintRows(canvas, scene, scrolled, height) {
  const surface = new Surface(canvas, height);
  for (const time of rulerTicks(scene).times) {
    surface.fill(surface.colors.line, [Math.round(xOf(scene, time)), 0, 1, height], 0.6);
  }
  surface.context.translate(0, -scrolled);
  scene.timeline.rows.forEach(({ lanes, series }, row) => {
    const place = scene.places[row];
    if (place.top + place.height < scrolled || place.top > scrolled + height) return;
    surface.fill(surface.colors.line, [0, place.top + place.height - 1, scene.width, 1]);
    paintGaps(surface, scene, row);
    if (series) paintCounter(surface, scene, series, place);
    lanes.forEach((_, lane) => paintLane(surface, scene, row, lane));
  });
  if (!scene.selected) return;
  outlineEvent(surface, scene, scene.selected);
  const launched = workLaunchedBy(scene.timeline, scene.selected).slice(0, LINKS_DRAWN);
  for (const work of [scene.selected, ...launched]) paintLaunchLink(surface, scene, work);
}

/**
 * The whole run with the view's place in it, above the times in view.
 * @param {HTMLCanvasElement} canvas
 * @param {Scene} scene
 */
export function paintRuler(canvas, scene) {
  const surface = new Surface(canvas, RULER_HEIGHT);
  const { colors } = surface;
  const whole = { ...scene, from: 0, to: scene.timeline.span };
  surface.fill(colors.line, [0, 4, scene.width, OVERVIEW_HEIGHT - 8]);
  surface.fill(
    colors.accent,
    areaOfTimes(whole, { start: scene.from, end: scene.to }, 4, OVERVIEW_HEIGHT - 8),
    0.55,
  );
  for (const stretch of scene.timeline.highlights) {
    surface.fill(colors.warning, areaOfTimes(whole, stretch, OVERVIEW_HEIGHT - 3, 2));
  }
  const { times, step } = rulerTicks(scene);
  for (const time of times) {
    const x = Math.round(xOf(scene, time));
    surface.fill(colors.line, [x, OVERVIEW_HEIGHT + 3, 1, RULER_HEIGHT]);
    if (x + TICK_SPACING / 2 > scene.width) continue;
    surface.label(colors.muted, formatMoment(time, step), x, OVERVIEW_HEIGHT + 12, TICK_SPACING);
  }
}
