"""Asking for a tensor's shape, size and rank at run time."""

from collections.abc import Sequence
from typing import Any

from tflite_edu.core.context import executing_eagerly
from tflite_edu.core.devices import Array, ArrayModule
from tflite_edu.core.dispatch.converting import convert_to_tensor
from tflite_edu.core.dispatch.dispatcher import apply
from tflite_edu.core.dispatch.overloads import overloadable
from tflite_edu.core.exports import export
from tflite_edu.core.graph.graph import Operation
from tflite_edu.core.graph.scopes import op_scope
from tflite_edu.core.primitives.op import DATA, NO_GRADIENT, Op, Rule, from_attr
from tflite_edu.core.values import dims, dtypes
from tflite_edu.core.values.composite import CompositeTensor
from tflite_edu.core.values.dims import Dims
from tflite_edu.core.values.dtypes import ALL, INDICES, DType, DTypeLike
from tflite_edu.core.values.tensor import Name, Tensor, TensorLike
from tflite_edu.ops.math import casting, reductions


def _vector_of_sizes(x: Dims, **_attrs: object) -> Dims:
    """A vector with an entry for each axis of the input."""
    return (None if x is None else len(x),)


_MEASURES: dict[str, Rule] = {"Shape": list, "Size": dims.count, "Rank": len}


def _measure(type: str, shape: Rule) -> Op:
    """An op whose result depends only on the input's shape, so it may be known from the static shape."""

    def foresee(node: Operation, _known: Any) -> Any:
        static = node.inputs[0]._dims
        return None if static is None else _MEASURES[type](static)

    def kernel(xp: ArrayModule, x: Array, dtype: DType) -> Any:
        return _MEASURES[type](x.shape)

    return Op(
        type, kernel, {"input": DATA}, ALL, shape, from_attr, NO_GRADIENT, moves_only=True, foresee=foresee
    )


def _measured(op: Op, x: TensorLike, out_type: DTypeLike | None, name: Name) -> Tensor:
    dtype = dtypes.one_of(out_type or dtypes.int32, INDICES, "out_type")
    with op_scope(name, op.type, x) as name:
        x = convert_to_tensor(x)
        if not executing_eagerly() and x._dims is not None and (op is RANK or dims.is_full(x._dims)):
            return convert_to_tensor(_MEASURES[op.type](x._dims), dtype, name=name)  # `x` need not be run.
        return apply(op, x, name=name, dtype=dtype)


SHAPE = _measure("Shape", _vector_of_sizes)


@export("shape", v1=[])
@overloadable
def shape(input: TensorLike, out_type: DTypeLike | None = None, name: Name = None) -> Tensor:
    """The dynamic shape: a tensor of the actual sizes, even of those that `x.shape` does not know.

    >>> print(tf.shape([[1, 2, 3], [4, 5, 6]]))
    tf.Tensor([2 3], shape=(2,), dtype=int32)
    """
    if isinstance(input, CompositeTensor):
        return casting.cast(input._dynamic_shape(), out_type or dtypes.int32)
    return _measured(SHAPE, input, out_type, name)


@export(v1=["shape"])
def shape_v1(input: TensorLike, name: Name = None, out_type: DTypeLike = dtypes.int32) -> Tensor:
    """1.x's `shape`."""
    return shape(input, out_type, name)


@export("shape_n", probe=False)
def shape_n(
    input: Sequence[TensorLike], out_type: DTypeLike = dtypes.int32, name: Name = None
) -> list[Tensor]:
    """The `shape` of each of several tensors.

    >>> print(*tf.shape_n([[1, 2], [[3]]]))
    tf.Tensor([2], shape=(1,), dtype=int32) tf.Tensor([1 1], shape=(2,), dtype=int32)
    """
    return [shape(x, out_type, name) for x in input]


SIZE = _measure("Size", dims.scalar)


@export("size", v1=[])
@overloadable
def size(input: TensorLike, out_type: DTypeLike | None = None, name: Name = None) -> Tensor:
    """The number of elements.

    >>> print(tf.size([[1, 2, 3], [4, 5, 6]]))
    tf.Tensor(6, shape=(), dtype=int32)
    """
    if isinstance(input, CompositeTensor):
        return reductions.reduce_prod(shape(input, out_type), name=name)
    return _measured(SIZE, input, out_type, name)


@export(v1=["size"])
def size_v1(input: TensorLike, name: Name = None, out_type: DTypeLike = dtypes.int32) -> Tensor:
    """1.x's `size`."""
    return size(input, out_type, name)


RANK = _measure("Rank", dims.scalar)


@export("rank")
@overloadable
def rank(input: TensorLike, name: Name = None) -> Tensor:
    """The number of axes. (It has nothing to do with the rank of a matrix in linear algebra.)

    >>> print(tf.rank([[1, 2, 3], [4, 5, 6]]))
    tf.Tensor(2, shape=(), dtype=int32)
    """
    if isinstance(input, CompositeTensor):
        return size(input._dynamic_shape(), name=name)
    return _measured(RANK, input, None, name)
