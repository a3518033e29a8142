// Makes a chapter live, and runs its cells in order.

import { book, button, element, saveFile } from "./book.js";
import { Cell } from "./cell.js";
import { explorer } from "./explorers.js";
import { notify } from "./notices.js";
import * as python from "./python.js";
import * as storage from "./storage.js";

const queue = []; // What the reader has asked to run. The first is under way.
let interrupted = null; // What to run again if the reader retries a failed load.

function run(cell, { instead, advance } = {}) {
  if (advance && cell.role === "answer") cells[cells.indexOf(cell) + 1]?.focus();
  if (queue.some((job) => job.cell === cell)) return;
  cell.show("waiting", python.isReady() ? "Waiting for other cells…" : "Loading Python…");
  if (queue.push({ cell, instead }) === 1) work();
}

async function work() {
  interrupted = null;
  try {
    for (; queue.length; queue.shift()) await runWithThoseAbove(queue[0]);
  } catch (error) {
    const stopped = error instanceof python.Stopped;
    const culprit = cells.find((cell) => cell.element.dataset.state === "running");
    if (!stopped) interrupted = queue[0];
    queue.length = 0;
    for (const cell of cells.filter((each) => each.busy)) {
      const words = stopped && cell !== culprit ? ["Stopped in ", linkTo(culprit, "another cell"), "."] : [error.message];
      cell.show("stopped", ...words, stopped ? " Python starts afresh with the next run." : "");
    }
  }
}

async function runWithThoseAbove({ cell, instead }) {
  // A check counts as an attempt, so only the reader runs one. A hint needs nothing from above.
  const above = instead ? [] : cells.slice(0, cells.indexOf(cell)).filter((each) => each.role !== "check");
  let broken = null;
  for (const each of above) {
    if (each.ran === each.text) continue;
    // An unfinished answer to another exercise is no reason for this cell to fail.
    const matters = !each.raises && (each.role !== "answer" || each.exercise === cell.exercise);
    if ((await each.execute({ onTheWay: true })) && matters) broken ??= each;
  }
  cell.reveal();
  const failed = await cell.execute({ instead });
  if (broken) cell.show(failed ? "failed" : "done", linkTo(broken, "A cell above"), " raised an error");
}

const linkTo = (cell, text) => element("a", { href: `#${cell.id}` }, text);

function explainObstacle({ id, obstacle }) {
  const note = `This cell needs ${obstacle}, which the page lacks. It runs in the downloaded notebook.`;
  document.getElementById(id).append(element("p", { className: "live-note" }, note));
}

function markSolved(cell) {
  const section = cell.element.closest("section");
  const entries = document.querySelectorAll(`.bd-sidebar-secondary a[href="#${CSS.escape(section.id)}"]`);
  for (const place of [section.querySelector("h1, h2, h3, h4, h5, h6"), ...entries]) {
    const mark = element("span", { className: "live-solved", role: "img", ariaLabel: "solved" }, "✓");
    place.insertBefore(mark, place.querySelector(".headerlink"));
    storage.watch(({ exercises }) => (mark.hidden = !exercises.get(cell.exercise)?.solved));
  }
}

/** The build's link gives the chapter as written. This gives it with the reader's edits. */
async function downloadWithEdits(event) {
  if (cells.every((cell) => cell.text === cell.source)) return;
  event.preventDefault();
  const link = event.currentTarget;
  try {
    const notebook = await (await fetch(link.href)).json();
    const left = [...cells];
    for (const theirs of notebook.cells.filter((each) => each.cell_type === "code")) {
      const position = left.findIndex((cell) => cell.source.trim() === [theirs.source].flat().join("").trim());
      if (position >= 0) theirs.source = left.splice(position, 1)[0].text;
    }
    saveFile(decodeURIComponent(link.pathname.split("/").pop()), JSON.stringify(notebook, null, 1));
  } catch {
    notify("download", "The notebook could not be fetched. Check your connection and try again.", { problem: true });
  }
}

document.querySelectorAll("[data-explorer]").forEach((still, position) => {
  still.replaceWith(explorer(book.explorers[position]));
});
const visible = book.cells.filter(({ id }) => document.querySelector(`#${id} .cell_input`));
visible.filter((each) => each.obstacle).forEach(explainObstacle);
const cells = visible
  .filter((each) => !each.obstacle)
  .map((each, position) => new Cell(each, position + 1, { onRun: run, onStop: python.stop }));
cells.filter((cell) => cell.role === "answer").forEach(markSolved);

const download = document.querySelector(".chapter-tools a");
download?.addEventListener("click", downloadWithEdits);
download?.before(element("span", {}, "Edit any cell, and run it with Shift+Enter."));
download?.after(
  button("Restart Python", () => {
    python.stop();
    notify("python", "Python's variables are cleared. Your edits and progress are kept.");
  }),
);

python.events.addEventListener("ended", () => cells.forEach((cell) => (cell.ran = null)));
python.events.addEventListener("retry", () => interrupted && run(interrupted.cell, interrupted));
python.events.addEventListener("ready", () => {
  for (const cell of cells.filter((each) => each.busy)) {
    const { state } = cell.element.dataset;
    cell.show(state, state === "running" ? "Running…" : "Waiting for other cells…");
  }
});
