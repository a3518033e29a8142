"""What grades.csv leaves out: who each student is, what each mark rests on, and how marks have changed."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from tflite_edu.classroom.byhand import log
from tflite_edu.classroom.errors import ClassroomError
from tflite_edu.classroom.marking import journal
from tflite_edu.common import files

VERSION = 1
_FILE = Path(journal.FOLDER, "results.json")


@dataclass
class ClassResults:
    title: str = ""
    exercises: dict[str, dict[str, Any]] = field(default_factory=dict)  # Each one's title, skill and points.
    credited: list[str] = field(default_factory=list)
    misconceptions: list[tuple[str, str, int]] = field(default_factory=list)  # Exercise, words, students.
    people: dict[str, dict[str, Any]] = field(default_factory=dict)  # By student.
    withheld: list[str] = field(default_factory=list)
    grounds: dict[str, dict[str, dict[str, str]]] = field(default_factory=dict)  # By student and exercise.
    changes: list[list[str]] = field(default_factory=list)  # The rows of changes.csv.
    hand_work: str = ""  # The digest of it that was graded.
    date_sheets: dict[str, str] = field(default_factory=dict)  # Those of --extensions and --times, by path.

    def is_up_to_date(self, out: Path) -> bool:
        """As far as can be told: a sheet may have moved, and an earlier release recorded nothing."""
        now = digests(path for path in map(Path, self.date_sheets) if path.is_file())
        return self.hand_work in ("", hand_work(out)) and now.items() <= self.date_sheets.items()

    def save(self, out: Path) -> None:
        files.write_json(out / _FILE, {"version": VERSION, **vars(self)})


def load(out: Path) -> ClassResults:
    """Empty for a folder that an earlier release graded."""
    try:
        data = files.read_versioned(out / _FILE, VERSION)
        return ClassResults(**{name: value for name, value in data.items() if name != "version"})
    except FileNotFoundError:
        return ClassResults()
    except (ValueError, TypeError) as error:
        raise ClassroomError(f"{out / _FILE} is damaged ({error}). Delete it, and grade again") from None


def digests(paths: Iterable[Path]) -> dict[str, str]:
    return {str(path.resolve()): hashlib.sha256(path.read_bytes()).hexdigest() for path in paths}


def hand_work(out: Path) -> str:
    """A digest of the overrides and the markers' files."""
    paths = [path for path in [out / "overrides.csv", *log.paths(out)] if path.is_file()]
    return hashlib.sha256(b"\0".join(path.read_bytes() for path in paths)).hexdigest()
