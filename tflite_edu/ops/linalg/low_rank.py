"""What the singular values tell of a matrix that may have no inverse. Leading axes are a batch."""

import math

import numpy as np

from tflite_edu.core.dispatch.converting import convert_to_tensor
from tflite_edu.core.exports import export
from tflite_edu.core.graph.scopes import op_scope
from tflite_edu.core.values import dtypes
from tflite_edu.core.values.tensor import Name, Tensor, TensorLike
from tflite_edu.locale import tr
from tflite_edu.ops.array import measuring, selection
from tflite_edu.ops.linalg import decompositions, products
from tflite_edu.ops.math import casting, reductions


def _real_matrices(a: Tensor) -> Tensor:
    if not a.dtype.is_floating:
        raise TypeError(
            f"Input `a` must have `float`-like `dtype` (saw {a.dtype.name}).\n"
            + tr("Convert it first: tf.cast(a, tf.float32).")
        )
    if a._dims is not None and len(a._dims) < 2:
        raise ValueError(
            f"Input `a` must have at least 2 dimensions (saw: {len(a._dims)}).\n" + tr("Give a matrix.")
        )
    return a


def _rounding_error(a: Tensor) -> Tensor:
    """A singular value that is smaller than this share of the largest may really be 0."""
    longer_side = casting.cast(reductions.reduce_max(measuring.shape(a)[-2:]), a.dtype)
    return longer_side * float(np.finfo(a.dtype.as_numpy_dtype).eps)


@export("linalg.matrix_rank", since="1.15", shape="The last two axes are removed.")
def matrix_rank(
    a: TensorLike, tol: TensorLike = None, validate_args: bool = False, name: Name = None
) -> Tensor:
    """The number of independent rows: how many singular values exceed `tol`. `tf.rank` counts axes instead.

    The shape is checked, `validate_args` or not.

    >>> print(tf.linalg.matrix_rank([[1.0, 2.0], [2.0, 4.0]]))
    tf.Tensor(1, shape=(), dtype=int32)
    """
    with op_scope(name, "matrix_rank", a, tol):
        a = _real_matrices(convert_to_tensor(a, dtype_hint=dtypes.float32, name="a"))
        s = decompositions.svd(a, compute_uv=False)
        if tol is None:
            tol = _rounding_error(a) * reductions.reduce_max(s, -1, keepdims=True)
        return reductions.reduce_sum(casting.cast(s > tol, dtypes.int32), -1)


@export("linalg.pinv", since="1.15", shape="(..., m, n) gives (..., n, m).")
def pinv(a: TensorLike, rcond: TensorLike = None, validate_args: bool = False, name: Name = None) -> Tensor:
    """The pseudo-inverse, which every matrix has: `pinv(a) @ b` is the best fit to `a @ x = b`.

    Singular values below `rcond` times the largest count as 0. The shape is checked, `validate_args` or not.

    >>> print(tf.linalg.pinv([[3.0], [4.0]]))
    tf.Tensor([[0.12 0.16]], shape=(1, 2), dtype=float32)
    """
    with op_scope(name, "pinv", a, rcond):
        a = _real_matrices(convert_to_tensor(a, name="a"))
        s, u, v = decompositions.svd(a)
        rcond = 10 * _rounding_error(a) if rcond is None else convert_to_tensor(rcond, a.dtype, name="rcond")
        cutoff = rcond * reductions.reduce_max(s, -1)
        kept = selection.where(s > cutoff[..., None], s, math.inf)
        return products.matmul(v / kept[..., None, :], u, transpose_b=True)
