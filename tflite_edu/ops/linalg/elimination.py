"""Gaussian elimination: the LU decomposition, and solving with it. Leading axes are a batch of matrices."""

from typing import NamedTuple

from tflite_edu.core.devices import Array, ArrayModule
from tflite_edu.core.dispatch.converting import convert_to_tensor
from tflite_edu.core.dispatch.dispatcher import apply
from tflite_edu.core.errors import Refusal
from tflite_edu.core.exports import export
from tflite_edu.core.graph.scopes import op_scope
from tflite_edu.core.primitives.op import DATA, Op
from tflite_edu.core.values import dtypes
from tflite_edu.core.values.dims import Dims
from tflite_edu.core.values.dtypes import INDICES, DType, DTypeLike
from tflite_edu.core.values.tensor import Name, Tensor, TensorLike
from tflite_edu.locale import tr
from tflite_edu.ops.array import broadcasting, creation, indexing, joining, measuring
from tflite_edu.ops.common import scipy_bridge
from tflite_edu.ops.common.shape_rules import as_square
from tflite_edu.ops.linalg import diagonals, solvers


class Lu(NamedTuple):
    lu: Tensor
    p: Tensor


def _lu_shape(x: Dims, output_idx_type: DType) -> list[Dims]:
    """(..., n, n) gives both factors in one (..., n, n), and the order of the rows in (..., n)."""
    x = as_square(x)
    return [x, x and x[:-1]]


def _singular() -> Refusal:
    return Refusal("Input is not invertible.", tr("It is singular: some row is a combination of the others."))


def _lu(xp: ArrayModule, x: Array, output_idx_type: DType) -> list[Array]:
    """NumPy has no LU decomposition, so this eliminates one column at a time, in all the matrices at once."""
    size = x.shape[-1]
    if not x.size:
        return [x, xp.zeros(x.shape[:-1])]
    lu = x.reshape(-1, size, size).copy()
    every = xp.arange(len(lu))
    order = xp.tile(xp.arange(size), (len(lu), 1))
    if x.dtype.kind == "f" and (linalg := scipy_bridge.linalg_for(xp, x)):  # Its complex pivots differ.
        for matrix, rows in zip(lu, order):
            matrix[...], pivots, is_singular = linalg.get_lapack_funcs("getrf", (x,))(matrix)
            if is_singular:
                raise _singular()
            for k, pivot in enumerate(pivots.tolist()):
                rows[k], rows[pivot] = rows[pivot], rows[k]
        return [lu.reshape(x.shape), order.reshape(x.shape[:-1])]
    for k in range(size):
        pivot = k + xp.abs(lu[:, k:, k]).argmax(1)  # Dividing by the largest element loses least precision.
        for rows in (lu, order):
            rows[every, pivot], rows[:, k] = rows[:, k].copy(), rows[every, pivot]
        if (lu[:, k, k] == 0).any():
            raise _singular()
        lu[:, k + 1 :, k] /= lu[:, k, k, None]
        lu[:, k + 1 :, k + 1 :] -= lu[:, k + 1 :, k, None] * lu[:, None, k, k + 1 :]
    return [lu.reshape(x.shape), order.reshape(x.shape[:-1])]


LU = Op(
    "Lu",
    _lu,
    {"input": DATA},
    solvers.SOLVABLE,
    _lu_shape,
    result=lambda dtype, output_idx_type: [dtype, output_idx_type],
    also_admits=dtypes.HALF,
)


@export("linalg.lu", since="1.15")
def lu(input: TensorLike, output_idx_type: DTypeLike = dtypes.int32, name: Name = None) -> Lu:
    r"""Write the rows `p` of a matrix as `L @ U`, a lower times an upper triangular matrix.

    One matrix holds both. The diagonal of `L` is all ones, and is left out.

    >>> print(*tf.linalg.lu([[1.0, 3.0], [2.0, 4.0]]), sep="\n")
    tf.Tensor(
    [[2.  4. ]
     [0.5 1. ]], shape=(2, 2), dtype=float32)
    tf.Tensor([1 0], shape=(2,), dtype=int32)
    """
    output_idx_type = dtypes.one_of(output_idx_type, INDICES, "output_idx_type")
    return Lu(*apply(LU, input, name=name, output_idx_type=output_idx_type))


@export(
    "linalg.lu_solve",
    since="2.21",
    shape="(..., n, n) factors and (..., n, k) right-hand sides give (..., n, k). The batches broadcast.",
    data=["lower_upper", "rhs"],
)
def lu_solve(
    lower_upper: TensorLike, perm: TensorLike, rhs: TensorLike, validate_args: bool = False, name: Name = None
) -> Tensor:
    """Solve a system, given what `lu` made of its matrix. Shapes are checked, `validate_args` or not.

    >>> print(tf.linalg.lu_solve(*tf.linalg.lu([[1.0, 3.0], [2.0, 4.0]]), [[7.0], [10.0]]))
    tf.Tensor(
    [[1.]
     [2.]], shape=(2, 1), dtype=float32)
    """
    with op_scope(name, "lu_solve", lower_upper, perm, rhs):
        factors = convert_to_tensor(lower_upper, dtype_hint=dtypes.float32, name="lower_upper")
        perm, rhs = (
            convert_to_tensor(perm, name="perm"),
            convert_to_tensor(rhs, dtype_hint=factors.dtype, name="rhs"),
        )
        for tensor, rank in ((factors, 2), (perm, 1), (rhs, 2)):
            tensor.shape.with_rank_at_least(rank)
        if not factors.shape[-1:].is_compatible_with(rhs.shape[-2:-1]):
            raise ValueError(
                "`lower_upper.shape[-1]` must equal `rhs.shape[-2]`.\n"
                + tr(
                    "The shapes are {} and {}. `rhs` needs a row for each equation.", factors.shape, rhs.shape
                )
            )
        # The right-hand sides take the order of the rows. `gather` needs the two to have one batch shape.
        batch = broadcasting.broadcast_dynamic_shape(measuring.shape(perm)[:-1], measuring.shape(rhs)[:-2])
        rhs = broadcasting.broadcast_to(rhs, joining.concat([batch, measuring.shape(rhs)[-2:]], 0))
        perm = broadcasting.broadcast_to(perm, measuring.shape(rhs)[:-1])
        reordered = indexing.gather(rhs, perm, axis=-2, batch_dims=-1)
        lower = diagonals.set_diag(factors, creation.ones_like(diagonals.diag_part(factors)))
        return solvers.triangular_solve(factors, solvers.triangular_solve(lower, reordered), lower=False)
