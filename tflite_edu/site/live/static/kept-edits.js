// Shows the reader's text that is in no cell: another version of one, an addition from a notebook, or the edit
// of a cell that this edition does not have.

import { counted, tr } from "../words.js";
import { book, button, element, pagesRoot } from "./book.js";
import { dismiss, notify } from "./notices.js";
import { isAddition, mergeEdits, parseKey } from "./progress-file.js";
import * as storage from "./storage.js";

const TITLES = {
  other: tr("Another version of yours, of the cell above"),
  code: tr("A cell that you added in a notebook. The page does not run it: to use it, copy it into a cell"),
  text: tr("A note that you wrote in a notebook"),
};

/** The page that shows a chapter's edits. If the chapter has gone, that is the first page. */
export const pageThatShows = (page) => (Object.hasOwn(book.chapters, page) ? page : book.home);

export const linkTo = (page) => element("a", { href: new URL(`${page}.html`, pagesRoot) }, tr("Open {}", page));

function title({ page, cell: name, kind }, cell) {
  if (page !== book.page) return tr("Your work in “{}”, a chapter that this edition does not have", page);
  if (name.startsWith("text:")) return tr("Text that you changed in a notebook");
  if (cell?.obstacle && !kind) return tr("Your edit of the cell above, which the page cannot run");
  if (!cell && (!kind || kind === "other")) {
    if (book.assignment) return tr("Your edit of a cell that has gone from this homework");
    return tr("Your edit of a cell that has gone from this chapter");
  }
  return Object.hasOwn(TITLES, kind) ? TITLES[kind] : TITLES.text;
}

function swap(key, source, cell) {
  const own = `${book.page}#${cell.key}`;
  storage.update({ edits: [[key, storage.read().edits.get(own) ?? null], [own, source]] });
}

function remove(key, source) {
  storage.update({ edits: [[key, null]] });
  const undo = button(tr("Undo"), () => {
    const { edits } = storage.read();
    storage.update({ edits: edits.has(key) ? mergeEdits(edits, [[parseKey(key), source]]) : [[key, source]] });
    dismiss("deleted");
  });
  notify("deleted", tr("Deleted."), { extras: [undo] });
}

function box(key, source, cell) {
  const parts = parseKey(key);
  const swaps = parts.kind === "other" && cell && !cell.obstacle;
  const actions = swaps ? [button(tr("Swap the two versions"), () => swap(key, source, cell))] : [];
  return element(
    "div",
    { className: "live-kept" },
    element("p", {}, title(parts, cell)),
    element("pre", { tabIndex: 0 }, source),
    element("div", {}, ...actions, button(tr("Delete"), () => remove(key, source))),
  );
}

/** The element that an edit is shown beside, and whether above it. Undefined if the edit has no place. */
function placeOf({ page, cell: name, kind, passages }, inOrder) {
  const position = inOrder.findIndex(({ key }) => key === name);
  const isAtTheTop = !name && isAddition(kind);
  if (page !== book.page || (position < 0 && !isAtTheTop)) return undefined;
  const next = passages || isAtTheTop ? inOrder[position + 1] : undefined;
  const beside = next ?? inOrder[position];
  return beside && { id: beside.id, above: Boolean(next) };
}

export function showKeptEdits() {
  const article = document.querySelector("article.bd-article");
  if (!article || !Object.hasOwn(book.chapters, book.page)) return;
  const inOrder = (book.cells ?? []).filter(({ id }) => document.getElementById(id));
  const cells = new Map(inOrder.map((cell) => [cell.key, cell]));
  const stranded = element("section", { id: "kept-edits", className: "live-stranded" });
  const pointer = element("p", { className: "live-outdated" });
  article.append(stranded);
  article.querySelector("h1")?.after(pointer);

  let shown;
  storage.watch(({ edits }) => {
    const kept = [...edits].flatMap(([key, source]) => {
      const { page, cell: name, kind } = parseKey(key);
      const cell = page === book.page ? cells.get(name) : undefined;
      const isInItsCell = cell && !cell.obstacle && !kind;
      return pageThatShows(page) !== book.page || isInItsCell ? [] : [{ key, source, cell, place: placeOf(parseKey(key), inOrder) }];
    });
    if (shown === JSON.stringify(kept)) return;
    shown = JSON.stringify(kept);

    document.querySelectorAll(".live-kept").forEach((each) => each.remove());
    stranded.replaceChildren(element("h2", {}, tr("Your edits that have no cell here")));
    for (const { key, source, cell, place } of kept) {
      if (!place) stranded.append(box(key, source));
      else if (place.above) document.getElementById(place.id).before(box(key, source, cell));
    }
    for (const { key, source, cell, place } of kept.toReversed()) {
      if (place && !place.above) document.getElementById(place.id).after(box(key, source, cell));
    }
    const number = stranded.childElementCount - 1;
    stranded.hidden = pointer.hidden = !number;
    pointer.replaceChildren(tr("This page has no cell for {} of yours. ", counted(number, "edit")), element("a", { href: "#kept-edits" }, tr("Look at the end of the page.")));
  });
}
