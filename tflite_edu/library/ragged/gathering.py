"""Picking rows and elements, by index or by mask."""

from typing import Any

from tflite_edu.core.errors import unsupported
from tflite_edu.core.exports import export
from tflite_edu.core.values import composite, dtypes
from tflite_edu.core.values.dtypes import DType
from tflite_edu.core.values.tensor import Name, Tensor, TensorLike
from tflite_edu.library.ragged.checks import after, checked, scoped
from tflite_edu.library.ragged.partition import RowPartition, size_of
from tflite_edu.library.ragged.ragged_tensor import RaggedTensor
from tflite_edu.library.ragged.structure import (
    Value,
    as_plain,
    as_ragged,
    as_value,
    as_values,
    axis_in,
    coordinates,
    in_rows,
    loosened,
    partitions_of,
    ragged_form,
    rank_of,
    row_count,
    splits_dtype,
    take,
)
from tflite_edu.locale import tr
from tflite_edu.ops.array import indexing, ranges, selection, sorting
from tflite_edu.ops.array.joining import concat
from tflite_edu.ops.array.partitions import dynamic_partition
from tflite_edu.ops.array.reshaping import expand_dims
from tflite_edu.ops.math.casting import cast
from tflite_edu.ops.math.logic import equal
from tflite_edu.ops.nn import layers


def _flattened(x: Value, dtype: DType, kept_axes: int = 0) -> tuple[Tensor, list[RowPartition]]:
    """All axes but the last `kept_axes` as one, and the partitions that undo this."""
    x = as_ragged(x, dtype, rank_of(x) - 1 - kept_axes)
    return composite.elements(x), partitions_of(x)


def _arranged_like(indices: Value, picked: Value, partitions: list[RowPartition]) -> Value:
    kept = len(partitions if isinstance(picked, RaggedTensor) else partitions_of(indices))
    return in_rows(as_plain(picked, *partitions[kept:]), *partitions[:kept])


def _places(x: RaggedTensor, rows: Tensor, columns: Tensor) -> Tensor:
    """Where each `x[row, column]` is in `x.values`."""
    columns = cast(columns, x._rows.dtype)
    exists = (columns >= 0) & (columns < indexing.gather(x._rows.lengths(), rows))
    columns = checked(
        columns, exists, "indices are out of range", tr("An index is beyond the end of its row.")
    )
    return indexing.gather(x._rows.starts(), rows) + columns


@ragged_form(indexing.gather)
def gather(
    params: Any,
    indices: Any,
    validate_indices: object = None,
    axis: Any = None,
    batch_dims: int = 0,
    name: Name = None,
) -> Value:
    params, indices = as_value(params), as_value(indices, None if hasattr(indices, "dtype") else dtypes.int32)
    batch_dims += rank_of(indices) if batch_dims < 0 else 0
    axis = axis_in(params, batch_dims if axis is None else axis)
    if not 0 <= batch_dims <= min(axis, rank_of(indices)):
        raise ValueError(
            f"batch_dims={batch_dims} out of bounds\n"
            + tr("It cannot be more than axis, or the indices' rank.")
        )
    return _gather(params, indices, axis, batch_dims, splits_dtype(params, indices))


def _gather(params: Value, indices: Value, axis: int, batch_dims: int, dtype: DType) -> Value:
    if not isinstance(params, RaggedTensor) and not isinstance(indices, RaggedTensor):
        return indexing.gather(params, indices, axis=axis, batch_dims=batch_dims)
    if axis == 0:
        if isinstance(indices, RaggedTensor):
            return indices.with_values(_gather(params, indices.values, 0, 0, dtype))
        if indices._dims == ():
            return loosened(take(params, expand_dims(indices, 0)).values)
        flat, partitions = _flattened(indices, dtype)
        return loosened(in_rows(take(params, flat), *partitions))
    count = row_count(params, dtype)
    if batch_dims == 0:  # Every row is given the same indices.
        indices, batch_dims = take(expand_dims(indices, 0), ranges.range(count, dtype=dtype) * 0), 1
    params = as_ragged(params, dtype)
    why = tr("The first batch_dims axes of params and indices must be equal.")
    if batch_dims > 1:
        indices = as_ragged(indices, dtype)
        rows = params._rows.merged(indices._rows, why)
        return in_rows(_gather(params.values, indices.values, axis - 1, batch_dims - 1, dtype), rows)
    same_count = equal(cast(count, dtype), row_count(indices, dtype))
    indices = checked(indices, same_count, "batch shape from indices does not match params shape", why)
    if axis > 1:
        return params.with_values(
            _gather(params.values, take(indices, params._rows.ids()), axis - 1, 1, dtype)
        )
    flat, partitions = _flattened(indices, dtype)
    rows_used = (
        coordinates(in_rows(flat, *partitions))[:, 0] if partitions else ranges.range(count, dtype=dtype)
    )
    return _arranged_like(indices, take(params.values, _places(params, rows_used, flat)), partitions)


@ragged_form(indexing.gather_nd)
def gather_nd(params: Any, indices: Any, batch_dims: int = 0, name: Name = None) -> Value:
    if batch_dims:
        raise ValueError(
            "batch_dims != 0 is not supported for ragged gather yet.\n" + tr("tf.gather supports it.")
        )
    params, indices = as_value(params), as_value(indices)
    dtype = splits_dtype(params, indices)
    if rank_of(indices) == 1:
        return gather_nd(params, expand_dims(indices, 0))[0]
    if not indices._dims or not indices._dims[-1] or len(partitions_of(indices)) == rank_of(indices) - 1:
        raise ValueError(
            "The innermost dimension of indices may not be ragged\n"
            + tr("It holds one address, so its size must be known. Try ragged_rank=1 in tf.ragged.constant.")
        )
    addresses, partitions = _flattened(indices, dtype, kept_axes=1)
    places = addresses[:, 0]
    for axis in range(1, indices._dims[-1]):
        params = as_ragged(params, dtype)
        params, places = params.values, _places(params, places, addresses[:, axis])
    return in_rows(loosened(take(params, places)), *partitions)


