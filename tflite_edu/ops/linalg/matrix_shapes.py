"""The shape rules that linear algebra shares."""

from typing import Any

from tflite_edu.core.values import dims
from tflite_edu.core.values.dims import Dims


def as_matrices(x: Dims, what: str = "input") -> Dims:
    return dims.at_least_rank(x, 2, what, f"Input tensor `{what}` must have rank >= 2")


def as_square(x: Dims, **_attrs: Any) -> Dims:
    """The last two sizes must be equal. The result has the shape of the input."""
    if (x := as_matrices(x)) is None:
        return None
    size = dims.same_size(x[-2], x[-1], f"Its shape is {x}.", "Input matrix must be square.")
    return (*x[:-2], size, size)
