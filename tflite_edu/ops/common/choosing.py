"""Finding, comparing and choosing elements, for kernels."""

from typing import Any

import numpy as np

from tflite_edu.core.devices import Array, ArrayModule
from tflite_edu.ops.common.methods import is_large


def first_true(xp: ArrayModule, flags: Array) -> tuple[int, ...] | None:
    """The index of the first true element, if there is one."""
    if not flags.any():
        return None
    return tuple(int(i) for i in np.unravel_index(int(flags.reshape(-1).argmax()), flags.shape))


def select(xp: ArrayModule, condition: Array, t: Array, e: Array) -> Array:
    """`xp.where`, for two arrays of one dtype.

    NumPy's branches at each element, and the processor often guesses wrong. Sums of bits need no branch.
    """
    if not is_large(xp, condition) or t.dtype.hasobject or t.itemsize > 8:
        return xp.where(condition, t, e)
    t_bits, e_bits = t.view(f"u{t.itemsize}"), e.view(f"u{t.itemsize}")
    if not e.ndim and not e_bits:  # As in most gradients.
        return (t_bits * condition).view(t.dtype)
    chosen = (t_bits ^ e_bits) * condition
    chosen ^= e_bits
    return chosen.view(t.dtype)


def extreme(dtype: np.dtype, sign: int) -> Any:
    """The value that no other exceeds (sign 1) or falls below (sign -1)."""
    if dtype.kind == "f":
        return sign * np.inf
    return np.iinfo(dtype).max if sign > 0 else np.iinfo(dtype).min


# Of 0.0 and -0.0, which are equal, TensorFlow gives the first. NumPy's `maximum` gives the second, so the
# inputs are swapped. Its `clip` gives the first, and for a single bound is several times as quick.


def larger(xp: ArrayModule, x: Array, y: Array) -> Array:
    return x.clip(y, extreme(x.dtype, 1)) if is_large(xp, x) and not y.ndim else xp.maximum(y, x)


def smaller(xp: ArrayModule, x: Array, y: Array) -> Array:
    return x.clip(extreme(x.dtype, -1), y) if is_large(xp, x) and not y.ndim else xp.minimum(y, x)