@ragged_form(layers.embedding_lookup)
def embedding_lookup(params: Any, ids: Any, max_norm: TensorLike = None, name: Name = None) -> Value:
    if isinstance(params, RaggedTensor):
        unsupported("tf.nn.embedding_lookup (in a ragged table)", max_norm=max_norm)
        return gather(params, ids)
    return ids.with_flat_values(layers.embedding_lookup(params, ids.flat_values, max_norm))


@export("ragged.boolean_mask")
@scoped
def boolean_mask(data: Any, mask: Any, name: Name = None) -> Any:
    """Keep the elements where the mask is true. Unlike `tf.boolean_mask`, it keeps each in its row.

    >>> print(tf.ragged.boolean_mask([[1, 2], [3, 4]], [[True, True], [False, True]]))
    <tf.RaggedTensor [[1, 2], [4]]>
    """
    data, mask = as_value(data), as_value(mask, dtypes.bool_)
    if not rank_of(mask):
        raise ValueError("mask cannot be scalar.\n" + tr("It needs a True or False for each row, at least."))
    return loosened(_masked(data, mask, splits_dtype(data, mask)))


def _masked(data: Value, mask: Value, dtype: DType) -> Value:
    why = tr("The mask's shape must be the start of the data's.")
    if rank_of(mask) == 1:
        if not isinstance(data, RaggedTensor):
            return indexing.boolean_mask(data, mask)
        return take(data, indexing.boolean_mask(ranges.range(row_count(data, dtype), dtype=dtype), mask))
    data, mask = as_ragged(data, dtype), as_ragged(mask, dtype)
    rows = data._rows.merged(mask._rows, why)
    if rank_of(mask) == 2:
        rows = RowPartition.from_ids(indexing.boolean_mask(rows.ids(), mask.values), rows.count())
    return in_rows(_masked(data.values, mask.values, dtype), rows)


@ragged_form(selection.where_v1)
def where(condition: Any, x: Any = None, y: Any = None, name: Name = None) -> Value:
    """1.x's form, in which nothing is broadcast."""
    if (x is None) != (y is None):
        raise ValueError(
            "x and y must be either both None or both non-None\n" + tr("Give both choices, or neither.")
        )
    inputs = [as_value(condition), *([] if x is None else as_values([x, y]))]
    dtype = splits_dtype(*inputs)
    if x is None:
        flat, partitions = _flattened(inputs[0], dtype)
        places = coordinates(in_rows(flat, *partitions))
        return cast(indexing.gather(places, selection.where(flat)[:, 0]), dtypes.int64)
    condition, x, y = inputs
    if all(isinstance(each, RaggedTensor) for each in inputs):
        why = tr("The three inputs must have the same rows. tf.where of 2.x broadcasts.")
        rows = condition._rows.merged(x._rows, why).merged(y._rows, why)
        return in_rows(selection.where_v1(condition.values, x.values, y.values), rows)
    if isinstance(condition, RaggedTensor) or rank_of(condition) != 1:
        raise ValueError(
            "Input shapes do not match.\n"
            + tr("The condition is ragged like the two choices, or is a vector.")
        )
    count = size_of(condition, 0, dtype)
    return take(concat([x, y], 0), ranges.range(count, dtype=dtype) + cast(~condition, dtype) * count)


@export("ragged.stack_dynamic_partitions")
@scoped
def stack_dynamic_partitions(
    data: Any, partitions: Any, num_partitions: TensorLike, name: Name = None
) -> Any:
    """Sort items into rows: `data[i]` goes to row `partitions[i]`.

    >>> print(tf.ragged.stack_dynamic_partitions([10, 20, 30], [2, 0, 2], 3))
    <tf.RaggedTensor [[20], [], [10, 30]]>
    """
    data = as_value(data)
    dtype = splits_dtype(data, partitions)
    ids = as_value(partitions, dtype if isinstance(data, RaggedTensor) else None)
    if ids._dims == ():
        data, ids = expand_dims(data, 0), expand_dims(ids, 0)
    why = tr("The shape of `partitions` must be the start of the data's.")
    while rank_of(ids) > 1:
        data, ids = as_ragged(data, dtype), as_ragged(ids, dtype)
        data, ids = data.values, after(data._rows.merged(ids._rows, why).splits, ids.values)
    ids = cast(ids, dtype) if isinstance(data, RaggedTensor) else ids
    count = cast(num_partitions, ids.dtype)
    is_each_given = equal(cast(size_of(ids, 0, dtype), dtype), row_count(data, dtype))
    ids = checked(ids, is_each_given, "data and partitions have incompatible shapes", why)
    ids = checked(
        ids,
        (ids >= 0) & (ids < count),
        "partitions must be less than num_partitions",
        tr("They count from 0."),
    )
    return in_rows(loosened(take(data, sorting.argsort(ids, stable=True))), RowPartition.from_ids(ids, count))


@ragged_form(dynamic_partition)
def partition(data: Any, partitions: Any, num_partitions: int, name: Name = None) -> list[Value]:
    stacked = stack_dynamic_partitions(data, partitions, num_partitions)
    return [stacked[index] for index in range(num_partitions)]
