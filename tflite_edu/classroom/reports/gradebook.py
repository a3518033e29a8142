"""Fill in the sheet that the instructor downloaded from Canvas or Moodle. Other cells stay as they are."""

import re
from collections.abc import Callable, Sequence
from datetime import datetime
from pathlib import Path

from tflite_edu.classroom.errors import ClassroomError
from tflite_edu.classroom.intake import matching, roster, tables, worksheet
from tflite_edu.classroom.intake.submissions import Submission
from tflite_edu.classroom.intake.tables import key
from tflite_edu.classroom.marking.grade import Grade
from tflite_edu.classroom.reports import grade_column
from tflite_edu.common.words import listed

# Under "Grade can be changed", in the commonest of Moodle's languages.
_NO = re.compile(r"no|nein|non|não|nee|nej|nei|nie|ne|ei|hayır|нет|ні|否|いいえ|아니오|아니요", re.IGNORECASE)
_NO_SCORE = {
    "missing": "no submission matches",
    "error": "could not be graded",
    "excused": "excused; exclude the grade in Moodle's gradebook",
}


class Gradebook:
    """Made before grading starts, so that a sheet which will not do is refused at once."""

    def __init__(
        self,
        path: Path,
        titles: Sequence[str],
        max_score: float,
        column: str | None,
        notify: Callable[[str], None],
    ) -> None:
        """`titles` are those that its column may have."""
        self._table, self._max_score = roster.read_table(path, notify, verbatim=True), max_score
        self._platform = roster.platform_of(self._table)
        if not self._platform:
            raise ClassroomError(
                f"{path} is neither a Canvas gradebook (with the columns Student, ID and Section) "
                "nor a Moodle grading worksheet (with Identifier and Grade)"
            )
        self.people = roster.people_in(self._table)
        if column:
            self._column = grade_column.named(self._table, column)
        elif self._platform == "canvas":
            self._column = grade_column.in_canvas(self._table, titles, notify)
        else:
            self._column = grade_column.in_moodle(self._table)

    def _maximum(self) -> str:
        table = self._table
        if self._platform == "canvas":
            return next((row[self._column] for row in table.rows if "pointspossible" in map(key, row)), "")
        at = table.column("maximum grade") or self._column + 1
        return next((row[at] for row in table.rows if at < len(row) and tables.number(row[at])), "")

    def stamped(self, sent: list[Submission]) -> list[Submission]:
        """Moodle's zip does not say when a file was handed in, but its worksheet does."""
        return worksheet.stamped(sent, self._table) if self._platform == "moodle" else sent

    def extensions(self, students: Sequence[Submission]) -> dict[str, datetime]:
        return worksheet.extensions(students, self._table) if self._platform == "moodle" else {}

    def excused(self, students: Sequence[Submission]) -> set[str]:
        matched = matching.match(self.people, students)
        cells = {each.student: self._table.rows[row][self._column] for row, each in matched.items()}
        return {student for student, cell in cells.items() if tables.says_excused(cell)}

    def filled(self, grades: Sequence[Grade]) -> tuple[bytes, list[str]]:
        """The sheet, and what the instructor should know about it."""
        header, *rows = [list(row) for row in self._table.written]
        if self._platform == "moodle" and roster.scale_column(self._table) is not None:
            remark = (
                "nothing is filled in: the assignment is graded on a scale, and Moodle would drop a number"
            )
            return tables.dumps_verbatim([header, *rows]), [remark]
        by_student = {grade.student: grade for grade in grades}
        matched = matching.match(self.people, [grade.submission for grade in grades])
        scale, remarks = self._scale()
        decimal_mark = "," if "," in self._maximum() else "."
        for person in self.people:
            grade = by_student[matched[person.row].student] if person.row in matched else None
            present = self._table.rows[person.row][self._column]
            if grade and grade.status == "excused" and self._platform == "canvas":
                rows[person.row][self._column] = "EX"
                if present and not tables.says_excused(present):
                    remarks.append(f"replaced: {person.name} had {present[:20]}, and is now excused")
                continue
            if grade and grade.status == "pending":
                continue
            if obstacle := self._obstacle(person.row, grade):
                remarks.append(f"not filled in: {person.name} ({obstacle})")
                continue
            assert grade is not None and grade.score is not None
            score = round(grade.score * scale, 2)
            if tables.number(present) != score:
                rows[person.row][self._column] = tables.spell(score).replace(".", decimal_mark)
                if tables.number(present) is not None:
                    remarks.append(
                        f"replaced: {person.name} had {present}, and now has {tables.spell(score)}"
                    )
        if pending := [grade.student for grade in grades if grade.status == "pending"]:
            remarks.append(f"not filled in, as they are pending: {listed(pending)}")
        placed = {each.student for each in matched.values()}
        remarks += [f"no row matches: {grade.student}" for grade in grades if grade.student not in placed]
        if any(grade.submission.platform == "anonymous" and grade.student not in placed for grade in grades):
            remarks.append(
                "anonymous ids are not in the sheet; post the grades in Canvas, and download again"
            )
        return tables.dumps_verbatim([header, *rows]), remarks

    def _scale(self) -> tuple[float, list[str]]:
        if not (maximum := tables.number(self._maximum())):
            return 1, [f"the sheet gives no maximum, so scores are out of {self._max_score:g}"]
        if not self._max_score or maximum == self._max_score:
            return 1, []
        return maximum / self._max_score, [f"scores are scaled from {self._max_score:g} to {maximum:g}"]

    def _obstacle(self, number: int, grade: Grade | None) -> str:
        """Why this row's cell must stay as it is."""
        row = self._table.rows[number]
        present = row[self._column]
        if key(present) and tables.number(present) is None:
            return "excused" if tables.says_excused(present) else f"the cell holds {present[:20]!r}"
        if grade is None or grade.score is None:
            return _NO_SCORE[grade.status if grade else "missing"]
        if grade.is_withheld:
            return f"an override is too high, and gives {tables.spell(grade.score)} of {self._max_score:g}"
        if self._platform == "moodle":
            at = self._table.column("grade can be changed") or self._column + 2
            if at < len(row) and _NO.fullmatch(row[at]):
                return "the grade is locked in Moodle"
        return ""
