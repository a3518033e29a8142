"""Sparse tensors: three ordinary tensors that together describe one that is mostly zeros."""

from typing import Any, NamedTuple

from tflite_edu.core.dispatch.converting import convert_to_tensor
from tflite_edu.core.exports import export
from tflite_edu.core.graph import constant_folding
from tflite_edu.core.graph.scopes import op_scope
from tflite_edu.core.values import dtypes
from tflite_edu.core.values.operators import Operand
from tflite_edu.core.values.shapes import TensorShape
from tflite_edu.core.values.tensor import TensorLike


@export(v1=["SparseTensorValue"])
class SparseTensorValue(NamedTuple):
    """What a session gives for a sparse tensor."""

    indices: Any
    values: Any
    dense_shape: Any


@export("SparseTensor", "sparse.SparseTensor")
class SparseTensor:
    """A tensor of shape `dense_shape` that holds `values[i]` at `indices[i]`, and zero elsewhere.

    >>> print(tf.sparse.to_dense(tf.SparseTensor([[0, 1], [1, 0]], [5, 7], [2, 2])))
    tf.Tensor(
    [[0 5]
     [7 0]], shape=(2, 2), dtype=int32)
    """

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
                "`indices` needs a row for each of the values, and a column for each axis of dense_shape."
            )

    @property
    def dtype(self) -> dtypes.DType:
        return self.values.dtype

    @property
    def shape(self) -> TensorShape:
        known = constant_folding.partial_value(self.dense_shape)
        return TensorShape(None if known is None else known.tolist())

    def get_shape(self) -> TensorShape:
        return self.shape

    def with_values(self, new_values: TensorLike) -> "SparseTensor":
        return SparseTensor(self.indices, new_values, self.dense_shape)

    def eval(self, feed_dict: Any = None, session: Any = None) -> SparseTensorValue:
        values: Any = self.values
        return values.op._session(session, "evaluate tensor using `eval()`").run(self, feed_dict)

    def __repr__(self) -> str:
        parts = (f"{name}={getattr(self, name)!s}" for name in SparseTensorValue._fields)
        return f"SparseTensor({', '.join(parts)})"


@export("is_tensor", since="1.15")
def is_tensor(x: Any) -> bool:
    """Whether this is a tensor, a variable or a sparse tensor. `isinstance` sees only the first as one.

    >>> tf.is_tensor(tf.Variable(1)), tf.is_tensor(np.ones(2))
    (True, False)
    """
    return isinstance(x, Operand | SparseTensor)
