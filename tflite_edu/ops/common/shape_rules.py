"""Shape rules that several files use."""

from collections.abc import Sequence
from functools import reduce
from typing import Any

from tflite_edu.core.errors import Refusal
from tflite_edu.core.values import dims
from tflite_edu.core.values.dims import Dims
from tflite_edu.locale import tr


def reduced_shape(x: Dims, axes: list[Any] | None, keep_dims: bool) -> Dims:
    """The reduced axes are removed, or with `keepdims` stay with size 1."""
    if x is None or axes is None or None in axes:
        return dims.unknown(len(x)) if keep_dims and x is not None else None
    phrase = "Invalid reduction dimension {} for input with {} dimension(s)"
    chosen = [dims.axis_of(axis, len(x), phrase.format(axis, len(x))) for axis in axes]
    if len(set(chosen)) < len(chosen):
        raise Refusal("Axes contains duplicate dimension", tr("{} names one axis twice.", axes))
    if keep_dims:
        return tuple(1 if axis in chosen else size for axis, size in enumerate(x))
    return tuple(size for axis, size in enumerate(x) if axis not in chosen)


def alike_or_scalars(shapes: Sequence[Dims], why: str, phrase: str) -> Dims:
    """The one shape of all the inputs that are not scalars."""
    if known := [shape for shape in shapes if shape]:
        return reduce(lambda a, b: dims.merge(a, b, why, phrase), known, None)
    return None if None in shapes else ()


def as_matrices(x: Dims, what: str = "input") -> Dims:
    return dims.at_least_rank(x, 2, what, f"Input tensor `{what}` must have rank >= 2")


def as_square(x: Dims, **_attrs: object) -> Dims:
    """The last two sizes must be equal. The result has the shape of the input."""
    if (x := as_matrices(x)) is None:
        return None
    size = dims.same_size(x[-2], x[-1], tr("Its shape is {}.", x), "Input matrix must be square.")
    return (*x[:-2], size, size)
