"""Joining, splitting, repeating and reversing."""

from collections.abc import Sequence
from functools import reduce
from typing import Any

from tflite_edu.core.dispatch.converting import convert_to_tensor
from tflite_edu.core.exports import export
from tflite_edu.core.values import dtypes
from tflite_edu.core.values.dtypes import DType
from tflite_edu.core.values.tensor import Name, Tensor, TensorLike
from tflite_edu.library.ragged.checks import checked, known
from tflite_edu.library.ragged.partition import RowPartition, as_indices, spans
from tflite_edu.library.ragged.ragged_tensor import RaggedTensor
from tflite_edu.library.ragged.slicing import ALL
from tflite_edu.library.ragged.structure import (
    Value,
    as_ragged,
    as_values,
    axes_in,
    axis_in,
    in_rows,
    merge_axes,
    ragged_form,
    rank_of,
    row_count,
    splits_dtype,
    take,
)
from tflite_edu.locale import tr
from tflite_edu.ops.array import joining, ranges, rearranging
from tflite_edu.ops.array.reshaping import reshape, transpose
from tflite_edu.ops.math.casting import cast
from tflite_edu.ops.math.logic import equal


def _alike(values: Sequence[Any]) -> tuple[list[Value], DType]:
    inputs = as_values(values if isinstance(values, list | tuple) else [values])
    if not inputs:
        raise ValueError("rt_inputs may not be empty.\n" + tr("Give a list of at least one tensor."))
    if len({x.shape.rank for x in inputs} - {None}) > 1:
        shapes = tr(" and ").join(str(x.shape) for x in inputs)
        raise ValueError(
            "Shapes must be equal rank\n" + tr("They are {}. tf.expand_dims adds an axis.", shapes)
        )
    return inputs, splits_dtype(*inputs)


def _end_to_end(inputs: Sequence[Value], dtype: DType) -> Value:
    """The rows of the first input, then those of the second, and so on."""
    if not any(isinstance(x, RaggedTensor) for x in inputs):
        return joining.concat(inputs, 0)
    inputs = [as_ragged(x, dtype) for x in inputs]
    rows = RowPartition.from_lengths(joining.concat([x._rows.lengths() for x in inputs], 0))
    return in_rows(_end_to_end([x.values for x in inputs], dtype), rows)


def _joined(inputs: Sequence[Value], axis: int, dtype: DType, stacks: bool) -> Value:
    """With `stacks` the inputs stay apart along a new axis. Without, that axis is merged with the next."""
    rank = inputs[0].shape.rank
    if rank and rank > 1:
        is_plain = not any(isinstance(x, RaggedTensor) for x in inputs)
        if is_plain and axis >= rank - 1:
            return (joining.stack if stacks else joining.concat)(inputs, axis)
        inputs = [as_ragged(x, dtype) for x in inputs]
    elif not isinstance(inputs[0], RaggedTensor) and (axis or not stacks or not rank):
        return (joining.stack if stacks else joining.concat)(inputs, axis)
    why = tr("Along the axes before `axis`, the inputs must have the same sizes.")
    if axis > 1:
        rows = reduce(lambda a, b: a.merged(b, why), (x._rows for x in inputs))
        return in_rows(
            _joined([x.values for x in inputs], axis - 1, dtype, stacks), RowPartition(rows.splits)
        )
    together = _end_to_end(inputs, dtype)
    counts = convert_to_tensor([row_count(x, dtype) for x in inputs], dtype)
    if axis == 0:
        counts = cast(counts, dtypes.int32) if rank == 1 else counts  # TensorFlow's choice for vectors.
        return in_rows(together, RowPartition.from_lengths(counts)) if stacks else together
    # Put the first rows of all the inputs side by side, then the second rows, and so on.
    count = checked(counts, equal(counts, counts[0]), "Input tensors have incompatible shapes.", why)[0]
    order = reshape(transpose(reshape(ranges.range(count * len(inputs)), [len(inputs), count])), [-1])
    rows = RowPartition(ranges.range(count + 1) * len(inputs))
    for static in {x._dims[0] for x in inputs if x._dims} - {None}:
        rows.splits.set_shape([static + 1])
    stacked = in_rows(take(together, order), rows)
    return stacked if stacks else merge_axes(stacked, 1, 2)


@ragged_form(joining.concat)
def concat(values: Sequence[Any], axis: Any, name: Name = None) -> Value:
    inputs, dtype = _alike(values)
    return inputs[0] if len(inputs) == 1 else _joined(inputs, axis_in(inputs[0], axis), dtype, stacks=False)


@export("ragged.stack")
@ragged_form(joining.stack)
def stack(values: Sequence[Any], axis: int = 0, name: Name = None) -> Any:
    """Like `tf.stack`, but the tensors may differ in size.

    >>> print(tf.ragged.stack([[1, 2, 3], [4]]))
    <tf.RaggedTensor [[1, 2, 3], [4]]>
    """
    inputs, dtype = _alike(values)
    return _joined(inputs, axis_in(inputs[0], axis, added=1), dtype, stacks=True)


@ragged_form(joining.split)
def split(
    value: RaggedTensor, num_or_size_splits: Any, axis: Any = 0, num: int | None = None, name: Name = None
) -> list[Value]:
    axis, dtype = axis_in(value, axis), value.row_splits.dtype
    if isinstance(num_or_size_splits, int) and num_or_size_splits == 1:
        return [value]
    if axis > 1:
        return list(map(value.with_values, joining.split(value.values, num_or_size_splits, axis - 1, num)))
    if axis and value._rows.uniform is None:
        raise ValueError(
            "Cannot split a ragged dimension.\n" + tr("Its rows differ in length. Take slices: x[:, :2].")
        )
    places = ranges.range(value._rows.uniform if axis else value._rows.count(), dtype=dtype)
    pieces, start = [], convert_to_tensor(0, dtype)
    for part in joining.split(places, num_or_size_splits, 0, num):
        limit = start + row_count(part, dtype)
        pieces.append(value[:, start:limit] if axis else take(value, part))
        start = limit
    return pieces


@ragged_form(rearranging.tile)
def tile(input: RaggedTensor, multiples: TensorLike, name: Name = None) -> Value:
    dtype = input.row_splits.dtype
    multiples = cast(as_indices(multiples, "multiples"), dtype)
    if not multiples.shape.is_compatible_with([input.shape.rank]):
        raise ValueError(
            f"Expected multiples of length {input.shape.rank}\n" + tr("Give a count for each axis.")
        )
    order = rearranging.tile(ranges.range(input._rows.count(), dtype=dtype), multiples[:1])
    return take(_tile_within_rows(input, multiples[1:]), order)


def _tile_within_rows(x: Value, multiples: Tensor) -> Value:
    if not isinstance(x, RaggedTensor):
        return rearranging.tile(x, joining.concat([[1], multiples], 0))
    rows, times = x._rows, multiples[0]
    order = spans(rearranging.repeat(rows.starts(), times), rearranging.repeat(rows.lengths(), times))
    return in_rows(take(_tile_within_rows(x.values, multiples[1:]), order), RowPartition(rows.splits * times))


@ragged_form(rearranging.reverse)
def reverse(tensor: RaggedTensor, axis: Any, name: Name = None) -> Value:
    if not isinstance(known(axis), list | tuple):
        raise TypeError(
            "`axis` must be a list of int or a constant tensor when reversing axes in a ragged "
            "tensor\n" + tr("Write [1], not 1.")
        )
    axes = axes_in(tensor, axis)
    return tensor[[slice(None, None, -1) if each in axes else ALL for each in range(rank_of(tensor))]]
