// What the reader is looking at, kept in the URL's fragment: #flame?mode=inverted&search=malloc

/** @typedef {Record<string, string | number | null>} StateChanges null removes a key */

const URL_DELAY_MS = 150;
/** @type {(() => void)[]} */
const stateListeners = [];
let state = stateFromUrl();
let urlTimer = 0;

/** @returns {URLSearchParams} */
function stateFromUrl() {
  const [tab, query = ""] = location.hash.slice(1).split("?");
  const found = new URLSearchParams(query);
  found.set("tab", tab);
  return found;
}

/** @returns {string} */
function stateFragment() {
  const query = new URLSearchParams(state);
  query.delete("tab");
  return `#${stateValue("tab")}${String(query) && `?${query}`}`;
}

/**
 * @param {string} key
 * @returns {string} empty if it is not set
 */
export function stateValue(key) {
  return state.get(key) ?? "";
}

/**
 * @param {string} key
 * @param {number} count
 * @returns {number | null} null unless the value is an index below `count`
 */
export function stateIndex(key, count) {
  const value = stateValue(key);
  return /^\d+$/.test(value) && Number(value) < count ? Number(value) : null;
}

/** @param {StateChanges} changes */
function applyChanges(changes) {
  for (const [key, value] of Object.entries(changes)) {
    if (value === null || value === "") state.delete(key);
    else state.set(key, String(value));
  }
  for (const listener of stateListeners) listener();
}

/**
 * A step that the browser's Back button undoes.
 * @param {StateChanges} changes
 */
export function navigate(changes) {
  clearTimeout(urlTimer);
  history.replaceState(null, "", stateFragment());
  applyChanges(changes);
  history.pushState(null, "", stateFragment());
}

/**
 * A change that comes in bursts, like typing or panning. Browsers ration writes to the URL.
 * @param {StateChanges} changes
 */
export function adjust(changes) {
  applyChanges(changes);
  clearTimeout(urlTimer);
  urlTimer = setTimeout(() => history.replaceState(null, "", stateFragment()), URL_DELAY_MS);
}

/** @param {() => void} listener */
export function onStateChange(listener) {
  stateListeners.push(listener);
}

addEventListener("hashchange", () => {
  clearTimeout(urlTimer);
  state = stateFromUrl();
  applyChanges({});
});
