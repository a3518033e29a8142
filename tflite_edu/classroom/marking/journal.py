"""What earlier runs left in the output folder: marks to resume from, and which files are ours to replace."""

import contextlib
import dataclasses
import hashlib
import json
import sys
from collections.abc import Iterable
from pathlib import Path

import numpy as np

import tflite_edu
from tflite_edu.classroom.assignment import Assignment
from tflite_edu.classroom.marking.marks import MarkedSubmission
from tflite_edu.common import files

VERSION = 1
FOLDER = ".journal"
_PACKAGE = Path(tflite_edu.__file__).parent


class Journal:
    """Marks are filed under everything that they depend on, so a changed file or exercise is marked again."""

    def __init__(self, out: Path, assignment: Assignment, isolated: bool) -> None:
        self._out, self._folder = out, out / FOLDER
        self._index = self._folder / "index.json"
        self._earlier = {path.name for path in self._folder.glob("*.json")}
        self._written: dict[str, list[str]] = {}
        with contextlib.suppress(FileNotFoundError, ValueError, KeyError, TypeError):
            self._written = dict(files.read_versioned(self._index, VERSION)["written"])
        setting = [assignment.secret, assignment.time_limit, assignment.memory_limit, isolated]
        setting += [list(assignment.points), dict(assignment.sources), sys.version, np.__version__]
        self._setting = hashlib.sha256(repr(setting).encode())
        for path in sorted(_PACKAGE.rglob("*.py")):  # All of it: a list of folders would go out of date.
            self._setting.update(path.read_bytes())

    def _path(self, code: str) -> Path:
        key = self._setting.copy()
        key.update(code.encode("utf-8", "replace"))
        return self._folder / f"{key.hexdigest()[:32]}.json"

    def was_marked_earlier(self, code: str) -> bool:
        return self._path(code).name in self._earlier

    def recall(self, code: str) -> MarkedSubmission | None:
        try:
            return MarkedSubmission.from_json(files.read_versioned(self._path(code), VERSION))
        except (FileNotFoundError, ValueError, KeyError, TypeError, AttributeError):
            return None

    def remember(self, code: str, marked: MarkedSubmission) -> None:
        files.write(self._path(code), json.dumps({"version": VERSION, **dataclasses.asdict(marked)}).encode())

    def publish(self, name: str, contents: bytes) -> Path | None:
        """Write a sheet. If someone has edited the one that is there, keep theirs too, and say where."""
        path, kept = self._out / name, None
        ours = [_digest(contents)]
        if path.is_file():
            present = path.read_bytes()
            if _digest(present) in [*ours, *self._written.get(name, [])]:
                ours.append(_digest(present))  # It stays in place if this run is interrupted now.
            else:
                files.write(kept := files.unused_name(self._out, f"{path.stem}-edited", path.suffix), present)
        self._record({name: ours})
        files.write(path, contents)
        return kept

    def replace_pages(self, names: Iterable[str]) -> None:
        """Remove our feedback pages for students who are no longer in the class."""
        current = set(names)
        for path in (self._out / "feedback").glob("*.html"):
            if path.name not in current and path.name in self._written.get("feedback", []):
                path.unlink()
        self._record({"feedback": sorted(current)})

    def _record(self, written: dict[str, list[str]]) -> None:
        self._written |= written
        files.write_json(self._index, {"version": VERSION, "written": self._written})


def _digest(contents: bytes) -> str:
    return hashlib.sha256(contents).hexdigest()
