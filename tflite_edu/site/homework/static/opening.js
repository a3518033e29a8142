// Puts the work in a notebook on the page. What it displaces stays in sight, under its cell.

import { book } from "../live/book.js";
import { notify } from "../live/notices.js";
import { decode, mergeEdits, parseKey } from "../live/progress-file.js";
import * as storage from "../live/storage.js";
import { counted, tr } from "../words.js";
import * as notebookFile from "./notebook-file.js";

const LARGEST = 20_000_000;

export async function openNotebook(file) {
  let theirs;
  try {
    if (file.size > LARGEST) throw new Error(tr("it is too large"));
    theirs = notebookFile.read(decode(await file.arrayBuffer()));
  } catch (error) {
    const reason = error instanceof TypeError ? tr("it is not a notebook") : error.message;
    return notify("file", tr("{} was not opened: {}. Nothing has changed.", file.name, reason), { problem: true });
  }

  const { edits } = storage.read();
  const answers = [...theirs.answers].map(([key, text]) => [`${book.page}#${key}`, text]);
  const displaced = answers
    .filter(([key, text]) => edits.get(key)?.trim() && edits.get(key).trim() !== text.trim())
    .map(([key]) => [parseKey(key), edits.get(key)]);
  for (const [key, text] of answers) edits.set(key, text);
  storage.update({ edits: [...answers, ...mergeEdits(edits, [...displaced, ...theirs.others])] });

  const said = [tr("Opened {}, which has your work in {}.", file.name, counted(answers.length, "cell"))];
  if (theirs.assignment && theirs.assignment !== book.assignment) {
    said.push(tr("It was downloaded from “{}”, and this page is “{}”.", theirs.assignment, book.assignment));
  }
  if (displaced.length) {
    const cells = counted(displaced.length, "cell");
    said.push(tr("The page had other work in {}. That is kept under the cell, where you can swap it back.", cells));
  }
  if (theirs.others.length) {
    const cells = counted(theirs.others.length, "cell");
    said.push(tr("This page has no place for {} of the notebook. See the dashed boxes, and copy what you need into an answer.", cells));
  }
  notify("file", said.join(" ").replaceAll("。 ", "。")); // Chinese has no space between sentences.
}
