// Light or dark: the system's choice, until the reader makes another.

import { button, findAll } from "./dom.js";
import { adjust, onStateChange, stateValue } from "./view_state.js";

/** @returns {boolean} */
export function isDark() {
  const chosen = document.documentElement.dataset.theme;
  return chosen ? chosen === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
}

function applyTheme() {
  const chosen = stateValue("theme");
  if (chosen === "light" || chosen === "dark") document.documentElement.dataset.theme = chosen;
  else delete document.documentElement.dataset.theme;
}

export function startTheme() {
  const label = "Switch between light and dark";
  const toggle = () => adjust({ theme: isDark() ? "light" : "dark" });
  findAll("header")[0].append(
    button({ class: "theme", title: label, "aria-label": label }, toggle),
  );
  onStateChange(applyTheme);
  applyTheme();
}
