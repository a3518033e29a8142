"""The instructor's own scores. They live in a file that grading reads and never rewrites."""

import difflib
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from tflite_edu.classroom.errors import ClassroomError
from tflite_edu.classroom.intake import tables
from tflite_edu.classroom.intake.matching import alias_key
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
    places = [table.column(name) for name in COLUMNS]
    owners = _Names(
        [(each.student, each.student) for each in students],
        [(alias, each.student) for each in students for alias in _aliases(each)],
        [(each.group, _group(each)) for each in students if each.group],
        [(file.path.stem, each.student) for each in students for file in each.files[:1]],
    )
    parts = _Names(
        [(TOTAL, TOTAL), *((name, each) for each in exercises for name in (each, each.partition(".")[2]))]
    )
    found: dict[str, dict[str, Override]] = defaultdict(dict)
    for line, row in zip(table.lines, table.rows):
        where = f"{path}, line {line}"
        if any(row[len(table.header) :]):
            raise ClassroomError(f"{where} has more cells than headings; put text with commas in quotes")
        student, exercise, score, comment = ("" if at is None else row[at] for at in places)
        student = owners.find(student, where, "student")
        exercise = parts.find(exercise or TOTAL, where, "exercise")
        value = tables.number(score)
        if score and (value is None or value < 0):
            raise ClassroomError(f"{where}: the score {score!r} is not a number of points, 0 or more")
        override = Override(value, comment)
        if found[student].setdefault(exercise, override) != override:
            raise ClassroomError(f"{where} is a second row for {student.strip()} and {exercise}; keep one")
    return {each.student: rows for each in students if (rows := found[_group(each)] | found[each.student])}


def _group(member: Submission) -> str:
    return f" {member.group}"  # No student's name starts with a space.


def _aliases(submission: Submission) -> list[str]:
    person = submission.person
    on_roster = [person.name, person.id, *person.aliases, *person.spellings] if person else []
    return [submission.name, submission.id, *on_roster]


class _Names:
    """Finds what a name stands for. Each list pairs names with their meanings, and the likeliest is first."""

    def __init__(self, *lists: Iterable[tuple[str, str]]) -> None:
        self._lists = [[pair for pair in each if pair[0]] for each in lists]

    def find(self, given: str, where: str, kind: str) -> str:
        spellings: list[Callable[[str], str]] = [str, alias_key]
        for spelt in spellings:
            wanted = spelt(given)
            for pairs in self._lists if wanted else []:
                meanings = sorted({meaning for name, meaning in pairs if spelt(name) == wanted})
                if len(meanings) > 1:
                    raise ClassroomError(
                        f"{where}: {given!r} could be {' or '.join(map(repr, meanings[:5]))}"
                    )
                if meanings:
                    return meanings[0]
        known = dict(pair for pairs in reversed(self._lists) for pair in pairs)
        close = difflib.get_close_matches(given, known, 1)
        advice = f"; did you mean {known[close[0]].strip()!r}?" if close else ""
        raise ClassroomError(f"{where}: no {kind} is named {given!r}{advice}")
