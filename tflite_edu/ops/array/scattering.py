"""Combining a tensor with new values at some addresses. To replace the values, see indexing.py."""

from tflite_edu.core.devices import Array, ArrayModule
from tflite_edu.core.dispatch.dispatcher import apply
from tflite_edu.core.exports import export
from tflite_edu.core.primitives.op import Op, Rule
from tflite_edu.core.values.dtypes import ALL, NUMBERS, REALS, DTypes
from tflite_edu.core.values.tensor import Name, Tensor, TensorLike
from tflite_edu.ops.array import indexing
from tflite_edu.ops.common.choosing import extreme
from tflite_edu.ops.common.grouping import combine_rows
from tflite_edu.ops.math import casting, logic


def _scatter(type: str, combine: Rule, accepted: DTypes, gradient: Rule) -> Op:
    """`combine(xp, table, rows, updates)` sees the tensor as a table, with a row for each address."""

    def kernel(xp: ArrayModule, tensor: Array, indices: Array, updates: Array) -> Array:
        rows, count = indexing.row_numbers(xp, indices, tensor.shape)
        row_shape = tensor.shape[indices.shape[-1] :]
        table, updates = tensor.reshape(count, *row_shape), updates.reshape(len(rows), *row_shape)
        return combine(xp, table, rows, updates).reshape(tensor.shape)

    like = indexing.SCATTER_UPDATE
    return Op(type, kernel, like.inputs, accepted, like.shape, gradient=gradient, also_admits=ALL)


SCATTER_ADD = _scatter(
    "TensorScatterAdd",
    lambda xp, table, rows, updates: table + combine_rows(xp, "add", updates, rows, len(table), 0),
    NUMBERS,
    lambda g, y, tensor, indices, updates: [g, None, indexing.gather_nd(g, indices)],
)


@export("tensor_scatter_nd_add", v1=[])
def tensor_scatter_nd_add(
    tensor: TensorLike,
    indices: TensorLike,
    updates: TensorLike,
    bad_indices_policy: str = "",
    name: Name = None,
) -> Tensor:
    """A copy with values added at some addresses. Those for one address add up.

    >>> print(tf.tensor_scatter_nd_add([5, 5, 5], [[0], [2], [2]], [1, 2, 2]))
    tf.Tensor([6 5 9], shape=(3,), dtype=int32)
    """
    indexing.check_policy("tf.tensor_scatter_nd_add", bad_indices_policy)
    return apply(SCATTER_ADD, tensor, indices, updates, name=name)


@export(v1=["tensor_scatter_nd_add", "tensor_scatter_add"], since="1.15")
def tensor_scatter_nd_add_v1(
    tensor: TensorLike, indices: TensorLike, updates: TensorLike, name: Name = None
) -> Tensor:
    """1.x's `tensor_scatter_nd_add`."""
    return tensor_scatter_nd_add(tensor, indices, updates, name=name)


SCATTER_SUB = _scatter(
    "TensorScatterSub",
    lambda xp, table, rows, updates: table - combine_rows(xp, "add", updates, rows, len(table), 0),
    NUMBERS,
    lambda g, y, tensor, indices, updates: [g, None, -indexing.gather_nd(g, indices)],
)


@export("tensor_scatter_nd_sub", v1=[])
def tensor_scatter_nd_sub(
    tensor: TensorLike,
    indices: TensorLike,
    updates: TensorLike,
    bad_indices_policy: str = "",
    name: Name = None,
) -> Tensor:
    """A copy with values subtracted at some addresses.

    >>> print(tf.tensor_scatter_nd_sub([5, 5, 5], [[0], [2], [2]], [1, 2, 2]))
    tf.Tensor([4 5 1], shape=(3,), dtype=int32)
    """
    indexing.check_policy("tf.tensor_scatter_nd_sub", bad_indices_policy)
    return apply(SCATTER_SUB, tensor, indices, updates, name=name)


@export(v1=["tensor_scatter_nd_sub", "tensor_scatter_sub"], since="1.15")
def tensor_scatter_nd_sub_v1(
    tensor: TensorLike, indices: TensorLike, updates: TensorLike, name: Name = None
) -> Tensor:
    """1.x's `tensor_scatter_nd_sub`."""
    return tensor_scatter_nd_sub(tensor, indices, updates, name=name)


def _extremum(how: str, sign: int) -> Rule:
    def combine(xp: ArrayModule, table: Array, rows: Array, updates: Array) -> Array:
        start = extreme(table.dtype, sign)
        # As in TensorFlow, an update of NaN never wins.
        updates = xp.where(updates == updates, updates, start)
        return getattr(xp, how)(table, combine_rows(xp, how, updates, rows, len(table), start))

    return combine


def _extremum_gradient(
    g: Tensor, y: Tensor, tensor: Tensor, indices: Tensor, updates: Tensor
) -> list[Tensor | None]:
    """The values that tie for an address share its gradient equally."""
    stays = casting.cast(logic.equal(tensor, y), g.dtype)
    wins = casting.cast(logic.equal(updates, indexing.gather_nd(y, indices)), g.dtype)
    share = g / tensor_scatter_nd_add(stays, indices, wins)
    return [share * stays, None, indexing.gather_nd(share, indices) * wins]


SCATTER_MIN = _scatter("TensorScatterMin", _extremum("minimum", 1), REALS, _extremum_gradient)


@export("tensor_scatter_nd_min", since="2.21")
def tensor_scatter_nd_min(
    tensor: TensorLike,
    indices: TensorLike,
    updates: TensorLike,
    bad_indices_policy: str = "",
    name: Name = None,
) -> Tensor:
    """A copy in which each address has the smallest of its old value and its updates.

    >>> print(tf.tensor_scatter_nd_min([5, 5, 5], [[0], [2], [2]], [9, 2, 3]))
    tf.Tensor([5 5 2], shape=(3,), dtype=int32)
    """
    indexing.check_policy("tf.tensor_scatter_nd_min", bad_indices_policy)
    return apply(SCATTER_MIN, tensor, indices, updates, name=name)


SCATTER_MAX = _scatter("TensorScatterMax", _extremum("maximum", -1), REALS, _extremum_gradient)


@export("tensor_scatter_nd_max", since="2.21")
def tensor_scatter_nd_max(
    tensor: TensorLike,
    indices: TensorLike,
    updates: TensorLike,
    bad_indices_policy: str = "",
    name: Name = None,
) -> Tensor:
    """A copy in which each address has the largest of its old value and its updates.

    >>> print(tf.tensor_scatter_nd_max([5, 5, 5], [[0], [2], [2]], [1, 8, 7]))
    tf.Tensor([5 5 8], shape=(3,), dtype=int32)
    """
    indexing.check_policy("tf.tensor_scatter_nd_max", bad_indices_policy)
    return apply(SCATTER_MAX, tensor, indices, updates, name=name)
