// The embedded timeline: rows of lanes of events, and where each lies on the screen.

/**
 * Times are nanoseconds since the start of the run.
 *
 * @typedef {object} Lane events at one depth, by time
 * @property {number[]} start embedded as differences, and summed on loading
 * @property {number[]} duration
 * @property {number[]} name of the longest, where several events are merged
 * @property {number[]} count of events merged
 * @property {number[]} cover the percentage of a merged block that its events fill
 * @property {number[]} [launchRow] of the host call that launched GPU work, or -1
 * @property {number[]} [launchLead] how long before the start that call began
 *
 * @typedef {object} Series a counter, in buckets
 * @property {string} unit
 * @property {number[]} time
 * @property {number[]} low
 * @property {number[]} high
 * @property {number[]} last
 *
 * @typedef {object} Row
 * @property {string} label
 * @property {"gpu" | "slices" | "samples" | "instants" | "counter"} kind
 * @property {number} device 0 unless it shows a GPU's work
 * @property {Lane[]} lanes
 * @property {Series} [series]
 *
 * @typedef {{label: string, start: number, end: number}} Stretch
 *
 * @typedef {object} Timeline
 * @property {number} span
 * @property {import("./names.js").Names} names
 * @property {Row[]} rows
 * @property {(Stretch & {device: number})[]} gaps the longest idle times of the GPUs
 * @property {Stretch[]} highlights what is worth a close look
 *
 * @typedef {{row: number, lane: number, index: number}} EventPlace
 *
 * @typedef {object} RowPlace
 * @property {number} top
 * @property {number} height
 * @property {number} openLanes at full height
 * @property {number} thinHeight of each deeper lane
 */

export const ROW_PADDING = 3;
const LANE_HEIGHT = 18;
const THIN_LANE_HEIGHT = 3;
const ALL_THIN_LANES_HEIGHT = 48;
const COUNTER_HEIGHT = 34;

/** @param {Timeline} timeline */
export function sumStartTimes(timeline) {
  for (const { start } of timeline.rows.flatMap((row) => row.lanes)) {
    for (let index = 1; index < start.length; index++) start[index] += start[index - 1];
  }
}

/**
 * @param {number[]} sorted
 * @param {number} value
 * @returns {number} how many items are at most `value`
 */
export function countUpTo(sorted, value) {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (sorted[middle] <= value) low = middle + 1;
    else high = middle;
  }
  return low;
}

/**
 * @param {RowPlace} row
 * @param {number} lane
 * @returns {{top: number, height: number}}
 */
export function placeLane({ top, openLanes, thinHeight }, lane) {
  const above =
    Math.min(lane, openLanes) * LANE_HEIGHT + Math.max(lane - openLanes, 0) * thinHeight;
  return { top: top + ROW_PADDING + above, height: lane < openLanes ? LANE_HEIGHT : thinHeight };
}

/**
 * @param {Row[]} rows
 * @param {number[]} openLanes by row
 * @returns {RowPlace[]}
 */
export function placeRows(rows, openLanes) {
  let top = 0;
  return rows.map(({ lanes, series }, index) => {
    const thinLanes = lanes.length - openLanes[index];
    const thinHeight = Math.min(THIN_LANE_HEIGHT, ALL_THIN_LANES_HEIGHT / thinLanes);
    const filled = series
      ? COUNTER_HEIGHT
      : openLanes[index] * LANE_HEIGHT + Math.ceil(thinLanes * thinHeight);
    const place = {
      top,
      height: filled + 2 * ROW_PADDING,
      openLanes: openLanes[index],
      thinHeight,
    };
    top += place.height;
    return place;
  });
}

/**
 * @param {Lane} lane
 * @param {number} time
 * @param {number} slack
 * @returns {number} the event at that time or within `slack` of it, or -1
 */
export function eventNear(lane, time, slack) {
  const next = countUpTo(lane.start, time);
  for (let index = next - 1; index >= 0; index--) {
    if (lane.start[index] + lane.duration[index] + (index === next - 1 ? slack : 0) >= time)
      return index;
  }
  return lane.start[next] <= time + slack ? next : -1;
}

/**
 * @param {Timeline} timeline
 * @param {EventPlace} place
 * @returns {{start: number, end: number}}
 */
export function eventTimes(timeline, { row, lane, index }) {
  const { start, duration } = timeline.rows[row].lanes[lane];
  return { start: start[index], end: start[index] + duration[index] };
}

/**
 * @param {Timeline} timeline
 * @param {EventPlace} work
 * @returns {{call: EventPlace, time: number} | null} the host call that launched GPU work
 */
export function launchOf(timeline, work) {
  const { start, launchRow, launchLead } = timeline.rows[work.row].lanes[work.lane];
  if (!launchRow || !launchLead || launchRow[work.index] < 0) return null;
  const [row, time] = [launchRow[work.index], start[work.index] - launchLead[work.index]];
  const lanes = timeline.rows[row].lanes;
  for (let lane = lanes.length - 1; lane >= 0; lane--) {
    const index = countUpTo(lanes[lane].start, time) - 1;
    if (index >= 0 && eventTimes(timeline, { row, lane, index }).end > time)
      return { call: { row, lane, index }, time };
  }
  return null;
}

/**
 * @param {Timeline} timeline
 * @param {EventPlace} place
 * @returns {EventPlace[]} the GPU work that was launched during a host event
 */
export function workLaunchedBy(timeline, place) {
  const during = eventTimes(timeline, place);
  /** @type {EventPlace[]} */
  const found = [];
  timeline.rows.forEach(({ lanes }, row) => {
    lanes.forEach(({ start, launchRow, launchLead }, lane) => {
      launchLead?.forEach((lead, index) => {
        const time = start[index] - lead;
        if (launchRow?.[index] === place.row && time >= during.start && time < during.end)
          found.push({ row, lane, index });
      });
    });
  });
  return found;
}
