"""What a skill is, how its code is run, and tools for writing that code."""

import contextlib
import hashlib
import math
import warnings
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any

import numpy as np

import tflite_edu
from tflite_edu.common.sources import remember_source
from tflite_edu.core.context import overridden
from tflite_edu.widgets import trials
from tflite_edu.widgets.markup import Content

# TensorFlow's ways of refusing. Any other error is a fault in the skill, and must not become an answer.
REFUSALS = (tflite_edu.errors.OpError, ValueError, TypeError, IndexError, RuntimeError)


@contextlib.contextmanager
def engine() -> Iterator[Any]:
    """The latest release on the CPU, whatever release, graph, device or tape the notebook is in."""
    with (
        tflite_edu.release(trials.RELEASE) as tf,
        overridden(listeners=()),
        tf.device("cpu:0"),
        warnings.catch_warnings(action="ignore"),  # A warning could give the answer away.
    ):
        yield tf


class Execution:
    """Code that has run, to its end or to its error."""

    def __init__(self, code: str) -> None:
        self.error: Exception | None = None
        file = f"<question {hashlib.sha256(code.encode()).hexdigest()[:8]}>"
        remember_source(file, code)  # For AutoGraph.
        with engine() as tf:
            self.names: dict[str, Any] = {"tf": tf, "np": np, "__name__": "question"}
            try:
                exec(compile(code, file, "exec"), self.names)
            except REFUSALS as error:
                self.error = error

    @property
    def result(self) -> Any:
        return self.names["result"]

    def shape(self, name: str = "result") -> list[Any]:
        return self.names[name].shape.as_list()

    def array(self, name: str = "result") -> np.ndarray:
        return np.asarray(self.names[name])

    def evaluate(self, expression: str, **replaced: Any) -> Any:
        return eval(expression, self.names | replaced)


@dataclass(frozen=True)
class Draft:
    code: str
    kind: str  # What is asked of `result`.
    work: Callable[[Execution], Content]  # Draws the working, from a run of the code.


@dataclass(frozen=True)
class Skill:
    name: str  # Progress is stored under it.
    title: str  # In English, as is `about`. Whatever shows them calls `tr`.
    about: str
    write: Callable[[Random, int], Draft]  # Given the level, from 1 to 3.


def sizes(rng: Random, rank: int, largest: int = 6) -> list[int]:
    """All different and above 1, so that a wrong axis gives a wrong answer."""
    return rng.sample(range(2, max(largest, rank + 1) + 1), rank)


def numbers(rng: Random, shape: Sequence[int], choices: Sequence[float] = range(1, 10)) -> Any:
    """Nested lists, whose elements all differ if there are enough choices."""
    count = math.prod(shape)
    drawn = rng.sample(choices, count) if count <= len(choices) else rng.choices(choices, k=count)
    return np.reshape(drawn, shape).tolist()


def constant(name: str, values: Any) -> str:
    """An assignment, with each row of a matrix on a line of its own."""
    opening = f"{name} = tf.constant("
    return opening + str(values).replace("], [", "],\n" + " " * len(opening) + " [") + ")"


def lines(*code: str) -> str:
    return "\n".join(filter(None, code))
