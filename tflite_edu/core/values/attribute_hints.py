"""Attributes that people expect a tensor to have. Asking for one fails, and says what to write instead."""

from collections.abc import Callable
from functools import partial
from typing import Any, NoReturn

from tflite_edu.core import habits
from tflite_edu.core.context import state
from tflite_edu.locale import N_, tr

NO_VALUE_YET = N_(
    "It has no value until its graph runs. In a tf.function, return it or tf.print it. In 1.x, use sess.run."
)
NEVER_CHANGES = N_(
    "A tensor never changes; only a tf.Variable can. After v = v + 1, v is a tensor. A part of a "
    "variable, v[i], has only `assign`."
)


class Absent:
    """It has no `__set__`, so one object can still be given the attribute, as a variable's slice is."""

    def __init__(
        self, advice: Callable[[], str], phrase: str = "'{kind}' object has no attribute '{name}'"
    ) -> None:
        self.advice = advice  # Called late, when the language is known.
        self.phrase = phrase

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, tensor: Any, owner: type) -> NoReturn:
        kind = owner.__name__ if state.runtime.release.is_v2 else "Tensor"
        raise AttributeError(f"{self.phrase.format(kind=kind, name=self.name)}\n{self.advice()}")


def absent(advice: str) -> Any:
    return Absent(partial(tr, advice))


def add_habits(owner: type) -> None:
    """Let a class answer NumPy's and PyTorch's attributes with TensorFlow's spelling."""
    for name, ours in habits.ATTRIBUTES.items():
        hint = Absent(partial(habits.spelling, ours))
        hint.name = name
        setattr(owner, name, hint)


def only_in_graphs() -> Any:
    return Absent(
        lambda: tr(
            "An eager tensor is only a value. Tensors made in `with tf.Graph().as_default():` have one."
        ),
        "Tensor.{name} is undefined when eager execution is enabled.",
    )
