"""A student's grade, and grades.csv."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from tflite_edu.grading.classroom import tables
from tflite_edu.grading.classroom.assignment import Assignment
from tflite_edu.grading.classroom.intake import Submission
from tflite_edu.grading.classroom.marking import Marked
from tflite_edu.grading.classroom.overrides import TOTAL, Override


@dataclass
class Grade:
    """All that is kept of a submission once its feedback is written, so that a large class fits in memory."""

    submission: Submission
    status: str = "missing"  # Or "graded", or "error" for a file that could not be graded.
    reason: str = ""
    file: str = ""
    late: bool = False
    score: float | None = None
    scores: dict[str, float] = field(default_factory=dict)
    outcomes: dict[str, str] = field(default_factory=dict)
    misconceptions: list[tuple[str, str]] = field(default_factory=list)  # An exercise's id, and what it was.
    flags: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    page: str = ""
    resumed: bool = False

    @property
    def student(self) -> str:
        return self.submission.student

    def take(self, marked: Marked, points: Mapping[str, float]) -> None:
        self.status = "graded"
        self.flags += [f"reaches for the solutions: {flag}" for flag in marked.flags]
        for name, mark in marked.marks.items():
            self.scores[name] = points[name] if mark.share == 1 else round(mark.share * points[name], 2)
            self.outcomes[name] = mark.outcome
            self.misconceptions += [(name, text) for text in mark.misconceptions]

    def settle(self, overrides: Mapping[str, Override]) -> None:
        by_hand = {name: each.score for name, each in overrides.items() if each.score is not None}
        if by_hand:
            self.notes.append(f"overridden: {', '.join(by_hand)}")
        total = by_hand.pop(TOTAL, None)
        self.scores |= by_hand
        self.score = round(sum(self.scores.values()), 6) if total is None and self.scores else total


def dumps(assignment: Assignment, grades: Sequence[Grade]) -> bytes:
    exercises = list(assignment.points)
    header = ["student", "status", "score", "max_score", *exercises]
    rows = [[*header, "late", "reason", "flags", "notes", "id", "file"]]
    for grade in grades:
        scores = [grade.score, assignment.max_score, *map(grade.scores.get, exercises)]
        remarks = ["late" * grade.late, grade.reason, "; ".join(grade.flags), "; ".join(grade.notes)]
        rows.append(
            [
                grade.student,
                grade.status,
                *map(tables.spell, scores),
                *remarks,
                grade.submission.id,
                grade.file,
            ]
        )
    return tables.dumps(rows)
