"""The kinds of exercise whose answer is a function."""

import inspect
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from tflite_edu.core import releases
from tflite_edu.grading import source
from tflite_edu.grading.format.exercise import LATEST, Exercise, Mistake, is_number

Case = dict[str, Any]

_OPERATORS = {"__matmul__": "@", "__abs__": "abs"}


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
            all(is_number(weight) and weight >= 0 for weight in weights) and (any(weights) or not weights),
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


def spelt(names: Sequence[str]) -> Sequence[str]:
    """Those of `forbid` or `require` that a learner would type. The rest are op types and operators."""
    typed = dict.fromkeys(_OPERATORS.get(name, name) for name in names)
    return [name for name in typed if not name[0].isupper() and not name.startswith("__")] or names
