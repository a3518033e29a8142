"""The result of judging one answer."""

from dataclasses import dataclass
from typing import Literal

from tflite_edu.grading.outcomes import Outcome

Status = Literal["passed", "wrong", "raised", "nothing", "starter", "missing", "unreadable"]


@dataclass(frozen=True)
class Misconception:
    name: str  # A known mistake's function, or a general one such as "wrong-axis". Stable, for counting.
    explanation: str


@dataclass(frozen=True)
class Evidence:
    """The input on which the answer failed. Leave it out of feedback if the inputs are secret."""

    inputs: dict[str, object]
    expected: Outcome
    actual: Outcome
    tolerance: float | None = None
    one_of_many: bool = False  # The expected result is only an example.


@dataclass(frozen=True)
class JudgedPrediction:
    """How one question of a prediction was answered."""

    question: str
    given: object
    status: Literal["right", "wrong", "blank"]
    comment: str


@dataclass(frozen=True)
class Verdict:
    status: Status
    summary: str
    misconception: Misconception | None = None
    evidence: Evidence | None = None
    marks: tuple[JudgedPrediction, ...] = ()

    @property
    def passed(self) -> bool:
        return self.status == "passed"

    @property
    def attempted(self) -> bool:
        return self.status not in ("starter", "missing")
