// Runs on every page of the built book. The pages are complete without it.

import { tr } from "./words.js";
import { linkCells, linkExplanation } from "./explorer.js";

// A live book replaces the still pictures with explorers that link their own cells.
if (!document.getElementById("live-book")) {
  for (const explorer of document.querySelectorAll("[data-explorer], .tfx-worked")) linkCells(explorer);
  for (const prediction of document.querySelectorAll('[data-practice="prediction"]')) linkExplanation(prediction);
}

// The theme names these controls with words other than those on show, so voice control cannot find them.
for (const control of document.querySelectorAll(".search-button-field, .theme-switch-button, .hide > summary")) {
  if (control.matches(".theme-switch-button")) {
    control.prepend(Object.assign(document.createElement("span"), { className: "visually-hidden", textContent: tr("Colours:") }));
  }
  control.removeAttribute("aria-label");
}

// The arrow that unfolds a part of the table of contents has no name at all.
for (const arrow of document.querySelectorAll(".bd-links .has-children > details > summary")) {
  arrow.ariaLabel = tr("Pages of {}", arrow.closest("li").querySelector("a").textContent.trim());
}
