// Holds back each prediction's result, and the rest of its section. presenting.css does the hiding.
// The result is already in the page, so revealing it needs no Python.

import { tr } from "../words.js";
import { bringIntoView, partThatFits } from "./scrolling.js";
import { article } from "./sections.js";

const BOX = '[data-practice="prediction"]';
const SMALLEST = 0.75; // Of the size of the other type.

class Prediction {
  #button = Object.assign(document.createElement("button"), { type: "button", className: "presenting-button presenting-reveal" });
  #checking = false; // An answer has been typed in, and Python has yet to mark it.
  #onChange;

  /** `place` is the cell that gives the answer, or a question that has no cell. */
  constructor(place, onChange) {
    this.place = place;
    this.#onChange = onChange;
    this.#button.onclick = () => (this.held ? this.reveal() : this.hold());
    place.append(this.#button);
    place.addEventListener("submit", () => (this.#checking = true));
    this.#set(true);
    // A run or a typed answer draws the box again.
    const changes = { subtree: true, childList: true, attributeFilter: ["open", "data-state"] };
    new MutationObserver(() => this.#followBox()).observe(place, changes);
  }

  get held() {
    return this.place.classList.contains("presenting-held");
  }

  /** The class needs the question, the code and what is asked all at once. If smaller type gives that, use it. */
  fit() {
    const parts = [this.place.previousElementSibling, this.place].filter((each) => each?.matches(".predict, .presenting-held"));
    const shrink = (factor) => parts.forEach((each) => each.style.setProperty("--presenting-shrink", factor));
    shrink(1);
    shrink(Math.min(Math.max(partThatFits(parts[0], this.place), SMALLEST), 1));
  }

  reveal() {
    this.#set(false);
    const next = this.place.nextElementSibling;
    const explanation = next?.matches("details") ? next : undefined;
    const output = this.place.querySelector(".cell_output");
    for (const fold of [explanation, output?.closest("details")]) fold?.setAttribute("open", "");
    bringIntoView(output?.offsetHeight ? output : this.place, explanation ?? this.place);
    this.#onChange();
  }

  hold() {
    this.#checking = false;
    this.#set(true);
    this.#onChange();
  }

  #set(held) {
    this.place.classList.toggle("presenting-held", held);
    this.#button.textContent = held ? tr("Reveal") : tr("Hide again");
    this.#followBox();
  }

  /** To check the class's answer is also to reveal. Any other marked answer is taken back while the result is held. */
  #followBox() {
    this.place.querySelector(".tfx-reveal")?.toggleAttribute("open", !this.held);
    const marked = this.place.querySelector(`${BOX}:has(.tfx-outcome)`);
    if (!marked || !this.held) return;
    if (this.#checking) this.reveal();
    else if (!marked.closest("[data-tfx-waiting]")) marked.querySelector("[data-changes]").click(); // "Predict again".
  }
}

/** A Predict box need not have a cell with `predict` below it. Then the next cell has the answer. */
function placeOf(question) {
  for (let next = question.nextElementSibling; next && !next.matches(".predict"); next = next.nextElementSibling) {
    if (next.matches(".cell")) return next;
  }
  return question;
}

export function holdPredictions(onChange) {
  const places = new Set([...article.querySelectorAll(".admonition.predict")].map(placeOf));
  return [...places].map((place) => new Prediction(place, onChange));
}
