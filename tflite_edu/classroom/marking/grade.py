"""A student's grade, and what it rests on."""

from dataclasses import dataclass, field
from typing import Literal

from tflite_edu.classroom.byhand.handmarks import HandMark
from tflite_edu.classroom.intake.submissions import Submission
from tflite_edu.classroom.marking.lateness import Lateness
from tflite_edu.classroom.marking.marks import MarkedSubmission

# An error is work that could not be graded, and pending work waits for a person.
Status = Literal["graded", "missing", "error", "pending", "excused"]
EXCUSED_IN_SHEET = "excused in the gradebook"


@dataclass
class Grade:
    """All that is kept of a submission once its feedback is written, so that a large class fits in memory.

    Its dictionaries go by exercise id.
    """

    submission: Submission
    status: Status = "missing"
    reason: str = ""
    is_machines_fault: bool = False
    file: str = ""
    work: str = ""  # A digest of what was graded.
    lateness: Lateness = Lateness()
    score: float | None = None
    before_penalty: float | None = None
    is_withheld: bool = False  # From the upload.
    scores: dict[str, float] = field(default_factory=dict)
    pending: list[str] = field(default_factory=list)
    shares: dict[str, float] = field(default_factory=dict)  # Of the points, as the code alone earns them.
    outcomes: dict[str, str] = field(default_factory=dict)
    summaries: dict[str, str] = field(default_factory=dict)
    answers: dict[str, str] = field(default_factory=dict)  # As a marker reads them.
    variants: dict[str, str] = field(default_factory=dict)  # The ids that picked their questions.
    hand_marks: dict[str, HandMark] = field(default_factory=dict)
    misconceptions: list[tuple[str, str]] = field(default_factory=list)  # An exercise's id, and what it was.
    flags: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    page: str = ""
    resumed: bool = False

    @property
    def student(self) -> str:
        return self.submission.student

    def excuse(self) -> None:
        self.status, self.reason, self.pending, self.lateness = "excused", "", [], Lateness()
        self.score, self.before_penalty, self.is_withheld, self.is_machines_fault = None, None, False, False

    def take(self, marked: MarkedSubmission) -> None:
        self.status = "graded"
        self.flags += marked.flags
        for name, mark in marked.marks.items():
            self.shares[name], self.outcomes[name] = mark.share, mark.outcome
            self.summaries[name] = mark.summary
            self.misconceptions += [(name, text) for text in mark.misconceptions]
            if mark.variant:
                self.variants[name] = mark.variant
