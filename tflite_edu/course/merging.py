"""Merge a student's notebook with the instructor's newer one, cell by cell. In a clash, the student wins.

Git merges by line. A cell's `execution_count` is on the line above its id, so git sees a clash between
running a code cell and adding another above it, and nbgitpuller then drops the new cell with no error.
The names are git's: `base` is the last version in common, `ours` the student's, `theirs` the instructor's.
"""

import json
from collections.abc import Callable
from typing import Any

from tflite_edu.common import files
from tflite_edu.course import cell_ids

JsonObject = dict[str, Any]
Key = tuple[str, int]  # The version in which a cell first appears, and its position there.

_ABSENT = object()
# Ways to recognise a cell, the surest first. A pasted copy has its original's identity, and a new id.
_CLUES: list[Callable[[JsonObject], object]] = [
    lambda cell: (cell_ids.identity(cell), cell.get("id")),
    cell_ids.identity,
    lambda cell: cell.get("id"),
]


def read(contents: bytes) -> JsonObject:
    """Raises ValueError, with the reason, unless this is a notebook."""
    try:
        notebook = json.loads(contents)
        for cell in notebook["cells"]:
            cell["source"] = "".join(cell["source"]).splitlines(keepends=True)
            if not (isinstance(cell["cell_type"], str) and isinstance(cell["metadata"], dict)):
                raise TypeError
    except (KeyError, TypeError, RecursionError):
        raise ValueError("it is not a notebook") from None
    return notebook


def merge(base: JsonObject, ours: JsonObject, theirs: JsonObject) -> bytes:
    old = {("base", position): cell for position, cell in enumerate(base["cells"])}
    our_cells, their_cells = _keyed(ours["cells"], old, "ours"), _keyed(theirs["cells"], old, "theirs")
    cells: dict[Key, JsonObject] = {}
    for key, cell in (our_cells | their_cells).items():
        if key in our_cells and key in their_cells:
            cells[key] = _merge_cell(old[key], our_cells[key], cell)
        elif key not in old or cell["source"] != old[key]["source"]:
            cells[key] = cell  # It is new, or one side edited it and the other deleted it.
    # The instructor's ids come first, since later versions have them too.
    _make_ids_unique([cells[key] for key in sorted(cells, key=lambda key: key not in their_cells)])

    notebook = _merge_values(base, ours, theirs)
    notebook["cells"] = [cells[key] for key in _order(list(our_cells), list(their_cells)) if key in cells]
    notebook["nbformat_minor"] = max(5, notebook.get("nbformat_minor", 0))  # The first with cell ids.
    return files.json_bytes(notebook)


def _keyed(cells: list[JsonObject], old: dict[Key, JsonObject], side: str) -> dict[Key, JsonObject]:
    """The cells in their order, each under the key of the old cell that it is, or else under a new one."""
    keys: dict[int, Key] = {}
    unmatched = dict(old)
    for clue in _CLUES:
        candidates = {key: (cell["cell_type"], clue(cell)) for key, cell in unmatched.items()}
        for position, cell in enumerate(cells):
            if position in keys or (found := clue(cell)) is None:
                continue
            if key := next((key for key in unmatched if candidates[key] == (cell["cell_type"], found)), None):
                keys[position] = key
                del unmatched[key]
    return {keys.get(position, (side, position)): cell for position, cell in enumerate(cells)}


def _merge_cell(base: JsonObject, ours: JsonObject, theirs: JsonObject) -> JsonObject:
    cell = _merge_values(base, ours, theirs)
    if "id" in theirs:
        cell["id"] = theirs["id"]
    # Outputs stay with the code that made them.
    author = ours if cell["source"] == ours["source"] else theirs
    return cell | {name: author[name] for name in ("outputs", "execution_count") if name in author}


def _merge_values(base: Any, ours: Any, theirs: Any) -> Any:
    if not all(isinstance(each, dict) for each in (base, ours, theirs)):
        return theirs if ours == base else ours
    merged = {
        name: _merge_values(*(each.get(name, _ABSENT) for each in (base, ours, theirs)))
        for name in sorted(ours | theirs)  # As Jupyter saves them.
    }
    return {name: value for name, value in merged.items() if value is not _ABSENT}


def _order(ours: list[Key], theirs: list[Key]) -> list[Key]:
    """The instructor's, unless the student has moved cells. The other side's stay below the same cell."""
    shared = [key for key in ours if key in theirs]
    order, other = (list(theirs), ours) if shared == sorted(shared) else (list(ours), theirs)
    position = 0
    for key in other:
        if key not in order:
            order.insert(position, key)
        position = order.index(key) + 1
    return order


def _make_ids_unique(cells: list[JsonObject]) -> None:
    taken = set()
    for cell in cells:
        cell_id = str(cell.get("id", ""))
        while not cell_id or cell_id in taken:
            cell_id = cell_ids.fingerprint(cell_id)
        cell["id"] = cell_id
        taken.add(cell_id)
