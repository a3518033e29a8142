"""Name the cells of a notebook that release 1d93870 wrote, which carry only their position.

first_edition.json lists each page's cells in order, as `NAME`, which ends with the fingerprint of the cell's
text, or as `NAME=FINGERPRINT`.
"""

import functools
import json
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from tflite_edu.course import cell_ids
from tflite_edu.course.cell_ids import CellMark


@functools.cache
def _pages() -> dict[str, list[CellMark]]:
    table = json.loads(Path(__file__).with_suffix(".json").read_bytes())
    return {page: [_mark(page, entry) for entry in row.split()] for page, row in table.items()}


def _mark(page: str, entry: str) -> CellMark:
    return CellMark(f"{page}#{entry.partition('=')[0]}", re.split("[:=]", entry)[-1])


def marks(cells: Sequence[dict[str, Any]], fingerprints: Sequence[str]) -> list[CellMark | None]:
    """Each cell's mark, or None for one that the learner added. All are None if this is no such notebook."""

    def shared_text(page: list[CellMark]) -> int:
        return sum("#text:" in mark.cell and mark.given in fingerprints for mark in page)

    page = max(_pages().values(), key=shared_text)
    if not shared_text(page):
        return [None] * len(cells)
    by_text = {mark.given: mark for mark in page}
    by_exercise = {mark.cell.partition("#")[2]: mark for mark in page}
    by_position = {f"cell-{position}": mark for position, mark in enumerate(page)}
    ids = [str(cell.get("id") or cell["metadata"].get("id")) for cell in cells]  # Colab moves them.
    if any(
        each in by_text and by_position[cell_id].given != each
        for cell_id, each in zip(ids, fingerprints)
        if cell_id in by_position
    ):
        by_position = {}  # The cells have been numbered again.
    return [
        by_position.get(cell_id)
        or by_exercise.get(cell_ids.exercise_name(cell["metadata"]))
        or by_text.get(each)
        for cell, cell_id, each in zip(cells, ids, fingerprints)
    ]
