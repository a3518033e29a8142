"""The marks that earlier runs left in the output folder, to resume from."""

import dataclasses
import hashlib
import json
import sys
from pathlib import Path

import numpy as np

import tflite_edu
from tflite_edu import locale
from tflite_edu.classroom.assignment import Assignment
from tflite_edu.classroom.marking.marks import MarkedSubmission
from tflite_edu.common import files

VERSION = 1
FOLDER = ".journal"
_PACKAGE = Path(tflite_edu.__file__).parent


class Journal:
    """Marks are filed under everything that they depend on, so a changed file or exercise is marked again."""

    def __init__(self, out: Path, assignment: Assignment, isolated: bool) -> None:
        self._folder = out / FOLDER
        self._earlier = {path.name for path in self._folder.glob("*.json")}
        setting = [assignment.time_limit, assignment.memory_limit, isolated, sys.version, np.__version__]
        self._setting = hashlib.sha256(repr(setting).encode())
        for path in sorted(_PACKAGE.rglob("*.py")):  # All of it: a list of folders would go out of date.
            self._setting.update(path.read_bytes())
        self.grader = self._setting.hexdigest()[:16]  # It changes with an upgrade, or with a limit.
        self._setting.update(repr([assignment.secret, list(assignment.points), assignment.sources]).encode())
        self._setting.update(assignment.language.encode())  # A mark holds the words of its feedback.
        for path in sorted((locale.FOLDER / assignment.language).rglob("*.po")):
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
