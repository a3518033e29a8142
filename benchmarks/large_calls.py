"""Large calls of every op, drawn from the recipes of the agreement tests, or else written out."""

import re
from typing import Any, NamedTuple

import numpy as np
import written_calls

from tests.agreement import large
from tests.agreement.recipes import RECIPES

NAMES = [*RECIPES, *written_calls.CALLS]
ELEMENTS = 1_000_000  # In the largest input or result.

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


def evaluate(tf: Any, code: Any, tensors: dict[str, Any]) -> list[Any]:
    """The plain tensors that the result is made of."""
    result = eval(code, {"tf": tf, "np": np, **tensors})
    return [] if result is None else tf.nest.flatten(result, expand_composites=True)


def large_calls(name: str, count: int, dtype: str) -> list[LargeCall]:
    if code := written_calls.CALLS.get(name):
        used = _names(" ".join([code, *_composites(code).values()]))
        return [LargeCall(name, code, {key: x for key, x in written_calls.arrays().items() if key in used})]
    drawn = large.large_calls(name, count, dtype, ELEMENTS // 10 if name.startswith(_COSTLY) else ELEMENTS)
    return [LargeCall(name, call.code, call.arrays) for call in drawn]
