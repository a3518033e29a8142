"""Array routines that several kernels share, written to work on NumPy and CuPy alike."""

from typing import Any

import numpy as np

from tflite_edu.core.devices import Array, ArrayModule
from tflite_edu.ops.common import scipy_bridge

_ATOMIC = {"int32", "uint32", "uint64", "float32", "float64"}  # The dtypes for which CuPy has add.at.
_LARGE = 20_000  # Elements. Below this, setting up a faster method costs more than it saves.


def first_true(xp: ArrayModule, flags: Array) -> tuple[int, ...] | None:
    """Where the first offender is, if there is one."""
    if not flags.any():
        return None
    return tuple(int(i) for i in np.unravel_index(int(flags.reshape(-1).argmax()), flags.shape))


def combine_rows(
    xp: ArrayModule, how: str, rows: Array, ids: Array, count: int, start: Any, in_order: bool = False
) -> Array:
    """Row `i` of the result combines `start` and the rows whose id is `i`, by the ufunc named `how`."""
    ufunc = getattr(xp, how)
    if xp is np and how == "add" and rows.ndim > 1 and rows.size > _LARGE and rows.dtype.kind in "fc":
        summed = scipy_bridge.sum_rows_by_id(rows.reshape(len(rows), -1), ids, count, in_order)
        if summed is not None:
            return summed.reshape(count, *rows.shape[1:])
    result = xp.full((count, *rows.shape[1:]), start, rows.dtype)
    if not rows.size:
        return result
    if xp is np or (how == "add" and rows.dtype.name in _ATOMIC):
        ufunc.at(result, ids, rows)
        return result

    # Sort by id. Then let each row take in the one 1, 2, 4... places before it, if that has the same id.
    order = xp.argsort(ids)
    ids, rows = ids[order], rows[order]
    reach = 1
    while reach < len(ids):
        same = (ids[reach:] == ids[:-reach]).reshape(-1, *[1] * (rows.ndim - 1))
        rows[reach:] = xp.where(same, ufunc(rows[reach:], rows[:-reach]), rows[reach:])
        reach *= 2
    is_last = xp.concatenate([ids[1:] != ids[:-1], xp.ones(1, bool)])
    result[ids[is_last]] = ufunc(result[ids[is_last]], rows[is_last])
    return result


def extreme(dtype: np.dtype, sign: int) -> Any:
    """The value that no other exceeds (sign 1) or falls below (sign -1)."""
    if dtype.kind == "f":
        return sign * np.inf
    return np.iinfo(dtype).max if sign > 0 else np.iinfo(dtype).min
