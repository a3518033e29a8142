// Starts a homework page. Its cells, its Python and its storage are the live book's.

import { book } from "../live/book.js";
import { Cell } from "../live/cell.js";
import { showKeptEdits } from "../live/kept-edits.js";
import * as python from "../live/python.js";
import { Runner } from "../live/runner.js";
import * as storage from "../live/storage.js";
import { tr } from "../words.js";
import { download, showRemaining } from "./handing-in.js";
import { drawCells } from "./layout.js";
import { openNotebook } from "./opening.js";
import { WrittenAnswer } from "./written.js";

const byId = (id) => document.getElementById(id);
const cells = []; // All that hold code or an answer.
const code = [];
const runner = new Runner(code, markOutdated);
const work = () => JSON.stringify([...storage.read().edits]);
let downloaded = "[]"; // The work at the last download.

function markOutdated() {
  const above = [];
  for (const cell of code) above.push(cell.review(above));
}

/** Shift+Enter in an answer also checks it. */
function run(cell, { advance } = {}) {
  const next = code[code.indexOf(cell) + 1];
  runner.run(advance && cell.role === "answer" && next?.role === "check" ? next : cell);
}

function addCell(description) {
  if (description.kind === "written") return cells.push(new WrittenAnswer(description));
  const origin = { text: description.source, above: [] }; // No cell has an output until it is run.
  const options = { number: code.length + 1, origin, onRun: run, onStop: python.stop, onChange: markOutdated };
  code.push(new Cell(description, options));
  cells.push(code.at(-1));
}

function handOver() {
  download(cells);
  downloaded = work();
}

function showState() {
  showRemaining(cells);
  byId("saved").textContent = storage.isSaving() ? tr("Saved in this browser") : tr("Not saved! Download before you leave");
  byId("saved").classList.toggle("homework-unsaved", !storage.isSaving());
}

function clear() {
  if (!confirm(tr("Remove all your work on this homework from this browser? Download the notebook first, if you need it."))) return;
  storage.update({ edits: [...storage.read().edits.keys()].map((key) => [key, null]) });
  location.reload(); // Outputs and the editors' histories hold work too.
}

storage.rescueWith({ advice: tr("Download the notebook"), label: tr("Download"), action: handOver });
drawCells();
byId("not-started").remove();
byId("homework").hidden = document.querySelector(".homework-bar").hidden = false;
book.cells.filter(({ kind }) => kind !== "text").forEach(addCell);
showKeptEdits();
storage.watch(showState);
storage.update({}); // So that a browser which cannot save says so before any work is done.

for (const each of document.querySelectorAll(".homework-download")) each.onclick = handOver;
byId("clear").onclick = clear;
byId("open").onclick = () => byId("file").click();
byId("file").onchange = async ({ target }) => {
  if (target.files.length) await openNotebook(target.files[0]);
  target.value = ""; // Or the same file could not be chosen again.
};
addEventListener("beforeunload", (event) => {
  if (!storage.isSaving() && ![downloaded, "[]"].includes(work())) event.preventDefault();
});
python.loadWhileReading();
