// The reader's progress and edits, kept in localStorage as one progress file. Changes that cannot be
// stored last as long as the page does, and can still be exported.

import { saveFile } from "../save-file.js";
import { tr } from "../words.js";
import { book, button, root } from "./book.js";
import { dismiss, notify } from "./notices.js";
import { emptyLog, mergeLog } from "./practice-log.js";
import { NewerFormat, furthest, parse, write } from "./progress-file.js";

// Two books on one host keep apart, and so do two homework pages that take turns at one address.
const KEY = `tflite-edu:${root.pathname}${book.assignment ? `:homework:${book.assignment}` : ""}`;
const nothing = () => ({ exercises: new Map(), edits: new Map(), practice: emptyLog() });
let unsaved = nothing(); // An edit of null is one that was removed.
const listeners = [];
let trouble = "";
let rescue = { advice: tr("Export it"), label: tr("Export"), action: exportFile };

/** Name another way to keep work that cannot be saved. */
export function rescueWith(way) {
  rescue = way;
}

export const isSaving = () => !trouble;

function report(reason) {
  if (reason === trouble) return;
  trouble = reason;
  if (!reason) return dismiss("storage");
  notify("storage", tr("Your work is not being saved: {}. {} before you leave this page.", reason, rescue.advice), {
    problem: true,
    extras: [button(rescue.label, rescue.action)],
  });
}

function stored() {
  if (localStorage.blocked) throw new Error("blocked"); // See ../../blocked-storage.js.
  const text = localStorage.getItem(KEY);
  try {
    if (text !== null) return parse(text);
  } catch (error) {
    if (error instanceof NewerFormat) throw error;
    localStorage.setItem(`${KEY}:damaged:${Date.now()}`, text);
    localStorage.removeItem(KEY);
    notify("damage", tr("Your saved work was damaged ({}), and has been set aside.", error.message), { problem: true });
  }
  return nothing();
}

function explain(error) {
  if (error instanceof NewerFormat) return tr("what this browser holds cannot be read, because {}", error.message);
  return error.name === "QuotaExceededError" ? tr("this browser's storage is full") : tr("this browser's storage is blocked");
}

function withUnsaved({ exercises, edits, practice }) {
  for (const [id, entry] of unsaved.exercises) exercises.set(id, furthest(exercises.get(id), entry));
  for (const [key, source] of unsaved.edits) {
    if (source === null) edits.delete(key);
    else edits.set(key, source);
  }
  mergeLog(practice, unsaved.practice);
  return { exercises, edits, practice };
}

/** Read afresh each time, because another tab may have written. */
export function read() {
  try {
    return withUnsaved(stored());
  } catch (error) {
    report(explain(error));
    return withUnsaved(nothing());
  }
}

/** Add progress, which never goes backwards, and set or remove edits. */
export function update({ exercises = [], edits = [], practice = emptyLog() }) {
  mergeLog(unsaved.practice, practice);
  for (const [id, entry] of exercises) unsaved.exercises.set(id, furthest(unsaved.exercises.get(id), entry));
  for (const [key, source] of edits) unsaved.edits.set(key, source);
  try {
    localStorage.setItem(KEY, write(withUnsaved(stored())));
    unsaved = nothing();
    report("");
  } catch (error) {
    report(explain(error));
  }
  announce();
}

function announce() {
  const work = read();
  for (const listener of listeners) listener(work);
}

/** Call `listener` with the reader's work, now and after each change. */
export function watch(listener) {
  listeners.push(listener);
  listener(read());
}

/** What Python is told of the reader's work, as the text of a progress file. */
export const forPython = () => write({ ...read(), edits: null });

export function exportFile() {
  saveFile("tflite-edu-work.json", `${write(read(), 1)}\n`);
}

addEventListener("storage", ({ key }) => (key === KEY || key === null) && announce());
addEventListener("pageshow", ({ persisted }) => persisted && announce());
