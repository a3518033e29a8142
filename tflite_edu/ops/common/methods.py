"""When a kernel changes method.

One call of NumPy is quickest on a small array, and on a GPU. On a large array in main memory a longer method
may be quicker. Both give the same result, apart from rounding, and a test compares them on every op.
"""

from collections.abc import Callable

import numpy as np

from tflite_edu.core.devices import Array, ArrayModule

LARGE = 5000  # Elements.
_BLOCK = 16_384  # Elements. The steps of a method then find their inputs in the processor's cache.


def is_large(xp: ArrayModule, x: Array) -> bool:
    return x.size > LARGE and xp is np


def in_blocks(xp: ArrayModule, function: Callable[[Array], Array], x: Array) -> Array:
    """Apply a function of many steps, which treats each row of `x` on its own, to a few rows at a time."""
    if xp is not np or len(x) <= _BLOCK:
        return function(x)
    return np.concatenate([function(x[start : start + _BLOCK]) for start in range(0, len(x), _BLOCK)])
