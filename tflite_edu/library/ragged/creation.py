"""Making ragged tensors: from Python lists, from ranges, and as placeholders."""

import builtins
from collections.abc import Sequence
from itertools import accumulate
from typing import Any

import numpy as np

from tflite_edu.core.dispatch.converting import convert_to_tensor
from tflite_edu.core.exports import export
from tflite_edu.core.values import dims, dtypes
from tflite_edu.core.values.conversion import MAX_RANK
from tflite_edu.core.values.dtypes import DTypeLike
from tflite_edu.core.values.shapes import ShapeLike, as_dims
from tflite_edu.core.values.tensor import EagerTensor, Name, Tensor, TensorLike
from tflite_edu.library.ragged.checks import checked, scoped
from tflite_edu.library.ragged.partition import RowPartition, as_indices
from tflite_edu.library.ragged.ragged_tensor import RaggedTensor, RaggedTensorValue
from tflite_edu.library.ragged.structure import in_rows
from tflite_edu.locale import N_, tr
from tflite_edu.ops.array import creation
from tflite_edu.ops.array.indexing import gather
from tflite_edu.ops.array.measuring import size
from tflite_edu.ops.array.reshaping import reshape
from tflite_edu.ops.math.arithmetic import maximum
from tflite_edu.ops.math.casting import cast
from tflite_edu.ops.math.logic import equal, not_equal
from tflite_edu.ops.math.rounding import ceil


def _levels(pylist: Any) -> tuple[list[list[int]], list[Any]]:
    """The lengths of the lists at each depth, and the scalars below them."""
    lengths: list[list[int]] = []
    level = [pylist]
    while len(lengths) <= MAX_RANK:
        level = [item.numpy() if isinstance(item, EagerTensor) else item for item in level]
        is_list = {
            isinstance(item, list | tuple | builtins.range) or getattr(item, "ndim", 0) != 0 for item in level
        }
        if True not in is_list:
            return lengths, level
        if False in is_list:
            raise ValueError(
                "all scalar values must have the same nesting depth\n"
                + tr(
                    "At depth {} there are both lists and single values. Only lengths may differ.",
                    len(lengths),
                )
            )
        lengths.append([len(item) for item in level])
        level = [part for item in level for part in item]
    raise ValueError("The list is nested too deeply.\n" + tr("A tensor here has at most {} axes.", MAX_RANK))


def _taken_apart(
    pylist: Any, ragged_rank: int | None, inner_shape: Any
) -> tuple[list[Any], list[int], list[list[int]]]:
    """The scalars, the shape that they take as flat values, and the splits from the inside out."""
    if isinstance(pylist, RaggedTensor | RaggedTensorValue):
        raise TypeError(
            "pylist may not be a RaggedTensor or RaggedTensorValue.\n" + tr("It is ragged already.")
        )
    lengths, scalars = _levels(pylist)
    depth = len(lengths)
    if ragged_rank is None:
        ragged_rank = max(depth - 1 - len(inner_shape or ()), 0)
    if ragged_rank < 0 or (scalars and ragged_rank and ragged_rank >= depth):
        raise ValueError(
            f"pylist has scalar values depth {depth}, but ragged_rank={ragged_rank} requires scalar "
            f"value depth greater than {ragged_rank}\n"
            + tr("The first axis is never ragged. Choose 0 to {}.", depth - 1)
        )
    if not depth and not ragged_rank:
        return scalars, [], []
    lengths += [[]] * (ragged_rank + 1 - depth)  # Empty lists can stand for any depth.
    below = [set(level) for level in lengths[ragged_rank + 1 :]]
    inner = [min(level) for level in below] if inner_shape is None else list(inner_shape)
    if below != [{size} for size in (inner if scalars else inner[: len(below)])]:
        raise ValueError(
            "inner values have inconsistent shape\n"
            + tr("Below the {} ragged axes, every item must have the shape {}.", ragged_rank, inner)
        )
    nested_splits = [list(accumulate(level, initial=0)) for level in lengths[ragged_rank:0:-1]]
    return scalars, [sum(lengths[ragged_rank]), *inner], nested_splits


@export("ragged.constant")
@scoped
def constant(
    pylist: Any,
    dtype: DTypeLike | None = None,
    ragged_rank: int | None = None,
    inner_shape: Sequence[int] | None = None,
    name: Name = None,
    row_splits_dtype: DTypeLike = dtypes.int64,
) -> Any:
    """A ragged tensor from nested lists. Only the `ragged_rank` axes after the first may be ragged.

    >>> print(tf.ragged.constant([[1, 2], [], [3]]))
    <tf.RaggedTensor [[1, 2], [], [3]]>
    """
    scalars, shape, nested_splits = _taken_apart(pylist, ragged_rank, inner_shape)
    values = creation.constant(scalars, dtype, shape, "values")
    for splits in nested_splits:
        values = in_rows(values, RowPartition(creation.constant(splits, row_splits_dtype, name="row_splits")))
    return values


