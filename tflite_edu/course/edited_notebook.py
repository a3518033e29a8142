"""Find a learner's edits in a chapter's notebook, and add others to it. The page imports this module."""

import itertools
import json
import re
import secrets
from typing import Any, Literal

from tflite_edu.common import files
from tflite_edu.course import cell_ids, first_edition, work
from tflite_edu.course.cell_ids import MARK, CellMark
from tflite_edu.course.work import EditKey, Edits
from tflite_edu.locale import N_, tr

NotebookCell = dict[str, Any]
Placement = Literal["in its cell", "added", "both kept", "no cell"]

SET_UP = "set-up"  # The cell that installs the package. A download changes it, so it is never an edit.
_INSTALLS = "\ndef _install("  # In that cell, which the first edition did not have.
_CONTENTS = "](index.ipynb)"  # A link at the end of each chapter, in any language, and not in a handout.
# Code that has no cell to go in is shown in a text cell, where running the notebook leaves it alone.
_QUOTED = "quoted"  # Stands for `given` in such a cell's mark.
_HEADINGS: dict[Placement, str] = {
    "both kept": N_(
        "**Another version of yours** of the cell above. Copy what you want, then delete this cell."
    ),
    "no cell": N_("**Your edit of a cell that is not in this edition** of the chapter."),
}
_DEFINITIONS = (r"(?m)^(def|class) ", r"(?m)^\w+ *=")  # The likelier one first.
_FENCED = re.compile(r".*\n\n(`{3,})\w*\n(?s:(.*))\n\1\s*")


