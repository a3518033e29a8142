"""Explorers: interactive pictures in which the engine computes every number.

Call one as the last expression of a notebook cell. The functions named here are public; the modules
beside this one are internal.
"""

from collections.abc import Sequence
from typing import Any

from tflite_edu.widgets.display import show as _show

__all__ = ["broadcasting", "clipping"]


def broadcasting(a: Sequence[int] | str = (3, 1), b: Sequence[int] | str = (4,)) -> Any:
    """Explore how tensors of shapes `a` and `b` broadcast in `a + b`."""
    return _show("broadcasting", a=a, b=b)


def clipping(release: str = "2.21", bounds: str = "scalar", low: int = -3, high: int = 4) -> Any:
    """Explore `clip_by_value` in one release, with "scalar", "row", "column" or "full" bounds.

    `low` and `high` are the first lower and upper bound, from -9 to 9.
    """
    return _show("clipping", release=release, bounds=bounds, low=low, high=high)
