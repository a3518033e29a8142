// Runs on every page of the built book. The pages are complete without it.

import { linkCells } from "./explorer.js";

for (const explorer of document.querySelectorAll("[data-explorer]")) linkCells(explorer);
