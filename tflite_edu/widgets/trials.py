"""Try an op on sample tensors, or on their shapes alone where they are too large to draw."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from types import ModuleType

import numpy as np

from tflite_edu import Tensor
from tflite_edu.widgets.grids import drawable

RELEASE = "2.21"


@dataclass
class SampleRun:
    inputs: list[np.ndarray] = field(default_factory=list)  # Empty if they are too large to draw.
    result: np.ndarray | None = None  # None if it is too large to draw, or the op refused.
    shape: list[int] = field(default_factory=list)  # The result's.
    error: Exception | None = None


def positions(tf: ModuleType, shape: Sequence[int], operand: int = 0) -> Tensor:
    """Each element is its own place in the flat order, so whatever moves it shows where elements go."""
    return tf.reshape(tf.range(math.prod(shape)), shape)


def digits(tf: ModuleType, shape: Sequence[int], operand: int = 0) -> Tensor:
    """Numbers from 1 to 9, easy to add in the head, and shuffled so that the largest is not the last."""
    return tf.cast((positions(tf, shape) * (7 - 3 * operand) + 2 - operand) % 9 + 1, tf.float32)


def attempt(
    tf: ModuleType,
    function: Callable[..., Tensor],
    *shapes: Sequence[int],
    sample: Callable[..., Tensor] = digits,
) -> SampleRun:
    run = SampleRun()
    try:
        if all(map(drawable, shapes)):
            inputs = [sample(tf, shape, operand) for operand, shape in enumerate(shapes)]
            run.inputs = [np.asarray(each) for each in inputs]
            result = function(*inputs)
            run.result = np.asarray(result) if drawable(result.shape.as_list()) else None
        else:
            with tf.Graph().as_default():  # Placeholders hold no data, so any size will do.
                result = function(*(tf.compat.v1.placeholder(tf.float32, shape) for shape in shapes))
        run.shape = result.shape.as_list()
    except (tf.errors.OpError, ValueError) as error:
        run.error = error
    return run
