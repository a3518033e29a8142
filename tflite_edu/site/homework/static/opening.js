// Puts the work in a notebook on the page. What it displaces stays in sight, under its cell.

import { book, count } from "../live/book.js";
import { notify } from "../live/notices.js";
import { decode, mergeEdits, parseKey } from "../live/progress-file.js";
import * as storage from "../live/storage.js";
import * as notebookFile from "./notebook-file.js";

const LARGEST = 20_000_000;

export async function openNotebook(file) {
  let theirs;
  try {
    if (file.size > LARGEST) throw new Error("it is too large");
    theirs = notebookFile.read(decode(await file.arrayBuffer()));
  } catch (error) {
    const reason = error instanceof TypeError ? "it is not a notebook" : error.message;
    return notify("file", `${file.name} was not opened: ${reason}. Nothing has changed.`, { problem: true });
  }

  const { edits } = storage.read();
  const answers = [...theirs.answers].map(([key, text]) => [`${book.page}#${key}`, text]);
  const displaced = answers
    .filter(([key, text]) => edits.get(key)?.trim() && edits.get(key).trim() !== text.trim())
    .map(([key]) => [parseKey(key), edits.get(key)]);
  for (const [key, text] of answers) edits.set(key, text);
  storage.update({ edits: [...answers, ...mergeEdits(edits, [...displaced, ...theirs.others])] });

  const said = [`Opened ${file.name}, which has your work in ${count(answers.length, "cell")}.`];
  if (theirs.assignment && theirs.assignment !== book.assignment) {
    said.push(`It was downloaded from “${theirs.assignment}”, and this page is “${book.assignment}”.`);
  }
  if (displaced.length) {
    said.push(`The page had other work in ${count(displaced.length, "cell")}. That is kept under the cell, where you can swap it back.`);
  }
  if (theirs.others.length) {
    said.push(`This page has no place for ${count(theirs.others.length, "cell")} of the notebook. See the dashed boxes, and copy what you need into an answer.`);
  }
  notify("file", said.join(" "));
}
