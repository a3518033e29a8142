"""The file that carries progress and edits. The page's side of this is static/progress-file.js.

An edit is stored under `PAGE#CELL`. What has no cell of its own is stored under `PAGE#CELL~KIND-NUMBER`:
an `other` version of that cell, or `code` or `text` that the learner added after it. An addition that lies
beyond two passages of the course's text has `code+2` or `text+2`.
"""

import itertools
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from tflite_edu.course import progress
from tflite_edu.course.practice_log import PracticeLog
from tflite_edu.locale import tr

Edits = dict[str, str]
ADDITIONS = ("code", "text")


class EditKey(NamedTuple):
    page: str
    cell: str
    kind: str = ""  # Empty for the cell's own edit.
    passages: int = 0

    @classmethod
    def parse(cls, key: str) -> "EditKey":
        page, _, rest = key.partition("#")
        cell, _, extra = rest.partition("~")
        kind, _, passages = extra.partition("-")[0].partition("+")
        return cls(page, cell, kind, int(passages) if re.fullmatch("[0-9]{1,3}", passages) else 0)


@dataclass
class Work:
    exercises: progress.Entries = field(default_factory=dict)
    edits: Edits = field(default_factory=dict)
    practice: PracticeLog = field(default_factory=PracticeLog)

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Work":
        """Raises ValueError if the data is damaged."""
        return cls(progress.from_json(data), edits_in(data), PracticeLog.from_json(data))

    def to_json(self) -> dict[str, object]:
        return progress.to_json(self.exercises) | {"edits": self.edits} | self.practice.to_json()


def edits_in(data: dict[str, Any]) -> Edits:
    edits = data.get("edits") or {}
    if not isinstance(edits, dict) or not all(isinstance(source, str) for source in edits.values()):
        raise ValueError(tr("its edits are not text"))
    return edits


def entries(edits: Edits) -> list[tuple[EditKey, str]]:
    return [(EditKey.parse(key), source) for key, source in edits.items()]


def merge(edits: Edits, new: Iterable[tuple[EditKey, str]]) -> list[tuple[EditKey, str]]:
    """Add edits without replacing any. Returns each that was not there already, with where it went."""
    here = Counter(_identity(*each) for each in entries(edits))
    added = []
    for key, source in new:
        place, identity = f"{key.page}#{key.cell}", _identity(key, source)
        if key.kind or place in edits:
            if here[identity]:
                here[identity] -= key.kind in ADDITIONS  # A learner may add the same cell twice.
                continue
            stem = f"{place}~{key.kind or 'other'}{f'+{key.passages}' if key.passages else ''}"
            place = next(name for number in itertools.count(1) if (name := f"{stem}-{number}") not in edits)
        here[identity] += key.kind not in ADDITIONS
        edits[place] = source
        added.append((key, place))
    return added


def _identity(key: EditKey, source: str) -> tuple[str, ...]:
    """Passages do not count, since their number may differ between editions."""
    return key.page, key.cell, key.kind if key.kind in ADDITIONS else "", source.strip()
