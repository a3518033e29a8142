"""The few steps from which the ragged forms are made. Each takes plain tensors as well as ragged ones."""

import math
from collections.abc import Callable, Sequence
from typing import Any

from tflite_edu.core.dispatch.converting import convert_to_tensor
from tflite_edu.core.dispatch.overloads import overload
from tflite_edu.core.values import dtypes
from tflite_edu.core.values.dtypes import DType
from tflite_edu.core.values.tensor import Tensor
from tflite_edu.library.ragged.checks import known, scoped
from tflite_edu.library.ragged.partition import Count, RowPartition, check_same_dtype, size_of, spans
from tflite_edu.library.ragged.ragged_tensor import RaggedTensor, RaggedTensorValue
from tflite_edu.locale import tr
from tflite_edu.ops.array.indexing import gather
from tflite_edu.ops.array.joining import concat, stack
from tflite_edu.ops.array.measuring import shape
from tflite_edu.ops.array.ranges import range as count_to
from tflite_edu.ops.array.reshaping import reshape
from tflite_edu.ops.common import arguments

Value = Any  # A tensor or a ragged tensor.


def ragged_form(function: Callable[..., Any]) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """Make a definition what an ordinary op does when it is given a ragged tensor."""
    return lambda form: overload(function, RaggedTensor)(scoped(form))


def in_rows(values: Value, *partitions: RowPartition) -> Any:
    """Cut values into rows, with no check. The outermost partition comes first."""
    for rows in reversed(partitions):
        values = RaggedTensor(values, rows, internal=True)
    return values


def as_value(value: Any, hint: DType | None = None) -> Value:
    if isinstance(value, RaggedTensorValue):
        return in_rows(as_value(value.values, hint), RowPartition(convert_to_tensor(value.row_splits)))
    return value if isinstance(value, RaggedTensor) else convert_to_tensor(value, dtype_hint=hint)


def as_values(values: Sequence[Any]) -> list[Value]:
    """Convert inputs that should share a dtype. Python data takes that of a ragged one, if it fits."""
    hint = next((x.dtype for x in values if isinstance(x, RaggedTensor)), None)
    return [as_value(x, hint) for x in values]


def splits_dtype(*values: Value) -> DType:
    found = [x.row_splits.dtype for x in values if isinstance(x, RaggedTensor)]
    check_same_dtype(*found)
    return found[0] if found else dtypes.int64


def rank_of(x: Value) -> int:
    return arguments.known_rank(x, "beside a ragged tensor, or for this use of one")


def axis_in(x: Value, axis: Any, added: int = 0) -> int:
    """Check an axis, and count it from the front. The result may have `added` axes more than `x`."""
    axis = known(axis)
    if isinstance(axis, Tensor):
        raise ValueError(
            "axis must be known at graph construction time.\n" + tr("It decides which splits change.")
        )
    if (axis := arguments.as_int(axis)) >= 0 and x._dims is None:
        return axis
    rank = rank_of(x) + added
    if not -rank <= axis < rank:
        raise ValueError(
            f"axis={axis} out of bounds: expected {-rank}<=axis<{rank}\n" + tr("The shape is {}.", x.shape)
        )
    return axis % rank


def axes_in(x: Value, axes: Any) -> list[int]:
    """The same for one axis or a list, which is given back with the innermost first."""
    axes = known(axes)
    axes = axes.tolist() if hasattr(axes, "tolist") else axes
    return sorted(
        (axis_in(x, axis) for axis in (axes if isinstance(axes, list | tuple) else [axes])), reverse=True
    )


def row_count(x: Value, dtype: DType) -> Count:
    return x._rows.count() if isinstance(x, RaggedTensor) else size_of(x, 0, dtype)


def _with_outer_sizes(x: Tensor, old_axes: int, sizes: list[Count], dtype: DType) -> Tensor:
    """Reshape the first axes of a plain tensor, and keep the rest."""
    return reshape(x, concat([convert_to_tensor(sizes, dtype), shape(x, dtype)[old_axes:]], 0))


def as_ragged(x: Value, dtype: DType, ragged_rank: int = 1) -> Any:
    """The same elements, cut into rows at least `ragged_rank` times."""
    if not ragged_rank:
        return x
    if not isinstance(x, RaggedTensor):
        x.shape.with_rank_at_least(2)
        count, length = size_of(x, 0, dtype), size_of(x, 1, dtype)
        x = in_rows(
            _with_outer_sizes(x, 2, [count * length], dtype), RowPartition.evenly(count, length, dtype)
        )
    return in_rows(as_ragged(x.values, dtype, ragged_rank - 1), x._rows)


def as_plain(values: Tensor, *partitions: RowPartition) -> Tensor:
    """Undo `as_ragged`: `in_rows` for uniform partitions, with a plain result."""
    if not partitions:
        return values
    sizes = [partitions[0].count(), *(rows.uniform for rows in partitions)]
    return _with_outer_sizes(values, 1, sizes, partitions[0].dtype)


def partitions_of(x: Value) -> list[RowPartition]:
    return x._partitions if isinstance(x, RaggedTensor) else []


def loosened(x: Value) -> Value:
    """Forget which axes are uniform, as several of TensorFlow's ragged forms do."""
    return in_rows(loosened(x.values), RowPartition(x.row_splits)) if isinstance(x, RaggedTensor) else x


def take(x: Value, indices: Tensor) -> Value:
    """The rows that a vector of indices names."""
    if not isinstance(x, RaggedTensor):
        return gather(x, indices)
    lengths = gather(x._rows.lengths(), indices)
    values = take(x.values, spans(gather(x._rows.starts(), indices), lengths))
    return in_rows(values, RowPartition.from_lengths(lengths, x._rows.uniform))


def merge_axes(x: Value, outer: int, inner: int) -> Value:
    if outer == inner:
        return x
    if not isinstance(x, RaggedTensor):
        sizes = [size_of(x, axis, dtypes.int64) for axis in range(inner + 1)]
        return _with_outer_sizes(x, inner + 1, [*sizes[:outer], math.prod(sizes[outer:])], dtypes.int64)
    if outer == 0:
        return merge_axes(x.values, 0, inner - 1)
    if outer > 1:
        return x.with_values(merge_axes(x.values, outer - 1, inner - 1))
    below = as_ragged(x.values, x._rows.dtype)
    return merge_axes(
        in_rows(below.values, RowPartition(gather(below.row_splits, x.row_splits))), 1, inner - 1
    )


def coordinates(x: RaggedTensor) -> Tensor:
    """For each of the flat values a row: its index along every axis down to the last that is partitioned."""
    columns = [count_to(x._rows.count(), dtype=x._rows.dtype)]
    for rows in x._partitions:
        ids = rows.ids()
        columns = [*(gather(column, ids) for column in columns), rows.columns()]
    return stack(columns, 1)
