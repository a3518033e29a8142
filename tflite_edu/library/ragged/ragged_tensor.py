"""The class of ragged tensors. Its longer methods are in the package's other files."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from tflite_edu.core.dispatch.converting import convert_to_tensor
from tflite_edu.core.errors import OperatorNotAllowedInGraphError
from tflite_edu.core.exports import export
from tflite_edu.core.values import composite, dims, dtypes
from tflite_edu.core.values.attribute_hints import NO_VALUE_YET
from tflite_edu.core.values.composite import CompositeTensor
from tflite_edu.core.values.dims import Dims
from tflite_edu.core.values.dtypes import INDICES, DTypeLike
from tflite_edu.core.values.shapes import TensorShape
from tflite_edu.core.values.specs import TypeSpec
from tflite_edu.core.values.tensor import EagerTensor, Name, Tensor, TensorLike
from tflite_edu.library import ragged
from tflite_edu.library.ragged.checks import scoped
from tflite_edu.library.ragged.factories import RaggedFactories
from tflite_edu.library.ragged.operators import RaggedOperators
from tflite_edu.library.ragged.partition import RowPartition, check_same_dtype
from tflite_edu.locale import N_, tr
from tflite_edu.ops.array.creation import fill
from tflite_edu.ops.array.indexing import gather
from tflite_edu.ops.array.joining import concat
from tflite_edu.ops.array.measuring import shape
from tflite_edu.ops.math.casting import cast


@export(v1=["ragged.RaggedTensorValue"])
class RaggedTensorValue(NamedTuple):
    """What a session gives for a ragged tensor, and what it can be fed for one: NumPy arrays."""

    values: Any
    row_splits: Any

    @property
    def flat_values(self) -> Any:
        return getattr(self.values, "flat_values", self.values)

    @property
    def nested_row_splits(self) -> tuple[Any, ...]:
        return (self.row_splits, *getattr(self.values, "nested_row_splits", ()))

    @property
    def ragged_rank(self) -> int:
        return len(self.nested_row_splits)

    @property
    def dtype(self) -> Any:
        return self.values.dtype

    @property
    def shape(self) -> tuple[int | None, ...]:
        return (len(self.row_splits) - 1, None, *self.values.shape[1:])

    def to_list(self) -> list[Any]:
        values = self.values.tolist() if isinstance(self.values, np.ndarray) else self.values.to_list()
        return [values[start:limit] for start, limit in pairwise(self.row_splits)]

    def __str__(self) -> str:
        return f"<tf.RaggedTensorValue {self.to_list()}>"

    def __repr__(self) -> str:
        return f"tf.RaggedTensorValue(values={self.values!r}, row_splits={self.row_splits!r})"


@export("RaggedTensor", since="1.15")
class RaggedTensor(RaggedFactories, RaggedOperators, CompositeTensor):
    """A tensor whose rows may differ in length. `tf.ragged.constant` or a `from_...` method makes one.

    >>> print(tf.RaggedTensor.from_row_lengths([1, 2, 3], [2, 0, 1]))
    <tf.RaggedTensor [[1, 2], [], [3]]>
    """

    _Components = RaggedTensorValue
    _takes_gradients = True
    _how_to_densify = N_(
        "This op has no form for ragged tensors. Pad the rows to one length with .to_tensor(), or "
        "apply it to the elements with tf.ragged.map_flat_values."
    )

    values: Any
    """All the rows, end to end: a tensor, or a ragged one with one ragged axis fewer."""

    def __init__(self, values: Any, row_partition: RowPartition, internal: bool = False) -> None:
        if not internal:
            raise ValueError(
                "RaggedTensor constructor is private; please use one of the factory methods instead "
                "(e.g., RaggedTensor.from_row_lengths())\n" + tr("For a Python list, use tf.ragged.constant.")
            )
        if isinstance(values, RaggedTensor):
            check_same_dtype(values.row_splits.dtype, row_partition.dtype)
        self.values = values
        self._rows = row_partition

    @property
    def _dims(self) -> Dims:
        inner = self.values._dims
        return dims.joined((self._rows.static_count, self._rows.static_length), inner and inner[1:])

    @property
    def shape(self) -> TensorShape:
        """The static shape. A ragged axis has the size None."""
        return TensorShape(self._dims)

    def get_shape(self) -> TensorShape:
        return self.shape

    @property
    def _partitions(self) -> list[RowPartition]:
        return [self._rows, *getattr(self.values, "_partitions", ())]

    @property
    def ragged_rank(self) -> int:
        """How many times the flat values are cut into rows."""
        return len(self._partitions)

    @property
    def flat_values(self) -> Tensor:
        """The innermost `values`: a plain tensor."""
        return composite.elements(self)

    @property
    def row_splits(self) -> Tensor:
        """Row i is `values[row_splits[i] : row_splits[i + 1]]`."""
        return self._rows.splits

    @property
    def nested_row_splits(self) -> tuple[Tensor, ...]:
        return tuple(rows.splits for rows in self._partitions)

    @property
    def uniform_row_length(self) -> Tensor | None:
        """The length of every row, or None if axis 1 is ragged."""
        return None if self._rows.uniform is None else convert_to_tensor(self._rows.uniform, self._rows.dtype)

    @scoped
    def nrows(self, out_type: DTypeLike | None = None, name: Name = None) -> Tensor:
        return cast(convert_to_tensor(self._rows.count(), self._rows.dtype), out_type or self._rows.dtype)

    @scoped
    def row_starts(self, name: Name = None) -> Tensor:
        return self._rows.starts()

    @scoped
    def row_limits(self, name: Name = None) -> Tensor:
        return self.row_splits[1:]

    @scoped
    def row_lengths(self, axis: int = 1, name: Name = None) -> Any:
        """The length of each row along an axis. Beyond axis 1, the result is ragged."""
        axis = ragged.structure.axis_in(self, axis)
        if axis < 2:
            return self._rows.lengths() if axis else self.nrows()
        if isinstance(self.values, RaggedTensor):
            return self.with_values(self.values.row_lengths(axis - 1))
        sizes = shape(self.values, self._rows.dtype)
        return self.with_values(fill(sizes[: axis - 1], sizes[axis - 1]))

    @scoped
    def nested_row_lengths(self, name: Name = None) -> tuple[Tensor, ...]:
        return tuple(rows.lengths() for rows in self._partitions)

    @scoped
    def value_rowids(self, name: Name = None) -> Tensor:
        """For each of the `values`, the row that it is in."""
        ids = self._rows.ids()
        ids.set_shape(self.values.shape[:1])
        return ids

    @scoped
    def nested_value_rowids(self, name: Name = None) -> tuple[Tensor, ...]:
        return tuple(rows.ids() for rows in self._partitions)

    @scoped
    def bounding_shape(
        self, axis: Any = None, name: Name = None, out_type: DTypeLike | None = None
    ) -> Tensor:
        """The shape of the smallest plain tensor that it fits in."""
        outer = [self.nrows(), *(rows.longest() for rows in self._partitions)]
        sizes = concat([outer, shape(self.flat_values, self._rows.dtype)[1:]], 0)
        return cast(sizes if axis is None else gather(sizes, axis), out_type or sizes.dtype)

    def with_values(self, new_values: Any) -> "RaggedTensor":
        """The same rows, with other values."""
        values = ragged.structure.as_value(new_values)
        values.shape.with_rank_at_least(1)
        self.values.shape[:1].assert_is_compatible_with(values.shape[:1])
        return RaggedTensor(values, self._rows, internal=True)

    def with_flat_values(self, new_values: Any) -> "RaggedTensor":
        is_nested = isinstance(self.values, RaggedTensor)
        return self.with_values(self.values.with_flat_values(new_values) if is_nested else new_values)

    def with_row_splits_dtype(self, dtype: DTypeLike) -> "RaggedTensor":
        if (wanted := dtypes.base(dtype)) not in INDICES:
            raise ValueError(
                "Argument `row_splits` dtype must be int32 or int64.\n" + tr("It is {}.", wanted.name)
            )
        return ragged.structure.in_rows(self.flat_values, *(x.with_dtype(wanted) for x in self._partitions))

    def merge_dims(self, outer_axis: int, inner_axis: int) -> Any:
        """Make one axis of those from `outer_axis` to `inner_axis`."""
        outer, inner = (ragged.structure.axis_in(self, axis) for axis in (outer_axis, inner_axis))
        if outer > inner:
            raise ValueError(
                f"Expected outer_axis ({outer}) to be less than or equal to inner_axis ({inner}).\n"
                + tr("Swap them.")
            )
        return ragged.structure.merge_axes(self, outer, inner)

    @scoped
    def to_tensor(self, default_value: TensorLike = None, name: Name = None, shape: Any = None) -> Tensor:
        """Pad the rows to one length. `shape` can ask for more padding, or cut them."""
        return ragged.conversions.to_tensor(self, default_value, shape)

    @scoped
    def to_sparse(self, name: Name = None) -> Any:
        return ragged.conversions.to_sparse(self)

    def _is_eager(self) -> bool:
        return all(isinstance(part, EagerTensor) for part in composite.components(self))

    def _arrays(self, method: str) -> RaggedTensorValue:
        if not self._is_eager():
            raise ValueError(f"RaggedTensor.{method}() is only supported in eager mode.\n{tr(NO_VALUE_YET)}")
        values = self.values._arrays(method) if isinstance(self.values, RaggedTensor) else self.values.numpy()
        return RaggedTensorValue(values, np.asarray(self.row_splits))

    def to_list(self) -> list[Any]:
        return self._arrays("to_list").to_list()

    def numpy(self) -> np.ndarray:
        """An array of the rows. If their lengths differ, each is an array of its own."""
        return ragged.conversions.to_array(self._arrays("numpy"))

    def __getitem__(self, key: Any) -> Any:
        return ragged.slicing.getitem(self, key)

    def __iter__(self) -> Iterator[Any]:
        if self._rows.static_count is None:
            raise OperatorNotAllowedInGraphError(
                "Iterating over a symbolic `tf.RaggedTensor` is not allowed.\n"
                + tr(
                    "Its number of rows is not known yet. Use tf.map_fn, or loop over "
                    "tf.range(tensor.nrows())."
                )
            )
        return (self[index] for index in range(self._rows.static_count))

    def _spec(self) -> TypeSpec:
        return ragged.spec.RaggedTensorSpec.from_value(self)

    def _printed(self, *components: str) -> str:
        flat_values, *nested_splits = components
        for splits in nested_splits:
            flat_values = f"tf.RaggedTensor(values={flat_values}, row_splits={splits})"
        return flat_values

    def __repr__(self) -> str:
        if self._is_eager():
            return f"<tf.RaggedTensor {ragged.conversions.array_text(self.numpy())}>"
        return self._printed(*map(str, composite.components(self)))
