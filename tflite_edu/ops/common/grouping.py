"""Ordering and combining rows by their ids, for kernels."""

from typing import Any

import numpy as np

from tflite_edu.core.devices import Array, ArrayModule
from tflite_edu.ops.common import scipy_bridge
from tflite_edu.ops.common.methods import is_large

_ATOMIC = {"int32", "uint32", "uint64", "float32", "float64"}  # The dtypes for which CuPy has add.at.
_NARROW = 3  # Elements in a row. So few are combined a column at a time, which needs no sorting.
_LONG = 8  # Rows in an average group.


def order_of_ids(xp: ArrayModule, ids: Array) -> Array:
    """A stable argsort of ids, which count from 0. NumPy sorts numbers many times faster than it argsorts."""
    bits = len(ids).bit_length()
    if not is_large(xp, ids) or int(ids.max()).bit_length() + bits > 63:
        return xp.argsort(ids, kind="stable")
    keys = np.sort(ids.astype(np.int64) << bits | np.arange(len(ids)))
    return np.asarray(keys & (2**bits - 1), np.intp)


def combine_rows(
    xp: ArrayModule, how: str, rows: Array, ids: Array, count: int, start: Any, in_order: bool = False
) -> Array:
    """Row `i` of the result combines `start` and the rows whose id is `i`, by the ufunc named `how`."""
    ufunc = getattr(xp, how)
    is_table = is_large(xp, rows) and rows.ndim > 1 and not rows.dtype.hasobject
    if is_table and how == "add" and rows.dtype.kind in "fc":
        summed = scipy_bridge.sum_rows_by_id(rows.reshape(len(rows), -1), ids, count, in_order)
        if summed is not None:
            return summed.reshape(count, *rows.shape[1:])
    result = xp.full((count, *rows.shape[1:]), start, rows.dtype)
    if not rows.size:
        return result
    if is_table and (width := rows[0].size) <= _NARROW:  # `at` is quick only on vectors.
        for total, column in zip(result.reshape(-1, width).T, rows.reshape(-1, width).T):
            ufunc.at(total, ids, column)
    elif not is_table and (xp is np or (how == "add" and rows.dtype.name in _ATOMIC)):
        ufunc.at(result, ids, rows)
    else:
        if not in_order:
            order = order_of_ids(xp, ids)
            ids, rows = ids[order], xp.take(rows, order, 0)
        is_first = xp.concatenate([xp.ones(1, bool), ids[1:] != ids[:-1]])
        result[ids[is_first]] = ufunc(_combine_groups(xp, ufunc, rows, is_first), rows.dtype.type(start))
    return result


def _combine_groups(xp: ArrayModule, ufunc: Any, rows: Array, is_first: Array) -> Array:
    """One row for each group of neighbouring rows."""
    starts = xp.flatnonzero(is_first)
    if xp is np and len(rows) >= _LONG * len(starts):
        return ufunc.reduceat(rows, starts, dtype=rows.dtype)
    place = xp.arange(len(rows)) - starts[is_first.cumsum() - 1]  # Within its group.
    while len(rows) > len(starts):  # Each row at an odd place joins the one before it.
        even, odd = xp.flatnonzero(place & 1 == 0), xp.flatnonzero(place & 1)
        kept, partners = xp.take(rows, even, 0), odd - 1 - xp.arange(len(odd))
        kept[partners] = ufunc(xp.take(kept, partners, 0), xp.take(rows, odd, 0))
        rows, place = kept, place[even] >> 1
    return rows
