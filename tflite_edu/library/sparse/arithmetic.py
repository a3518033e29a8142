"""Arithmetic on sparse tensors. Its cost grows with the number of entries, not with the dense shape."""

from collections.abc import Callable
from typing import Any

from tflite_edu.core.context import executing_eagerly
from tflite_edu.core.dispatch.converting import convert_to_tensor
from tflite_edu.core.errors import renamed
from tflite_edu.core.exports import export
from tflite_edu.core.graph.scopes import op_scope
from tflite_edu.core.values import dims, dtypes, nest
from tflite_edu.core.values.tensor import Name, Tensor, TensorLike
from tflite_edu.library.sparse.arranging import retain
from tflite_edu.library.sparse.parts import are_equal, as_sparse, grouped, is_sparse
from tflite_edu.locale import tr
from tflite_edu.ops.array import creation, joining, measuring, reshaping
from tflite_edu.ops.math import arithmetic, complex_numbers, logic, segments
from tflite_edu.ops.sparse.positions import checked, in_bounds, indices_of, positions_of, take
from tflite_edu.ops.sparse.sparse_tensor import SparseTensor


def _same_shape(a: Tensor, b: Tensor) -> Tensor:
    phrase = "Operands' shapes do not match: got [{}] and [{}]"
    return checked(a, are_equal(a, b), phrase, tr("tf.sparse.add does not broadcast."), a, b)


def _add_dense(sparse: SparseTensor, dense: TensorLike) -> Tensor:
    dense = convert_to_tensor(dense, dtype_hint=sparse.dtype)
    shape = _same_shape(measuring.shape(dense, dtypes.int64), sparse.dense_shape)
    places = positions_of(in_bounds(sparse.indices, shape), shape)
    flat = segments.unsorted_segment_sum(sparse.values, places, measuring.size(dense, dtypes.int64))
    return arithmetic.add(reshaping.reshape(flat, shape), dense)


def _add_sparse(a: SparseTensor, b: SparseTensor, threshold: TensorLike) -> SparseTensor:
    shape = _same_shape(a.dense_shape, b.dense_shape)
    a.shape.assert_is_compatible_with(b.shape)
    indices = in_bounds(joining.concat([a.indices, b.indices], 0), shape)
    positions, values, groups = grouped(positions_of(indices, shape), joining.concat([a.values, b.values], 0))
    sums = segments.segment_sum(values, groups)
    is_alone = logic.equal(segments.segment_sum(creation.ones_like(groups), groups), 1)
    is_large = arithmetic.abs(sums) >= convert_to_tensor(threshold, sums.dtype.real_dtype)
    return retain(SparseTensor(indices_of(positions, shape), sums, shape), is_alone | is_large)


@export("sparse.add", v1=[])
def add(a: Any, b: Any, threshold: TensorLike = 0) -> Any:
    """Add two tensors of one shape. The sum is sparse if both are, and dense if one of them is.

    Where both have an entry and their sum is smaller in size than `threshold`, it is left out.

    >>> total = tf.sparse.add(tf.sparse.from_dense([1, 0, 2, 0]), tf.sparse.from_dense([0, 0, 5, 3]))
    >>> print(total.values)
    tf.Tensor([1 7 3], shape=(3,), dtype=int32)
    """
    if not (is_sparse(a) or is_sparse(b)):
        raise TypeError(
            "At least one input should be SparseTensor\n" + tr("For two dense tensors, use tf.add.")
        )
    sparse, other = (as_sparse(a), b) if is_sparse(a) else (as_sparse(b), a)
    with op_scope(None, "SparseAdd", sparse.values):
        return (
            _add_sparse(sparse, as_sparse(other), threshold)
            if is_sparse(other)
            else _add_dense(sparse, other)
        )


@export(v1=["sparse_add", "sparse.add"])
def add_v1(a: Any, b: Any, threshold: TensorLike = None, thresh: TensorLike = None) -> Any:
    """1.x's `add`."""
    threshold = renamed(threshold=threshold, thresh=thresh)
    return add(a, b, 0 if threshold is None else threshold)


