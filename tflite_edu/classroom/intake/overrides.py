"""The instructor's own scores. They live in a file that grading reads and never rewrites."""

from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

from tflite_edu.classroom.errors import ClassroomError
from tflite_edu.classroom.intake import names, tables
from tflite_edu.classroom.intake.names import StudentNames
from tflite_edu.classroom.intake.submissions import Submission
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
    path: Path, students: Sequence[Submission], exercises: Collection[str], notify: Callable[[str], None]
) -> dict[str, dict[str, Override]]:
    """By student, then by exercise id or TOTAL. A member's own row comes before their group's."""
    table = tables.read(path, lambda row, _: {"student", "score"} <= set(map(tables.key, row)), notify)
    if table.rows and not table.header:
        raise ClassroomError(f"{path} needs a first row with the headings {', '.join(COLUMNS)}")
    unknown = [heading for heading in table.header if tables.key(heading) not in (*COLUMNS, "")]
    if unknown and table.column("exercise") is None:  # Misspelt, it would turn each score into a total.
        raise ClassroomError(f"{path} has a column {unknown[0]!r}; the headings are {', '.join(COLUMNS)}")
    owners, parts = StudentNames(students), names.of_exercises([TOTAL, *exercises])
    found: dict[str, dict[str, Override]] = defaultdict(dict)
    for where, (student, exercise, score, comment) in table.records(*COLUMNS):
        student = owners.owner(student, where)
        exercise = parts.find(exercise, where, "exercise") if exercise else TOTAL
        value = tables.number(score)
        if score and (value is None or value < 0):
            raise ClassroomError(f"{where}: the score {score!r} is not a number of points, 0 or more")
        override = Override(value, comment)
        if found[student].setdefault(exercise, override) != override:
            raise ClassroomError(f"{where} is a second row for {student.strip()} and {exercise}; keep one")
    return {own: rows for group, own in map(owners.of, students) if (rows := found[group] | found[own])}
