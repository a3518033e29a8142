"""Penalties for large weights. A model adds them to its loss."""

from typing import Any

import tflite_edu as tf
from tflite_edu.locale import tr
from tflite_edu.models.names import keras


@keras("regularizers.Regularizer")
class Regularizer:
    """The base of regularizers. Write `__call__(self, x)`, which gives one number."""

    def __call__(self, x: Any) -> Any:
        return 0.0


@keras("regularizers.L1L2", "regularizers.l1_l2")
class L1L2(Regularizer):
    """`l1 * sum(abs(x)) + l2 * sum(x ** 2)`."""

    def __init__(self, l1: float = 0.0, l2: float = 0.0) -> None:
        if not (l1 >= 0 and l2 >= 0):
            raise ValueError(
                f"Invalid value for a penalty: l1={l1}, l2={l2}\n" + tr("Each must be 0 or more.")
            )
        self.l1, self.l2 = l1, l2

    def __call__(self, x: Any) -> Any:
        return self.l1 * tf.reduce_sum(tf.abs(x)) + self.l2 * tf.reduce_sum(tf.square(x))


@keras("regularizers.L1", "regularizers.l1")
class L1(L1L2):
    """`l1 * sum(abs(x))`, which pushes weights to exactly 0."""

    def __init__(self, l1: float = 0.01) -> None:
        super().__init__(l1=l1)


@keras("regularizers.L2", "regularizers.l2")
class L2(L1L2):
    """`l2 * sum(x ** 2)`, which keeps weights small."""

    def __init__(self, l2: float = 0.01) -> None:
        super().__init__(l2=l2)
