"""The names under which edits are stored. A cell keeps its name from one edition of a chapter to the next."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

MARK = "tflite_edu"  # The key of a CellMark in a notebook cell's metadata.


class CellMark(NamedTuple):
    cell: str  # PAGE#NAME
    given: str  # The fingerprint of the cell's text before any edit.


def fingerprint(source: str) -> str:
    return hashlib.sha256(source.encode()).hexdigest()[:12]


def role(metadata: Mapping[str, Any]) -> str | None:
    """Which of an exercise's two cells this is, if either."""
    tags = metadata.get("tags") if metadata.get("exercise") else None
    return next((tag for tag in ("answer", "check") if isinstance(tags, list) and tag in tags), None)


def exercise_name(metadata: Mapping[str, Any]) -> str:
    return f"{found}:{metadata['exercise']}" if (found := role(metadata)) else ""


def code_name(metadata: Mapping[str, Any], source: str) -> str:
    """Without an `id`, a cell is named by its text, and is parted from its edits if that changes."""
    return exercise_name(metadata) or str(metadata.get("id", fingerprint(source)))


def text_name(source: str) -> str:
    return f"text:{fingerprint(source)}"


def numbered(names: Iterable[str]) -> list[str]:
    """The names of a page's cells, with a number after any that is repeated."""
    seen: Counter[str] = Counter()
    unique = []
    for each in names:
        seen[each] += 1
        unique.append(each if seen[each] == 1 else f"{each}-{seen[each]}")
    return unique
