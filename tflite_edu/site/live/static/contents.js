// Progress in the table of contents, with its export and import. Every page of a live book loads this.

import { counted, tr } from "../words.js";
import { book, button, element, pagesRoot } from "./book.js";
import { followMovedExercises, importFile } from "./importing.js";
import { showKeptEdits } from "./kept-edits.js";
import { due } from "./practice-log.js";
import { isOnRoute, routeChooser, watchRoute } from "./route.js";
import * as storage from "./storage.js";

/** A link to the review, while something is due. A book without the Practice page has none. */
function reviewLink() {
  const link = element("a", { className: "live-due", href: new URL("practice.html", pagesRoot) });
  const show = ({ practice }) => {
    const number = due(practice).length;
    link.textContent = tr("{} due for review", number);
    link.hidden = !number || !Object.hasOwn(book.chapters, "practice");
  };
  storage.watch(show);
  // A tab may be open for days.
  document.addEventListener("visibilitychange", () => document.hidden || show(storage.read()));
  return link;
}

function addSummary(nav) {
  const picker = element("input", { type: "file", accept: ".json,.ipynb,application/json", hidden: true });
  picker.onchange = async () => {
    const [file] = picker.files;
    nav.closest("dialog")?.close(); // On a phone, the menu would cover the notice.
    if (file) await importFile(file);
    picker.value = "";
  };
  const words = element("span");
  const bar = element("progress", { ariaHidden: "true" });
  const actions = element("div", {}, button(tr("Export"), storage.exportFile), button(tr("Import"), () => picker.click()));
  nav.before(element("div", { className: "live-summary", role: "group", ariaLabel: tr("Your progress") }, routeChooser(), words, bar, reviewLink(), actions, picker));
  const show = ({ exercises }) => {
    const all = Object.keys(book.chapters).filter(isOnRoute).flatMap((page) => book.chapters[page]);
    bar.max = all.length || 1;
    bar.value = all.filter((id) => exercises.get(id)?.solved).length;
    words.textContent = tr("{} of {} solved", bar.value, counted(all.length, "exercise"));
  };
  storage.watch(show);
  watchRoute(() => show(storage.read()));
}

function addBadge(link, page) {
  const ids = book.chapters[page];
  const badge = link.appendChild(element("span", { className: "live-badge", role: "img" }));
  storage.watch(({ exercises, edits }) => {
    const solved = ids.filter((id) => exercises.get(id)?.solved).length;
    const edited = [...edits.keys()].some((key) => key.startsWith(`${page}#`));
    const score = solved === ids.length ? "✓" : `${solved}/${ids.length}`;
    badge.textContent = [edited && "✎", solved && score].filter(Boolean).join(" ");
    badge.title = [edited && tr("edited"), solved && tr("{} of {} solved", solved, ids.length)].filter(Boolean).join(", ");
    badge.ariaLabel = badge.title;
    badge.hidden = !badge.title;
  });
}

followMovedExercises();
showKeptEdits();
const nav = document.querySelector("nav.bd-links");
if (nav) {
  addSummary(nav);
  for (const link of nav.querySelectorAll("a.reference")) {
    const path = decodeURIComponent(link.pathname.slice(pagesRoot.pathname.length)).replace(/\.html$/, "");
    const page = link.getAttribute("href") === "#" ? book.page : path;
    if (!Object.hasOwn(book.chapters, page)) continue;
    addBadge(link, page);
    watchRoute(() => link.classList.toggle("live-off-route", !isOnRoute(page)));
  }
}
