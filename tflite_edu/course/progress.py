"""A learner's progress, kept in `progress.json` at the top of their workspace."""

import contextlib
import dataclasses
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tflite_edu.common import files
from tflite_edu.course import workspace
from tflite_edu.course.practice_log import PracticeLog
from tflite_edu.locale import tr

VERSION = 1
_LOCK_SECONDS = 10  # How long to wait for another kernel. After that, the learner is told.


@dataclass
class ExerciseProgress:
    solved: bool = False
    attempts: int = 0
    hints: int = 0
    solution_seen: bool = False

    def furthest(self, other: "ExerciseProgress") -> "ExerciseProgress":
        """The further of two records of one exercise, field by field."""
        return ExerciseProgress(*map(max, dataclasses.astuple(self), dataclasses.astuple(other)))


Entries = dict[str, ExerciseProgress]  # By exercise id.


class ProgressStore:
    """Progress that lasts as long as this object. `notices` are for the learner."""

    def __init__(self, entries: Entries | None = None, practice: PracticeLog | None = None) -> None:
        self.notices: list[str] = []
        self._entries = entries or {}
        self._practice = PracticeLog() if practice is None else practice

    def read(self) -> Entries:
        return self._entries

    @contextlib.contextmanager
    def editing(self, exercise_id: str) -> Iterator[ExerciseProgress]:
        yield self._entries.setdefault(exercise_id, ExerciseProgress())

    def read_practice(self) -> PracticeLog:
        return self._practice

    @contextlib.contextmanager
    def editing_practice(self) -> Iterator[PracticeLog]:
        yield self._practice


class ProgressFile(ProgressStore):
    """A workspace's progress, which several kernels may update at once."""

    def __init__(self, folder: Path) -> None:
        super().__init__()
        self.path = folder / "progress.json"
        self._lock_path = folder / workspace.PRIVATE_FOLDER / "progress.lock"

    def read(self) -> Entries:
        return from_json(self.document())

    def document(self) -> dict[str, Any]:
        """The whole file, with the keys that this release does not use."""
        try:
            document = files.read_versioned(self.path, VERSION)
            from_json(document)
            PracticeLog.from_json(document)
        except FileNotFoundError:
            return to_json({})
        except ValueError as error:
            kept = files.set_aside(self.path)
            self.notices.append(
                tr("{} was damaged ({}), and has been set aside as {}.", self.path.name, error, kept.name)
            )
            return to_json({})
        return document

    @contextlib.contextmanager
    def editing(self, exercise_id: str) -> Iterator[ExerciseProgress]:
        with self.editing_all() as (entries, _):
            yield entries.setdefault(exercise_id, ExerciseProgress())

    def read_practice(self) -> PracticeLog:
        return PracticeLog.from_json(self.document())

    @contextlib.contextmanager
    def editing_practice(self) -> Iterator[PracticeLog]:
        with self.editing_all() as (_, document):
            practice = PracticeLog.from_json(document)
            yield practice
            document.update(practice.to_json())

    @contextlib.contextmanager
    def editing_all(self) -> Iterator[tuple[Entries, dict[str, Any]]]:
        """Gives the entries and the rest of the file, and saves both."""
        from filelock import (
            FileLock,  # Not at the top: the live page imports this module, and lacks filelock.
        )

        with FileLock(self._lock_path, timeout=_LOCK_SECONDS):
            document = self.document()
            entries = from_json(document)
            yield entries, document
            for name, entry in entries.items():
                document["exercises"].setdefault(name, {}).update(dataclasses.asdict(entry))
            files.write_json(self.path, document)


UNSAVED = ProgressStore()  # For a notebook outside any workspace.
_chosen: ProgressStore | None = None


def use(store: ProgressStore) -> None:
    """Keep progress in this store from now on. The live page does, and saves it in the browser."""
    global _chosen
    _chosen = store


def current() -> ProgressStore:
    """Where the running notebook's progress is kept."""
    if _chosen is not None:
        return _chosen
    folder = workspace.enclosing()
    return ProgressFile(folder) if folder else UNSAVED


def to_json(entries: Entries) -> dict[str, Any]:
    exercises = {name: dataclasses.asdict(entry) for name, entry in sorted(entries.items())}
    return {"version": VERSION, "exercises": exercises}


def from_json(data: dict[str, Any]) -> Entries:
    """Raises ValueError if the data is damaged."""
    if not isinstance(data.get("exercises"), dict):
        raise ValueError(tr("it lists no exercises"))
    defaults = dataclasses.asdict(ExerciseProgress())
    entries = {}
    for name, fields in data["exercises"].items():
        if not (name.isprintable() and isinstance(fields, dict)):
            raise ValueError(tr("the entry {!r} is not valid", name))
        values = {key: fields.get(key, default) for key, default in defaults.items()}
        if any(type(value) is not type(defaults[key]) or value < 0 for key, value in values.items()):
            raise ValueError(tr("the entry {!r} is not valid", name))
        entries[name] = ExerciseProgress(**values)
    return entries
