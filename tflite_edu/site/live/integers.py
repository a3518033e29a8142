"""NumPy's default integer has 32 bits in a browser and 64 on a desktop, and the course teaches the latter.

Left alone, `tf.constant(np.array([1, 2]))` would be int32 beside a paragraph that says int64, and a right
prediction would be marked wrong. So the usual ways of making an array are widened here.
"""

import functools
import sys
from collections.abc import Callable
from typing import Any

import numpy as np

# Each function's positions of the argument that decides its dtype, and of `dtype` itself.
_MAKERS = {"array": (0, 1), "asarray": (0, 1), "arange": (0, 3), "full": (1, 2)}
_TOTALS = ("sum", "prod", "cumsum", "cumprod")
_LIBRARIES = ("numpy", "mpmath", "tflite_edu")  # They index with these arrays, which takes 32 bits.
_ON_A_READERS_BEHALF = (
    "converted_call",
    "numpy_function",
)  # They only pass a reader's data on.


def widen() -> None:
    for name, positions in _MAKERS.items():
        setattr(np, name, _widened(getattr(np, name), *positions))
    for name in _TOTALS:
        setattr(np, name, _totalled_widely(getattr(np, name)))
    # The dtypes that repr() leaves out. The list is private, but this NumPy's version is pinned.
    implied = sys.modules["numpy._core.arrayprint"]._typelessdata
    implied[implied.index(np.int_)] = np.int64


def _widened(make: Callable[..., Any], values_at: int, dtype_at: int) -> Callable[..., Any]:
    @functools.wraps(make)
    def widened(*args: Any, **kwargs: Any) -> Any:
        result = make(*args, **kwargs)
        if not _is_narrow_for_a_reader(result):
            return result
        dtype = args[dtype_at] if len(args) > dtype_at else kwargs.get("dtype")
        values = args[values_at] if len(args) > values_at else list(kwargs.values())
        by_default = dtype is int or (dtype is None and _holds_python_int(values))
        return result.astype(np.int64) if by_default else result

    return widened


def _totalled_widely(total: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(total)
    def widened(*args: Any, **kwargs: Any) -> Any:
        result = total(*args, **kwargs)
        if len(args) > 2 or {"dtype", "out"} & set(kwargs) or not _is_narrow_for_a_reader(result):
            return result
        return total(*args, **kwargs, dtype=np.int64)  # Again, since the first total may have overflowed.

    return widened


def _is_narrow_for_a_reader(result: object) -> bool:
    if not isinstance(result, np.ndarray | np.generic) or result.dtype != np.int32:
        return False
    caller = sys._getframe(2)
    package = caller.f_globals.get("__name__", "").partition(".")[0]
    return package not in _LIBRARIES or caller.f_code.co_name in _ON_A_READERS_BEHALF


def _holds_python_int(value: object) -> bool:
    if isinstance(value, list | tuple | range):
        return any(map(_holds_python_int, value))
    return type(value) is int
