"""The one place that uses SciPy. It is imported on first use, and a browser, which lacks it, does without."""

import importlib
import math
from functools import cache
from typing import Any

import numpy as np

from tflite_edu.core.devices import Array, ArrayModule
from tflite_edu.ops.common.methods import is_large


@cache
def _scipy(module: str) -> Any:
    try:
        return importlib.import_module(f"scipy.{module}")
    except ImportError:
        return None


def special(xp: ArrayModule, name: str, *arrays: Array) -> Array:
    """Evaluate the function `scipy.special.<name>` in double precision, on the arrays' device."""
    arrays = tuple(array.astype(np.float64) for array in map(xp.asarray, arrays))
    module = _scipy("special") if xp is np else importlib.import_module("cupyx.scipy.special")
    return getattr(module, name)(*arrays) if module else _without_scipy(name, arrays)


def _without_scipy(name: str, arrays: tuple[Array, ...]) -> Array:
    function = {"erf": math.erf, "erfc": math.erfc, "gammaln": math.lgamma}.get(name) or _from_mpmath(name)

    def one(*numbers: float) -> float:
        try:
            return math.nan if any(map(math.isnan, numbers)) else float(function(*numbers))
        except (ValueError, TypeError, ArithmeticError):  # At a pole, or outside the real domain.
            return math.inf if name in ("gammaln", "zeta") else math.nan

    return np.vectorize(one, otypes=[np.float64])(*arrays)


def _from_mpmath(name: str) -> Any:
    import mpmath

    def zeta(x: float, q: float) -> Any:
        steps = max(0, math.floor(1 - q))  # mpmath is not reliable unless q is positive.
        return sum((q + n) ** -x for n in range(steps)) + mpmath.zeta(x, q + steps)

    def gamma_share(a: float, low: float, high: float) -> Any:
        if a <= 0 or min(low, high) < 0:
            return math.nan
        return 0 if low == high else mpmath.gammainc(a, low, high, regularized=True)

    return {
        "digamma": mpmath.digamma,
        "erfinv": mpmath.erfinv,
        "zeta": zeta,
        "gammainc": lambda a, x: gamma_share(a, 0, x),
        "gammaincc": lambda a, x: gamma_share(a, x, math.inf),
        "betainc": lambda a, b, x: mpmath.betainc(a, b, 0, x, regularized=True),
    }[name]


def sum_rows_by_id(rows: np.ndarray, ids: np.ndarray, count: int, in_order: bool) -> np.ndarray | None:
    """Multiply by a sparse matrix of ones, many times faster than `np.add.at`. None without SciPy."""
    if (sparse := _scipy("sparse")) is None:
        return None
    shape = (count, len(ids))
    index = np.int32 if max(shape) < 2**31 else np.int64  # Less memory to read.
    ones, places = np.ones(len(ids), rows.dtype), np.arange(len(ids) + 1, dtype=index)
    if in_order:  # Then only the start of each segment is needed.
        starts = np.searchsorted(ids, np.arange(count + 1, dtype=ids.dtype)).astype(index)
        return sparse.csr_array((ones, places[:-1], starts), shape) @ rows
    return sparse.csc_array((ones, ids.astype(index, copy=False), places), shape) @ rows


def fft_module(xp: ArrayModule, x: Array) -> Any:
    """SciPy transforms several rows at once, and NumPy one at a time."""
    return (_scipy("fft") if is_large(xp, x) else None) or xp.fft


def linalg_for(xp: ArrayModule, matrices: Array) -> Any:
    """`scipy.linalg`, if it is there and each matrix is large enough to be worth a call of its own."""
    return _scipy("linalg") if matrices.size and is_large(xp, matrices[(0,) * (matrices.ndim - 2)]) else None
