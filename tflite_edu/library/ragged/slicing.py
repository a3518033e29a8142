"""`ragged[key]`. It works as for plain tensors, but an integer cannot index a ragged axis of many rows."""

from typing import Any

from tflite_edu.core.dispatch.converting import convert_to_tensor
from tflite_edu.core.graph.scopes import op_scope
from tflite_edu.core.values.dtypes import INDICES, DType
from tflite_edu.core.values.operators import Operand
from tflite_edu.core.values.tensor import Tensor
from tflite_edu.library.ragged.checks import checked, known
from tflite_edu.library.ragged.partition import RowPartition, spans
from tflite_edu.library.ragged.ragged_tensor import RaggedTensor
from tflite_edu.library.ragged.structure import Value, in_rows, rank_of, take
from tflite_edu.locale import tr
from tflite_edu.ops.array import ranges
from tflite_edu.ops.array.reshaping import expand_dims
from tflite_edu.ops.array.selection import where
from tflite_edu.ops.math.arithmetic import maximum, minimum
from tflite_edu.ops.math.casting import cast
from tflite_edu.ops.math.logic import not_equal

ALL = slice(None)


def getitem(x: RaggedTensor, key: Any) -> Value:
    keys = list(key) if isinstance(key, list | tuple) else [key]
    dots = [index for index, part in enumerate(keys) if part is ...]
    if len(dots) > 1:
        raise ValueError(
            "Multiple ellipses in slice spec not allowed\n" + tr("One ... covers all unnamed axes.")
        )
    if dots:
        named = sum(part is not None and part is not ... for part in keys)
        keys[dots[0] : dots[0] + 1] = [] if keys[-1] is ... else [ALL] * (rank_of(x) - named)
    with op_scope(None, "RaggedGetItem", x.row_splits):
        return _outer(x, keys)


def _is_all(key: Any) -> bool:
    return isinstance(key, slice) and key.start is None and key.stop is None and key.step is None


def _number(key: Any, dtype: DType) -> Tensor:
    is_tensor = isinstance(key, Operand) and key.dtype.base_dtype in INDICES and not key._dims
    if not (is_tensor or (not isinstance(key, Operand) and hasattr(key, "__index__"))):
        raise TypeError(
            "Only integers, slices (`:`), ellipsis (`...`), tf.newaxis (`None`) and scalar "
            f"tf.int32/tf.int64 tensors are valid indices, got {key!r}\n"
            + tr("For several rows, use tf.gather.")
        )
    return cast(key, dtype) if is_tensor else convert_to_tensor(int(key), dtype)


def _outer(x: Value, keys: list[Any]) -> Value:
    """The first key is for axis 0."""
    if not keys:
        return x
    if not isinstance(x, RaggedTensor):
        return x[tuple(keys)]
    key, *rest = keys
    rows = x._rows
    if key is None:
        return expand_dims(_outer(x, rest), 0)
    if isinstance(key, slice):
        return _inner(x if _is_all(key) else take(x, ranges.range(rows.count(), dtype=rows.dtype)[key]), rest)
    index = _number(key, rows.dtype)
    if x._is_eager() and isinstance(number := known(index), int) and number >= rows.count():
        raise IndexError(
            f"Row key {number} out of bounds\n"
            + tr("There are {} rows, and they count from 0.", rows.count())
        )
    return _outer(_between(x.values, rows.starts()[index], rows.splits[1:][index]), rest)


def _between(x: Value, start: Tensor, limit: Tensor) -> Value:
    if not isinstance(x, RaggedTensor):
        return x[start:limit]
    splits = x.row_splits[start : limit + 1]
    return in_rows(
        _between(x.values, splits[0], splits[-1]), RowPartition(splits - splits[0], x._rows.uniform)
    )


def _inner(x: Value, keys: list[Any]) -> Value:
    """The first key is for axis 1."""
    if not keys:
        return x
    if not isinstance(x, RaggedTensor):
        return x[(ALL, *keys)]
    key, *rest = keys
    rows = x._rows
    if key is None:
        return expand_dims(_inner(x, rest), 1)
    if isinstance(key, slice):
        x = x if _is_all(key) else _slice_each_row(x, key)
        return x.with_values(_inner(x.values, rest))
    if rows.uniform is None:
        raise ValueError(
            "Cannot index into an inner ragged dimension.\n"
            + tr(
                "Some rows may be too short to have that element. Take a slice, such as x[:, 0:1], or "
                "pad first."
            )
        )
    index = _number(key, rows.dtype)
    index = where(index < 0, index + rows.uniform, index)
    exists = (index >= 0) & (index < rows.uniform)
    index = checked(
        index, exists, "Index out of bounds", tr("The shape is {}, and indices count from 0.", x.shape)
    )
    return _inner(take(x.values, rows.starts() + index), rest)


def _slice_each_row(x: RaggedTensor, key: slice) -> RaggedTensor:
    """Python's rule for a slice, for all the rows at once."""
    rows = x._rows
    step = _number(1 if key.step is None else key.step, rows.dtype)
    step = checked(step, not_equal(step, 0), "Requires delta != 0", tr("A slice cannot step by 0."))
    backwards = step < 0
    lowest = -cast(backwards, rows.dtype)

    def first_and_count(length: Any) -> tuple[Tensor, Tensor]:
        def bound(given: Any, is_high: Tensor) -> Tensor:
            if given is None:
                return where(is_high, lowest + length, lowest)
            given = _number(given, rows.dtype)
            return minimum(maximum(where(given < 0, given + length, given), lowest), lowest + length)

        first, stop = bound(key.start, backwards), bound(key.stop, ~backwards)
        return first, maximum(-((first - stop) // step), 0)

    first, counts = first_and_count(rows.lengths())
    uniform = None if rows.uniform is None else known(first_and_count(rows.uniform)[1])
    values = take(x.values, spans(rows.starts() + first, counts, step))
    return in_rows(values, RowPartition.from_lengths(counts, uniform))
