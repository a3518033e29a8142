"""The names under which edits are stored. A cell keeps its name from one edition of a chapter to the next."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

MARK = "tflite_edu"  # The key of a CellMark in a notebook cell's metadata.
_STUDENT = "student"  # The tag of a handout's cell in which students say who they are.


class CellMark(NamedTuple):
    cell: str  # PAGE#NAME
    given: str  # The fingerprint of the cell's text before any edit.


def fingerprint(source: str) -> str:
    return hashlib.sha256(source.encode(errors="replace")).hexdigest()[:12]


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


def identity(cell: Mapping[str, Any]) -> str:
    """What a cell of a chapter or a handout is, wherever it stands. Failing all else, that is its text."""
    match cell["metadata"]:
        case {"tflite_edu": {"cell": str(marked)}}:
            return marked.partition("#")[2]
        case {"exercise": str(exercise), "tags": [str(tag), *_]}:
            return f"{role(cell['metadata']) or tag}:{exercise}"
        case {"tags": [*tags]} if _STUDENT in tags:
            return _STUDENT
    return f"{cell['cell_type']}:{fingerprint(''.join(cell['source']))}"


def numbered(names: Iterable[str]) -> list[str]:
    """The names of a page's cells, with a number after any that is repeated."""
    seen: Counter[str] = Counter()
    unique = []
    for each in names:
        seen[each] += 1
        unique.append(each if seen[each] == 1 else f"{each}-{seen[each]}")
    return unique
