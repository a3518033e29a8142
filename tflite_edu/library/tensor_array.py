"""`tf.TensorArray`: the list that a loop of a graph can fill."""

import copy
from collections.abc import Hashable, Sequence
from typing import Any, NamedTuple, Self

from tflite_edu.core.context import executing_eagerly
from tflite_edu.core.dispatch.converting import convert_to_tensor
from tflite_edu.core.dispatch.dispatcher import apply
from tflite_edu.core.errors import InvalidArgumentError, unsupported
from tflite_edu.core.exports import export
from tflite_edu.core.graph.constant_folding import constant_value
from tflite_edu.core.graph.scopes import op_scope
from tflite_edu.core.values import dims, dtypes
from tflite_edu.core.values.composite import CompositeTensor
from tflite_edu.core.values.dims import Dims
from tflite_edu.core.values.dtypes import DType, DTypeLike
from tflite_edu.core.values.shapes import ShapeLike, TensorShape, as_dims
from tflite_edu.core.values.specs import TensorSpec, TypeSpec
from tflite_edu.core.values.tensor import Name, Tensor, TensorLike
from tflite_edu.locale import N_, tr
from tflite_edu.ops.array import creation, measuring, ranges
from tflite_edu.ops.control import ordering, tensor_lists


class _Contents(NamedTuple):
    flow: Any


@export("TensorArray")
class TensorArray(CompositeTensor):
    """A list of tensors of one dtype. In a graph `write` gives a new array and leaves the old, so keep it.

    >>> squares = tf.TensorArray(tf.int32, size=0, dynamic_size=True)
    >>> for i in tf.range(3):
    ...     squares = squares.write(i, i * i)
    >>> print(squares.stack())
    tf.Tensor([0 1 4], shape=(3,), dtype=int32)
    """

    _Components = _Contents
    _counts_as_tensor = False
    _how_to_densify = N_("A TensorArray is no tensor. Its stack() makes one.")

    def __init__(
        self,
        dtype: DTypeLike,
        size: TensorLike = None,
        dynamic_size: bool | None = None,
        clear_after_read: bool | None = None,
        tensor_array_name: Name = None,
        handle: object = None,
        flow: Tensor | None = None,
        infer_shape: bool = True,
        element_shape: ShapeLike = None,
        colocate_with_first_write_call: bool = True,
        name: Name = None,
    ) -> None:
        unsupported("tf.TensorArray", handle=handle)
        if (size is None) == (flow is None):
            raise ValueError(
                "Size must be declared for TensorArrays.\n"
                + tr("For one that grows: size=0, dynamic_size=True.")
            )
        self._dtype = dtypes.base(dtype)
        self.dynamic_size = bool(dynamic_size)
        self._infer_shape = infer_shape
        self._element_shape = as_dims(element_shape)
        self._clears = clear_after_read is not False
        self._cleared: set[int] = set()
        self._size: int | None = None  # If it is known while the graph is built.
        if flow is None:
            with op_scope(name, "TensorArrayV2", size) as name:
                size = convert_to_tensor(size, dtype_hint=dtypes.int32)
                flow = apply(tensor_lists.RESERVE, size, name=name)
            if not self.dynamic_size and (known := constant_value(size)) is not None:
                self._size = int(known)
        self.flow = flow

    @property
    def dtype(self) -> DType:
        return self._dtype

    @property
    def element_shape(self) -> TensorShape:
        return TensorShape(self._element_shape)

    def size(self, name: Name = None) -> Tensor:
        if self._size is not None and not executing_eagerly():
            return convert_to_tensor(self._size, name=name)
        return apply(tensor_lists.LENGTH, self.flow, name=name)

    def write(self, index: TensorLike, value: TensorLike, name: Name = None) -> "TensorArray":
        """Set one item."""
        with op_scope(name, "TensorArrayV2Write", self.flow, index, value):
            value = convert_to_tensor(value, dtype_hint=self.dtype)
            return self._put(_indices(index, 0), value, value._dims)

    def scatter(self, indices: TensorLike, value: TensorLike, name: Name = None) -> "TensorArray":
        """Set several items, to the rows of `value`."""
        with op_scope(name, "TensorArrayScatter", self.flow, indices, value):
            value = convert_to_tensor(value, dtype_hint=self.dtype)
            return self._put(_indices(indices, 1), value, value.shape.with_rank_at_least(1)[1:]._dims)

    def unstack(self, value: TensorLike, name: Name = None) -> "TensorArray":
        """Replace all the items with the rows of `value`."""
        with op_scope(name, "TensorArrayUnstack", self.flow, value):
            value = convert_to_tensor(value, dtype_hint=self.dtype)
            rows = value.shape.with_rank_at_least(1)[:1]._dims
            if rows and None not in (rows[0], self._size) and rows[0] > self._size:
                raise ValueError(
                    f"Cannot unstack {rows[0]} tensors into a TensorArray of static size {self._size}\n"
                    + tr("Give it that size, or dynamic_size=True.")
                )
            count = measuring.shape(value)[0]
            emptied = self._with(apply(tensor_lists.RESERVE, count))
            emptied._size = None if self.dynamic_size else rows and rows[0]
            return emptied.scatter(ranges.range(count), value)

    def split(self, value: TensorLike, lengths: TensorLike, name: Name = None) -> "TensorArray":
        """Replace all the items with pieces of `value` that have these lengths."""
        value = convert_to_tensor(value, self.dtype)
        pieces = self._with(apply(tensor_lists.SPLIT, value, lengths, name=name))
        pieces._size = None
        pieces._note_shape(value._dims and (None, *value._dims[1:]))
        return pieces

    def read(self, index: TensorLike, name: Name = None) -> Tensor:
        """One item. Eagerly that clears it, unless the array was made with `clear_after_read=False`."""
        with op_scope(name, "TensorArrayV2Read", self.flow, index):
            index = _indices(index, 0)
            if not (executing_eagerly() and self._clears):
                return self._take(index)
            if int(index) in self._cleared:
                raise InvalidArgumentError(
                    None,
                    None,
                    f"Could not read index {int(index)} twice because it was cleared after a previous "
                    "read\n" + tr("Make the array with clear_after_read=False."),
                )
            item = self._take(index)
            self.flow = apply(tensor_lists.DROP, self.flow, index)
            self._cleared.add(int(index))
            return item

    def gather(self, indices: TensorLike, name: Name = None) -> Tensor:
        """Several items, stacked."""
        with op_scope(name, "TensorArrayV2Gather", self.flow, indices):
            return self._take(_indices(indices, 1))

    def stack(self, name: Name = None) -> Tensor:
        """All the items, along a new first axis. One that was never written is zeros."""
        with op_scope(name, "TensorArrayV2Stack", self.flow):
            size = self.size()
            if executing_eagerly() and not size and not dims.is_full(self._element_shape):
                return creation.zeros([0], self.dtype)
            return self._take(ranges.range(size))

    def concat(self, name: Name = None) -> Tensor:
        """All the items, joined along their first axis."""
        attrs: Any = {"dtype": self.dtype, "element_shape": self._element_shape}
        return apply(tensor_lists.CONCAT, self.flow, name=name, **attrs)[0]

    def identity(self) -> "TensorArray":
        return self._with(self.flow)

    def close(self, name: Name = None) -> Any:
        """Nothing is left to do: the items are freed when the last use of the array is over."""
        return ordering.no_op(name)

    def mark_used(self) -> None:
        """It stops TensorFlow's warning about a `write` whose result is dropped. There is none here."""

    def _take(self, indices: Tensor) -> Tensor:
        return tensor_lists.take(self.flow, indices, self.dtype, self._element_shape)

    def _put(self, indices: Tensor, value: Tensor, shape: Dims) -> "TensorArray":
        self._note_shape(shape)
        how = "growing" if self.dynamic_size else "fixed"
        return self._with(tensor_lists.put(self.flow, indices, value, self.dtype, how))

    def _note_shape(self, shape: Dims) -> None:
        if not dims.compatible(shape, self._element_shape):
            raise ValueError(
                f"Inconsistent shapes: saw {TensorShape(shape)} but expected {self.element_shape}\n"
                + tr("All items have one shape, unless the array is made with infer_shape=False.")
            )
        if self._infer_shape:
            self._element_shape = dims.merge(self._element_shape, shape, "")

    def _with(self, flow: Tensor) -> "TensorArray":
        """An eager array changes in place, as in TensorFlow."""
        other = self if executing_eagerly() else copy.copy(self)
        other.flow = flow
        return other

    def _spec(self) -> "TensorArraySpec":
        spec = TensorArraySpec(self._element_shape, self.dtype, self.dynamic_size, self._infer_shape)
        spec._size = self._size
        return spec

    def _printed(self, *components: str) -> str:
        return repr(self)

    def __repr__(self) -> str:
        return f"<tf.TensorArray dtype={self.dtype.name} element_shape={self.element_shape}>"