def _adjoint(x: Tensor) -> Tensor:
    return reshaping.transpose(x, conjugate=True)


def _times_dense(a: SparseTensor, b: Tensor) -> Tensor:
    """Each entry scales one row of `b`, and adds it to one row of the result."""
    sizes = measuring.shape(b, dtypes.int64)
    phrase = "Cannot multiply A and B because inner dimension does not match: shapes [{}] and [{}]"
    why = tr("Both must be matrices, and B needs a row for each column of A, after any adjoint.")
    expected = (a.shape.as_list()[-1] if a.shape.rank else None, None)
    if not executing_eagerly() and not (a.shape.rank in (2, None) and dims.compatible(b._dims, expected)):
        raise ValueError(f"{phrase.format(a.shape, b.shape)}\n{why}")
    fits = are_equal(a.dense_shape[1:], sizes[:1]) & logic.equal(measuring.size(sizes), 2)
    shape = checked(a.dense_shape, fits, phrase, why, a.dense_shape, sizes)
    rows, columns = joining.unstack(in_bounds(a.indices, shape), 2, axis=1)
    return segments.unsorted_segment_sum(a.values[:, None] * take(b, columns), rows, shape[0])


@export(
    "sparse.sparse_dense_matmul",
    v1=["sparse_tensor_dense_matmul", "sparse.matmul", "sparse.sparse_dense_matmul"],
)
def sparse_dense_matmul(
    sp_a: Any, b: Any, adjoint_a: bool = False, adjoint_b: bool = False, name: Name = None
) -> Tensor:
    """The matrix product of a sparse matrix and a dense one, in either order. The result is dense.

    >>> print(tf.sparse.sparse_dense_matmul(tf.sparse.from_dense([[0, 2]]), [[1, 2], [3, 4]]))
    tf.Tensor([[6 8]], shape=(1, 2), dtype=int32)
    """
    if is_sparse(b):
        if is_sparse(sp_a):
            raise TypeError(
                "One of the two matrices must be dense.\n" + tr("Use tf.sparse.to_dense on the smaller.")
            )
        return _adjoint(sparse_dense_matmul(b, sp_a, not adjoint_b, not adjoint_a, name))
    a = as_sparse(sp_a)
    with op_scope(name, "SparseTensorDenseMatMul", a.values, b):
        b = convert_to_tensor(b, name="b")
        if adjoint_a:
            a = SparseTensor(a.indices[:, ::-1], complex_numbers.conj(a.values), a.dense_shape[::-1])
        return _times_dense(a, _adjoint(b) if adjoint_b else b)


@export("sparse.map_values", v1=[])
def map_values(op: Callable[..., TensorLike], *args: Any, **kwargs: Any) -> SparseTensor:
    """Call `op` with the `values` of each sparse argument in its place. A zero that is left out stays zero.

    >>> print(tf.sparse.to_dense(tf.sparse.map_values(tf.add, tf.sparse.from_dense([1, 0, 2]), 10)))
    tf.Tensor([11  0 12], shape=(3,), dtype=int32)
    """
    found = [x for x in nest.flatten([args, kwargs]) if isinstance(x, SparseTensor)]
    if not found:
        raise ValueError(
            "No SparseTensor in argument list of map_values\n" + tr("For dense tensors, call op itself.")
        )
    first, indices = found[0], found[0].indices
    why = tr("All the sparse arguments must have entries at the same places, and in the same order.")
    for other in found[1:]:
        indices = checked(indices, are_equal(first.dense_shape, other.dense_shape), "Mismatched shapes!", why)
        flat = [reshaping.reshape(x.indices, [-1]) for x in (first, other)]
        indices = checked(indices, are_equal(*flat), "Mismatched indices!", why)
    args, kwargs = nest.map_leaves(lambda x: x.values if isinstance(x, SparseTensor) else x, [args, kwargs])
    return SparseTensor(indices, op(*args, **kwargs), first.dense_shape)
