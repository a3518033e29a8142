"""What every kind of exercise has, and the decorators that mark its mistakes and questions."""

import difflib
import inspect
import math
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

from tflite_edu import locale
from tflite_edu.common.errors import UserError
from tflite_edu.core import releases
from tflite_edu.locale import N_

LATEST = releases.LATEST.name
POINTS = {N_("easy"): 1, N_("medium"): 2, N_("hard"): 3}
ASKS = ("shape", "dtype", "value", "error")

_Part = TypeVar("_Part")


class ExerciseError(UserError):
    """An exercise is written wrongly, or does not exist."""


@dataclass(frozen=True)
class Mistake:
    explanation: str
    function: Callable[..., object]
    credit: float = 0


@dataclass(frozen=True)
class Question:
    asks: str
    function: Callable[[], object]
    release: str | None = None
    mistakes: Mapping[Any, str] = field(default_factory=dict)

    @property
    def explanation(self) -> str:
        return " ".join((self.function.__doc__ or "").split())


def mistake(explanation: str, *, credit: float = 0) -> Callable[[Callable[..., object]], Mistake]:
    """Mark a wrong answer, with what to tell a learner whose answer behaves like it.

    In an assignment, such an answer earns `credit`, which is a share of the points.
    """
    if not isinstance(explanation, str) or not explanation.strip():
        raise ExerciseError('a mistake needs its explanation: @mistake("why this is wrong")')
    if not (is_number(credit) and 0 <= credit < 1):
        raise ExerciseError("a mistake's credit is a share of the points, from 0 to below 1, such as 0.5")
    return lambda function: Mistake(explanation, function, credit)


def is_number(value: object) -> bool:
    return isinstance(value, int | float) and math.isfinite(value)


def question(
    asks: str, *, release: str | None = None, mistakes: Mapping[Any, str] | None = None
) -> Callable[[Callable[[], object]], Question]:
    """Mark code whose "shape", "dtype", "value" or "error" the learner predicts."""
    if asks not in ASKS:
        raise ExerciseError(f'a question asks for one of {", ".join(ASKS)}, as in @question("shape")')
    return lambda function: Question(asks, function, release, mistakes or {})


class Exercise:
    """What all kinds share. An author writes a subclass, and the catalogue makes its one instance."""

    kind = ""
    hints: Sequence[str] = ()
    difficulty = "easy"
    points: float | None = None
    release = LATEST
    engine_only = False

    def __init__(self, set_name: str) -> None:
        cls = type(self)
        self.name = re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "_", cls.__name__).lower()
        self.set_name = set_name
        self.id = f"{set_name}.{self.name}"
        self.title, _, prompt = inspect.cleandoc(cls.__doc__ or "").partition("\n")
        self.prompt = prompt.strip()

        self._need(self.prompt, "its docstring needs a title on the first line, and then the prompt")
        has_hints = self.hints and not isinstance(self.hints, str)
        self._need(has_hints or self.kind == "explain", "it needs a list of hints")
        self._need(self.difficulty in POINTS, f"difficulty must be one of {', '.join(POINTS)}")
        if self.points is None:
            self.points = POINTS[self.difficulty]
        self._need(isinstance(self.points, int | float) and self.points >= 0, "points must be 0 or more")
        self._refuse_unknown_parts()
        for name in {self.release, *(asked.release for asked in self._parts(Question).values())} - {None}:
            self._need(name in releases.RELEASES, f"release must be one of {list(releases.RELEASES)}")

    @property
    def releases(self) -> set[str]:
        return {self.release}

    @property
    def starter_text(self) -> str:
        raise NotImplementedError

    @property
    def needs_a_grader(self) -> bool:
        """Whether it can only be assigned, and not be checked in a chapter."""
        return False

    @property
    def transfers(self) -> bool:
        """Whether the real TensorFlow can run it, with compat.v1 standing in for 1.15."""
        return not self.engine_only and self.releases <= {LATEST, "1.15"}

    def translated(self, text: str) -> str:
        """Its title, its prompt, a hint or an explanation, in the current language."""
        return locale.translated(text, f"exercises/{self.set_name}")

    def _need(self, condition: object, problem: str) -> None:
        if not condition:
            raise ExerciseError(f"{self.id}: {problem}")

    def _parts(self, kind: type[_Part]) -> dict[str, _Part]:
        classes = reversed(type(self).__mro__)
        return {name: part for cls in classes for name, part in vars(cls).items() if isinstance(part, kind)}

    def _refuse_unknown_parts(self) -> None:
        ours = [cls for cls in type(self).__mro__ if cls.__module__.startswith(f"{__package__}.")]
        known = {name for cls in ours for name in [*vars(cls), *inspect.get_annotations(cls)]}
        marked = Question if self.kind == "predict" else Mistake
        for name, part in vars(type(self)).items():
            if not (name in known or name.startswith("_") or isinstance(part, marked)):
                close = difflib.get_close_matches(name, known, 1)
                advice = f"did you mean {close[0]}?" if close else f"does it lack @{marked.__name__.lower()}?"
                self._need(False, f"{name} is not a part of a {ours[0].__name__} exercise; {advice}")
