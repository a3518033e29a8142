"""Reading the arguments on which the form of a graph depends."""

import operator
from typing import Any

from tflite_edu.core.values.tensor import Tensor
from tflite_edu.locale import tr


def as_int(value: Any, argument: str = "axis") -> int:
    """Read an argument that has to be a plain integer, since the graph's form depends on it."""
    try:
        return operator.index(value)
    except TypeError:
        raise TypeError(
            f"Expected int for argument '{argument}' not {value!r}.\n" + tr("It must be a Python integer.")
        ) from None


def known_rank(x: Tensor, purpose: str) -> int:
    if x._dims is None:
        raise ValueError(
            f"The rank of {x!r} must be known {purpose}.\n" + tr("Give it a shape such as [None, None].")
        )
    return len(x._dims)
