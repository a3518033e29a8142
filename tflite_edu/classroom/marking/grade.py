"""A student's grade: their marks as points, with the instructor's overrides."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from tflite_edu.classroom.intake.overrides import TOTAL, Override
from tflite_edu.classroom.intake.submissions import Submission
from tflite_edu.classroom.marking.marker import MarkedSubmission


@dataclass
class Grade:
    """All that is kept of a submission once its feedback is written, so that a large class fits in memory."""

    submission: Submission
    status: Literal["graded", "missing", "error"] = "missing"  # An error is a file that cannot be graded.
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

    def take(self, marked: MarkedSubmission, points: Mapping[str, float]) -> None:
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
