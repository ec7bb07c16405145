// Quantities for people, written as the command line writes them.

/** @type {Record<string, string[]>} */
const UNIT_STEPS = { ns: ["ns", "µs", "ms", "s"], bytes: ["B", "kB", "MB", "GB", "TB"] };
const PLAIN_NUMBER = new Intl.NumberFormat("en-US", { maximumFractionDigits: 2 });

/**
 * @param {number} value
 * @param {string} unit
 * @returns {string}
 */
export function formatQuantity(value, unit) {
  if (unit === "percent") return `${value.toFixed(1)}%`;
  if (!Object.hasOwn(UNIT_STEPS, unit)) return PLAIN_NUMBER.format(value);
  const steps = UNIT_STEPS[unit];
  let step = 0;
  for (; Math.abs(value) >= 999.5 && step < steps.length - 1; step++) value /= 1000;
  const size = Math.abs(value);
  const decimals = step === 0 || size >= 99.95 ? 0 : size >= 9.995 ? 1 : 2;
  return `${value.toFixed(decimals)} ${steps[step]}`;
}

/**
 * @param {number} ns
 * @returns {string}
 */
export function formatDuration(ns) {
  return formatQuantity(ns, "ns");
}

/**
 * @param {number} part
 * @param {number} whole
 * @returns {string}
 */
export function formatShare(part, whole) {
  const percent = whole ? (100 * part) / whole : 0;
  return percent > 0 && percent < 0.05 ? "<0.1%" : formatQuantity(percent, "percent");
}

/**
 * A moment, with as many digits as tell it from one that is `precision` ns away.
 * @param {number} ns
 * @param {number} precision
 * @returns {string}
 */
export function formatMoment(ns, precision) {
  const step = Math.min(3, Math.floor(Math.log10(Math.max(ns, precision, 1)) / 3));
  const decimals = Math.max(0, 3 * step - Math.floor(Math.log10(Math.max(precision, 1))));
  return ns === 0 ? "0" : `${(ns / 1000 ** step).toFixed(decimals)} ${UNIT_STEPS.ns[step]}`;
}
