"""Fill in the sheet that the instructor downloaded from Canvas or Moodle. Other cells stay as they are."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path

from tflite_edu.classroom.assignment import Assignment
from tflite_edu.classroom.errors import ClassroomError
from tflite_edu.classroom.intake import roster, tables
from tflite_edu.classroom.intake.submissions import Submission
from tflite_edu.classroom.intake.tables import key
from tflite_edu.classroom.marking.grade import Grade

_CANVAS_ASSIGNMENT = re.compile(r"(.*) \(\d+\)")


class Gradebook:
    """Made before grading starts, so that a sheet which will not do is refused at once."""

    def __init__(
        self, path: Path, assignment: Assignment, column: str | None, notify: Callable[[str], None]
    ) -> None:
        self._table, self._max_score = roster.read_table(path, notify), assignment.max_score
        self._platform = roster.platform_of(self._table)
        if not self._platform:
            raise ClassroomError(
                f"{path} is neither a Canvas gradebook (with the columns Student, ID and Section) "
                "nor a Moodle grading worksheet (with Identifier and Grade)"
            )
        self.people = roster.people_in(self._table)
        if column:
            self._column = self._named(column)
        elif self._platform == "canvas":
            self._column = self._canvas_column(assignment)
        else:
            self._column = self._moodle_column()

    def _titled(self, *titles: str) -> list[int]:
        return [
            at
            for at, heading in enumerate(self._table.header)
            if {key(heading), key(_CANVAS_ASSIGNMENT.sub(r"\1", heading))} & set(map(key, titles))
        ]

    def _refuse(self, problem: str, columns: Sequence[int]) -> ClassroomError:
        choices = ", ".join(repr(self._table.header[at]) for at in columns)
        return ClassroomError(f"{self._table.path}: {problem}; pass --column with one of {choices}")

    def _named(self, column: str) -> int:
        if len(found := self._titled(column)) != 1:
            raise self._refuse(f"no single column is named {column!r}", range(len(self._table.header)))
        return found[0]

    def _canvas_column(self, assignment: Assignment) -> int:
        header = self._table.header
        columns = [at for at, heading in enumerate(header) if _CANVAS_ASSIGNMENT.fullmatch(heading)]
        if len(found := self._titled(assignment.name, assignment.title)) == 1:
            return found[0]
        if not columns:
            raise ClassroomError(
                f"{self._table.path} has no assignment; create it in Canvas and export again"
            )
        if len(columns) > 1 or any(self._has_score(person.row, columns[0]) for person in self.people):
            raise self._refuse(f"it is not clear which column is {assignment.name}", found or columns)
        return columns[0]

    def _has_score(self, row: int, column: int) -> bool:
        return tables.number(self._table.rows[row][column]) is not None

    def _moodle_column(self) -> int:
        if (english := self._table.column("grade")) is not None:
            return english
        if maximum := roster.maximum_column(self._table):
            return maximum - 1
        raise self._refuse("its grade column cannot be told", range(len(self._table.header)))

    def _maximum(self) -> str:
        table = self._table
        if self._platform == "canvas":
            return next((row[self._column] for row in table.rows if "pointspossible" in map(key, row)), "")
        at = table.column("maximum grade") or self._column + 1
        return next((row[at] for row in table.rows if at < len(row) and tables.number(row[at])), "")

    def late(self, submissions: Sequence[Submission]) -> set[str]:
        """Moodle's zip does not say who was late, but an English worksheet does."""
        status = self._table.column("status")
        if self._platform != "moodle" or status is None:
            return set()
        matched = roster.match(self.people, submissions)
        return {
            each.student
            for row, each in matched.items()
            if re.search(r"\blate\b", self._table.rows[row][status])
        }

    def filled(self, grades: Sequence[Grade]) -> tuple[bytes, list[str]]:
        """The sheet, and what the instructor should know about it."""
        by_student = {grade.student: grade for grade in grades}
        matched = roster.match(self.people, [grade.submission for grade in grades])
        maximum = tables.number(self._maximum())
        scale = maximum / self._max_score if maximum and self._max_score else 1
        remarks = [] if scale == 1 else [f"scores are scaled from {self._max_score:g} to {maximum:g}"]
        rows = [list(row) for row in self._table.rows]
        for person in self.people:
            grade = by_student[matched[person.row].student] if person.row in matched else None
            if grade and grade.score is not None:
                score = tables.spell(round(grade.score * scale, 2))
                rows[person.row][self._column] = score.replace(".", ",") if "," in self._maximum() else score
            else:
                why = "could not be graded" if grade and grade.status == "error" else "no submission matches"
                remarks.append(f"not filled in: {person.name} ({why})")
        placed = {each.student for each in matched.values()}
        remarks += [f"no row matches: {grade.student}" for grade in grades if grade.student not in placed]
        return tables.dumps([self._table.header, *rows]), remarks
