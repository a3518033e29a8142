// Draws the handout's cells (see cells.py), in the markup that the live book's scripts expect.

import { book, element } from "../live/book.js";
import { DOMPurify } from "../live/runtime/vendor.js";
import { tr } from "../words.js";

const PROMPTS = { answer: tr("Your answer"), student: tr("Your student id") };
const SET_UP = tr("Set-up: this runs before your answers, and cannot be edited");

// An author's HTML is shown, as in Jupyter, but cannot run, restyle the page or take one of its ids.
const clean = (html) =>
  DOMPurify.sanitize(html, { RETURN_DOM_FRAGMENT: true, SANITIZE_NAMED_PROPS: true, FORBID_TAGS: ["style", "form"] });

function draw({ id, kind, role, locked, html }) {
  const place = element("div", { id, className: `homework-${kind}` });
  if (role) place.dataset.role = role;
  const prompt = locked && html ? SET_UP : PROMPTS[role];
  if (prompt) place.append(element("p", { className: "homework-prompt" }, prompt));
  if (kind === "text") {
    place.append(clean(html));
    for (const wide of place.querySelectorAll("pre, table, .math.block")) wide.tabIndex = 0; // It may scroll.
  } else if (kind !== "written") {
    place.classList.add("cell");
    place.classList.toggle("homework-button-only", locked && !html);
    place.append(element("div", { className: "cell_input" }, clean(html)));
  }
  return place;
}

/** The handout's numbered steps are for Jupyter, so the page's own take their place. */
function replaceSteps(introduction) {
  const how = document.getElementById("how");
  const steps = introduction.querySelector(":scope > ol");
  if (!steps) return introduction.append(how);
  steps.replaceWith(how);
  how.append(element("details", {}, element("summary", {}, tr("The steps in Jupyter, and the time limit")), steps));
}

export function drawCells() {
  const scratch = document.getElementById("scratch");
  for (const description of book.cells) {
    if (description.role === "scratch") scratch.append(draw(description));
    else scratch.before(draw(description));
  }
  const introduction = document.querySelector(".homework-text");
  if (introduction) replaceSteps(introduction);
}
