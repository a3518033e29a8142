// The reader's playground draft, in localStorage beside their progress.

import { tr } from "../words.js";
import { root } from "./book.js";
import { dismiss, notify } from "./notices.js";

const KEY = `tflite-edu:${root.pathname}:playground`;
const VERSION = 1;

/** The saved settings, or null. What cannot be read is set aside, never written over. */
export function read(accepts) {
  const text = localStorage.getItem(KEY);
  if (text === null) return null;
  try {
    const { version, ...settings } = JSON.parse(text);
    if (version === VERSION && accepts(settings)) return settings;
  } catch {
    // It is set aside below.
  }
  try {
    localStorage.setItem(`${KEY}:damaged:${Date.now()}`, text);
    localStorage.removeItem(KEY);
  } catch {
    // Storage is full. The reader is told below.
  }
  notify("draft", tr("Your playground draft could not be read, and has been set aside."), { problem: true });
  return null;
}

export function save(settings) {
  try {
    if (localStorage.blocked) throw new Error("blocked"); // See ../../blocked-storage.js.
    localStorage.setItem(KEY, JSON.stringify({ version: VERSION, ...settings }));
    dismiss("draft");
  } catch {
    const words = tr("Your draft is not being saved: this browser's storage is blocked or full. Copy it before you leave this page.");
    notify("draft", words, { problem: true });
  }
}

/** Call `listener` when another tab has saved a draft. */
export function watch(listener) {
  addEventListener("storage", ({ key }) => key === KEY && listener());
  addEventListener("pageshow", ({ persisted }) => persisted && listener());
}
