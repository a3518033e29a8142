"""The output folder's record: whose it is, how it was graded, and what was handed in."""

import contextlib
import copy
import dataclasses
import shutil
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import filelock

from tflite_edu.classroom.assignment import Assignment
from tflite_edu.classroom.errors import ClassroomError
from tflite_edu.classroom.history.previous import PreviousGrades
from tflite_edu.classroom.intake.layout import Folders
from tflite_edu.classroom.marking import journal
from tflite_edu.common import files

VERSION = 2
_ADDED_IN_2: dict[str, Any] = {"last_run": {}, "exercises": [], "times": {}}
_FILE = Path(journal.FOLDER, "class.json")


@dataclass
class GradingRecord:
    assignment: dict[str, Any] = field(default_factory=dict)  # Empty until a run has been recorded.
    options: dict[str, Any] = field(default_factory=dict)
    folders: dict[str, Folders] = field(default_factory=dict)  # --folders, by the submissions' path.
    submissions: list[dict[str, Any]] = field(default_factory=list)
    late: dict[str, str] = field(default_factory=dict)  # Students' late files, where no date was recorded.
    work: dict[str, str] = field(default_factory=dict)  # A digest of what each student was graded on.
    overrides: dict[str, dict[str, Any]] = field(default_factory=dict)  # How things stood as each was set.
    last_run: dict[str, Any] = field(default_factory=dict)  # What `regrade` needs to repeat it.
    exercises: list[str] = field(default_factory=list)  # All that it has had, with the dropped ones.
    times: dict[str, list[str]] = field(default_factory=dict)  # Each row of --times, and the work it dated.

    def save(self, out: Path) -> None:
        files.write_json(out / _FILE, {"version": VERSION, **vars(self)})


def read(out: Path) -> GradingRecord | None:
    """None for a folder that has not been graded, or only by the first release."""
    try:
        data = copy.deepcopy(_ADDED_IN_2) | files.read_versioned(out / _FILE, VERSION, older=[1])
        if not {"name", "seed", "exercises"} <= set(data["assignment"]):
            raise ValueError("it does not name its assignment")
        return GradingRecord(**{each.name: data[each.name] for each in dataclasses.fields(GradingRecord)})
    except FileNotFoundError:
        return None
    except (ValueError, KeyError, TypeError) as error:
        raise ClassroomError(
            f"{out / _FILE} is damaged ({error}). Delete it, and grade the whole class with all your options"
        ) from None


def load(out: Path, assignment: Assignment, previous: PreviousGrades) -> GradingRecord:
    """Refuses the folder of another assignment, whose overrides and grades are not this one's."""
    if record := read(out):
        theirs, is_ours = record.assignment["name"], _is_same(record.assignment, identity(assignment))
    else:
        record, theirs = GradingRecord(late=previous.late), previous.title or "another assignment"
        is_ours = previous.may_be_of(assignment)
    record.exercises = sorted({*record.exercises, *previous.exercises, *assignment.points})
    if not is_ours:
        other = (
            f"an earlier {theirs}, with another seed or other exercises"
            if theirs == assignment.name
            else theirs
        )
        raise ClassroomError(f"{out} holds the grades and overrides of {other}; choose another --out")
    return record


def identity(assignment: Assignment) -> dict[str, Any]:
    return {"name": assignment.name, "seed": assignment.fingerprint, "exercises": list(assignment.points)}


def _is_same(first: dict[str, Any], second: dict[str, Any]) -> bool:
    """`assign --force` keeps the seed, and may add or drop exercises. A copy of its folder has a new name."""
    overlaps = bool(set(first["exercises"]) & set(second["exercises"]))
    return overlaps and (first["seed"], first["name"]) == (second["seed"], second["name"])


@contextlib.contextmanager
def locked(out: Path) -> Iterator[None]:
    """Keep a second run out of the folder. One that was made only for the lock is removed again."""
    is_new = not out.exists()
    lock = filelock.FileLock(out / journal.FOLDER / "lock", timeout=0)
    try:
        lock.acquire()
    except filelock.Timeout:
        raise ClassroomError(
            f"another `grade` is writing to {out}; run this again when it has ended"
        ) from None
    try:
        yield
    finally:
        lock.release()
        if is_new and {path.name for path in out.rglob("*")} <= {journal.FOLDER, "lock"}:
            shutil.rmtree(out, ignore_errors=True)
