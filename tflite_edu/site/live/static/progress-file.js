// The file that carries progress and edits: a workspace's progress.json, with "edits". See course/work.py.

import { tr } from "../words.js";
import { VERSION as LOG_VERSION, isObject, readLog, writeLog } from "./practice-log.js";

const VERSION = 1;
const BLANK = { solved: false, attempts: 0, hints: 0, solution_seen: false };

export class NewerFormat extends Error {}

/** Text from bytes in any encoding that Notepad or PowerShell saves. */
export function decode(bytes) {
  const [first, second] = new Uint8Array(bytes);
  const encoding = { "255,254": "utf-16le", "254,255": "utf-16be" }[`${first},${second}`] ?? "utf-8";
  return new TextDecoder(encoding, { fatal: true }).decode(bytes);
}

function readEntry(id, fields) {
  const entry = Object.entries(BLANK).map(([name, blank]) => {
    const value = isObject(fields) ? (name in fields ? fields[name] : blank) : null;
    const valid = blank === false ? typeof value === "boolean" : Number.isSafeInteger(value) && value >= 0;
    if (!valid || /\p{C}|(?! )\p{Z}/u.test(id)) throw new Error(tr("the entry \"{}\" is not valid", id.slice(0, 60)));
    return [name, value];
  });
  return Object.fromEntries(entry);
}

function refuseNewer(version, known, what) {
  if (typeof version !== "number" || version <= known) return;
  throw new NewerFormat(tr("{} was written by a newer tflite-edu (format {}; this book reads {})", what, version, known));
}

/** Maps of exercises and of edits, and the log of practice. Throws an error that says what is wrong with the text. */
export function parse(text) {
  let data;
  try {
    data = JSON.parse(text);
  } catch {
    throw new Error(tr("it is not JSON"));
  }
  refuseNewer(data?.version, VERSION, tr("it"));
  refuseNewer(data?.practice?.version, LOG_VERSION, tr("its practice"));
  if (data?.version !== VERSION) throw new Error(tr("it has no version"));
  if (!isObject(data.exercises)) throw new Error(tr("it lists no exercises"));
  const edits = data.edits ?? {};
  if (!isObject(edits) || Object.values(edits).some((source) => typeof source !== "string")) {
    throw new Error(tr("its edits are not text"));
  }
  return {
    exercises: new Map(Object.entries(data.exercises).map(([id, fields]) => [id, readEntry(id, fields)])),
    edits: new Map(Object.entries(edits)),
    practice: readLog(data.practice),
  };
}

export function write({ exercises, edits, practice }, indent = 0) {
  const data = { version: VERSION, exercises: Object.fromEntries(exercises) };
  if (edits?.size) data.edits = Object.fromEntries(edits);
  if (practice) data.practice = writeLog(practice);
  return JSON.stringify(data, null, indent);
}

/** The further of two records of one exercise, field by field. */
export function furthest(ours = BLANK, theirs = BLANK) {
  return Object.fromEntries(
    Object.keys(BLANK).map((name) => [name, theirs[name] > ours[name] ? theirs[name] : ours[name]]),
  );
}

/** An edit's key, taken apart. `kind` is "" for the cell's own edit, or else "other", "code" or "text". */
export function parseKey(key) {
  const [, page, cell = "", kind = "", passages = 0] = /^([^#]*)(?:#([^~]*)(?:~([^+-]*)(?:\+(\d{1,3}))?)?)?/.exec(key);
  return { page, cell, kind, passages: Number(passages) };
}

export const isAddition = (kind) => kind === "code" || kind === "text";

/** Add `[parsed key, text]` pairs without replacing any. Returns the entries that were not there already. */
export function mergeEdits(edits, incoming) {
  const here = new Map();
  const identity = ({ page, cell, kind }, source) => JSON.stringify([page, cell, isAddition(kind) && kind, source.trim()]);
  const tally = (name, change) => here.set(name, (here.get(name) ?? 0) + change);
  for (const [key, source] of edits) tally(identity(parseKey(key), source), 1);
  const added = [];
  for (const [parts, source] of incoming) {
    const { page, cell, kind, passages } = parts;
    const name = identity(parts, source);
    let key = `${page}#${cell}`;
    if (kind || edits.has(key)) {
      if (here.get(name)) {
        if (isAddition(kind)) tally(name, -1); // A learner may add the same cell twice.
        continue;
      }
      const stem = `${key}~${kind || "other"}${passages ? `+${passages}` : ""}`;
      let number = 0;
      do key = `${stem}-${++number}`;
      while (edits.has(key));
    }
    if (!isAddition(kind)) tally(name, 1);
    edits.set(key, source);
    added.push([key, source]);
  }
  return added;
}
