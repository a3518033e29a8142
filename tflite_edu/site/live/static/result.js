// A cell's output, which remembers the code that made it, and says so when the page has other code.
//
// An origin is `{ text, above }`: the cell's code, and `{ text, said }` for each cell above it.

import { tr } from "../words.js";
import { element } from "./book.js";
import * as outputs from "./outputs.js";

let draws = 0;

export class Result {
  said = null; // All that the last run showed, as one string. Null for the output of the build.
  outdated = false;
  #area;
  #mark = element("p", { className: "live-outdated", hidden: true });
  #remedy;
  #built;
  #origin; // Null while the output is only a part of what its run would show.

  constructor(cell, origin, remedy) {
    this.#area =
      cell.querySelector(".cell_output") ?? cell.appendChild(element("div", { className: "cell_output docutils container" }));
    this.#area.before(this.#mark);
    const explorers = [...this.#area.querySelectorAll("[data-first-state]")].map((each) => [each, each.parentElement]);
    this.#built = { nodes: [...this.#area.childNodes], explorers, origin };
    this.#origin = origin;
    this.#remedy = remedy;
  }

  /** Open the output, if the chapter had folded it away. */
  reveal() {
    this.#area.closest("details")?.setAttribute("open", "");
  }

  showAsBuilt() {
    for (const [explorer, home] of this.#built.explorers) home.append(explorer); // A run may have moved it.
    this.#area.replaceChildren(...this.#built.nodes);
    this.#origin = this.#built.origin;
    this.said = null;
  }

  /** Take a run's outputs. The old ones stay until there is something new, so that the page does not jump. */
  record(origin, { keepExplorers }) {
    const explorers = keepExplorers ? [...this.#area.querySelectorAll("[data-first-state]")] : [];
    const heard = [];
    const clear = () => {
      this.#area.replaceChildren();
      this.#origin = null;
      this.#say("");
    };
    return {
      add: (output) => {
        if (!heard.length) clear();
        const earlier = output.place ? heard.findIndex(({ place }) => place === output.place) : -1;
        heard[earlier < 0 ? heard.length : earlier] = output;
        outputs.append(this.#area, output, explorers);
      },
      finish: ({ drew }) => {
        if (!heard.length) clear();
        this.#origin = origin;
        this.said = JSON.stringify([lasting(heard), drew && ++draws]); // Random numbers are new even if they are not shown.
      },
    };
  }

  /** Compare the output's origin with the page as it is now. */
  review(now, { running = false } = {}) {
    const reason = this.#origin ? difference(this.#origin, now) : running ? "" : tr("this run did not finish");
    this.outdated = Boolean(reason);
    this.#say(reason && this.#area.childElementCount ? tr("Out of date: {}. {}", reason, this.#remedy) : "");
  }

  #say(words) {
    if (this.#mark.textContent !== words) this.#mark.textContent = words;
    this.#mark.hidden = !words;
  }
}

/** Outputs without what depends on the clock: the names of places, and where a redraw cut a stream in two. */
function lasting(heard) {
  const streams = ["stdout", "stderr"];
  const printed = streams.map((name) => heard.flatMap(({ kind, text }) => (kind === name ? [text] : [])).join(""));
  const others = heard.filter(({ kind }) => !streams.includes(kind));
  return [printed, others.map(({ kind, text, html }) => [kind, text, html])];
}

function difference(then, now) {
  if (then.text !== now.text) return tr("this cell has changed");
  if (then.above.some(({ text }, at) => text !== now.above[at].text)) return tr("a cell above has changed");
  // The same code gives something else if it draws random numbers.
  const redrawn = ({ said }, at) => said && now.above[at].said && said !== now.above[at].said;
  return then.above.some(redrawn) ? tr("a cell above has a new result") : "";
}
