// Shows one section at a time, and starts its interactive view when it is first shown.

import { findAll } from "./dom.js";
import { navigate, onStateChange, stateValue } from "./view_state.js";

/** @typedef {(holder: HTMLElement) => () => void} View fills the holder; returns its redraw */

/** @param {Record<string, View>} views by the data-view attribute of their holders */
export function startTabs(views) {
  const sections = findAll("main > section");
  /** @type {Map<HTMLElement, (() => void)[]>} */
  const redraws = new Map();

  const show = () => {
    const current = sections.find((section) => section.id === stateValue("tab")) ?? sections[0];
    if (!current.classList.contains("current")) {
      for (const section of sections) section.classList.toggle("current", section === current);
      for (const link of findAll("nav a")) {
        link.ariaCurrent = link.getAttribute("href") === `#${current.id}` ? "page" : null;
        if (link.ariaCurrent) link.scrollIntoView({ block: "nearest", inline: "nearest" });
      }
      scrollTo(0, 0);
    }
    if (!redraws.has(current)) {
      const holders = findAll("[data-view]", current);
      const started = holders.map((holder) => views[holder.dataset.view ?? ""](holder));
      redraws.set(current, started);
    }
    for (const redraw of redraws.get(current) ?? []) redraw();
  };

  for (const link of findAll('a[href^="#"]')) {
    link.addEventListener("click", (event) => {
      event.preventDefault();
      navigate({ tab: link.getAttribute("href")?.slice(1) ?? null });
    });
  }
  addEventListener("keydown", (event) => {
    const [search] = findAll('section.current input[type="search"]');
    if (event.key !== "/" || !search || event.target === search) return;
    event.preventDefault();
    search.focus();
  });
  onStateChange(show);
  addEventListener("resize", show);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", show);
  show();
}