def _indices(value: TensorLike, rank: int) -> Tensor:
    indices = convert_to_tensor(value, dtype_hint=dtypes.int32)
    indices.shape.assert_has_rank(rank)
    return indices


@export("TensorArraySpec", since="1.15")
class TensorArraySpec(TypeSpec):
    """A kind of TensorArray. Its `shape` is that of one item."""

    _value_type = value_type = TensorArray
    _size: int | None = None

    def __init__(
        self,
        element_shape: ShapeLike = None,
        dtype: DTypeLike = dtypes.float32,
        dynamic_size: bool = False,
        infer_shape: bool = True,
    ) -> None:
        self._describe(element_shape, dtype)
        self._dynamic_size = dynamic_size
        self._infer_shape = infer_shape

    @property
    def _kind(self) -> Hashable:
        return TensorArray, self.dtype, self._dynamic_size

    def _component_specs(self) -> list[TensorSpec]:
        return [TensorSpec((), dtypes.tensor_list)]

    def _assemble(self, components: Sequence[Tensor]) -> TensorArray:
        options: Any = {"infer_shape": self._infer_shape, "element_shape": self.shape}
        array = TensorArray(self.dtype, None, self._dynamic_size, False, flow=components[0], **options)
        array._size = self._size
        return array

    def _common(self, other: Any) -> Self:
        """An array that nothing was written to says nothing against the other's shape."""
        known = [spec.shape._dims for spec in (self, other) if spec.shape._dims is not None] or [None]
        spec = self._with_shape(dims.common(known[0], known[-1]))
        spec._size = self._size if self._size == other._size else None
        return spec

    def _after_loop(self, after_one_round: TypeSpec) -> Self:
        return self._common(after_one_round)

    def _as_invariant(self, shape: ShapeLike) -> Self:
        return self

    def __repr__(self) -> str:
        return f"TensorArraySpec({self.shape!r}, {self.dtype!r}, {self._dynamic_size}, {self._infer_shape})"
