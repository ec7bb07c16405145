// What lies at a point of the timeline, in words.

import { formatDuration, formatMoment, formatQuantity } from "./format.js";
import { fullName, originOf } from "./names.js";
import {
  countUpTo,
  eventNear,
  eventTimes,
  launchOf,
  placeLane,
  workLaunchedBy,
} from "./timeline_model.js";

/**
 * @typedef {import("./timeline_model.js").EventPlace} EventPlace
 * @typedef {import("./timeline_model.js").Timeline} Timeline
 * @typedef {import("./timeline_paint.js").Scene} Scene
 * @typedef {import("./tooltip.js").Description} Description
 */

const POINTER_SLACK = 2;

/**
 * @param {Scene} scene
 * @param {number} x
 * @param {number} y from the top of the first row
 * @returns {{row: number, time: number, event: EventPlace | null}} the row is -1 below the last
 */
export function pointAt({ timeline, places, from, to, width }, x, y) {
  const nsPerPixel = (to - from) / width;
  const time = from + x * nsPerPixel;
  const row = places.findIndex((place) => y < place.top + place.height);
  if (row < 0) return { row, time, event: null };
  const lane = timeline.rows[row].lanes.findIndex(
    (_, depth) => y < placeLane(places[row], depth + 1).top,
  );
  const events = timeline.rows[row].lanes[lane];
  const index = events ? eventNear(events, time, POINTER_SLACK * nsPerPixel) : -1;
  return { row, time, event: index < 0 ? null : { row, lane, index } };
}

/**
 * @param {Timeline} timeline
 * @param {EventPlace} place
 * @returns {string}
 */
function describeLaunch(timeline, place) {
  const launch = launchOf(timeline, place);
  if (!launch) {
    const launched = workLaunchedBy(timeline, place).length;
    return launched ? `Linked to ${launched} GPU operation${launched > 1 ? "s" : ""}` : "";
  }
  const { name, count } = timeline.rows[launch.call.row].lanes[launch.call.lane];
  const caller =
    count[launch.call.index] > 1 ? "" : ` by ${timeline.names.label[name[launch.call.index]]}`;
  return `Launched ${formatDuration(eventTimes(timeline, place).start - launch.time)} earlier${caller}`;
}

/**
 * @param {Timeline} timeline
 * @param {EventPlace} place
 * @returns {Description}
 */
export function describeEvent(timeline, place) {
  const { names, rows } = timeline;
  const { name, count, cover } = rows[place.row].lanes[place.lane];
  const { start, end } = eventTimes(timeline, place);
  const { index } = place;
  const length = `${rows[place.row].kind === "samples" ? "About " : ""}${formatDuration(end - start)}`;
  const when = `${end > start ? `${length}, from` : "At"} ${formatMoment(start, (end - start || start / 100) / 100)}`;
  if (count[index] === 1) {
    const lines = [originOf(names, name[index]), when, describeLaunch(timeline, place)];
    return { title: fullName(names, name[index]), lines };
  }
  const lines = [
    when,
    `They fill ${cover[index]}% of it`,
    `The longest: ${names.label[name[index]]}`,
  ];
  return { title: `${formatQuantity(count[index], "count")} short events, merged`, lines };
}

/**
 * @param {Scene} scene
 * @param {number} x
 * @param {number} y from the top of the first row
 * @returns {Description | null}
 */
export function describePoint(scene, x, y) {
  const { row, time, event } = pointAt(scene, x, y);
  if (event) return describeEvent(scene.timeline, event);
  if (row < 0) return null;
  const { series, label, device } = scene.timeline.rows[row];
  if (series) {
    const reading = series.last[countUpTo(series.time, time) - 1];
    return reading === undefined
      ? null
      : { title: label, lines: [formatQuantity(reading, series.unit)] };
  }
  const gap = scene.timeline.gaps.find(
    (found) => found.device === device && found.start <= time && time < found.end,
  );
  return gap
    ? { title: `GPU idle for ${formatDuration(gap.end - gap.start)}`, lines: [gap.label] }
    : null;
}
