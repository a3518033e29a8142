"""The classes and decorators that exercises are written with. docs/exercises.md describes them."""

import difflib
import inspect
import math
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

import numpy as np

from tflite_edu import locale
from tflite_edu.common.errors import UserError
from tflite_edu.core import releases
from tflite_edu.grading import source, variants
from tflite_edu.locale import N_

LATEST = releases.LATEST.name
POINTS = {N_("easy"): 1, N_("medium"): 2, N_("hard"): 3}
ASKS = ("shape", "dtype", "value", "error")

Case = dict[str, Any]
_Part = TypeVar("_Part")

_OPERATORS = {"__matmul__": "@", "__abs__": "abs"}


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
    if not (_is_number(credit) and 0 <= credit < 1):
        raise ExerciseError("a mistake's credit is a share of the points, from 0 to below 1, such as 0.5")
    return lambda function: Mistake(explanation, function, credit)


def _is_number(value: object) -> bool:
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

    kind: str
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
        self._need(has_hints or isinstance(self, Explain), "it needs a list of hints")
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
        ours = [cls for cls in type(self).__mro__ if cls.__module__ == __name__]
        known = {name for cls in ours for name in [*vars(cls), *inspect.get_annotations(cls)]}
        marked = Question if isinstance(self, Predict) else Mistake
        for name, part in vars(type(self)).items():
            if not (name in known or name.startswith("_") or isinstance(part, marked)):
                close = difflib.get_close_matches(name, known, 1)
                advice = f"did you mean {close[0]}?" if close else f"does it lack @{marked.__name__.lower()}?"
                self._need(False, f"{name} is not a part of a {ours[0].__name__} exercise; {advice}")


class FunctionExercise(Exercise):
    """An exercise whose answer is a function, which is compared with the solution on generated inputs."""

    inputs: Callable[..., Iterable[Case | tuple[str, Case]]]
    starter: Callable[..., object]
    solution: Callable[..., object]
    accept: Callable[..., str | None] | None = None
    method: Callable[..., str | None] | None = None
    earlier_release: str | None = None
    placeholders: Mapping[str, Sequence[int | None] | None] = {}
    forbid: Sequence[str] = ()
    require: Sequence[str] = ()
    raises: Sequence[str] = ()
    static_shape = False
    tolerance: float | None = None
    groups: Mapping[str, float] = {}

    def __init__(self, set_name: str) -> None:
        super().__init__(set_name)
        cls = type(self)
        for part in ("inputs", "starter", "solution"):
            self._need(inspect.isfunction(getattr(cls, part, None)), f"it needs a function named {part}")
        for part in ("forbid", "require", "raises"):
            self._need(not isinstance(getattr(self, part), str), f"{part} must be a list of names")
        self._need(
            self.earlier_release in (None, *releases.RELEASES),
            f"earlier_release must be one of {list(releases.RELEASES)}",
        )
        weights = list(self.groups.values()) if isinstance(self.groups, Mapping) else [None]
        self._need(
            all(_is_number(weight) and weight >= 0 for weight in weights) and (any(weights) or not weights),
            'groups must give each name a weight of 0 or more, as in {"vectors": 1, "matrices": 2}',
        )
        # The author's functions take no `self`, so they must not become methods.
        self.inputs, self.starter, self.solution = cls.inputs, cls.starter, cls.solution
        self.accept, self.method = cls.accept, cls.method
        self.mistakes: dict[str, Mistake] = self._parts(Mistake)
        self.parameters = list(inspect.signature(self.solution).parameters)
        for function in [self.starter, *(known.function for known in self.mistakes.values())]:
            same = list(inspect.signature(function).parameters) == self.parameters
            self._need(same, f"{function.__name__} and solution must have the same parameters")

    def cases(self, seed: int) -> list[Case]:
        """The inputs for one seed. They depend on nothing else, so another process can make them again."""
        return [case for _, case in self.grouped_cases(seed)]

    def grouped_cases(self, seed: int) -> list[tuple[str, Case]]:
        """Each case with the name of its group, which is empty if there are no groups."""
        cases = [
            each if isinstance(each, tuple) and len(each) == 2 else ("", each)
            for each in self.inputs(np.random.default_rng(seed))
        ]
        self._need(cases, "inputs yields no case")
        self._need(
            {str(group) for group, _ in cases} == (set(self.groups) or {""}),
            'inputs must yield cases for each name in groups, and no others, as in yield "vectors", {...}',
        )
        for _, case in cases:
            self._need(isinstance(case, dict), "inputs must yield dictionaries of arguments")
            missing = [name for name in [*self.parameters, *self.placeholders] if name not in case]
            self._need(not missing, f"inputs gives no {', '.join(missing)}")
        return cases

    def text_of(self, function: Callable[..., object]) -> str:
        """One of the author's functions, as the learner would write it."""
        return source.renamed(function, self.name)

    @property
    def starter_text(self) -> str:
        return self.text_of(self.starter)


