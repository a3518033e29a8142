"""Large calls of each op, drawn from the same recipes. benchmarks/sweep.py times them."""

import math
import zlib
from itertools import islice

import numpy as np

import tflite_edu
from tests.agreement.drawer import EVERY, Call, Drawer
from tests.agreement.outcomes import constants, evaluate, refusals
from tests.agreement.recipes import RECIPES

_TRIES = 60
_SHORT_AXES = (3, 10, 32)  # Colours, classes and channels stay few, however much data there is.


class _TooLarge(Exception):
    pass


class LargeDrawer(Drawer):
    """Makes the same choices at every scale. It draws no mistake, empty axis, infinity or NaN."""

    def __init__(self, seed, scale, dtype, limit):
        super().__init__(np.random.default_rng(seed), turn=0, smooth=False)
        self.choices = np.random.default_rng(seed)  # `rng` is asked for more numbers as the scale grows.
        self.scale, self.wanted_dtype, self.limit = scale, dtype, limit

    def pick(self, *choices):
        return choices[self.choices.integers(len(choices))]

    def int(self, low, high):
        return self.choices.integers(low, high + 1).item()

    def stray(self):
        return False

    def dtype(self, choices=EVERY):
        return self.wanted_dtype if self.wanted_dtype in choices else choices[0]

    def scaled(self, size):
        return self.pick(*[round(max(size, 1) * self.scale)] * 3, max(size, self.pick(*_SHORT_AXES)))

    def values(self, shape, dtype, low=-4, high=4, edges=False):
        self._check(shape)
        self.smooth = np.dtype(dtype).kind in "fc"  # Floats are not rounded, so few of them are equal.
        values = super().values(shape, dtype, low, high)
        self.smooth = False
        return values

    def indices(self, shape, *args, **kwargs):
        self._check(shape)
        return super().indices(shape, *args, **kwargs)

    def _check(self, shape):
        if math.prod(shape) > self.limit:
            raise _TooLarge


def _grown(name, seed, dtype, elements):
    """One draw, at the scale that gives about so many elements. None if it fails, or does not grow."""
    scale = 1.0
    for _ in range(30):
        d = LargeDrawer(seed, scale, dtype, 4 * elements)
        try:
            code = RECIPES[name](d, f"tf.{name}")
            call = Call(name, code, d.arrays, {key: x.shape for key, x in d.arrays.items()})
            results = [y.shape for y in evaluate(tflite_edu, call, constants(tflite_edu, call))]
        except (_TooLarge, OverflowError, *refusals(tflite_edu)):
            return None
        if not any(map(math.prod, results)):
            return None
        shapes = [*results, *call.static.values()]
        size = max(map(math.prod, shapes))
        if size >= 0.7 * elements:
            return call
        scale *= max(1.1, min(100, (elements / size) ** (1 / max(1, *map(len, shapes)))))
    return None


def large_calls(name, count, dtype, elements):
    """Up to `count` calls whose largest input or result has about so many elements.

    They are in `dtype` if the op takes it.
    """
    for choice in dict.fromkeys([dtype, "int32", "bool"]):
        seeds = ([zlib.crc32(name.encode()), turn] for turn in range(_TRIES))
        grown = (_grown(name, seed, choice, elements) for seed in seeds)
        if calls := list(islice(filter(None, grown), count)):
            return calls
    return []
