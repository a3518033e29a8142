"""A student's grade: their marks as points, with the instructor's overrides."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from tflite_edu.classroom.intake.overrides import TOTAL, Override
from tflite_edu.classroom.intake.submissions import Submission
from tflite_edu.classroom.intake.tables import spell
from tflite_edu.classroom.marking.marks import MarkedSubmission


@dataclass
class Grade:
    """All that is kept of a submission once its feedback is written, so that a large class fits in memory."""

    submission: Submission
    status: Literal["graded", "missing", "error"] = "missing"  # An error is work that could not be graded.
    reason: str = ""
    is_machines_fault: bool = False
    file: str = ""
    work: str = ""  # A digest of the code that was graded.
    late: bool = False
    score: float | None = None
    is_withheld: bool = False  # From the upload.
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
        self.flags += marked.flags
        for name, mark in marked.marks.items():
            self.scores[name] = points[name] if mark.share == 1 else round(mark.share * points[name], 2)
            self.outcomes[name] = mark.outcome
            self.misconceptions += [(name, text) for text in mark.misconceptions]

    def settle(
        self, overrides: Mapping[str, Override], points: Mapping[str, float], extra_credit: bool
    ) -> None:
        by_hand = {name: each.score for name, each in overrides.items() if each.score is not None}
        if by_hand:
            self.notes.append(f"overridden: {', '.join(by_hand)}")
        most = {**points, TOTAL: round(sum(points.values()), 6)}
        for name, score in by_hand.items():
            if score > most[name] and not extra_credit:
                self.is_withheld = True
                self.flags.append(
                    f"the override gives {spell(score)} for {name.rpartition('.')[2]}, which is worth "
                    f"{spell(most[name])}, so the score is not for upload; correct it, or pass --extra-credit"
                )
        self.score = by_hand.pop(TOTAL, None)
        self.scores |= by_hand
        is_whole = len(self.scores) == len(points)
        if self.score is None and self.scores and (is_whole or not self.is_machines_fault):
            self.score = round(sum(self.scores.values()), 6)
            if not is_whole:
                self.flags.append("the exercises without an override count as 0")
