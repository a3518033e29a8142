// The text box of a written question.

import { book, element } from "../live/book.js";
import * as storage from "../live/storage.js";
import { tr } from "../words.js";

export class WrittenAnswer {
  #box;

  constructor(description) {
    Object.assign(this, description);
    const key = `${book.page}#${this.key}`;
    const words = { placeholder: tr("Write your answer here."), ariaLabel: tr("Your answer to {}", this.label) };
    this.#box = element("textarea", { rows: 6, ...words });
    document.getElementById(this.id).append(this.#box);
    this.#box.addEventListener("input", () => storage.update({ edits: [[key, this.#box.value || null]] }));
    storage.watch(({ edits }) => {
      const saved = edits.get(key) ?? "";
      if (saved !== this.#box.value) this.#box.value = saved; // From a notebook or another tab.
    });
  }

  /** An empty box gives the handout's placeholder, by which the grader knows that there is no answer. */
  get text() {
    return this.#box.value.trim() ? this.#box.value : this.source;
  }
}
