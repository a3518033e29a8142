"""Layers that make one tensor of a list of them."""

import operator
from functools import reduce
from typing import Any

import tflite_edu as tf
from tflite_edu.locale import tr
from tflite_edu.models.layer import Layer
from tflite_edu.models.names import keras


class _Merge(Layer):
    def _check(self, inputs: Any) -> None:
        if not isinstance(inputs, list | tuple):
            raise ValueError(
                "A merge layer should be called on a list of inputs.\n"
                + tr("Write {}()([a, b]).", type(self).__name__)
            )


@keras("layers.Add")
class Add(_Merge):
    """The sum of a list of tensors, as for a skip connection."""

    def call(self, inputs: Any) -> Any:
        return reduce(operator.add, inputs)


@keras("layers.Multiply")
class Multiply(_Merge):
    """The elementwise product of a list of tensors."""

    def call(self, inputs: Any) -> Any:
        return reduce(operator.mul, inputs)


@keras("layers.Concatenate")
class Concatenate(_Merge):
    """Joins a list of tensors along an axis, by default the last."""

    def __init__(self, axis: int = -1, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.axis = axis

    def call(self, inputs: Any) -> Any:
        return tf.concat(inputs, self.axis)


@keras("layers.add")
def add(inputs: Any, **kwargs: Any) -> Any:
    """Short for `Add()(inputs)`.

    >>> print(tf.keras.layers.add([tf.ones([1, 2]), tf.ones([1, 2])]).numpy())
    [[2. 2.]]
    """
    return Add(**kwargs)(inputs)


@keras("layers.concatenate")
def concatenate(inputs: Any, axis: int = -1, **kwargs: Any) -> Any:
    """Short for `Concatenate(axis)(inputs)`.

    >>> tf.keras.layers.concatenate([tf.keras.Input([2]), tf.keras.Input([3])]).shape
    (None, 5)
    """
    return Concatenate(axis, **kwargs)(inputs)
