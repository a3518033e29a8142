// Says what is still to do, and hands the student their notebook.

import { book, element } from "../live/book.js";
import { notify } from "../live/notices.js";
import { saveFile } from "../save-file.js";
import { counted, tr } from "../words.js";
import * as notebookFile from "./notebook-file.js";

const GAP = /^[^#\n]*(?:\breturn|[:=]) *\.\.\. *,? *(?:#.*)?$/m; // As starters have, unlike `x[..., 0]`.

const isBlank = ({ text, source }) => ["", source.trim()].includes(text.trim());
const hasGap = (cell) => cell.kind === "code" && !isBlank(cell) && GAP.test(cell.text);

/** `[words, cells]` for each kind of unfinished work that there is. */
function unfinished(cells) {
  const asked = cells.filter(({ role }) => role === "answer" || role === "student");
  const kinds = [
    [tr("Still blank"), asked.filter(isBlank)],
    [tr("Still has a “...” to fill in"), asked.filter(hasGap)],
  ];
  return kinds.filter(([, found]) => found.length);
}

function leftOut() {
  const number = document.querySelectorAll(".live-kept").length;
  return number ? [tr("The notebook leaves out what is in dashed boxes ({} of your work).", counted(number, "piece"))] : [];
}

export function showRemaining(cells) {
  const answers = cells.filter(({ role }) => role === "answer");
  const done = answers.filter((cell) => !isBlank(cell) && !hasGap(cell));
  document.getElementById("answered").textContent = tr("{} of {} answered", done.length, answers.length);
  const lists = unfinished(cells).flatMap(([words, found]) => [
    element("p", {}, tr("{}:", words)),
    element("ul", {}, ...found.map(({ id, label }) => element("li", {}, element("a", { href: `#${id}` }, label)))),
  ]);
  if (!lists.length) lists.push(element("p", {}, tr("Every question has an answer.")));
  document.getElementById("remaining").replaceChildren(...lists, ...leftOut().map((words) => element("p", {}, words)));
}

export function download(cells) {
  const name = `${book.assignment}.ipynb`;
  saveFile(name, notebookFile.write(cells));
  const labels = (found) => found.map(({ label }) => label).join(tr("; "));
  const remaining = unfinished(cells).map(([words, found]) => tr("{}: {}.", words, labels(found)));
  const said = [tr("Look for the newest {} in your downloads. It is not handed in yet: upload or send it as your instructor asks.", name)];
  said.push(...remaining, ...leftOut());
  notify("file", said.join("\n"), { problem: said.length > 1 });
}
