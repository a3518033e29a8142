"""Each marker's file of entries, as one JSON object a line.

An entry names the entries that it replaces, and none is ever changed. So files merge in any order, and two
people who marked one answer without seeing each other's mark are found without trusting their clocks.
"""

import dataclasses
import json
import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import filelock

from tflite_edu.classroom.byhand.answers import FOLDER
from tflite_edu.classroom.errors import ClassroomError
from tflite_edu.common import files

VERSION = 1
SUFFIX = ".jsonl"
LONGEST_TEXT = 10_000
MOST_POINTS = 1000


@dataclass(frozen=True)
class LogEntry:
    id: str
    by: str
    at: str  # In UTC.
    exercise: str
    kind: str  # "mark" or "item".
    subject: str  # An answer's key, or the name of an item of the rubric.
    replaces: Sequence[str]
    # None takes it back. An item has `points` and `text`. A mark has `items`, `adjust`, `comment`, `out_of`,
    # and `seen`: the share of the points that the code had earned by itself, or None for words. Words that
    # earn nothing have `is_zero` too, since a comment alone is no mark.
    value: dict[str, Any] | None

    @property
    def gives_a_mark(self) -> bool:
        if not (value := self.value):
            return False
        return value["seen"] is not None or bool(value["items"] or value["adjust"] or value.get("is_zero"))


def entry_from(data: Any) -> LogEntry:
    """Raises ValueError."""
    names = [each.name for each in dataclasses.fields(LogEntry)]
    if not isinstance(data, dict) or set(data) != set(names):
        raise ValueError(f"an entry needs exactly {', '.join(names)}")
    entry = LogEntry(**data)
    if not (_are_texts([data[name] for name in names[:6]]) and _are_texts(entry.replaces)):
        raise ValueError(f"{', '.join(names[:6])} must be text, and replaces a list of ids")
    match entry.kind, entry.value:
        case "mark" | "item", None:
            return entry
        case "item", {"points": points, "text": text}:
            numbers, texts = [points], [text]
        case "mark", {
            "items": list(items),
            "adjust": adjust,
            "comment": comment,
            "seen": seen,
            "out_of": most,
        }:
            numbers, texts = [adjust, seen or 0, most], [comment, *items]
        case _:
            raise ValueError("it is neither a mark nor an item of a rubric")
    if not all(
        type(each) in (int, float) and math.isfinite(each) and abs(each) <= MOST_POINTS for each in numbers
    ):
        raise ValueError(f"points must be a number from -{MOST_POINTS} to {MOST_POINTS}")
    if not _are_texts(texts):
        raise ValueError(f"a comment or an item must be text of at most {LONGEST_TEXT:,} characters")
    return entry


def _are_texts(values: object) -> bool:
    return isinstance(values, list) and all(
        isinstance(each, str) and len(each) <= LONGEST_TEXT for each in values
    )


def paths(out: Path) -> list[Path]:
    return sorted((out / FOLDER).glob(f"[!.]*{SUFFIX}"))


def read(logs: Iterable[Path], assignment: str) -> list[LogEntry]:
    """Each entry once. `assignment` is the fingerprint that the files must have."""
    found: dict[str, LogEntry] = {}
    for path in logs:
        has_header = False
        for number, line in enumerate(path.read_bytes().splitlines(), 1):
            try:
                if not line.strip():
                    continue
                data = json.loads(line)
                if not has_header or (isinstance(data, dict) and "version" in data):
                    if files.versioned(data, path, VERSION).get("assignment") != assignment:
                        raise ValueError("these are the marks of another assignment")
                    has_header = True
                elif found.setdefault((entry := entry_from(data)).id, entry) != entry:
                    raise ValueError("another line has the same id, but says something else")
            except (json.JSONDecodeError, UnicodeError, RecursionError):
                raise ClassroomError(f"{path}, line {number}: it is not a line of JSON in UTF-8") from None
            except ValueError as error:
                raise ClassroomError(f"{path}, line {number}: {error}") from None
    return list(found.values())


def path_of(out: Path, marker: str) -> Path:
    name = re.sub(r"[^\w-]+", "-", marker)[:40]
    return out / FOLDER / f"marks-{name}{SUFFIX}"


def add(out: Path, assignment: str, entries: Sequence[LogEntry]) -> None:
    """Each goes at the end of its marker's file."""
    with filelock.FileLock(out / FOLDER / ".lock"):
        for marker in dict.fromkeys(entry.by for entry in entries):
            path = path_of(out, marker)
            earlier = path.read_bytes().rstrip() if path.exists() else b""
            lines = [earlier or _line({"version": VERSION, "assignment": assignment})]
            lines += [_line(dataclasses.asdict(entry)) for entry in entries if entry.by == marker]
            files.write(path, b"\n".join(lines) + b"\n")


def _line(data: object) -> bytes:
    return json.dumps(data, ensure_ascii=False).encode(errors="backslashreplace")
