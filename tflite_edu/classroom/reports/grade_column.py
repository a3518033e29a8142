"""Find the column of an instructor's sheet that is this assignment's."""

import re
from collections.abc import Callable, Sequence

from tflite_edu.classroom.errors import ClassroomError
from tflite_edu.classroom.intake import roster
from tflite_edu.classroom.intake.tables import Table, key

_CANVAS_ASSIGNMENT = re.compile(r"(.*) \(\d+\)")


def named(table: Table, column: str) -> int:
    if len(found := _titled(table, column)) != 1:
        raise _refusal(table, f"no single column is named {column!r}", range(len(table.header)))
    return found[0]


def in_canvas(table: Table, titles: Sequence[str], notify: Callable[[str], None]) -> int:
    if len(found := _titled(table, *titles)) == 1:
        return found[0]
    columns = [at for at, heading in enumerate(table.header) if _CANVAS_ASSIGNMENT.fullmatch(heading)]
    if not columns:
        raise ClassroomError(f"{table.path} has no assignment; create it in Canvas and export again")
    # Such as "HW1: Clipping (8)". Any other lone column may be another assignment's.
    with_subtitle = [
        at for at in columns if key(re.split(r":| [-–] ", table.header[at])[0]) in map(key, titles)
    ]
    if found or len(with_subtitle) != 1:
        raise _refusal(table, f"it is not clear which column, if any, is {titles[0]}", found or columns)
    notify(
        f"The column {table.header[with_subtitle[0]]!r} was taken for {titles[0]}. --column names another."
    )
    return with_subtitle[0]


def in_moodle(table: Table) -> int:
    if (english := table.column("grade")) is not None:
        return english
    if maximum := roster.maximum_column(table):
        return maximum - 1
    raise _refusal(table, "its grade column cannot be told", range(len(table.header)))


def _titled(table: Table, *titles: str) -> list[int]:
    return [
        at
        for at, heading in enumerate(table.header)
        if {key(heading), key(_CANVAS_ASSIGNMENT.sub(r"\1", heading))} & set(map(key, titles))
    ]


def _refusal(table: Table, problem: str, columns: Sequence[int]) -> ClassroomError:
    choices = ", ".join(repr(table.header[at]) for at in columns)
    return ClassroomError(f"{table.path}: {problem}; pass --column with one of {choices}")
