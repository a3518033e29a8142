"""The update rules that the optimizers of 1.x and of Keras share. Each gives what to subtract.

A *slot* is a variable in which an optimizer remembers something of the past gradients.
"""

from typing import Any, NamedTuple, Self

from tflite_edu.core.dispatch.converting import convert_to_tensor
from tflite_edu.core.values.tensor import Tensor
from tflite_edu.ops.math import arithmetic, elementary


class Gradient(NamedTuple):
    value: Tensor
    square: Tensor

    @classmethod
    def of(cls, value: Tensor) -> Self:
        return cls(value, value * value)


def blend(average: Any, keep: Any, new: Tensor) -> Tensor:
    """Move a running average towards a new value, and give the result."""
    return convert_to_tensor(average.assign_add((new - average) * (1 - keep)))


def accumulate(total: Any, keep: Any, new: Tensor) -> Tensor:
    """Shrink a running total, add a new value to it, and give the result."""
    return convert_to_tensor(total.assign(total * keep + new))


def momentum(push: Tensor, slot: Any, keep: Any, nesterov: bool) -> Tensor:
    speed = accumulate(slot, keep, push)
    return push + speed * keep if nesterov else speed


def adagrad(gradient: Gradient, rate: Tensor, squares: Any, epsilon: Any) -> Tensor:
    return rate * gradient.value / elementary.sqrt(accumulate(squares, 1, gradient.square) + epsilon)


def rmsprop(gradient: Gradient, rate: Tensor, squares: Any, means: Any, keep: Any, epsilon: Any) -> Tensor:
    """With a slot for `means`, it divides by the gradients' spread and not by their size."""
    power = blend(squares, keep, gradient.square)
    if means is not None:
        power -= blend(means, keep, gradient.value) ** 2
    return rate * gradient.value / elementary.sqrt(power + epsilon)


def adam(
    gradient: Gradient, rate: Tensor, slots: list[Any], betas: list[Any], powers: list[Any], epsilon: Any
) -> Tensor:
    """`powers` are the betas to the power of the step's number. A third slot keeps the largest square."""
    mean, power = blend(slots[0], betas[0], gradient.value), blend(slots[1], betas[1], gradient.square)
    for largest in slots[2:]:
        power = convert_to_tensor(largest.assign(arithmetic.maximum(largest, power)))
    return rate * elementary.sqrt(1 - powers[1]) / (1 - powers[0]) * mean / (elementary.sqrt(power) + epsilon)
