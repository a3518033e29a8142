// One live cell: its editor, buttons and result. runner.js decides when it runs.

import { tr } from "../words.js";
import { book, button, element } from "./book.js";
import { Editor } from "./editor.js";
import * as outputs from "./outputs.js";
import { parse } from "./progress-file.js";
import * as python from "./python.js";
import { Result } from "./result.js";
import * as storage from "./storage.js";

/** A check counts as an attempt, so only the reader runs one. On the way to a later cell, its imports run. */
const withoutCheck = (source) => source.replace(/^check\(.*$/gm, "");

/** The code that a cell runs for those below it, if the reader has not edited it. */
export const builtTextOnTheWay = ({ role, source }) => (role === "check" ? withoutCheck(source) : source);

export class Cell {
  #editor;
  #result;
  #aid = element("div", { className: "live-aid" }); // A hint or the solution.
  #buttons;
  #status = element("span", { className: "live-status", role: "status" });
  #beforeReset = null;
  #saved;
  #prediction; // What the chapter asks before it shows this cell's output, if anything.
  #onChange;

  /** On a homework page, a description may also have `label`, `action` for its button, and `locked`. */
  constructor(description, { number, origin, onRun, onStop, onChange }) {
    Object.assign(this, description);
    this.element = document.getElementById(this.id);
    this.element.classList.add("live-cell");
    const box = this.element.querySelector('[data-practice="prediction"]');
    this.#prediction = box && JSON.parse(box.dataset.state).prediction;
    const remedy = this.role === "check" ? tr("Run the check again.") : tr("Run the cell to update it.");
    this.#result = new Result(this.element, origin, this.locked ? tr("Press “{}” again.", this.action) : remedy);
    this.element.append(this.#aid);
    this.#onChange = onChange;

    this.#buttons = {
      run: button(this.action ?? tr("Run"), () => onRun(this), "live-run"),
      stop: button(tr("Stop"), onStop),
      reset: button(tr("Reset"), () => this.#reset()),
    };
    const { run, stop, reset } = this.#buttons;
    if (this.locked) {
      this.element.querySelector(".cell_input").append(element("div", { className: "live-bar" }, run, this.#status, stop));
      this.#editor = { source: this.source, focus: () => run.focus() };
      this.#showIdle();
      return;
    }

    run.title = "Shift+Enter";
    const aids = Object.entries(this.role === "check" ? { hint: tr("Hint"), show_solution: tr("Solution") } : {}).map(
      ([aid, label]) => button(label, () => onRun(this, { aid })),
    );
    const holder = element("div", { className: "live-editor" });
    const bar = element("div", { className: "live-bar" }, run, ...aids, this.#status, stop, reset);
    this.element.querySelector(".cell_input").replaceChildren(holder, bar);

    this.#saved = storage.read().edits.get(this.#storageKey) ?? this.source;
    this.#editor = new Editor(holder, this.#saved, {
      label: this.label || tr("Code of cell {}", number),
      onChange: (byReader) => this.#changed(byReader),
      onRun: (advance) => onRun(this, { advance }),
    });
    this.#showIdle();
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

  get textOnTheWay() {
    return this.text === this.source ? builtTextOnTheWay(this) : this.text;
  }

  isPlainCheck(text) {
    return this.role === "check" && text === this.source;
  }

  /** Whether the cell should run on the way to a later one, even if Python remembers its state. */
  get needsRun() {
    return this.#result.outdated && !this.isPlainCheck(this.text);
  }

  get state() {
    return this.element.dataset.state;
  }

  get busy() {
    return ["waiting", "running"].includes(this.state);
  }

  focus() {
    this.#editor.focus();
  }

  reveal() {
    this.#result.reveal();
  }

  /** `state` is idle, waiting, running, done, failed or stopped. */
  show(state, ...words) {
    const { run, stop, reset } = this.#buttons;
    const focused = document.activeElement;
    this.element.dataset.state = state;
    this.#status.replaceChildren(...words);
    stop.disabled = !this.busy;
    reset.textContent = this.#beforeReset === null ? tr("Reset") : tr("Undo reset");
    const untouched = this.text === this.source && this.#result.said === null && this.#beforeReset === null;
    reset.disabled = this.busy || (state === "idle" && untouched);
    if ([stop, reset].includes(focused) && focused.disabled) run.focus({ preventScroll: true });
  }

  /** Mark the result if the cells `above`, or this one, are not what made it. Returns this cell's part in origins. */
  review(above) {
    this.#result.review({ text: this.text, above }, { running: this.state === "running" });
    if (this.#result.outdated && ["done", "failed"].includes(this.state)) this.#showIdle();
    return { text: this.textOnTheWay, said: this.isPlainCheck(this.text) ? null : this.#result.said };
  }

  /** Run `origin.text` after the cells of `origin.above`. Resolves to the worker's reply, and what was shown. */
  async execute(origin, { onTheWay, keep }) {
    const request = { source: origin.text, after: origin.above.length, keep };
    if (origin.text === this.source) request.prediction = this.#prediction; // It is about that code alone.
    if (onTheWay && this.role === "check" && origin.text === withoutCheck(this.source)) return this.#ask(request);

    // On the way to a later cell, an explorer is left where the reader has put it.
    const recording = this.#result.record(origin, { keepExplorers: onTheWay });
    this.#showRunning();
    const reply = await this.#ask(request, recording.add, { onlyIfSolved: onTheWay });
    if ("goBackTo" in reply) {
      this.show("waiting", tr("Waiting for other cells…"));
      return reply;
    }
    recording.finish(reply);
    this.#aid.replaceChildren(); // The feedback itself lists the hints that were taken.
    this.show(reply.failed ? "failed" : "done", reply.failed ? tr("Raised an error") : tr("Done"));
    return { ...reply, said: this.#result.said };
  }

  /** Show what `hint` or `show_solution` gives, under the feedback. */
  async showAid(name) {
    const source = `__import__("tflite_edu.grading").grading.${name}(${JSON.stringify(this.exercise)})`;
    const heard = [];
    this.#showRunning();
    await this.#ask({ source, after: 0 }, (output) => heard.push(output));
    this.#aid.replaceChildren();
    for (const output of heard) outputs.append(this.#aid, output);
    this.#showIdle();
  }

  async #ask(request, onOutput, { onlyIfSolved = false } = {}) {
    const reply = await python.ask({ action: "run", progress: storage.forPython(), ...request }, onOutput);
    if (reply.progress) {
      const entries = [...parse(reply.progress).exercises];
      storage.update({ exercises: entries.filter(([, { solved }]) => solved || !onlyIfSolved) });
    }
    return reply;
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
    if (!this.busy) this.#showIdle();
    this.#onChange();
  }

  #showRunning() {
    this.show("running", python.isReady() ? tr("Running…") : tr("Loading Python…"));
  }

  #showIdle() {
    this.show("idle", this.text === this.source ? "" : tr("Edited"));
  }

  #reset() {
    const undone = this.#beforeReset;
    this.#beforeReset = undone === null && this.text !== this.source ? this.text : null;
    this.#result.showAsBuilt();
    this.#aid.replaceChildren();
    this.#editor.source = undone ?? this.source;
    this.#changed(false);
  }
}
