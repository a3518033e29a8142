"""What the sparse ops share."""

from typing import Any

from tflite_edu.core.dispatch.converting import convert_to_tensor
from tflite_edu.core.values import dtypes
from tflite_edu.core.values.tensor import Tensor, TensorLike
from tflite_edu.locale import tr
from tflite_edu.ops.array import indexing, joining, measuring, ranges, reshaping, sequences, sorting
from tflite_edu.ops.math import casting, logic, reductions
from tflite_edu.ops.sparse.positions import checked, take
from tflite_edu.ops.sparse.sparse_tensor import SparseTensor, SparseTensorValue


def is_sparse(value: object) -> bool:
    return isinstance(value, SparseTensor | SparseTensorValue)


def as_sparse(value: Any) -> SparseTensor:
    """A sparse tensor whose `dense_shape` is a constant if it can be, so that results have static shapes."""
    if not is_sparse(value):
        raise TypeError("Input must be a SparseTensor.\n" + tr("tf.sparse.from_dense makes one."))
    if isinstance(value, SparseTensorValue):
        return SparseTensor.from_value(value)
    if value._declared_shape is not None and value.shape.is_fully_defined():
        return SparseTensor(value.indices, value.values, value.shape.as_list())
    return value


def are_equal(a: Tensor, b: Tensor) -> Tensor:
    """Whether two vectors are the same. `tf.equal` would broadcast them, or refuse their lengths."""
    both_ways = logic.equal(joining.concat([a, b], 0), joining.concat([b, a], 0))
    return logic.equal(measuring.size(a), measuring.size(b)) & reductions.reduce_all(both_ways)


def chosen_axes(axes: TensorLike, shape: Tensor, phrase: str) -> Tensor:
    """For each axis of `shape`, whether it is one of `axes`. `phrase` has a {} for those and for the rank."""
    rank = measuring.size(shape)
    axes = reshaping.reshape(casting.cast(convert_to_tensor(axes), dtypes.int32), [-1])
    why = tr("Axes count from 0, or from -1 at the end.")
    axes = checked(axes, (axes >= -rank) & (axes < rank), phrase, why, axes, rank)
    every = ranges.range(rank)[:, None]
    return reductions.reduce_any(logic.equal(every, axes) | logic.equal(every - rank, axes), 1)


def picked(sparse: SparseTensor, entries: Tensor) -> SparseTensor:
    """The entries with these numbers, in this order."""
    result = SparseTensor(
        indexing.gather(sparse.indices, entries), take(sparse.values, entries), sparse.dense_shape
    )
    result.set_shape(sparse.shape)
    return result


def grouped(positions: Tensor, values: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """Each position once and in order; the values in that order; and for each value, its group's number."""
    order = sorting.argsort(positions)
    distinct, groups = sequences.unique(indexing.gather(positions, order))
    return distinct, take(values, order), groups
