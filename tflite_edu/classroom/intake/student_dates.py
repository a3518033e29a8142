"""Sheets that give some students a date: their extensions, or the times at which they handed in."""

from collections.abc import Callable, Sequence
from datetime import datetime, timedelta, tzinfo
from pathlib import Path

from tflite_edu.classroom.errors import ClassroomError
from tflite_edu.classroom.intake import dates, tables
from tflite_edu.classroom.intake.names import StudentNames
from tflite_edu.classroom.intake.submissions import Submission

_SURELY_A_SLIP = timedelta(days=28)


def read(
    path: Path,
    column: str,
    students: Sequence[Submission],
    due: datetime | None,
    zone: tzinfo | None,
    notify: Callable[[str], None],
) -> dict[str, datetime | None]:
    """By student. Under `due`, None stands for excused. A member's own row comes before their group's."""
    table = tables.read(path, lambda row, _: {"student", column} <= set(map(tables.key, row)), notify)
    if table.rows and not table.header:
        raise ClassroomError(f"{path}, line {table.lines[0]}: it needs the headings student and {column}")
    names = StudentNames(students)
    found: dict[str, datetime | None] = {}
    for where, (student, text) in table.records("student", column):
        owner = names.owner(student, where)
        try:
            is_excused = column == "due" and tables.says_excused(text)
            moment = None if is_excused else dates.exactly(dates.parse(text), zone)
        except ValueError as error:
            raise ClassroomError(
                f"{where}: {error}" + (", or as excused" if column == "due" else "")
            ) from None
        if moment and column == "due" and due and moment < due:
            problem = f"{where}: {text!r} is read as {dates.spell(moment, zone)}, which is before --due"
            if moment < due - _SURELY_A_SLIP:
                raise ClassroomError(problem)
            notify(f"{problem}. It holds all the same.")
        if found.setdefault(owner, moment) != moment:
            raise ClassroomError(f"{where} is a second row for {owner.strip()}; keep one")
    return {each.student: found[owner] for each in students for owner in names.of(each) if owner in found}
