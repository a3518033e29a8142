"""Sparse tensors: three ordinary tensors that together describe one that is mostly zeros."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Self

from tflite_edu.core.dispatch.converting import convert_to_tensor
from tflite_edu.core.exports import export
from tflite_edu.core.graph import constant_folding
from tflite_edu.core.graph.scopes import op_scope
from tflite_edu.core.graph.session import FeedDict, Session
from tflite_edu.core.values import dims, dtypes
from tflite_edu.core.values.composite import CompositeTensor
from tflite_edu.core.values.dtypes import DTypeLike
from tflite_edu.core.values.operators import Operand
from tflite_edu.core.values.shapes import ShapeLike, TensorShape
from tflite_edu.core.values.specs import TensorSpec, TypeSpec
from tflite_edu.core.values.tensor import EagerTensor, Tensor, TensorLike
from tflite_edu.locale import N_, tr
from tflite_edu.ops.sparse import positions


@export(v1=["SparseTensorValue"])
class SparseTensorValue(NamedTuple):
    """What a session gives for a sparse tensor."""

    indices: Any
    values: Any
    dense_shape: Any


@export("SparseTensor", "sparse.SparseTensor")
class SparseTensor(CompositeTensor):
    """A tensor of shape `dense_shape` that holds `values[i]` at `indices[i]`, and zero elsewhere.

    >>> print(tf.sparse.to_dense(tf.SparseTensor([[0, 1], [1, 0]], [5, 7], [2, 2])))
    tf.Tensor(
    [[0 5]
     [7 0]], shape=(2, 2), dtype=int32)
    """

    _Components = SparseTensorValue
    _how_to_densify = N_(
        "This op takes no sparse tensor. Look for one in tf.sparse, or use tf.sparse.to_dense."
    )
    _scales_itself = True  # So `tensor * sparse` comes to `__rmul__`.
    _declared_shape: TensorShape | None = None  # From a spec, which may know more than `dense_shape` shows.

    def __init__(self, indices: TensorLike, values: TensorLike, dense_shape: TensorLike) -> None:
        with op_scope(None, "SparseTensor", indices, values, dense_shape):
            self.indices = convert_to_tensor(indices, dtypes.int64, name="indices")
            self.values = convert_to_tensor(values, name="values")
            self.dense_shape = convert_to_tensor(dense_shape, dtypes.int64, name="dense_shape")
        table = self.indices.shape.with_rank(2)
        counts = self.values.shape.with_rank(1) + self.dense_shape.shape.with_rank(1)
        if not table.is_compatible_with(counts):
            raise ValueError(
                f"Shapes {table} and {counts} are not compatible\n"
                + tr(
                    "`indices` needs a row for each of the values, and a column for each axis of dense_shape."
                )
            )

    @classmethod
    def from_value(cls, sparse_tensor_value: "SparseTensor | SparseTensorValue") -> Self:
        """A sparse tensor from what a session gave."""
        if not isinstance(value := sparse_tensor_value, SparseTensor | SparseTensorValue):
            raise TypeError(
                f"{value!r} is neither a SparseTensor nor SparseTensorValue.\n"
                + tr("tf.sparse.from_dense makes one.")
            )
        return cls(value.indices, value.values, value.dense_shape)

    @property
    def shape(self) -> TensorShape:
        if self._declared_shape is not None:
            return self._declared_shape
        known = constant_folding.partial_value(self.dense_shape)
        return TensorShape(None if known is None else known.tolist())

    def get_shape(self) -> TensorShape:
        return self.shape

    def set_shape(self, shape: ShapeLike) -> None:
        """Tell the graph more about the static shape."""
        if (merged := self.shape.merge_with(shape))._dims != self.shape._dims:
            self._declared_shape = merged

    def with_values(self, new_values: TensorLike) -> "SparseTensor":
        return SparseTensor(self.indices, new_values, self.dense_shape)

    def _at_my_indices(self, dense: TensorLike) -> Tensor:
        dense = convert_to_tensor(dense, self.dtype, name="y")
        return positions.broadcast_to_indices(dense, self.indices, self.dense_shape)

    def __mul__(self, dense: TensorLike) -> "SparseTensor":
        """Only the stored values are multiplied, so a zero that is left out stays zero, even beside NaN."""
        with op_scope(None, "mul", self.values):
            return self.with_values(self.values * self._at_my_indices(dense))

    def __rmul__(self, dense: TensorLike) -> "SparseTensor":
        return self * dense if isinstance(dense, Operand) else NotImplemented

    def __truediv__(self, dense: TensorLike) -> "SparseTensor":
        with op_scope(None, "truediv", self.values):
            return self.with_values(self.values / self._at_my_indices(dense))

    def eval(self, feed_dict: FeedDict | None = None, session: Session | None = None) -> SparseTensorValue:
        values: Any = self.values
        return values.op._session(session, "evaluate tensor using `eval()`").run(self, feed_dict)

    def _spec(self) -> "SparseTensorSpec":
        return SparseTensorSpec(self.shape, self.dtype)

    def _dynamic_shape(self) -> Tensor:
        return self.dense_shape

    def _printed(self, *components: str) -> str:
        return "'SparseTensor(indices={}, values={}, shape={})'".format(*components)

    def __repr__(self) -> str:
        parts = (f"{name}={getattr(self, name)!s}" for name in SparseTensorValue._fields)
        return f"SparseTensor({', '.join(parts)})"


@export("SparseTensorSpec", since="1.15")
class SparseTensorSpec(TypeSpec):
    """A kind of sparse tensor: a dtype and a shape. The number of values is always left open.

    >>> tf.SparseTensorSpec([None, 2], tf.int32).is_compatible_with(tf.sparse.from_dense([[0, 5]]))
    True
    """

    _value_type = value_type = SparseTensor

    def __init__(self, shape: ShapeLike = None, dtype: DTypeLike = dtypes.float32) -> None:
        self._describe(shape, dtype)

    @classmethod
    def from_value(cls, value: SparseTensor) -> Self:
        return cls(value.shape, value.dtype)

    def is_compatible_with(self, spec_or_value: "SparseTensorSpec | SparseTensor") -> bool:
        is_sparse = isinstance(spec_or_value, SparseTensorSpec | SparseTensor)
        is_alike = is_sparse and self.dtype is spec_or_value.dtype
        return is_alike and self.shape.is_compatible_with(spec_or_value.shape)

    def _component_specs(self) -> list[TensorSpec]:
        rank = self.shape.rank
        indices, dense_shape = TensorSpec([None, rank], dtypes.int64), TensorSpec([rank], dtypes.int64)
        return [indices, TensorSpec([None], self.dtype), dense_shape]

    def _assemble(self, components: Sequence[Tensor]) -> SparseTensor:
        sparse = SparseTensor(*components)
        if not isinstance(sparse.dense_shape, EagerTensor):
            sparse._declared_shape = self.shape
        return sparse

    def _as_invariant(self, shape: ShapeLike) -> Self:
        if TensorShape(shape).rank != 1:
            raise ValueError(
                f"Expected a shape with 1 dimension. Obtained: {TensorShape(shape)}\n"
                + tr(
                    "For a sparse tensor, give the shape of its dense_shape, [rank], or a "
                    "tf.SparseTensorSpec."
                )
            )
        return self._with_shape(dims.unknown(TensorShape(shape).as_list()[0]))

    def __repr__(self) -> str:
        return f"SparseTensorSpec({self.shape!r}, {self.dtype!r})"
