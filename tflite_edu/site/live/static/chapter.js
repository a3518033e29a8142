// Makes a chapter live.

import { counted, tr } from "../words.js";
import { book, button, element } from "./book.js";
import { Cell, builtTextOnTheWay } from "./cell.js";
import { explorer } from "./explorers.js";
import { notify } from "./notices.js";
import { parseKey } from "./progress-file.js";
import * as python from "./python.js";
import { Result } from "./result.js";
import { Runner } from "./runner.js";
import * as storage from "./storage.js";

const cells = [];
const unrunnable = []; // The results of cells that the page cannot run, each with its place among the others.
const runner = new Runner(cells, markOutdated);

function markOutdated() {
  const above = [];
  for (const cell of cells) above.push(cell.review(above));
  for (const { result, text, position } of unrunnable) result.review({ text, above: above.slice(0, position) });
}

function run(cell, { advance, aid } = {}) {
  if (advance && cell.role === "answer") cells[cells.indexOf(cell) + 1]?.focus();
  runner.run(cell, { aid });
}

function addCell(description) {
  const { id, source, obstacle } = description;
  const origin = { text: source, above: cells.map((cell) => ({ text: builtTextOnTheWay(cell), said: null })) };
  if (!obstacle) {
    const number = cells.length + 1;
    return cells.push(new Cell(description, { number, origin, onRun: run, onStop: python.stop, onChange: markOutdated }));
  }
  const place = document.getElementById(id);
  unrunnable.push({ result: new Result(place, origin, tr("The page cannot update it.")), text: source, position: cells.length });
  const note = tr("This cell needs {}, which the page lacks. It runs in the downloaded notebook.", obstacle);
  place.append(element("p", { className: "live-note" }, note));
}

function markSolved(cell) {
  const section = cell.element.closest("section");
  const entries = document.querySelectorAll(`.bd-sidebar-secondary a[href="#${CSS.escape(section.id)}"]`);
  for (const place of [section.querySelector("h1, h2, h3, h4, h5, h6"), ...entries]) {
    const mark = element("span", { className: "live-solved", role: "img", ariaLabel: tr("solved") }, "✓");
    place.insertBefore(mark, place.querySelector(".headerlink"));
    storage.watch(({ exercises }) => (mark.hidden = !exercises.get(cell.exercise)?.solved));
  }
}

/** The notebook that is being downloaded (see ../../static/download.js) gets the reader's edits. */
function addEdits({ detail: notebook }) {
  const { edits } = storage.read();
  for (const cell of notebook.cells) cell.source = edits.get(cell.metadata.tflite_edu?.cell) ?? cell.source;
  const inCells = new Set(notebook.cells.map((cell) => cell.metadata.tflite_edu?.cell));
  const left = [...edits.keys()].filter((key) => parseKey(key).page === book.page && !inCells.has(key)).length;
  if (!left) return;
  const words = tr("The notebook lacks {} of yours that no cell of the chapter holds. An export has everything.", counted(left, "edit"));
  notify("download", words, { extras: [button(tr("Export"), storage.exportFile)] });
}

document.querySelectorAll("[data-explorer], [data-practice]").forEach((still, position) => {
  still.replaceWith(explorer(book.explorers[position]));
});
book.cells.filter(({ id }) => document.querySelector(`#${id} .cell_input`)).forEach(addCell);
cells.filter((cell) => cell.role === "answer").forEach(markSolved);
markOutdated();

const tools = document.querySelector(".chapter-tools");
tools?.prepend(element("span", {}, tr("Edit any cell. Shift+Enter runs it.")));
tools?.append(
  button(tr("Restart Python"), () => {
    python.stop();
    notify("python", tr("Python's variables are cleared. Your edits and progress are kept."));
  }),
);
document.addEventListener("notebook-download", addEdits);
python.loadWhileReading();
