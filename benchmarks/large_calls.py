"""Large calls of every op, drawn from the recipes of the agreement tests."""

import math
import re
import zlib
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import written_calls

import tflite_edu
from tests.agreement.drawer import EVERY, Drawer
from tests.agreement.recipes import RECIPES

NAMES = [*RECIPES, *written_calls.CALLS]
ELEMENTS = 1_000_000  # In the largest input or result.
_TRIES = 60
_SHORT_AXES = (3, 10, 32)  # Colours, classes and channels stay few, however much data there is.

# The work of these grows faster than their inputs, so they get fewer elements.
_COSTLY = ("linalg.eig", "linalg.svd", "linalg.sqrtm", "linalg.expm", "linalg.pinv", "linalg.matrix_rank")
_COSTLY += ("linalg.qr", "linalg.lstsq", "edit_distance", "as_string", "strings.", "compat.v1.string")


class LargeCall(NamedTuple):
    name: str
    code: str  # An expression in `tf`, `np` and the names of the arrays.
    arrays: dict[str, np.ndarray]

    def tensors(self, tf: Any) -> dict[str, Any]:
        """What the names in the code stand for."""
        plain = {key: tf.constant(x) for key, x in self.arrays.items()}
        made = {key: eval(code, {"tf": tf, **plain}) for key, code in _composites(self.code).items()}
        return {key: x for key, x in (plain | made).items() if key in _names(self.code)}

    def describe(self) -> str:
        code = self.code if len(self.code) < 120 else f"{self.code[:117]}..."
        return "; ".join([code, *(f"{key}: {x.dtype}{list(x.shape)}" for key, x in self.arrays.items())])


def _names(code: str) -> set[str]:
    return set(re.findall(r"(?<![.\w])\w+", code))


def _composites(code: str) -> dict[str, str]:
    return {key: each for key, each in written_calls.COMPOSITES.items() if key in _names(code)}


class _TooLarge(Exception):
    pass


class LargeDrawer(Drawer):
    """Makes the same choices at every scale. It draws no mistake, empty axis, infinity or NaN."""

    def __init__(self, seed: list[int], scale: float, dtype: str, limit: int) -> None:
        super().__init__(np.random.default_rng(seed), turn=0, smooth=False)
        self.choices = np.random.default_rng(seed)  # `rng` is asked for more numbers as the scale grows.
        self.scale, self.wanted_dtype, self.limit = scale, dtype, limit

    def pick(self, *choices: Any) -> Any:
        return choices[self.choices.integers(len(choices))]

    def stray(self) -> bool:
        return False

    def dtype(self, choices: list[str] = EVERY) -> str:
        return self.wanted_dtype if self.wanted_dtype in choices else choices[0]

    def scaled(self, size: int) -> Any:
        return self.pick(*[round(max(size, 1) * self.scale)] * 3, max(size, self.pick(*_SHORT_AXES)))

    def values(self, shape: Any, dtype: str, low: float = -4, high: float = 4, edges: bool = False) -> Any:
        self._check(shape)
        self.smooth = np.dtype(dtype).kind in "fc"  # Floats are not rounded, so few of them are equal.
        values = super().values(shape, dtype, low, high)
        self.smooth = False
        return values

    def indices(self, shape: Any, *args: Any, **kwargs: Any) -> Any:
        self._check(shape)
        return super().indices(shape, *args, **kwargs)

    def _check(self, shape: Any) -> None:
        if math.prod(shape) > self.limit:
            raise _TooLarge

    def int(self, low: Any, high: Any) -> Any:
        return self.choices.integers(low, high + 1).item()


def evaluate(tf: Any, code: Any, tensors: dict[str, Any]) -> list[Any]:
    """The plain tensors that the result is made of."""
    result = eval(code, {"tf": tf, "np": np, **tensors})
    return [] if result is None else tf.nest.flatten(result, expand_composites=True)


def _grown(name: str, seed: list[int], dtype: str, elements: int) -> LargeCall | None:
    """One draw, at the scale at which it has about so many elements. None if it fails, or does not grow."""
    scale = 1.0
    for _ in range(30):
        drawer = LargeDrawer(seed, scale, dtype, 4 * elements)
        try:
            call = LargeCall(name, RECIPES[name](drawer, f"tf.{name}"), drawer.arrays)
            results = [y.shape for y in evaluate(tflite_edu, call.code, call.tensors(tflite_edu))]
        except (_TooLarge, OverflowError, TypeError, ValueError, tflite_edu.errors.OpError):
            return None
        if not any(map(math.prod, results)):
            return None
        shapes = [*results, *(x.shape for x in call.arrays.values())]
        size = max(map(math.prod, shapes))
        if size >= 0.7 * elements:
            return call
        rank = max(1, *map(len, shapes))
        scale *= max(1.1, min(100, (elements / size) ** (1 / rank)))
    return None


def large_calls(name: str, count: int, dtype: str, elements: int = ELEMENTS) -> Iterator[LargeCall]:
    """Up to `count` calls in `dtype`, or in the first other one that the op takes."""
    if code := written_calls.CALLS.get(name):
        used = _names(" ".join([code, *_composites(code).values()]))
        yield LargeCall(name, code, {key: x for key, x in written_calls.arrays().items() if key in used})
        return
    elements //= 10 if name.startswith(_COSTLY) else 1
    for choice in dict.fromkeys([dtype, "int32", "bool"]):
        seeds = ([zlib.crc32(name.encode()), turn] for turn in range(_TRIES))
        calls = filter(None, (_grown(name, seed, choice, elements) for seed in seeds))
        if first := next(calls, None):
            yield first
            yield from (call for _, call in zip(range(count - 1), calls))
            return
