// A flame graph whose widths, colors and words came with the page: a differential one, say.

import { button, dataOf, element, fill, findAll } from "./dom.js";
import { FlameGraph } from "./flame_graph.js";
import { fullName, legendEntries, searchBox, searchNames } from "./names.js";
import { describeAsElements } from "./tooltip.js";
import { navigate, stateValue } from "./view_state.js";

/**
 * @typedef {import("./stack_sums.js").Branch} Branch
 *
 * @typedef {object} FinishedFlame frames, depth first
 * @property {number[]} depth
 * @property {number[]} name
 * @property {number[]} width
 * @property {string[]} details lines
 * @property {import("./names.js").Names} names
 * @property {Record<string, string>} legend colors by their meaning
 */

/**
 * @param {FinishedFlame} flame
 * @returns {Map<Branch, string>} the details of each branch, the root first
 */
function finishedBranches({ depth, name, width, details }) {
  /** @type {Branch[][]} */
  const childrenAtDepth = [[]];
  const branches = new Map();
  depth.forEach((level, index) => {
    /** @type {Branch[]} */
    const children = (childrenAtDepth[level + 1] = []);
    const branch = { function: name[index], total: width[index], children: () => children };
    childrenAtDepth[level].push(branch);
    branches.set(branch, details[index]);
  });
  for (const branch of branches.keys()) {
    /** @type {Branch[]} */ (branch.children()).sort((a, b) => b.total - a.total);
  }
  return branches;
}

/** @type {import("./tabs.js").View} */
export function finishedFlameView(holder) {
  const flame = /** @type {FinishedFlame} */ (dataOf(holder));
  const branches = finishedBranches(flame);
  const [root] = branches.keys();
  const zoomKey = `zoom${findAll('[data-view="finished-flame"]').indexOf(holder) || ""}`;
  const graph = new FlameGraph(false, (zoom) => navigate({ [zoomKey]: zoom }));
  const search = searchBox();
  const reset = button({ class: "action" }, () => navigate({ [zoomKey]: null }), "Reset zoom");
  const summary = element("div", { class: "selection" });
  const legend = element("p", { class: "legend" }, ...legendEntries(Object.entries(flame.legend)));
  holder.append(
    element("div", { class: "toolbar" }, search.box, reset, legend),
    element("div", {}, summary, graph.element),
  );

  /** @param {Branch} branch */
  const describe = (branch) => ({
    title: fullName(flame.names, branch.function),
    lines: (branches.get(branch) ?? "").split("\n"),
  });
  return () => {
    const { names } = flame;
    const zoom = stateValue(zoomKey);
    search.update();
    reset.hidden = !zoom;
    fill(
      summary,
      ...describeAsElements(
        describe(graph.draw({ root, zoom, names, found: searchNames(names), describe })),
      ),
    );
  };
}
