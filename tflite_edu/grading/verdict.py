"""The result of judging one answer."""

from dataclasses import dataclass
from typing import Any, Literal

from tflite_edu.common.words import sentences
from tflite_edu.grading.compare import Difference
from tflite_edu.grading.conduct import Shape
from tflite_edu.grading.outcomes import Outcome
from tflite_edu.grading.partial_credit import Credit
from tflite_edu.locale import tr

Status = Literal["passed", "wrong", "raised", "nothing", "starter", "missing", "unreadable"]


@dataclass(frozen=True)
class Misconception:
    name: str  # A known mistake's function, or a general one such as "wrong-axis". Stable, for counting.
    explanation: str
    quotes_the_answer: bool = False  # Or its inputs, which may be secret.
    is_a_guess: bool = False
    final: bool = False  # It names the cause, so there is no need to look for a repair.
    outline: str = ""  # If it quotes the answer, words that are the same for everyone, for a class's report.

    @property
    def text(self) -> str:
        if self.is_a_guess:
            return sentences(tr("This is only a guess at the cause."), self.explanation)
        return self.explanation


@dataclass(frozen=True)
class Breach:
    """A rule about how to reach the result, which the answer broke."""

    text: str
    is_of_method: bool = False  # The exercise's `method` says so.


@dataclass(frozen=True)
class Comparison:
    """One input, what the solution and the answer did with it, and how they differ."""

    inputs: dict[str, Any]
    expected: Outcome
    actual: Outcome
    difference: Difference | None


@dataclass(frozen=True)
class ShapeStep:
    line: str
    op: str
    inputs: tuple[Shape, ...]
    result: Shape


@dataclass(frozen=True)
class Evidence:
    """The input on which the answer failed. Leave it out of feedback if the inputs are secret."""

    inputs: dict[str, object]
    expected: Outcome
    actual: Outcome
    tolerance: float | None = None
    one_of_many: bool = False  # The expected result is only an example.
    steps: tuple[ShapeStep, ...] = ()  # The last one has a shape that the solution never has.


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
    credit: Credit = Credit()
    variant: str = ""  # The id by which a prediction's questions were picked.
    lacks_id: bool = False  # So the answers cannot be judged.

    @property
    def passed(self) -> bool:
        return self.status == "passed"

    @property
    def attempted(self) -> bool:
        return self.status not in ("starter", "missing")
