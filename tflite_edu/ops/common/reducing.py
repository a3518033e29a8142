"""Reducing an array along some axes, for kernels.

NumPy starts a new loop for each run of neighbouring elements. So where the last axis is short, as one of
classes or colours is, the starts cost many times more than the arithmetic.
"""

import math
from collections.abc import Sequence
from itertools import groupby

import numpy as np

from tflite_edu.core.devices import Array, ArrayModule
from tflite_edu.ops.common.methods import is_large
from tflite_edu.ops.common.shape_rules import reduced_shape

_UFUNCS: dict[str, np.ufunc] = {"sum": np.add, "prod": np.multiply, "max": np.maximum, "min": np.minimum}
_UFUNCS |= {"all": np.logical_and, "any": np.logical_or}
_SHORT = 48  # Elements in a run.
_LONGEST_DOT = 4096  # Beyond this, a dot product rounds worse than NumPy's sum, which adds in pairs.


def reduced(how: str, xp: ArrayModule, x: Array, axes: Sequence[int], keepdims: bool = False) -> Array:
    """What the array's method named `how` gives."""
    if xp is not np:
        return getattr(x, how)(axis=tuple(axes), keepdims=keepdims)
    if not is_large(xp, x):
        return _UFUNCS[how].reduce(x, tuple(axes), keepdims=keepdims)
    shape, chosen = reduced_shape(x.shape, list(axes), keepdims), {axis % x.ndim for axis in axes}
    sizes, outer = x.shape, 1
    for is_chosen, neighbours in groupby(range(x.ndim), chosen.__contains__):
        size = math.prod(sizes[axis] for axis in neighbours)
        if is_chosen:
            x = _along_the_middle(_UFUNCS[how], x.reshape(outer, size, -1))
        else:
            outer *= size
    return x.reshape(shape)


def _along_the_middle(ufunc: np.ufunc, x: np.ndarray) -> np.ndarray:
    _, size, inner = x.shape
    if inner == 1 and ufunc is np.add and x.dtype.kind == "f" and size <= _LONGEST_DOT:
        return x[..., 0].dot(np.ones(size, x.dtype))
    if (size if inner == 1 else inner) > _SHORT:
        return ufunc.reduce(x, 1)
    while (half := x.shape[1] // 2) * inner > _SHORT:  # Each half is one long run.
        folded = ufunc(x[:, :half], x[:, half : 2 * half])
        if x.shape[1] % 2:
            folded[:, 0] = ufunc(folded[:, 0], x[:, -1])
        x = folded
    return ufunc.reduce(x.transpose(1, 2, 0).copy(), 0).T
