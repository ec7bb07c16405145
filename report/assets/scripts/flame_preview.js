// The top of the flame graph, on the first screen. A click opens the whole graph at that frame.

import { element, fill } from "./dom.js";
import { FlameGraph } from "./flame_graph.js";
import { describeBranch } from "./flame_view.js";
import { profileChoice } from "./profile.js";
import { navigate } from "./view_state.js";

const PREVIEW_ROWS = 12;

/** @type {import("./tabs.js").View} */
export function flamePreview(holder) {
  const title = element("h3");
  const graph = new FlameGraph(
    false,
    (zoom) => navigate({ tab: "flame", mode: null, zoom }),
    PREVIEW_ROWS,
  );
  holder.append(title, graph.element);
  return () => {
    const choice = profileChoice();
    const thread = choice.thread === null ? "" : `, ${choice.profile.threads[choice.thread]}`;
    fill(title, `Flame graph of ${choice.metric.name}${thread}`);
    graph.draw({
      root: choice.sums.topDown(),
      zoom: "",
      names: choice.names,
      found: null,
      describe: (branch) => describeBranch(choice, branch, true),
    });
  };
}
