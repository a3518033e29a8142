"""erf and erfc for many float32 numbers at once, as `gelu` needs. SciPy takes them one at a time."""

import math
from functools import cache, partial

import numpy as np

from tflite_edu.core.devices import Array, ArrayModule
from tflite_edu.ops.common.methods import in_blocks, is_large
from tflite_edu.ops.common.scipy_bridge import special

_STEPS = 2048  # Between whole numbers. A power of two, so that finding the nearest step rounds nothing.
_LIMIT = 11  # From here on, both functions are constant in float32.


@cache
def _tables(name: str) -> tuple[np.ndarray, np.ndarray]:
    """The function and its slope at each step."""
    steps = np.arange(-_LIMIT * _STEPS, _LIMIT * _STEPS + 1) / _STEPS
    slopes = np.exp(-steps * steps) * ((2 if name == "erf" else -2) / math.sqrt(math.pi))
    return np.fromiter(map(getattr(math, name), steps.tolist()), np.float32), slopes.astype(np.float32)


def _from_the_nearest_step(name: str, x: np.ndarray) -> np.ndarray:
    """Taylor's series, without the terms that are too small for float32."""
    values, slopes = _tables(name)
    x = x.clip(-_LIMIT, _LIMIT)
    steps = np.rint(x * _STEPS)
    places = (steps + _LIMIT * _STEPS).astype(np.intp)  # That of a NaN is any number, and so is clipped.
    distance = x - steps / _STEPS
    bend = (x - distance) * distance
    series = distance * (1 + bend * (bend * (2 / 3) - 1))
    return values.take(places, mode="clip") + slopes.take(places, mode="clip") * series


def error_function(name: str, xp: ArrayModule, x: Array) -> Array:
    if x.dtype != np.float32 or not is_large(xp, x):
        return special(xp, name, x)
    return in_blocks(xp, partial(_from_the_nearest_step, name), x.reshape(-1)).reshape(x.shape)
