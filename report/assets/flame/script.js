// Zoom and search for the flame graph that report/flame/svg.c writes.
(() => {
  const MARGIN = 12;
  const LABEL_PADDING = 3;
  const CELL_PER_FONT_SIZE = 0.605;
  const SEARCH_WIDTH = 180;
  const SCROLL_BAR = 16;
  const STATUS_HEIGHT = 28;
  const SVG = "http://www.w3.org/2000/svg";

  /**
   * @typedef {object} Frame
   * @property {SVGElement} element
   * @property {Element} rect
   * @property {Element | null} label
   * @property {string} name
   * @property {string} tooltip
   * @property {number} depth
   * @property {number} start
   * @property {number} width
   * @property {number} y
   */

  const root = document.documentElement;
  const graph = /** @type {Element} */ (document.getElementById("frames"));
  const fontSize = Number(graph.getAttribute("font-size"));
  const fullWidth = Number(root.getAttribute("width"));
  const height = Number(root.getAttribute("height"));

  /** @type {Frame[]} */
  const frames = [...graph.children].map((child) => {
    const element = /** @type {SVGElement} */ (child);
    const [title, rect, label = null] = element.children;
    const tooltip = title.textContent ?? "";
    const name = tooltip.slice(0, tooltip.split("\n")[0].lastIndexOf(" ("));
    const { d, x, w } = element.dataset;
    const y = Number(rect.getAttribute("y"));
    return {
      element,
      rect,
      label,
      name,
      tooltip,
      depth: Number(d),
      start: Number(x),
      width: Number(w),
      y,
    };
  });
  const indexOf = new Map(
    frames.map((frame, index) => [/** @type {Element} */ (frame.element), index]),
  );
  const rowHeight = Number(frames[0].rect.getAttribute("height"));
  let zoomed = 0;

  /**
   * @param {Element} element
   * @param {Record<string, string | number>} attributes
   */
  function set(element, attributes) {
    for (const [name, value] of Object.entries(attributes))
      element.setAttribute(name, String(value));
    return element;
  }

  /**
   * @param {Element} parent
   * @param {string} tag
   * @param {Record<string, string | number>} attributes
   */
  const add = (parent, tag, attributes) =>
    parent.appendChild(set(document.createElementNS(SVG, tag), attributes));

  // Both bars stay in sight while a tall graph scrolls.
  const statusBar = add(root, "g", {});
  add(statusBar, "rect", { y: -STATUS_HEIGHT, width: "100%", height: STATUS_HEIGHT, fill: "#fff" });
  const details = add(statusBar, "text", { id: "details", x: MARGIN, y: -10 });
  const matched = add(statusBar, "text", { id: "matched", y: -10 });
  const toolBar = add(root, "g", {});
  const reset = add(toolBar, "text", { id: "reset", class: "button", y: 22 });
  reset.textContent = "Reset zoom";
  const searchBox = add(toolBar, "foreignObject", { y: 6, width: SEARCH_WIDTH, height: 24 });
  const search = /** @type {HTMLInputElement} */ (
    document.createElementNS("http://www.w3.org/1999/xhtml", "input")
  );
  searchBox.append(
    set(search, {
      id: "search",
      type: "search",
      placeholder: "Search ( / )",
      "aria-label": "Search",
    }),
  );

  /**
   * The name in at most so many cells: first without template arguments and parameters, then
   * without namespaces, then without its end.
   * @param {string} name
   * @param {number} cells
   */
  function fit(name, cells) {
    /** @param {string} text */
    const widthOf = (text) => text.length + (text.match(/[\u2e80-\ud7ff]/g)?.length ?? 0);
    for (const dispensable of [
      /(?<=\w)(<[^<>]*>|\([^()]*\))/g,
      /^void |^[^ (]*?(::|\/|\.(?=[A-Z]))(?=..)/,
    ]) {
      for (let before = ""; widthOf(name) > cells && name !== before;) {
        before = name;
        name = name.replace(dispensable, "");
      }
    }
    if (widthOf(name) <= cells) return name;
    const letters = [...name];
    return `${letters.slice(0, ((cells - 1) * letters.length) / widthOf(name)).join("")}…`;
  }

  /**
   * @param {Frame} frame
   * @param {number} x
   * @param {number} width
   */
  function place(frame, x, width) {
    set(frame.rect, { x, width: width > 2 ? width - 0.5 : width });
    const cells = Math.floor((width - 2 * LABEL_PADDING) / (fontSize * CELL_PER_FONT_SIZE));
    if (cells < 3 && !frame.label) return;
    frame.label ??= add(frame.element, "text", { y: frame.y + rowHeight / 2 + fontSize * 0.35 });
    set(frame.label, { x: x + LABEL_PADDING }).textContent =
      cells < 3 ? "" : fit(frame.name, cells);
  }

  function placeBars() {
    set(toolBar, { transform: `translate(0 ${scrollY})` });
    set(statusBar, { transform: `translate(0 ${Math.min(height, scrollY + innerHeight)})` });
  }

  function draw() {
    placeBars();
    const width = "fluid" in root.dataset ? Math.max(innerWidth - SCROLL_BAR, 600) : fullWidth;
    set(root, { width, viewBox: `0 0 ${width} ${height}` });
    set(searchBox, { x: width - MARGIN - SEARCH_WIDTH });
    set(reset, { x: width - MARGIN - SEARCH_WIDTH - 80 }).classList.toggle("hidden", zoomed === 0);
    set(matched, { x: width - MARGIN });

    const focus = frames[zoomed];
    const room = width - 2 * MARGIN;
    let end = zoomed + 1;
    while (end < frames.length && frames[end].depth > focus.depth) end++;
    for (let i = frames.length - 1, depth = focus.depth; i >= 0; i--) {
      const frame = frames[i];
      const isCaller = i < zoomed && frame.depth < depth;
      const isInside = i >= zoomed && i < end;
      frame.element.classList.toggle("caller", isCaller);
      frame.element.classList.toggle("hidden", !isCaller && !isInside);
      if (isCaller) {
        depth = frame.depth;
        place(frame, MARGIN, room);
      } else if (isInside) {
        place(
          frame,
          MARGIN + ((frame.start - focus.start) / focus.width) * room,
          (frame.width / focus.width) * room,
        );
      }
    }
  }

  /**
   * A regular expression, or else plain text. Case matters only if it has a capital.
   * @param {string} text
   * @returns {(name: string) => boolean}
   */
  function matcher(text) {
    try {
      const pattern = new RegExp(text, text === text.toLowerCase() ? "i" : "");
      return (name) => pattern.test(name) || name.includes(text);
    } catch {
      return (name) => name.includes(text);
    }
  }

  function highlight() {
    const matches = matcher(search.value);
    let covered = 0;
    let count = 0;
    let outermost = Infinity; // the depth of the match that covers this frame, if one does
    for (const frame of frames) {
      const isMatch = search.value !== "" && frame.depth > 0 && matches(frame.name);
      frame.element.classList.toggle("match", isMatch);
      if (frame.depth <= outermost) outermost = isMatch ? frame.depth : Infinity;
      if (frame.depth === outermost) covered += frame.width;
      count += Number(isMatch);
    }
    graph.classList.toggle("searching", count > 0);
    const share = `${((100 * covered) / frames[0].width).toFixed(1)}%`;
    matched.textContent =
      search.value && `Matched: ${"differential" in root.dataset ? count : share}`;
  }

  // The fragment keeps the view, so that a link or a reload shows it again.
  function remember() {
    const view = new URLSearchParams();
    if (zoomed) view.set("zoom", String(zoomed));
    if (search.value) view.set("s", search.value);
    history.replaceState(null, "", `#${view}`);
  }

  /** @param {number} index */
  function zoom(index) {
    zoomed = index;
    draw();
    remember();
  }

  /** @param {Event} event */
  const indexAt = (event) =>
    indexOf.get(/** @type {Element} */ (event.target).closest("g") ?? root);

  graph.addEventListener("click", (event) => zoom(indexAt(event) ?? 0));
  reset.addEventListener("click", () => zoom(0));
  root.addEventListener("mouseover", (event) => {
    const frame = frames[indexAt(event) ?? -1];
    const room = (Number(root.getAttribute("width")) - 150) / 6.5;
    const rest = frame?.tooltip.slice(frame.name.length).replace("\n", " · ");
    details.textContent = frame
      ? fit(frame.name, Math.max(20, Math.floor(room - rest.length))) + rest
      : "";
  });
  search.addEventListener("input", () => {
    highlight();
    remember();
  });
  addEventListener("keydown", (event) => {
    const isFind = event.key === "f" && (event.ctrlKey || event.metaKey);
    if (isFind || (event.key === "/" && event.target !== search)) {
      event.preventDefault();
      search.focus();
    } else if (event.key === "Escape") {
      search.value = "";
      highlight();
      zoom(0);
    }
  });
  addEventListener("resize", draw);
  addEventListener("scroll", placeBars);

  const view = new URLSearchParams(location.hash.slice(1));
  zoomed = frames[Number(view.get("zoom"))] ? Number(view.get("zoom")) : 0;
  search.value = view.get("s") ?? "";
  draw();
  highlight();
})();
