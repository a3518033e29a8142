"""The grades as the last run left them."""

import contextlib
import html
import re
from pathlib import Path

from tflite_edu.classroom.assignment import Assignment
from tflite_edu.classroom.errors import ClassroomError
from tflite_edu.classroom.intake import tables
from tflite_edu.classroom.marking.grade import Grade
from tflite_edu.classroom.marking.marks import MarkedSubmission


class PreviousGrades:
    """Read from grades.csv and report.html, which every release has written."""

    def __init__(self, out: Path) -> None:
        self.rows: dict[str, dict[str, str]] = {}
        self.title = ""
        self._feedback = out / "feedback"
        self.exercises: set[str] = set()
        with contextlib.suppress(FileNotFoundError, ClassroomError):
            table = tables.read(
                out / "grades.csv", lambda row, _: {"student", "file"} <= set(row), lambda _: None
            )
            rows = [dict(zip(table.header, row)) for row in table.rows if table.header]
            self.rows = {row["student"]: row for row in rows}
            self.exercises = {heading for heading in table.header if "." in heading}
        with contextlib.suppress(FileNotFoundError):
            page = (out / "report.html").read_text("utf-8", "replace")
            if title := re.search(r"<title>(.*): class report</title>", page):
                self.title = html.unescape(title[1])

    @property
    def late(self) -> dict[str, str]:
        return {student: row["file"] for student, row in self.rows.items() if row.get("late")}

    @property
    def files(self) -> dict[str, str]:
        return {student: row["file"] for student, row in self.rows.items() if row["file"]}

    def may_be_of(self, assignment: Assignment) -> bool:
        overlaps = not self.exercises or bool(self.exercises & set(assignment.points))
        return overlaps and self.title in ("", assignment.title, assignment.name)

    def scores(self, student: str) -> dict[str, float]:
        """By exercise."""
        numbers = {name: tables.number(self.rows.get(student, {}).get(name, "")) for name in self.exercises}
        return {name: number for name, number in numbers.items() if number is not None}

    def graded_other_work(self, grade: Grade, marked: MarkedSubmission | None) -> bool:
        """By the file's name, and by the answers that the student's last feedback page shows."""
        if grade.student not in self.rows:
            return False
        answers = []
        with contextlib.suppress(FileNotFoundError):
            page = (self._feedback / grade.page).read_text("utf-8", "replace")
            answers = re.findall(r"Your answer</summary><pre>(.*?)</pre>", page, re.DOTALL)
        present = {mark.answer.strip() for mark in marked.marks.values()} if marked else set()
        is_edited = any(html.unescape(answer).strip() not in present for answer in answers)
        return is_edited or self.rows[grade.student]["file"] != grade.file


def changed_parts(before: dict[str, float], now: dict[str, float]) -> str:
    pairs = {name: (tables.spell(before[name]), tables.spell(now[name])) for name in now if name in before}
    return ", ".join(
        f"{name.partition('.')[2]} {old} to {new}" for name, (old, new) in pairs.items() if old != new
    )
