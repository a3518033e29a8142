"""The instructor's own scores. They live in a file that grading reads and never rewrites."""

import difflib
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from pathlib import Path

from tflite_edu.classroom.errors import ClassroomError
from tflite_edu.classroom.intake import tables
from tflite_edu.common import files

COLUMNS = ("student", "exercise", "score", "comment")
TOTAL = "total"


@dataclass(frozen=True)
class Override:
    score: float | None  # None leaves the score alone, and only adds the comment.
    comment: str


def create(path: Path) -> None:
    """An empty sheet, unless the instructor has one."""
    if not path.exists():
        files.write(path, tables.dumps([COLUMNS]))


def read(
    path: Path, students: Collection[str], exercises: Collection[str], notify: Callable[[str], None]
) -> dict[str, dict[str, Override]]:
    """By student, then by exercise id or TOTAL."""
    table = tables.read(path, lambda row, _: {"student", "score"} <= set(map(tables.key, row)), notify)
    if table.rows and not table.header:
        raise ClassroomError(f"{path} needs a first row with the headings {', '.join(COLUMNS)}")
    unknown = [heading for heading in table.header if tables.key(heading) not in (*COLUMNS, "")]
    if unknown and table.column("exercise") is None:  # Misspelt, it would turn each score into a total.
        raise ClassroomError(f"{path} has a column {unknown[0]!r}; the headings are {', '.join(COLUMNS)}")
    places = [table.column(name) for name in COLUMNS]
    names = {student: student for student in students}
    parts = {name: each for each in exercises for name in (each, each.partition(".")[2])}
    found: dict[str, dict[str, Override]] = {}
    for line, row in zip(table.lines, table.rows):
        where = f"{path}, line {line}"
        if any(row[len(table.header) :]):
            raise ClassroomError(f"{where} has more cells than headings; put text with commas in quotes")
        student, exercise, score, comment = ("" if at is None else row[at] for at in places)
        student = _one_of(names, student, f"{where}: no student is named")
        exercise = _one_of({TOTAL: TOTAL} | parts, exercise or TOTAL, f"{where}: no exercise is named")
        value = tables.number(score)
        if score and (value is None or value < 0):
            raise ClassroomError(f"{where}: the score {score!r} is not a number of points, 0 or more")
        override = Override(value, comment)
        if found.setdefault(student, {}).setdefault(exercise, override) != override:
            raise ClassroomError(f"{where} is a second row for {student} and {exercise}; keep one")
    return found


def _one_of(known: Mapping[str, str], given: str, complaint: str) -> str:
    if given in known:
        return known[given]
    alike = {known[name] for name in known if tables.key(name).lstrip("0") == tables.key(given).lstrip("0")}
    if given and len(alike) == 1:
        return alike.pop()
    close = difflib.get_close_matches(given, known, 1)
    raise ClassroomError(f"{complaint} {given!r}" + (f"; did you mean {close[0]!r}?" if close else ""))
