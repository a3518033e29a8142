// Adds the work in an export or a notebook to the reader's own. Nothing is ever replaced.

import { counted, tr } from "../words.js";
import { book } from "./book.js";
import { linkTo, pageThatShows } from "./kept-edits.js";
import { notify } from "./notices.js";
import { countAnswers } from "./practice-log.js";
import { decode, mergeEdits, parse, parseKey } from "./progress-file.js";
import * as python from "./python.js";
import * as storage from "./storage.js";

const LARGEST_EXPORT = 2_000_000;
const LARGEST_NOTEBOOK = 20_000_000; // It may hold pictures.
const MOST_EDITS = 5000;

/** An exercise may have moved to another chapter. */
function placed(key) {
  const parts = parseKey(key);
  const exercise = /^(?:answer|check):(.*)/.exec(parts.cell)?.[1];
  const homes = Object.keys(book.chapters).filter((page) => book.chapters[page].includes(exercise));
  return homes.length && !homes.includes(parts.page) ? { ...parts, page: homes[0] } : parts;
}

const merge = (ours, theirs) => mergeEdits(ours, [...theirs].map(([key, source]) => [placed(key), source]));

export function followMovedExercises() {
  const { edits } = storage.read();
  const moved = [...edits].filter(([key]) => placed(key).page !== parseKey(key).page);
  if (moved.length) storage.update({ edits: [...moved.map(([key]) => [key, null]), ...merge(edits, moved)] });
}

async function read(file) {
  const mayBeNotebook = /\.ipynb/i.test(file.name);
  if (file.size > (mayBeNotebook ? LARGEST_NOTEBOOK : LARGEST_EXPORT)) throw new Error(tr("it is too large"));
  const text = decode(await file.arrayBuffer());
  if (!mayBeNotebook && !/"nbformat"\s*:/.test(text)) return parse(text);
  const { edits, error } = await python.ask({ action: "read_notebook", after: 0, text });
  if (error) throw new Error(error);
  return { exercises: new Map(), edits: new Map(Object.entries(edits)), isNotebook: true };
}

export async function importFile(file) {
  let theirs;
  try {
    theirs = await read(file);
    if (theirs.edits.size > MOST_EDITS) throw new Error(tr("it has more than {} edits", MOST_EDITS));
  } catch (error) {
    const reason = error instanceof TypeError ? tr("it is not UTF-8 text") : error.message.replace(/[.。]$/, "");
    return notify("import", tr("{} was not imported: {}. Nothing has changed.", file.name, reason), { problem: true });
  }
  const edits = merge(storage.read().edits, theirs.edits);
  const known = countAnswers(storage.read().practice);
  storage.update({ exercises: theirs.exercises, edits, practice: theirs.practice });
  const answers = countAnswers(storage.read().practice) - known;

  const keys = edits.map(([key]) => parseKey(key));
  const solved = [...theirs.exercises.values()].filter((entry) => entry.solved).length;
  const conflicts = keys.filter(({ kind }) => kind === "other").length;
  const said = theirs.isNotebook
    ? [tr("Imported {}. A notebook holds no progress, so run its checks here.", counted(keys.length, "new edit"))]
    : [tr("Imported {} and {}.", counted(solved, "solved exercise"), counted(keys.length, "new edit"))];
  if (answers) said.push(tr("Imported {} to drills and predictions.", counted(answers, "new answer")));
  if (conflicts) said.push(tr("Your own version of {} was kept, and the imported one is shown below it.", counted(conflicts, "cell")));
  if (keys.some(({ kind }) => kind === "code")) {
    said.push(tr("The page shows the cells that you added, but does not run them. If an answer needs one, copy it into the answer."));
  }
  const pages = new Set(keys.map(({ page }) => pageThatShows(page)));
  pages.delete(book.page);
  notify("import", said.join(" "), { extras: [...pages].slice(0, 3).map(linkTo) });
}