class Write(FunctionExercise):
    """Write a function."""

    kind = "write"


class Repair(FunctionExercise):
    """Fix the function that is given as the starter."""

    kind = "repair"


class BuildGraph(FunctionExercise):
    """Build a graph that works whatever is fed to its placeholders."""

    kind = "graph"
    release = "1.15"

    def __init__(self, set_name: str) -> None:
        super().__init__(set_name)
        self._need(self.placeholders or self.release != LATEST, f"in {LATEST} a graph needs placeholders")


class Rebuild(FunctionExercise):
    """Rebuild an op from other ops."""

    kind = "rebuild"

    def __init__(self, set_name: str) -> None:
        super().__init__(set_name)
        self._need(self.forbid, "it needs forbid, the list of shortcuts")


class Predict(Exercise):
    """Say what some code will give. The answer is a dictionary with an entry for each question."""

    kind = "predict"
    pick: int | None = None

    def __init__(self, set_name: str) -> None:
        super().__init__(set_name)
        self.questions: dict[str, Question] = self._parts(Question)
        self._need(self.questions, "it needs at least one @question")
        self._need(
            self.pick is None or (isinstance(self.pick, int) and 0 < self.pick <= len(self.questions)),
            f"pick must be a whole number from 1 to {len(self.questions)}",
        )

    @property
    def needs_a_grader(self) -> bool:
        return bool(self.pick)

    @property
    def labels(self) -> list[str]:
        """The keys under which a learner answers."""
        return [f"q{number + 1}" for number in range(self.pick)] if self.pick else list(self.questions)

    def questions_for(self, student_id: str) -> dict[str, str]:
        """The name of the question that each label stands for."""
        if self.pick:
            return variants.picked(list(self.questions), self.labels, student_id)
        return {name: name for name in self.questions}

    def release_of(self, asked: Question) -> str:
        return asked.release or self.release

    @property
    def releases(self) -> set[str]:
        return {self.release_of(asked) for asked in self.questions.values()}

    @property
    def starter_text(self) -> str:
        entries = [f'    "{name}": ...,  # {asked.asks}\n' for name, asked in self.questions.items()]
        if self.pick:
            entries = [f'    "{variants.KEY}": {variants.VARIABLE},  # Leave this line as it is.\n']
            entries += [f'    "{label}": ...,\n' for label in self.labels]
        return f"{self.name} = {{\n{''.join(entries)}}}"


class Explain(Exercise):
    """Answer in words. A person marks it, with the rubric."""

    kind = "explain"
    rubric: Mapping[str, tuple[float, str]] = {}
    solution = ""

    def __init__(self, set_name: str) -> None:
        super().__init__(set_name)
        items = list(self.rubric.values()) if isinstance(self.rubric, Mapping) else []
        self._need(
            items
            and all(isinstance(name, str) for name in self.rubric)
            and all(isinstance(item, tuple | list) and len(item) == 2 for item in items)
            and all(_is_number(points) and isinstance(text, str) and text.strip() for points, text in items),
            'it needs a rubric of points and words, as in {"axis": (1, "Names the axis that is stretched")}',
        )
        self._need(isinstance(self.solution, str), "its solution must be text")
        self.solution = inspect.cleandoc(self.solution)
        most = sum(points for points, _ in items if points > 0)
        self._need(most, "its rubric needs an item that earns points")
        self._rubric_is_out_of = type(self).points or most
        self._need(most >= self._rubric_is_out_of - 1e-9, f"its rubric adds up to only {most:g} points")
        self.points = most if type(self).points is None else self.points

    @property
    def needs_a_grader(self) -> bool:
        return True

    @property
    def releases(self) -> set[str]:
        return set()

    @property
    def starter_text(self) -> str:
        return "*Write your answer here.*"

    @property
    def scaled_rubric(self) -> dict[str, tuple[float, str]]:
        """For the points that an assignment gives it."""
        scale = (self.points or 0) / self._rubric_is_out_of
        return {name: (round(points * scale, 6), text) for name, (points, text) in self.rubric.items()}


def spelt(names: Sequence[str]) -> Sequence[str]:
    """Those of `forbid` or `require` that a learner would type. The rest are op types and operators."""
    typed = dict.fromkeys(_OPERATORS.get(name, name) for name in names)
    return [name for name in typed if not name[0].isupper() and not name.startswith("__")] or names
