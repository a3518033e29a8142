// Runs before the page is drawn, and before any script reads the reader's work.
// From the disk a browser starts no modules, so there the page stays an ordinary one.
if (new URLSearchParams(location.search).has("present") && location.protocol !== "file:") {
  document.documentElement.dataset.presenting = "";

  // The live page gets an empty record of work, held in memory. So it shows none of the lecturer's answers, and
  // saves nothing as theirs. Settings, such as light or dark, are still shared with the book.
  const own = localStorage;
  const memory = new Map();
  const isWork = (key) => key.startsWith("tflite-edu:"); // See live/storage.js.
  const value = {
    getItem: (key) => (isWork(key) ? (memory.get(key) ?? null) : own.getItem(key)),
    setItem: (key, text) => (isWork(key) ? memory.set(key, text) : own.setItem(key, text)),
    removeItem: (key) => (isWork(key) ? memory.delete(key) : own.removeItem(key)),
    getOwnItem: (key) => own.getItem(key),
  };
  Object.defineProperty(window, "localStorage", { value });
} else {
  // Its :has() rules make a browser restyle the whole page for each line of output, even when none matches.
  document.getElementById("presenting-styles").remove();
}
