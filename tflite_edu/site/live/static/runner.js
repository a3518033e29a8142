// Runs a chapter's cells, each in the state that the cells above it leave, and in no other.

import { tr } from "../words.js";
import { element } from "./book.js";
import * as python from "./python.js";

const linkTo = (cell, text) => element("a", { href: `#${cell.id}` }, text);

export class Runner {
  #cells;
  #onChange;
  #queue = []; // What the reader has asked to run. The first is under way.
  #interrupted = null; // What to run again if the reader retries a failed load.
  #ran = []; // From the top, each cell whose state Python remembers: `{ text, said, failed }`.
  #prepared = new Set(); // The exercises whose solutions this Python has run.

  constructor(cells, onChange) {
    this.#cells = cells;
    this.#onChange = onChange;
    python.events.addEventListener("ended", () => {
      this.#ran = [];
      this.#prepared.clear();
    });
    python.events.addEventListener("retry", () => this.#interrupted && this.run(this.#interrupted.cell, this.#interrupted));
    python.events.addEventListener("ready", () => {
      for (const cell of cells.filter((each) => each.busy)) {
        cell.show(cell.state, cell.state === "running" ? tr("Running…") : tr("Waiting for other cells…"));
      }
    });
  }

  /** Run a cell, with the code that the page has now. `aid` asks for a hint or the solution instead. */
  run(cell, { aid } = {}) {
    const above = this.#cells.slice(0, this.#cells.indexOf(cell));
    const job = { cell, aid, texts: [...above.map((each) => each.textOnTheWay), cell.text] };
    const last = this.#queue.findLast((each) => each.cell === cell);
    if (last && last.aid === aid && last.texts.every((text, at) => text === job.texts[at])) return;
    if (!cell.busy) this.#wait(cell);
    if (this.#queue.push(job) === 1) this.#work();
  }

  #wait(cell) {
    cell.show("waiting", python.isReady() ? tr("Waiting for other cells…") : tr("Loading Python…"));
  }

  async #work() {
    this.#interrupted = null;
    try {
      while (this.#queue.length) {
        const job = this.#queue[0];
        await (job.aid ? job.cell.showAid(job.aid) : this.#runWithThoseAbove(job));
        this.#queue.shift();
        for (const { cell } of this.#queue) this.#wait(cell);
        this.#onChange();
      }
    } catch (error) {
      const stopped = error instanceof python.Stopped;
      const culprit = this.#cells.find((cell) => cell.state === "running");
      if (!stopped) this.#interrupted = this.#queue[0];
      this.#queue.length = 0;
      for (const cell of this.#cells.filter((each) => each.busy)) {
        const elsewhere = stopped && culprit && cell !== culprit;
        const words = elsewhere ? [tr("Stopped in "), linkTo(culprit, tr("another cell")), tr(".")] : [error.message];
        cell.show("stopped", ...words, stopped ? tr(" Python starts afresh with the next run.") : "");
      }
      this.#onChange();
    }
  }

  async #runWithThoseAbove({ cell, texts }) {
    if (cell.role === "check" && !this.#prepared.has(cell.exercise)) {
      await python.ask({ action: "prepare", after: 0, exercise: cell.exercise });
      this.#prepared.add(cell.exercise);
    }
    const last = texts.length - 1;
    let at = 0;
    while (at < last && this.#ran[at]?.text === texts[at] && !this.#cells[at].needsRun) at++;
    let failed;
    while (at <= last) {
      const each = this.#cells[at];
      const onTheWay = at < last;
      // What a check did is forgotten, so the cells below give the same whether or not it was pressed.
      const keep = onTheWay || !each.isPlainCheck(texts[at]);
      if (!onTheWay) cell.reveal();
      const reply = await each.execute({ text: texts[at], above: this.#ran.slice(0, at) }, { onTheWay, keep });
      if ("goBackTo" in reply) {
        at = reply.goBackTo;
        continue;
      }
      ({ failed } = reply);
      if (keep) this.#ran.splice(at, Infinity, { text: texts[at], said: reply.said, failed });
      at++;
      this.#onChange();
    }
    // An unfinished answer to another exercise is no reason for this cell to fail.
    const matters = (each) => !each.raises && (!each.exercise || each.exercise === cell.exercise);
    const broken = this.#cells.slice(0, last).find((each, position) => this.#ran[position].failed && matters(each));
    if (broken) cell.show(failed ? "failed" : "done", linkTo(broken, tr("A cell above")), tr(" raised an error"));
  }
}