@export(v1=["ragged.constant_value"])
def constant_value(
    pylist: Any,
    dtype: Any = None,
    ragged_rank: int | None = None,
    inner_shape: Sequence[int] | None = None,
    row_splits_dtype: Any = "int64",
) -> Any:
    """Like `tf.ragged.constant`, but made of NumPy arrays, to be fed to a session.

    >>> print(tf.compat.v1.ragged.constant_value([[1, 2], [], [3]]))
    <tf.RaggedTensorValue [[1, 2], [], [3]]>
    """
    scalars, shape, nested_splits = _taken_apart(pylist, ragged_rank, inner_shape)
    values: Any = np.array(scalars, getattr(dtype, "as_numpy_dtype", dtype)).reshape(shape)
    for splits in nested_splits:
        values = RaggedTensorValue(values, np.array(splits, dtypes.base(row_splits_dtype)._numpy))
    return values


@export(v1=["ragged.placeholder"], instead=N_("In 2.x, pass the value to a tf.function."))
@scoped
def placeholder(dtype: DTypeLike, ragged_rank: int, value_shape: ShapeLike = None, name: Name = None) -> Any:
    """A ragged input of a graph. `value_shape` is the shape of one of its flat values.

    >>> with tf.Graph().as_default(), tf.compat.v1.Session() as sess:
    ...     x = tf.compat.v1.ragged.placeholder(tf.int32, 1, [])
    ...     print(sess.run(x * 2, {x: tf.compat.v1.ragged.constant_value([[1, 2], [3]])}))
    <tf.RaggedTensorValue [[2, 4], [6]]>
    """
    shape = dims.joined((None,), as_dims(value_shape)) if ragged_rank else value_shape
    values = creation.placeholder(dtype, shape, "flat_values")
    nested_splits = [
        creation.placeholder(dtypes.int64, [None], f"row_splits_{i}") for i in builtins.range(ragged_rank)
    ]
    return in_rows(values, *map(RowPartition, nested_splits))


@export("ragged.range")
@scoped
def range(
    starts: TensorLike,
    limits: TensorLike = None,
    deltas: TensorLike = 1,
    dtype: DTypeLike | None = None,
    name: Name = None,
    row_splits_dtype: DTypeLike = dtypes.int64,
) -> RaggedTensor:
    """A row for each start and limit, as `tf.range` would give it.

    >>> print(tf.ragged.range([2, 0, 3]))
    <tf.RaggedTensor [[0, 1], [], [0, 1, 2]]>
    """
    given = [
        convert_to_tensor(x, dtype)
        for x in ((0, starts, deltas) if limits is None else (starts, limits, deltas))
    ]
    widening = [dtypes.int32, dtypes.int64, dtypes.float32, dtypes.float64]
    widest = max((dtypes.one_of(x.dtype, frozenset(widening), "starts") for x in given), key=widening.index)
    first, last, step = (cast(x, widest) for x in given)
    vectors = [x for x in given if x._dims != ()]
    fits = [(len(x._dims or [1]) == 1) & equal(size(x), size(vectors[0])) for x in vectors]
    why = tr("Each is one number, or a vector with a number for each row.")
    step = checked(step, fits or True, "starts, limits, and deltas must have the same shape", why)
    step = checked(
        step, not_equal(step, 0), "Requires delta != 0", tr("With a step of 0, a row would never end.")
    )
    counts = ceil((last - first) / step) if widest.is_floating else -((first - last) // step)
    counts = reshape(maximum(counts, 0), [-1])
    rows = RowPartition.from_lengths(cast(counts, row_splits_dtype))
    first, step = (gather(x + creation.zeros_like(counts), rows.ids()) for x in (first, step))
    return in_rows(first + cast(rows.columns(), widest) * step, rows)


@export("ragged.row_splits_to_segment_ids")
@scoped
def row_splits_to_segment_ids(
    splits: TensorLike, name: Name = None, out_type: DTypeLike | None = None
) -> Tensor:
    """For each value, the row that it is in.

    >>> print(tf.ragged.row_splits_to_segment_ids([0, 2, 2, 3]))
    tf.Tensor([0 0 2], shape=(3,), dtype=int64)
    """
    rows = RowPartition(as_indices(splits, "splits"))
    if rows.static_count == -1:
        raise ValueError("Invalid row_splits: []\n" + tr("With no rows, it is [0]."))
    return cast(rows.ids(), out_type or rows.dtype)


@export("ragged.segment_ids_to_row_splits")
@scoped
def segment_ids_to_row_splits(
    segment_ids: TensorLike,
    num_segments: TensorLike = None,
    out_type: DTypeLike | None = None,
    name: Name = None,
) -> Tensor:
    """Where each row starts and ends, given the row of each value.

    >>> print(tf.ragged.segment_ids_to_row_splits([0, 0, 2]))
    tf.Tensor([0 2 2 3], shape=(4,), dtype=int64)
    """
    ids = as_indices(segment_ids, "segment_ids")
    typed = [x.dtype for x in (segment_ids, num_segments) if isinstance(x, Tensor)]
    return cast(RowPartition.from_ids(ids, num_segments).splits, out_type or [*typed, dtypes.int64][0])
