// One live cell: its editor, buttons and output. chapter.js decides when it runs.

import { book, button, element } from "./book.js";
import { Editor } from "./editor.js";
import * as outputs from "./outputs.js";
import { parse, write } from "./progress-file.js";
import * as python from "./python.js";
import * as storage from "./storage.js";

export class Cell {
  ran = null; // The source that the present Python last ran for this cell.
  #editor;
  #output;
  #built;
  #drawn; // The source whose output is on show.
  #buttons;
  #status = element("span", { className: "live-status", role: "status" });
  #beforeReset = null;
  #saved;

  constructor(description, number, { onRun, onStop }) {
    Object.assign(this, description);
    this.element = document.getElementById(this.id);
    this.element.classList.add("live-cell");
    this.#output =
      this.element.querySelector(".cell_output") ??
      this.element.appendChild(element("div", { className: "cell_output docutils container" }));
    this.#built = [...this.#output.childNodes];
    this.#drawn = this.source;

    this.#buttons = {
      run: button("Run", () => onRun(this), "live-run"),
      stop: button("Stop", onStop),
      reset: button("Reset", () => this.#reset()),
    };
    this.#buttons.run.title = "Shift+Enter";
    const call = (name) => `__import__("tflite_edu.grading").grading.${name}(${JSON.stringify(this.exercise)})`;
    const aids = Object.entries(this.role === "check" ? { Hint: "hint", Solution: "show_solution" } : {}).map(
      ([label, name]) => button(label, () => onRun(this, { instead: call(name) })),
    );
    const { run, stop, reset } = this.#buttons;
    const holder = element("div", { className: "live-editor" });
    const bar = element("div", { className: "live-bar" }, run, ...aids, this.#status, stop, reset);
    this.element.querySelector(".cell_input").replaceChildren(holder, bar);

    this.#saved = storage.read().edits.get(this.#storageKey) ?? this.source;
    this.#editor = new Editor(holder, this.#saved, {
      label: `Code of cell ${number}`,
      onChange: (byReader) => this.#changed(byReader),
      onRun: (advance) => onRun(this, { advance }),
    });
    this.#showEdited();
    storage.watch(({ edits }) => {
      const saved = edits.get(this.#storageKey) ?? this.source;
      if (saved !== this.#saved) this.#editor.source = this.#saved = saved; // From an import or another tab.
    });
  }

  get #storageKey() {
    return `${book.page}#${this.key}`;
  }

  get text() {
    return this.#editor.source;
  }

  get busy() {
    return ["waiting", "running"].includes(this.element.dataset.state);
  }

  focus() {
    this.#editor.focus();
  }

  /** `state` is idle, waiting, running, done, failed or stopped. */
  show(state, ...words) {
    const { run, stop, reset } = this.#buttons;
    const focused = document.activeElement;
    this.element.dataset.state = state;
    this.#status.replaceChildren(...words);
    stop.disabled = !this.busy;
    reset.textContent = this.#beforeReset === null ? "Reset" : "Undo reset";
    reset.disabled = this.busy || (state === "idle" && this.text === this.source && this.#beforeReset === null);
    if ([stop, reset].includes(focused) && focused.disabled) run.focus({ preventScroll: true });
  }

  /** Open the output, if the chapter had folded it away. */
  reveal() {
    this.#output.closest("details")?.setAttribute("open", "");
  }

  /** Run the cell, or other code in its place. Resolves to whether it failed. */
  async execute({ instead, onTheWay } = {}) {
    const source = instead ?? this.text;
    const progress = write({ exercises: storage.read().exercises });
    // On the way to a later cell, an explorer is left where the reader has put it.
    const kept = onTheWay && source === this.#drawn && this.#output.querySelector("[data-explorer]");
    let stale = !kept; // The old output stays until there is something new, so the page does not jump.
    const clear = () => {
      if (stale) this.#output.replaceChildren();
      stale = false;
    };
    this.show("running", python.isReady() ? "Running…" : "Loading Python…");
    const reply = await python.ask({ action: "run", source, progress }, (output) => {
      clear();
      if (!kept || output.kind === "error") outputs.append(this.#output, output);
    });
    clear();
    this.#drawn = reply.failed ? null : source;
    if (!instead) this.ran = source;
    if (reply.progress) storage.update({ exercises: parse(reply.progress).exercises });
    this.show(reply.failed ? "failed" : "done", reply.failed ? "Raised an error" : "Done");
    return reply.failed;
  }

  #changed(byReader) {
    if (byReader) {
      this.#beforeReset = null;
      python.loadAhead();
    }
    if (this.text !== this.#saved) {
      this.#saved = this.text;
      storage.update({ edits: [[this.#storageKey, this.text === this.source ? null : this.text]] });
    }
    if (!this.busy) this.#showEdited();
  }

  #showEdited() {
    const stale = this.#output.childElementCount ? "Edited: run it to update the output" : "Edited";
    this.show("idle", this.text === this.source ? "" : stale);
  }

  #reset() {
    const undone = this.#beforeReset;
    this.#beforeReset = undone === null && this.text !== this.source ? this.text : null;
    this.#output.replaceChildren(...this.#built);
    this.#drawn = this.source;
    this.#editor.source = undone ?? this.source;
    this.#showEdited();
  }
}
