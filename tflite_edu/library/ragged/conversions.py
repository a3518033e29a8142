"""Between ragged tensors and plain ones, sparse ones and NumPy's arrays."""

from itertools import pairwise
from typing import Any

import numpy as np

from tflite_edu.core.dispatch.converting import convert_to_tensor
from tflite_edu.core.values import dims, dtypes
from tflite_edu.core.values.dims import Dims
from tflite_edu.core.values.dtypes import DType
from tflite_edu.core.values.shapes import TensorShape
from tflite_edu.core.values.tensor import Tensor, TensorLike
from tflite_edu.library.ragged.checks import checked, known
from tflite_edu.library.ragged.partition import RowPartition, as_indices, size_of, spans
from tflite_edu.library.ragged.ragged_tensor import RaggedTensor, RaggedTensorValue
from tflite_edu.library.ragged.structure import as_ragged, coordinates, in_rows, rank_of, take
from tflite_edu.locale import tr
from tflite_edu.ops.array import ranges
from tflite_edu.ops.array.broadcasting import broadcast_to
from tflite_edu.ops.array.creation import zeros
from tflite_edu.ops.array.indexing import boolean_mask, gather, tensor_scatter_nd_update
from tflite_edu.ops.array.selection import where
from tflite_edu.ops.math.arithmetic import maximum, minimum
from tflite_edu.ops.math.casting import cast
from tflite_edu.ops.math.logic import equal, not_equal
from tflite_edu.ops.math.reductions import reduce_all, reduce_any, reduce_max
from tflite_edu.ops.sparse.sparse_tensor import SparseTensor, SparseTensorValue


def _wanted_shape(x: RaggedTensor, shape: Any) -> Tensor:
    """The sizes that `shape` gives. Where it has None or -1, the rows decide."""
    bounds = x.bounding_shape()
    if isinstance(shape, list | tuple | TensorShape):
        sizes = shape.as_list() if isinstance(shape, TensorShape) else shape
        shape = [cast(-1 if size is None else size, bounds.dtype) for size in sizes]
    wanted = cast(shape, bounds.dtype)
    phrase = "rt_input.shape and shape are incompatible"
    why = tr(
        "`shape` needs a size, or None, for each axis of {}. The plain inner axes keep their sizes.", x.shape
    )
    wanted = checked(
        wanted, equal(size_of(wanted, 0, bounds.dtype), size_of(bounds, 0, bounds.dtype)), phrase, why
    )
    wanted = where(wanted < 0, bounds, wanted)
    return checked(wanted, equal(wanted, bounds)[x.ragged_rank + 1 :], phrase, why)


def _static_shape(x: RaggedTensor, shape: Any) -> Dims:
    sizes = known(shape.as_list() if isinstance(shape, TensorShape) else shape)
    if isinstance(sizes, Tensor) or x._dims is None or len(sizes) != len(x._dims):
        return dims.unknown(x.shape.rank)
    pairs = zip(map(known, sizes), x._dims)
    return tuple(None if isinstance(n, Tensor) else own if n in (None, -1) else int(n) for n, own in pairs)


def to_tensor(x: RaggedTensor, default: TensorLike, shape: Any) -> Tensor:
    """Start from nothing but padding, and write each value in its place."""
    places, values = coordinates(x), x.flat_values
    if shape is None or (isinstance(shape, TensorShape) and shape.rank is None):
        sizes, static = x.bounding_shape(), x._dims
    else:
        sizes, static = _wanted_shape(x, shape), _static_shape(x, shape)
        inside = reduce_all(places < sizes[: x.ragged_rank + 1], 1)
        places, values = boolean_mask(places, inside), boolean_mask(values, inside)
    default = zeros([], x.dtype) if default is None else convert_to_tensor(default, x.dtype)
    result = tensor_scatter_nd_update(broadcast_to(default, sizes), places, values)
    result.set_shape(static)
    return result


def _unpadded_lengths(x: Tensor, padding: TensorLike, dtype: DType) -> Tensor:
    """Each row ends after its last item that is not padding."""
    padding = convert_to_tensor(padding, x.dtype)
    padding.shape.assert_is_compatible_with(x.shape[2:])
    is_real = reduce_any(not_equal(x, padding), list(range(2, rank_of(x))))
    ends = ranges.range(1, size_of(x, 1, dtype) + 1, dtype=dtype)
    return maximum(reduce_max(where(is_real, ends, 0), 1), 0)


