"""`tf.shape` of a ragged tensor, and the ops that measure, take or change a shape."""

from collections.abc import Callable
from functools import reduce
from typing import Any

from tflite_edu.core.dispatch.converting import convert_to_tensor
from tflite_edu.core.dispatch.overloads import overload
from tflite_edu.core.values import composite, dtypes
from tflite_edu.core.values.dtypes import DType, DTypeLike
from tflite_edu.core.values.tensor import Name, Tensor, TensorLike
from tflite_edu.library.ragged.checks import checked, known
from tflite_edu.library.ragged.elementwise import broadcast
from tflite_edu.library.ragged.partition import RowPartition
from tflite_edu.library.ragged.ragged_tensor import RaggedTensor
from tflite_edu.library.ragged.structure import (
    Value,
    as_value,
    axes_in,
    axis_in,
    in_rows,
    loosened,
    ragged_form,
    rank_of,
)
from tflite_edu.locale import tr
from tflite_edu.ops.array import broadcasting, creation, measuring, ranges, reshaping, selection
from tflite_edu.ops.math.logic import equal


class DynamicRaggedShape:
    """A shape in which an axis may have a size for each row: the partitions, and the flat values' shape."""

    def __init__(self, row_partitions: list[RowPartition], inner_shape: Tensor) -> None:
        self.row_partitions = tuple(row_partitions)
        self.inner_shape = inner_shape

    @property
    def dtype(self) -> DType:
        return self.inner_shape.dtype

    @property
    def num_row_partitions(self) -> int:
        return len(self.row_partitions)

    @property
    def inner_rank(self) -> int | None:
        return self.inner_shape._dims[0] if self.inner_shape._dims else None

    @property
    def rank(self) -> int | None:
        return None if self.inner_rank is None else self.num_row_partitions + self.inner_rank

    def _sizes(self) -> list[Any]:
        """For each axis its size, or None if it is ragged."""
        if self.inner_rank is None:
            raise ValueError(
                "Rank must be known.\n" + tr("Give the ragged tensor a shape such as [None, None].")
            )
        inner = [self.inner_shape[axis] for axis in range(self.inner_rank)]
        if not self.row_partitions:
            return inner
        return [self.row_partitions[0].count(), *(rows.uniform for rows in self.row_partitions), *inner[1:]]

    def is_uniform(self, axis: int) -> bool:
        return self._sizes()[axis] is not None

    def static_lengths(self, ragged_lengths: bool = True) -> list[Any]:
        """For each axis its size, or a tuple of them, or None if that is not known yet."""
        lengths = [known(size) for size in self._sizes()]
        for axis, rows in enumerate(self.row_partitions, 1):
            if ragged_lengths and rows.uniform is None and isinstance(found := known(rows.lengths()), list):
                lengths[axis] = tuple(found)
        return [None if isinstance(size, Tensor) else size for size in lengths]

    def __getitem__(self, index: int | slice) -> Any:
        sizes = self._sizes()
        if not isinstance(index, slice):
            if sizes[index] is None:
                raise ValueError(
                    f"Index {index % len(sizes)} is not uniform\n"
                    + tr("That axis is ragged, so it has no single size. Use the tensor's row_lengths().")
                )
            return convert_to_tensor(sizes[index], self.dtype)
        axes = range(len(sizes))[index]
        if axes.step != 1:
            raise IndexError(
                "Cannot stride through a shape\n" + tr("A ragged axis needs the axes before it.")
            )
        if axes.start == 0 and len(axes) > 1 and self.row_partitions:
            kept = self.row_partitions[: len(axes) - 1]
            inner = [kept[-1].splits[-1], *sizes[len(kept) + 1 : len(axes)]]
            return DynamicRaggedShape(list(kept), convert_to_tensor(inner, self.dtype))
        if any(size is None for size in sizes[index]):
            raise ValueError(
                "All relevant dimensions must be uniform\n" + tr("A ragged axis needs the axes before it.")
            )
        return DynamicRaggedShape([], convert_to_tensor(sizes[index], self.dtype))

    def __repr__(self) -> str:
        lengths = "[...]" if self.rank is None else self.static_lengths()
        return f"<DynamicRaggedShape lengths={lengths} num_row_partitions={self.num_row_partitions}>"


