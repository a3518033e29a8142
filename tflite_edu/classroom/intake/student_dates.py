"""Sheets that give some students a date: their extensions, or the times at which they handed in."""

import contextlib
from collections.abc import Callable, Sequence
from datetime import datetime, timedelta, tzinfo
from pathlib import Path

from tflite_edu.classroom.errors import ClassroomError
from tflite_edu.classroom.intake import dates, roster, tables
from tflite_edu.classroom.intake.names import StudentNames
from tflite_edu.classroom.intake.submissions import Submission

_SURELY_A_SLIP = timedelta(days=28)
_HEADINGS = {"due": ("due", "截止时间", "截止日期"), "submitted": ("submitted", "提交时间")}


def read(
    path: Path,
    column: str,
    students: Sequence[Submission],
    due: datetime | None,
    zone: tzinfo | None,
    notify: Callable[[str], None],
) -> dict[str, datetime | None]:
    """By student. Under `due`, None stands for excused. A member's own row comes before their group's."""

    def is_header(row: list[str], _: list[str]) -> bool:
        headings = set(map(tables.key, row))
        return all(
            headings & set(map(tables.key, each)) for each in (roster.NAMING_COLUMNS, _HEADINGS[column])
        )

    table = tables.read(path, is_header, notify)
    if table.rows and not table.header:
        raise ClassroomError(f"{path}, line {table.lines[0]}: it needs the headings student and {column}")
    if not table.header:  # As a failed export leaves it.
        notify(f"{path} is empty, so it changes nobody's date.")
    names = StudentNames(students)
    found: dict[str, datetime | None] = {}
    naming = roster.NAMING_COLUMNS if table.column("student") is None else ["student"]
    heading = next((each for each in _HEADINGS[column] if table.column(each) is not None), column)
    for where, (text, *cells) in table.records(heading, *naming):
        owner = _owner(names, list(filter(None, cells)) or [""], where)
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


def _owner(names: StudentNames, cells: Sequence[str], where: str) -> str:
    """By the first cell. Another may fit nobody, or namesakes, but must not be another student's."""
    owner = names.owner(cells[0], where)
    for cell in cells[1:]:
        other = owner
        with contextlib.suppress(ClassroomError):
            other = names.owner(cell, where)
        if other != owner and not names.is_group(other):
            raise ClassroomError(f"{where}: {cells[0]!r} and {cell!r} are different students")
    return owner
