// Runs on every page of the built book. The pages are complete without it.

import { linkCells } from "./explorer.js";

// A live book replaces the still pictures with explorers that link their own cells.
if (!document.getElementById("live-book")) {
  for (const explorer of document.querySelectorAll("[data-explorer]")) linkCells(explorer);
}