@ragged_form(measuring.shape)
def shape(input: RaggedTensor, out_type: DTypeLike | None = None, name: Name = None) -> DynamicRaggedShape:
    inner = measuring.shape(input.flat_values, out_type)
    return DynamicRaggedShape([rows.with_dtype(inner.dtype) for rows in input._partitions], inner)


@ragged_form(measuring.size)
def size(input: RaggedTensor, out_type: DTypeLike | None = None, name: Name = None) -> Tensor:
    return measuring.size(input.flat_values, out_type)


@ragged_form(measuring.rank)
def rank(input: RaggedTensor, name: Name = None) -> Tensor:
    return measuring.rank(input.flat_values) + input.ragged_rank


def _fills_a_shape(function: Callable[..., Any], parameter: str) -> None:
    @overload(function, DynamicRaggedShape)
    def filled(*args: Any, **kwargs: Any) -> Value:
        shape, *rest = args or [kwargs.pop(parameter)]
        return in_rows(function(shape.inner_shape, *rest, **kwargs), *shape.row_partitions)


_fills_a_shape(creation.zeros, "shape")
_fills_a_shape(creation.ones, "shape")
_fills_a_shape(creation.fill, "dims")


@overload(reshaping.reshape, DynamicRaggedShape)
@ragged_form(reshaping.reshape)
def reshape(tensor: Any, shape: Any, name: Name = None) -> Value:
    elements = composite.elements(tensor)
    if isinstance(shape, DynamicRaggedShape):
        return in_rows(reshaping.reshape(elements, shape.inner_shape), *shape.row_partitions)
    return reshaping.reshape(elements, convert_to_tensor(shape, dtype_hint=dtypes.int64))


@overload(broadcasting.broadcast_to, DynamicRaggedShape)
@ragged_form(broadcasting.broadcast_to)
def broadcast_to(input: Any, shape: Any, name: Name = None) -> Value:
    x = as_value(input)
    target: Value = creation.ones(shape, dtypes.bool_)
    if isinstance(x, RaggedTensor) and isinstance(target, RaggedTensor):
        target = target.with_row_splits_dtype(x.row_splits.dtype)
    result = broadcast(lambda x, flags: selection.where(flags, x, x), [x, target])
    fits = equal(measuring.size(result), measuring.size(target)) & (rank_of(result) == rank_of(target))
    return checked(
        result, fits, "Cannot broadcast", tr("Only an axis of size 1 can grow, and none can shrink.")
    )


@ragged_form(reshaping.expand_dims)
def expand_dims(input: RaggedTensor, axis: Any, name: Name = None) -> Value:
    axis, count = axis_in(input, axis, added=1), input._rows.count()
    if axis > 1:
        return input.with_values(reshaping.expand_dims(input.values, axis - 1))
    count, length = (count, 1) if axis else (1, count)
    return in_rows(input, RowPartition.evenly(count, length, input.row_splits.dtype))


@ragged_form(reshaping.squeeze)
def squeeze(input: RaggedTensor, axis: Any = None, name: Name = None) -> Value:
    if axis is None:
        raise ValueError(
            "Ragged.squeeze must have an axis argument.\n" + tr("The sizes of ragged axes are not static.")
        )
    return loosened(reduce(_without_axis, axes_in(input, axis), input))


def _without_axis(x: Value, axis: int) -> Value:
    if not isinstance(x, RaggedTensor):
        return reshaping.squeeze(x, [axis])
    if axis > 1:
        return x.with_values(_without_axis(x.values, axis - 1))
    sizes = x._rows.lengths() if axis else x.nrows()
    return checked(
        x.values, equal(sizes, 1), "the given axis is not squeezable!", tr("Its size must be 1 in every row.")
    )


@ragged_form(ranges.one_hot)
def one_hot(
    indices: RaggedTensor,
    depth: TensorLike,
    on_value: TensorLike = None,
    off_value: TensorLike = None,
    axis: int | None = None,
    dtype: DTypeLike | None = None,
    name: Name = None,
) -> Value:
    if axis is not None and axis >= 0:
        if axis <= indices.ragged_rank:
            raise ValueError(
                f"axis ({axis}) must be greater than indices.ragged_rank ({indices.ragged_rank}).\n"
                + tr("The new axis must come after the ragged ones.")
            )
        axis -= indices.ragged_rank
    return indices.with_flat_values(
        ranges.one_hot(indices.flat_values, depth, on_value, off_value, axis, dtype)
    )
