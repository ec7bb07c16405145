// The embedded profile as the reader has narrowed it, and the controls that do so.

import { dataOf, element, fill, findAll } from "./dom.js";
import { formatQuantity, formatShare } from "./format.js";
import { searchBox } from "./names.js";
import { StackSums } from "./stack_sums.js";
import { navigate, stateIndex, stateValue } from "./view_state.js";

/**
 * @typedef {object} Metric
 * @property {string} name
 * @property {string} unit
 * @property {string} caveat what the reader should know about its stacks; may be empty
 * @property {import("./stack_sums.js").StackTree} tree
 * @property {number} functionCount of which `hotspots` has the heaviest
 * @property {{function: number[], self: (number | null)[], total: number[], calls: (number | null)[]}} hotspots
 *
 * @typedef {object} Profile
 * @property {import("./names.js").Names} names
 * @property {string[]} threads
 * @property {Metric[]} metrics the one to show first comes first
 *
 * @typedef {{function: number, self: number | null, total: number, calls?: number | null}} Hotspot
 */

/** @type {Profile | undefined} */
let embeddedProfile;
/** @type {ProfileChoice | undefined} */
let lastChoice;

/** One metric, of all threads or of one. */
export class ProfileChoice {
  /**
   * @param {Profile} profile
   * @param {Metric} metric
   * @param {number | null} thread
   */
  constructor(profile, metric, thread) {
    this.profile = profile;
    this.names = profile.names;
    this.metric = metric;
    this.thread = thread;
    this.sums = new StackSums(metric.tree, thread);
    this.whole = this.sums.total[0];
    const exact = metric.hotspots;
    /** @type {Hotspot[]} */
    this.hotspots =
      thread !== null
        ? this.sums.functions()
        : exact.function.map((index, row) => ({
            function: index,
            self: exact.self[row],
            total: exact.total[row],
            calls: exact.calls[row],
          }));
  }

  /**
   * @param {number} weight
   * @returns {string}
   */
  amount(weight) {
    return formatQuantity(weight, this.metric.unit);
  }

  /**
   * @param {number} weight
   * @returns {string} "12.0 ms (8.1%)"
   */
  amountAndShare(weight) {
    return `${this.amount(weight)} (${formatShare(weight, this.whole)})`;
  }

  /** @returns {number | null} */
  selectedFunction() {
    return stateIndex("function", this.names.label.length);
  }
}

/** @returns {ProfileChoice} */
export function profileChoice() {
  const profile = (embeddedProfile ??= /** @type {Profile} */ (dataOf(findAll("#profile")[0])));
  const metric =
    profile.metrics.find(({ name }) => name === stateValue("metric")) ?? profile.metrics[0];
  const thread = stateIndex("thread", profile.threads.length);
  if (lastChoice?.metric !== metric || lastChoice.thread !== thread) {
    lastChoice = new ProfileChoice(profile, metric, thread);
  }
  return lastChoice;
}

/**
 * @param {ProfileChoice} choice
 * @returns {HTMLOptionElement[]} the threads that weigh in its metric, the heaviest first
 */
function threadOptions({ metric, profile }) {
  /** @type {Map<number, number>} */
  const totals = new Map();
  const { thread, value } = metric.tree.weights;
  thread.forEach((index, row) => totals.set(index, (totals.get(index) ?? 0) + value[row]));
  const whole = value.reduce((sum, weight) => sum + weight, 0);
  return [...totals]
    .sort((a, b) => b[1] - a[1])
    .map(
      ([index, total]) =>
        new Option(`${profile.threads[index]} (${formatShare(total, whole)})`, `${index}`),
    );
}

/** @returns {{controls: HTMLElement[], update: () => void}} */
export function profileControls() {
  const metrics = element("select", { "aria-label": "Metric" });
  const threads = element("select", { "aria-label": "Thread" });
  const search = searchBox();
  fill(metrics, ...profileChoice().profile.metrics.map(({ name }) => new Option(name, name)));
  metrics.addEventListener("change", () =>
    navigate({ metric: metrics.value, thread: null, zoom: null }),
  );
  threads.addEventListener("change", () => navigate({ thread: threads.value, zoom: null }));
  /** @type {Metric | undefined} */
  let listed;
  const update = () => {
    const choice = profileChoice();
    if (listed !== choice.metric)
      fill(threads, new Option("All threads", ""), ...threadOptions(choice));
    listed = choice.metric;
    metrics.value = choice.metric.name;
    metrics.hidden = metrics.length < 2;
    threads.value = `${choice.thread ?? ""}`;
    threads.hidden = threads.length < 3;
    search.update();
  };
  return { controls: [metrics, threads, search.box], update };
}
