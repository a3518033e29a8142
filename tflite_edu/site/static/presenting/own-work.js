// Brings the lecturer's edits into a live presentation, which starts with none: see start.js.
// An edit of a lesson's cell is shown at once. One that may give an answer away waits behind a button.

import { book, button, element, root } from "../live/book.js";
import { parse } from "../live/progress-file.js";
import * as storage from "../live/storage.js";
import { counted, tr } from "../words.js";
import { readRecord, writeRecord } from "./records.js";
import { menu } from "./toolbar.js";

const KEY = `tflite-edu-presenting:${location.pathname}`;

function savedEdits() {
  try {
    return parse(localStorage.getOwnItem(`tflite-edu:${root.pathname}`)).edits;
  } catch {
    return new Map(); // There are none, or they are damaged, which the ordinary page reports.
  }
}

const saved = savedEdits();
// What was typed while presenting lasts as long as the tab. Each is `{ source, saved }`, with the saved edit of that time.
const typed = { ...readRecord(sessionStorage, KEY).edits };
const shown = new Map(); // Null stands for the chapter's own code.
const lessons = [];

function offer(place, key, label, source) {
  const show = button(label, () => storage.update({ edits: [[key, source]] }), "presenting-offer");
  place.querySelector(".live-status").before(show);
  storage.watch(({ edits }) => (show.disabled = edits.get(key) === source));
}

for (const { id, key: name, role } of book.cells ?? []) {
  const [place, key] = [document.getElementById(id), `${book.page}#${name}`];
  if (!place?.matches(".live-cell")) continue;
  const own = saved.get(key) ?? null;
  const earlier = typeof typed[key]?.source === "string" ? typed[key].source : null;
  if (["answer", "check"].includes(role) || place.querySelector(".presenting-reveal")) {
    if (own !== null) offer(place, key, role === "answer" ? tr("Show my saved answer") : tr("Show my saved edit"), own);
    if (earlier !== null && earlier !== own) offer(place, key, tr("Show what I typed earlier"), earlier);
    shown.set(key, null);
  } else {
    shown.set(key, typed[key]?.saved === own ? earlier : own); // The later of the two.
    lessons.push(key);
  }
}
storage.update({ edits: [...shown] });

const note = element("p");
const reset = button(tr("Use the chapter's own code"), () => storage.update({ edits: lessons.map((key) => [key, null]) }));
reset.className = "presenting-button";
menu.querySelector("aside").append(element("p", {}, tr("Nothing that you do here changes your saved work or progress.")), note, reset);

storage.watch(({ edits }) => {
  for (const [key, before] of shown) {
    const [source, own] = [edits.get(key) ?? null, saved.get(key) ?? null];
    if (source === before) continue;
    shown.set(key, source);
    if (source !== own || lessons.includes(key)) typed[key] = { source, saved: own };
    writeRecord(sessionStorage, KEY, { edits: typed });
  }
  const edited = lessons.filter((key) => edits.has(key)).length;
  note.textContent = tr("Your edits are in {} of the lesson.", counted(edited, "cell"));
  note.hidden = reset.hidden = !edited;
});
