"""Write grades.csv."""

from collections.abc import Sequence

from tflite_edu.classroom.assignment import Assignment
from tflite_edu.classroom.intake import tables
from tflite_edu.classroom.intake.overrides import TOTAL
from tflite_edu.classroom.marking.grade import Grade

PENDING = "pending"


def cell(grade: Grade, name: str) -> str:
    """An exercise's score or the TOTAL, or the word that stands in for it."""
    if name == TOTAL:
        return grade.status if grade.status in (PENDING, "excused") else tables.spell(grade.score)
    return PENDING if name in grade.pending else tables.spell(grade.scores.get(name))


def differ(first: str, second: str) -> bool:
    """A spreadsheet may have saved 0.5 as 0,50."""
    return len({tables.spell(tables.number(each)) or each for each in (first, second)}) > 1


def dumps(assignment: Assignment, grades: Sequence[Grade], has_dates: bool) -> bytes:
    exercises = list(assignment.points)
    header = ["student", "status", "score", "max_score", *exercises]
    header += ["late", "reason", "flags", "notes", "id", "file"]
    rows = [header + (["hours_late", "score_before_penalty"] if has_dates else [])]
    for grade in grades:
        row = [grade.student, grade.status, tables.spell(grade.score), tables.spell(assignment.max_score)]
        row += [cell(grade, name) for name in exercises]
        row += ["late" if grade.lateness.is_late else "", grade.reason]
        row += ["; ".join(grade.flags), "; ".join(grade.notes), grade.submission.id, grade.file]
        if has_dates:
            row += [tables.spell(grade.lateness.rounded_hours), tables.spell(grade.before_penalty)]
        rows.append(row)
    return tables.dumps(rows)
