// The run's flame graph: top down, inverted, or a sandwich of one function's callers and callees.

import { button, element, fill } from "./dom.js";
import { FlameGraph } from "./flame_graph.js";
import { formatShare } from "./format.js";
import { functionButton } from "./function_panel.js";
import { fullName, legendEntries, originOf, searchNames } from "./names.js";
import { profileChoice, profileControls } from "./profile.js";
import { ALL_FUNCTION, OTHER_FUNCTION } from "./stack_sums.js";
import { describeAsElements } from "./tooltip.js";
import { navigate, stateValue } from "./view_state.js";

/**
 * @typedef {import("./profile.js").ProfileChoice} ProfileChoice
 * @typedef {import("./stack_sums.js").Branch} Branch
 */

const FLAME_MODES = [
  { mode: "", title: "Top down", hint: "Callers above their callees" },
  {
    mode: "inverted",
    title: "Inverted",
    hint: "The costliest functions first, their callers below",
  },
  { mode: "sandwich", title: "Sandwich", hint: "All callers and callees of one function" },
];
const SANDWICH_CHOICES = 60;

/** @type {{choice: ProfileChoice, key: string, callers: Branch | null, root: Branch} | undefined} */
let lastTrees;

/**
 * @param {ProfileChoice} choice
 * @returns {{callers: Branch | null, root: Branch}}
 */
function flameTrees(choice) {
  const mode = stateValue("mode");
  const filling = choice.selectedFunction() || (choice.hotspots[0]?.function ?? ALL_FUNCTION);
  const key = mode === "sandwich" ? `${filling}` : mode;
  if (lastTrees?.choice === choice && lastTrees.key === key) return lastTrees;
  if (mode === "sandwich") {
    const { callers, callees } = choice.sums.sandwich(filling);
    lastTrees = { choice, key, callers, root: callees };
  } else {
    const root = mode === "inverted" ? choice.sums.inverted() : choice.sums.topDown();
    lastTrees = { choice, key, callers: null, root };
  }
  return lastTrees;
}

/**
 * @param {ProfileChoice} choice
 * @param {Branch} branch
 * @param {boolean} showsCallees
 * @returns {import("./tooltip.js").Description}
 */
export function describeBranch(choice, branch, showsCallees) {
  const self = branch.children().reduce((rest, child) => rest - child.total, branch.total);
  return {
    title: fullName(choice.names, branch.function),
    lines: [
      originOf(choice.names, branch.function),
      `${showsCallees ? "Total" : "Through here"} ${choice.amountAndShare(branch.total)}`,
      showsCallees && self ? `Self ${choice.amountAndShare(self)}` : "",
    ],
  };
}

/**
 * @param {ProfileChoice} choice
 * @returns {HTMLElement[]} a color for each kind of code
 */
function kindLegend({ hotspots, names }) {
  const colors = new Map(
    hotspots.map((row) => [names.kind[row.function], names.color[row.function]]),
  );
  colors.delete("");
  return legendEntries(colors);
}

/**
 * @param {ProfileChoice} choice
 * @param {boolean[] | null} found
 * @param {number} current
 * @returns {HTMLElement[]}
 */
function sandwichChoices(choice, found, current) {
  return choice.hotspots
    .filter((row) => !found || found[row.function])
    .sort((a, b) => b.total - a.total)
    .filter((row, rank) => rank < SANDWICH_CHOICES || row.function === current)
    .map((row) => {
      const share = element("span", { class: "number" }, formatShare(row.total, choice.whole));
      const attributes = { class: row.function === current ? "selected" : "" };
      return element("li", attributes, functionButton(choice.names, row.function), share);
    });
}

/**
 * @param {ProfileChoice} choice
 * @param {Branch} zoomed
 * @param {boolean} showsCallees
 * @returns {HTMLElement[]}
 */
function zoomedSummary(choice, zoomed, showsCallees) {
  const parts = describeAsElements(describeBranch(choice, zoomed, showsCallees));
  if (zoomed.function > OTHER_FUNCTION) {
    const open = () => navigate({ tab: "hotspots", function: zoomed.function });
    parts.push(button({ class: "action" }, open, "Callers and callees"));
  }
  if (stateValue("zoom") || stateValue("callers")) {
    parts.push(
      button({ class: "action" }, () => navigate({ zoom: null, callers: null }), "Reset zoom"),
    );
  }
  return parts;
}

/** @type {import("./tabs.js").View} */
export function flameView(holder) {
  const { controls, update } = profileControls();
  const modeButtons = FLAME_MODES.map(({ mode, title, hint }) =>
    button({ title: hint }, () => navigate({ mode, zoom: null, callers: null }), title),
  );
  const callerGraph = new FlameGraph(true, (zoom) => navigate({ callers: zoom }));
  const graph = new FlameGraph(false, (zoom, branch) =>
    navigate(
      stateValue("mode") === "sandwich" ? { zoom } : { zoom, function: branch.function || null },
    ),
  );
  const matches = element("span", { class: "status", role: "status" });
  const summary = element("div", { class: "selection" });
  const choices = element("ul", { class: "ranking" });
  const choiceCard = element("aside", { class: "card sandwich-choices" }, choices);
  const callers = element(
    "div",
    {},
    element("h4", {}, "Callers"),
    callerGraph.element,
    element("h4", {}, "Callees"),
  );
  const legend = element("p", { class: "legend" });
  const caveat = element("p", { class: "caption" });
  holder.append(
    element(
      "div",
      { class: "toolbar" },
      element("div", { class: "segments" }, ...modeButtons),
      ...controls,
      matches,
    ),
    element(
      "div",
      { class: "split" },
      choiceCard,
      element("div", { class: "card" }, summary, callers, graph.element),
    ),
    legend,
    caveat,
  );

  return () => {
    const choice = profileChoice();
    const trees = flameTrees(choice);
    const found = searchNames(choice.names);
    const showsCallees = stateValue("mode") !== "inverted";
    update();
    modeButtons.forEach(
      (made, index) => (made.ariaPressed = `${FLAME_MODES[index].mode === stateValue("mode")}`),
    );
    choiceCard.hidden = callers.hidden = !trees.callers;
    /** @type {(target: FlameGraph, root: Branch, zoom: string, callees: boolean) => Branch} */
    const draw = (target, root, zoom, callees) =>
      target.draw({
        root,
        zoom,
        names: choice.names,
        found,
        describe: (at) => describeBranch(choice, at, callees),
      });
    if (trees.callers) {
      fill(choices, ...sandwichChoices(choice, found, trees.root.function));
      draw(callerGraph, trees.callers, stateValue("callers"), false);
    }
    fill(
      summary,
      ...zoomedSummary(
        choice,
        draw(graph, trees.root, stateValue("zoom"), showsCallees),
        showsCallees,
      ),
    );
    fill(
      matches,
      found &&
        `Matched ${choice.amountAndShare(choice.sums.weightThrough((index) => found[index]))}`,
    );
    fill(legend, ...kindLegend(choice));
    fill(caveat, choice.metric.caveat);
  };
}
