"""Determinants, and their logarithms. Leading axes are a batch of matrices."""

from typing import NamedTuple

from tflite_edu.core.dispatch.dispatcher import apply
from tflite_edu.core.exports import export
from tflite_edu.core.graph.scopes import op_scope
from tflite_edu.core.primitives.op import DATA, Op
from tflite_edu.core.values import dtypes
from tflite_edu.core.values.dims import Dims
from tflite_edu.core.values.tensor import Name, Tensor, TensorLike
from tflite_edu.ops.common.shape_rules import as_square
from tflite_edu.ops.linalg import decompositions, diagonals
from tflite_edu.ops.linalg.solvers import SOLVABLE, inv
from tflite_edu.ops.math import complex_numbers, elementary, reductions


def _one_for_each_matrix(x: Dims) -> Dims:
    """The last two sizes must be equal, and vanish."""
    x = as_square(x)
    return x and x[:-2]


def _det_gradient(g: Tensor, y: Tensor, x: Tensor) -> Tensor:
    return (g * complex_numbers.conj(y))[..., None, None] * inv(x, adjoint=True)


DET = Op(
    "MatrixDeterminant",
    lambda xp, x: xp.linalg.det(x),
    {"input": DATA},
    SOLVABLE,
    _one_for_each_matrix,
    gradient=[_det_gradient],
    also_admits=dtypes.HALF,
)


@export("linalg.det", v1=["matrix_determinant", "linalg.det"])
def det(input: TensorLike, name: Name = None) -> Tensor:
    """The determinant: the factor by which the matrix scales volumes.

    >>> print(tf.linalg.det([[2.0, 0.0], [1.0, 3.0]]))
    tf.Tensor(6.0, shape=(), dtype=float32)
    """
    return apply(DET, input, name=name)


class LogMatrixDeterminant(NamedTuple):
    sign: Tensor
    log_abs_determinant: Tensor


SLOGDET = Op(
    "LogMatrixDeterminant",
    lambda xp, x: xp.linalg.slogdet(x),
    {"input": DATA},
    SOLVABLE,
    lambda x: [_one_for_each_matrix(x)] * 2,
    result=lambda dtype: [dtype, dtype],
    gradient=[lambda gs, ys, x: gs[1][..., None, None] * inv(x, adjoint=True)],
    also_admits=dtypes.HALF,
)


@export("linalg.slogdet", shape=_one_for_each_matrix)
def slogdet(input: TensorLike, name: Name = None) -> LogMatrixDeterminant:
    r"""The sign of the determinant, and the logarithm of its magnitude, which does not overflow.

    >>> print(*tf.linalg.slogdet([[1e30, 0.0], [0.0, -1e30]]), sep="\n")
    tf.Tensor(-1.0, shape=(), dtype=float32)
    tf.Tensor(138.1551, shape=(), dtype=float32)
    """
    return LogMatrixDeterminant(*apply(SLOGDET, input, name=name))


@export("linalg.logdet", shape=_one_for_each_matrix)
def logdet(matrix: TensorLike, name: Name = None) -> Tensor:
    """The logarithm of the determinant of a positive definite matrix. For any other, use `slogdet`.

    >>> print(tf.linalg.logdet([[4.0, 2.0], [2.0, 2.0]]))
    tf.Tensor(1.3862944, shape=(), dtype=float32)
    """
    with op_scope(name, "logdet", matrix):
        diagonal = complex_numbers.real(diagonals.diag_part(decompositions.cholesky(matrix)))
        return 2 * reductions.reduce_sum(elementary.log(diagonal), -1)
