// Progress in the table of contents, with its export and import. Every page of a live book loads this.

import { book, button, element, root } from "./book.js";
import { notify } from "./notices.js";
import { decode, parse } from "./progress-file.js";
import * as storage from "./storage.js";

const LARGEST_FILE = 2_000_000;
const count = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;

async function importFile(file) {
  let theirs;
  try {
    if (file.size > LARGEST_FILE) throw new Error("it is too large to be a progress file");
    theirs = parse(decode(await file.arrayBuffer()));
  } catch (error) {
    const reason = error instanceof TypeError ? "it is not UTF-8 text" : error.message;
    return notify("import", `${file.name} was not imported: ${reason}. Nothing has changed.`, { problem: true });
  }
  const ours = storage.read().edits;
  const edits = [...theirs.edits].filter(([key]) => !ours.has(key));
  const kept = [...theirs.edits].filter(([key, source]) => ours.has(key) && ours.get(key) !== source);
  storage.update({ exercises: theirs.exercises, edits });
  const solved = [...theirs.exercises.values()].filter((entry) => entry.solved).length;
  const said = `Imported ${count(solved, "solved exercise")} and ${count(edits.length, "edited cell")}.`;
  notify("import", kept.length ? `${said} Your own version of ${count(kept.length, "cell")} was kept.` : said);
}

function addSummary(nav) {
  const picker = element("input", { type: "file", accept: ".json,application/json", hidden: true });
  picker.onchange = async () => {
    const [file] = picker.files;
    nav.closest("dialog")?.close(); // On a phone, the menu would cover the notice.
    if (file) await importFile(file);
    picker.value = "";
  };
  const all = Object.values(book.chapters).flat();
  const words = element("span");
  const bar = element("progress", { max: all.length || 1, ariaHidden: "true" });
  const actions = element("div", {}, button("Export", storage.exportFile), button("Import", () => picker.click()));
  nav.before(element("div", { className: "live-summary", role: "group", ariaLabel: "Your progress" }, words, bar, actions, picker));
  storage.watch(({ exercises }) => {
    bar.value = all.filter((id) => exercises.get(id)?.solved).length;
    words.textContent = `${bar.value} of ${count(all.length, "exercise")} solved`;
  });
}

function addBadge(link, page) {
  const ids = book.chapters[page];
  const badge = link.appendChild(element("span", { className: "live-badge", role: "img" }));
  storage.watch(({ exercises, edits }) => {
    const solved = ids.filter((id) => exercises.get(id)?.solved).length;
    const edited = [...edits.keys()].some((key) => key.startsWith(`${page}#`));
    const score = solved === ids.length ? "✓" : `${solved}/${ids.length}`;
    badge.textContent = [edited && "✎", solved && score].filter(Boolean).join(" ");
    badge.title = [edited && "edited", solved && `${solved} of ${ids.length} solved`].filter(Boolean).join(", ");
    badge.ariaLabel = badge.title;
    badge.hidden = !badge.title;
  });
}

const nav = document.querySelector("nav.bd-links");
if (nav) {
  addSummary(nav);
  for (const link of nav.querySelectorAll("a.reference")) {
    const path = decodeURIComponent(link.pathname.slice(root.pathname.length)).replace(/\.html$/, "");
    const page = link.getAttribute("href") === "#" ? book.page : path;
    if (Object.hasOwn(book.chapters, page)) addBadge(link, page);
  }
}