def _cut_rows(x: Any, nested_lengths: list[Any], dtype: DType) -> Any:
    if not nested_lengths:
        return x
    x = as_ragged(x, dtype)
    lengths = cast(as_indices(nested_lengths[0], "lengths"), dtype)
    lengths.shape.assert_is_compatible_with(x.shape[:1])
    lengths = minimum(maximum(lengths, 0), x._rows.lengths())
    values = take(x.values, spans(x._rows.starts(), lengths))
    return in_rows(_cut_rows(values, nested_lengths[1:], dtype), RowPartition.from_lengths(lengths))


def from_tensor(x: Tensor, lengths: Any, padding: TensorLike, ragged_rank: int, dtype: DType) -> Any:
    if lengths is not None and padding is not None:
        raise ValueError(
            "Specify argument `lengths` or `padding`, but not both.\n" + tr("Each says where the rows end.")
        )
    if not isinstance(ragged_rank, int):
        raise TypeError("Argument `ragged_rank` must be an int.\n" + tr("It is {!r}.", ragged_rank))
    if ragged_rank < 1:
        raise ValueError("Argument `ragged_rank` must be greater than 0.\n" + tr("It is {}.", ragged_rank))
    x.shape.with_rank_at_least(ragged_rank + 1)
    if isinstance(lengths, list | tuple) and lengths and convert_to_tensor(lengths[0])._dims != ():
        if ragged_rank not in (1, len(lengths)):
            raise ValueError(
                "If `lengths` is a tuple of row_lengths, `ragged_rank` must be len(lengths).\n"
                + tr("Each list of lengths makes one axis ragged.")
            )
        return _cut_rows(x, list(lengths), dtype)
    if ragged_rank > 1:
        outer = as_ragged(x, dtype, ragged_rank - 1)
        return outer.with_flat_values(from_tensor(outer.flat_values, lengths, padding, 1, dtype))
    if padding is not None:
        lengths = _unpadded_lengths(x, padding, dtype)
    return as_ragged(x, dtype) if lengths is None else _cut_rows(x, [lengths], dtype)


def to_sparse(x: RaggedTensor) -> SparseTensor:
    x = as_ragged(x, x.row_splits.dtype, rank_of(x) - 1)
    return SparseTensor(
        cast(coordinates(x), dtypes.int64), x.flat_values, x.bounding_shape(out_type=dtypes.int64)
    )


def from_sparse(sparse: Any, dtype: DType) -> Any:
    if isinstance(sparse, SparseTensorValue):
        sparse = SparseTensor(*sparse)
    if not isinstance(sparse, SparseTensor):
        raise TypeError(
            "Argument `st_input` must be of type SparseTensor, but is of type "
            f"{type(sparse).__name__}.\n" + tr("For a plain tensor, use from_tensor.")
        )
    if sparse.shape.rank != 2:
        raise ValueError("rank(st_input) must be 2.\n" + tr("Its shape is {}.", sparse.shape))
    indices = cast(sparse.indices, dtype)
    rows = RowPartition.from_ids(indices[:, 0], sparse.dense_shape[0])
    is_packed = equal(gather(rows.splits, indices[:, 0]) + indices[:, 1], ranges.range(rows.splits[-1]))
    why = tr(
        "In each row the values must stand in the columns 0, 1, 2 and so on, in that order and with no gap."
    )
    return in_rows(sparse.values, rows.requiring(is_packed, "SparseTensor is not right-ragged", why))


def to_array(x: Any) -> np.ndarray:
    if not isinstance(x, RaggedTensorValue):
        return x
    values, lengths = to_array(x.values), np.diff(x.row_splits)
    if len(set(lengths)) <= 1:
        return values.reshape(len(lengths), max(lengths, default=0), *values.shape[1:])
    rows = np.empty(len(lengths), object)
    for index, (start, limit) in enumerate(pairwise(x.row_splits)):
        rows[index] = values[start:limit]
    return rows


def array_text(item: Any) -> str:
    """NumPy's layout, but with commas, with no padding of numbers, and with no `array(...)` round a row."""
    if not isinstance(item, np.ndarray):
        return str(item)
    return (
        np.array2string(item, separator=", ", formatter={"all": array_text})
        if item.size
        else str(item.tolist())
    )
