// The notebook that a student hands in: writing it, and reading their work back from one.

import { book } from "../live/book.js";
import { isObject } from "../live/practice-log.js";
import { tr } from "../words.js";

// In the notebook's metadata it holds the version. In a cell's it marks the cell as the handout's, and holds
// `given`, its text before any edit. So an older handout's starter is not taken for the student's work.
const MARK = "tflite_edu_page";
const VERSION = 1;
const PACKED = /^def _install\(|\bself_checks\(/m; // The set-up cells that the page does not show.

/** The handout with the text of `cells`. It has no outputs or execution counts, so it is graded from the top. */
export function write(cells) {
  const notebook = structuredClone(book.notebook);
  notebook.metadata[MARK] = { version: VERSION, assignment: book.assignment };
  for (const cell of notebook.cells) cell.metadata[MARK] = {};
  for (const { kind, position, role, source, text } of cells) {
    if (role === "scratch" && text.trim()) {
      const metadata = { tags: ["scratch"] };
      notebook.cells.push({ id: "scratch", cell_type: "code", metadata, source: text, execution_count: null, outputs: [] });
    } else if (role !== "scratch" && kind !== "hidden") {
      notebook.cells[position].source = text;
      notebook.cells[position].metadata[MARK].given = source;
    }
  }
  return `${JSON.stringify(notebook, null, 1)}\n`;
}

function parse(text) {
  let notebook;
  try {
    notebook = JSON.parse(text);
  } catch {
    throw new Error(tr("it is not a notebook, or it is damaged"));
  }
  if (!Array.isArray(notebook?.cells)) throw new Error(tr("it is not a notebook"));
  if (notebook.metadata?.[MARK]?.version > VERSION) throw new Error(tr("it comes from a newer version of this page"));
  return notebook;
}

function readCell({ cell_type: type, metadata, source }) {
  const tags = Array.isArray(metadata?.tags) ? metadata.tags : [];
  const role = ["answer", "student", "scratch"].find((tag) => tags.includes(tag));
  const exercise = role === "answer" && typeof metadata.exercise === "string" ? metadata.exercise : null;
  const text = [source ?? ""].flat().join("").replace(/\r\n?/g, "\n");
  const mark = metadata?.[MARK];
  const isOurs = (mark && !Object.hasOwn(mark, "given")) || (tags.includes("setup") && PACKED.test(text));
  const given = mark?.given;
  const home = book.cells.find((each) =>
    role ? each.role === role && (role !== "answer" || each.exercise === exercise) : each.source === (given ?? text),
  );
  const isWork = !isOurs && ![given, home?.source, ""].some((each) => each?.trim?.() === text.trim());
  return { type, exercise, text, home, isWork };
}

/**
 * The student's work in a notebook. `answers` maps the keys of the page's cells to their text. `others` is
 * what has no cell here, as `mergeEdits` takes it. Throws an error that says what is wrong with the file.
 */
export function read(text) {
  const notebook = parse(text);
  const cells = notebook.cells.filter(isObject).map(readCell);
  if (!cells.some(({ home }) => home?.role === "answer")) throw new Error(tr("it has none of this homework's questions"));
  const answers = new Map();
  const others = [];
  let above = "";
  for (const { type, exercise, text, home, isWork } of cells) {
    if (home && home.kind !== "hidden") above = home.key;
    if (!isWork) continue;
    if (home && !home.locked && !answers.has(home.key)) {
      answers.set(home.key, text);
    } else if (exercise && !home) {
      others.push([{ page: book.page, cell: `answer:${exercise}`, kind: "" }, text]);
    } else {
      others.push([{ page: book.page, cell: above, kind: type === "code" ? "code" : "text" }, text]);
    }
  }
  return { answers, others, assignment: notebook.metadata?.[MARK]?.assignment };
}