class EditedNotebook:
    def __init__(self, contents: bytes) -> None:
        """Raises ValueError, with the reason, unless this is a notebook of the course."""
        try:
            self._document = json.loads(contents)
            self._cells: list[NotebookCell] = self._document["cells"]
            fingerprints = [cell_ids.fingerprint(_text(cell).strip()) for cell in self._cells]
            self._marks = [_mark(cell) for cell in self._cells]
            is_unmarked = not any(mark and mark.given != _QUOTED for mark in self._marks)
            if is_unmarked:
                older = first_edition.marks(self._cells, fingerprints)
                self._marks = [mark or old for mark, old in zip(self._marks, older)]
        except (ValueError, RecursionError):
            raise ValueError(tr("it is not JSON, or is cut short")) from None
        except (KeyError, TypeError, AttributeError):
            raise ValueError(tr("it is not a notebook")) from None
        pages = [EditKey.parse(mark.cell).page for mark in self._marks if mark]
        texts = "\n".join(map(_text, self._cells))
        if is_unmarked and _INSTALLS in texts and (pages or _CONTENTS in texts):
            raise ValueError(tr("a tool has removed its cells' metadata, which says which cells are yours"))
        if not pages:
            raise ValueError(tr("it is not one of the course's chapters"))
        self.page = max(pages, key=pages.count)
        self._unmark_pasted_cells()
        self._mark_rewritten_answers()

    def _unmark_pasted_cells(self) -> None:
        """A copy brings its mark with it, but is one of the learner's additions."""
        seen = set()
        for position, mark in enumerate(self._marks):
            if mark and mark.given != _QUOTED:
                if mark.cell in seen or EditKey.parse(mark.cell).page != self.page:
                    self._marks[position] = None
                seen.add(mark.cell)

    def _mark_rewritten_answers(self) -> None:
        """Where the answer's cell was deleted, the last definition that was added above its check is it."""
        for check, mark in enumerate(self._marks):
            name = EditKey.parse(mark.cell).cell if mark else ""
            if not name.startswith("check:") or self.has_cell(answer := name.replace("check", "answer", 1)):
                continue
            added = itertools.takewhile(lambda at: not self._marks[at], reversed(range(check)))
            code = {at: _text(self._cells[at]) for at in added if self._cells[at]["cell_type"] == "code"}
            found = (at for pattern in _DEFINITIONS for at, text in code.items() if re.search(pattern, text))
            if (position := next(found, None)) is not None:
                self._marks[position] = CellMark(f"{self.page}#{answer}", "")

    def edits(self) -> Edits:
        found: list[tuple[EditKey, str]] = []
        quoted: list[tuple[EditKey, str]] = []
        above, passages = "", 0  # The last code cell of the course's, and its text cells since then.
        for cell, mark in zip(self._cells, self._marks):
            text = _text(cell)
            is_code = cell["cell_type"] == "code"
            if mark and mark.given == _QUOTED and (fenced := _FENCED.fullmatch(text)):
                quoted.append((EditKey.parse(mark.cell), fenced[2]))
            elif not mark or mark.given == _QUOTED:
                if text.strip():
                    found.append((EditKey(self.page, above, "code" if is_code else "text", passages), text))
            elif (key := EditKey.parse(mark.cell)).cell != SET_UP:
                above, passages = (key.cell, 0) if is_code else (above, passages + 1)
                if cell_ids.fingerprint(text.strip()) != mark.given:
                    found.append((key, text))
        edits: Edits = {}
        work.merge(edits, found + quoted)
        return edits

    def has_cell(self, name: str) -> bool:
        return self._position(name) is not None

    def given(self) -> set[CellMark]:
        """The course's cells as they were given, which tell one edition or language from another."""
        marks = [mark for mark in self._marks if mark and mark.given not in ("", _QUOTED)]
        return {mark for mark in marks if EditKey.parse(mark.cell).cell != SET_UP}

    def attachments(self) -> dict[str, object]:
        """The pictures that were pasted into each text cell, by the cell's text."""
        return {_text(cell): cell["attachments"] for cell in self._cells if cell.get("attachments")}

    def attach(self, attachments: dict[str, object]) -> None:
        for cell in self._cells:
            if cell["cell_type"] == "markdown" and _text(cell) in attachments:
                cell.setdefault("attachments", attachments[_text(cell)])

    def add(self, new: list[tuple[EditKey, str]]) -> list[tuple[EditKey, Placement]]:
        """Replaces no edit that is here. Returns what happened to each one that was not here already."""
        edits = self.edits()
        new = [(self._local(key), source) for key, source in new if not self._already_says(key, source)]
        return [(key, self._place(stored, edits[stored])) for key, stored in work.merge(edits, new)]

    def contents(self) -> bytes:
        return files.json_bytes(self._document)

    def _position(self, name: str) -> int | None:
        wanted = f"{self.page}#{name}"
        return next(
            (
                at
                for at, mark in enumerate(self._marks)
                if mark and mark.cell == wanted and mark.given != _QUOTED
            ),
            None,
        )

    def _already_says(self, key: EditKey, source: str) -> bool:
        position = None if key.kind else self._position(key.cell)
        return position is not None and _text(self._cells[position]).strip() == source.strip()

    def _local(self, key: EditKey) -> EditKey:
        """An addition below a cell that is not here goes below the last one."""
        if key.kind not in work.ADDITIONS or not key.cell or self.has_cell(key.cell):
            return key._replace(page=self.page)
        names = [EditKey.parse(mark.cell).cell for _, mark in self._course_cells("code")]
        return EditKey(self.page, names[-1] if names else "", key.kind)

    def _course_cells(self, kind: str) -> list[tuple[int, CellMark]]:
        return [
            (at, mark)
            for at, mark in enumerate(self._marks)
            if mark and mark.given != _QUOTED and self._cells[at]["cell_type"] == kind
        ]

    def _after_passages(self, position: int, count: int) -> int:
        """The position of the last of `count` passages below a cell, or of as many as there are."""
        end = next((at for at, _ in self._course_cells("code") if at > position), len(self._cells))
        passages = [at for at, _ in self._course_cells("markdown") if position < at < end]
        return [position, *passages[:count]][-1]

    def _place(self, stored: str, source: str) -> Placement:
        key = EditKey.parse(stored)
        position = self._position(key.cell)
        if key.kind in work.ADDITIONS:
            above = self._position(key.cell or SET_UP)
            after = self._after_passages(-1 if above is None else above, key.passages)
            self._insert("code" if key.kind == "code" else "markdown", source, after)
            return "added"
        if position is not None and not key.kind:
            cell = self._cells[position]
            cell["source"] = source.splitlines(keepends=True)
            if cell["cell_type"] == "code":
                cell.update(outputs=[], execution_count=None)  # They were the old code's.
            return "in its cell"
        placement: Placement = "no cell" if position is None else "both kept"
        fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", source))])
        language = "text" if key.cell.startswith("text:") else "python"
        text = f"{tr(_HEADINGS[placement])}\n\n{fence}{language}\n{source}\n{fence}"
        self._insert("markdown", text, position, CellMark(stored, _QUOTED))
        return placement

    def _insert(self, kind: str, text: str, after: int | None, mark: CellMark | None = None) -> None:
        """Below the cell at `after`, or at the end."""
        position = len(self._cells) if after is None else after + 1
        while not mark and position < len(self._cells) and self._is_the_learners(position):
            position += 1  # Additions keep their order.
        cell: NotebookCell = {"cell_type": kind, "metadata": {}, "source": text.splitlines(keepends=True)}
        if any("id" in each for each in self._cells):  # Older notebooks may have none.
            cell["id"] = secrets.token_hex(4)
        if kind == "code":
            cell.update(outputs=[], execution_count=None)
        if mark:
            cell["metadata"][MARK] = mark._asdict()
        self._cells.insert(position, cell)
        self._marks.insert(position, mark)

    def _is_the_learners(self, position: int) -> bool:
        mark = self._marks[position]
        return mark is None or mark.given == _QUOTED


def _text(cell: NotebookCell) -> str:
    return "".join(cell["source"]).replace("\r\n", "\n").encode(errors="replace").decode()


def _mark(cell: NotebookCell) -> CellMark | None:
    match cell["cell_type"], cell.setdefault("metadata", {}).get(MARK):
        case _, {"cell": str(name), "given": str(given)}:
            return CellMark(name, given)
    return None
