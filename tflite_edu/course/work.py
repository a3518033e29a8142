"""The file that carries progress and edits. The page's side of this is static/progress-file.js.

An edit is stored under `PAGE#CELL`. What has no cell of its own is stored under `PAGE#CELL~KIND-NUMBER`:
an `other` version of that cell, or `code` or `text` that the learner added after it.
"""

import itertools
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from tflite_edu.course import progress

Edits = dict[str, str]
ADDITIONS = ("code", "text")


class EditKey(NamedTuple):
    page: str
    cell: str
    kind: str = ""  # Empty for the cell's own edit.

    @classmethod
    def parse(cls, key: str) -> "EditKey":
        page, _, rest = key.partition("#")
        cell, _, extra = rest.partition("~")
        return cls(page, cell, extra.partition("-")[0])


@dataclass
class Work:
    exercises: progress.Entries = field(default_factory=dict)
    edits: Edits = field(default_factory=dict)

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Work":
        """Raises ValueError if the data is damaged."""
        return cls(progress.from_json(data), edits_in(data))

    def to_json(self) -> dict[str, object]:
        return progress.to_json(self.exercises) | {"edits": self.edits}


def edits_in(data: dict[str, Any]) -> Edits:
    edits = data.get("edits") or {}
    if not isinstance(edits, dict) or not all(isinstance(source, str) for source in edits.values()):
        raise ValueError("its edits are not text")
    return edits


def add(edits: Edits, key: EditKey, source: str) -> str | None:
    """Add an edit without replacing any. Returns where it went, or None if it was there already."""
    own = f"{key.page}#{key.cell}"
    if not key.kind and own not in edits:
        edits[own] = source
        return own
    if any(
        text.strip() == source.strip() and _is_rival(key, EditKey.parse(each)) for each, text in edits.items()
    ):
        return None
    names = (f"{own}~{key.kind or 'other'}-{number}" for number in itertools.count(1))
    place = next(name for name in names if name not in edits)
    edits[place] = source
    return place


def _is_rival(new: EditKey, old: EditKey) -> bool:
    """An addition is known by its text alone, since the cell above it may differ between editions."""
    return new.page == old.page and (new.kind in ADDITIONS or new.cell == old.cell)
