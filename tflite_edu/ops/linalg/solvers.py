"""Inverses and linear systems. Leading axes are a batch of matrices."""

import numpy as np

from tflite_edu.core.devices import Array, ArrayModule
from tflite_edu.core.dispatch.converting import convert_to_tensor
from tflite_edu.core.dispatch.dispatcher import apply
from tflite_edu.core.errors import Refusal
from tflite_edu.core.exports import export
from tflite_edu.core.graph.scopes import op_scope
from tflite_edu.core.primitives.op import DATA, Op, Rule
from tflite_edu.core.values import dims, dtypes
from tflite_edu.core.values.dims import Dims
from tflite_edu.core.values.dtypes import COMPLEX, WIDE_FLOATS
from tflite_edu.core.values.tensor import Name, Tensor, TensorLike
from tflite_edu.locale import N_, tr
from tflite_edu.ops.array import measuring
from tflite_edu.ops.common import scipy_bridge, shape_rules
from tflite_edu.ops.common.gradient_tools import sum_like
from tflite_edu.ops.common.shape_rules import as_square
from tflite_edu.ops.control import branches
from tflite_edu.ops.linalg import decompositions, diagonals, matrices
from tflite_edu.ops.math import casting

SOLVABLE = WIDE_FLOATS | COMPLEX
_WHY_SINGULAR = N_(
    "It is singular: some row is a combination of the others. tf.linalg.lstsq finds a best fit."
)


def _unless_singular(phrase: str, function: Rule, *arrays: Array) -> Array:
    try:
        return function(*arrays) if arrays[-1].size else arrays[-1]
    except np.linalg.LinAlgError:
        raise Refusal(phrase, tr(_WHY_SINGULAR)) from None


INV = Op(
    "MatrixInverse",
    lambda xp, x: _unless_singular("Input is not invertible.", xp.linalg.inv, x),
    {"input": DATA},
    SOLVABLE | {dtypes.float16},
    as_square,
    gradient=[lambda g, y, x: -matrices.adjoint(y) @ g @ matrices.adjoint(y)],
)


def _maybe_adjoint(matrix: TensorLike, adjoint: bool) -> TensorLike:
    return matrices.adjoint(matrix) if adjoint else matrix


@export("linalg.inv", v1=["matrix_inverse", "linalg.inv"])
def inv(input: TensorLike, adjoint: bool = False, name: Name = None) -> Tensor:
    """The inverse matrix. To solve a system, `solve` is quicker and more precise.

    >>> print(tf.linalg.inv([[2.0, 0.0], [1.0, 4.0]]))
    tf.Tensor(
    [[ 0.5    0.   ]
     [-0.125  0.25 ]], shape=(2, 2), dtype=float32)
    """
    return apply(INV, _maybe_adjoint(input, adjoint), name=name)


def _solution_shape(matrix: Dims, rhs: Dims, **_attrs: object) -> Dims:
    """An (..., n, n) matrix and (..., n, k) right-hand sides give (..., n, k). A vector must be a column."""
    matrix, rhs = as_square(matrix), shape_rules.as_matrices(rhs, "rhs")
    if matrix is None or rhs is None:
        return None
    why = tr("The shapes are {} and {}. `rhs` needs a row for each row of the matrix.", matrix, rhs)
    rows = dims.same_size(
        matrix[-1], rhs[-2], why, "Input matrix and right-hand side must have the same number of rows"
    )
    return dims.joined(dims.broadcast(matrix[:-2], rhs[:-2]), (rows, rhs[-1]))


def _unbroadcast_solution_shape(matrix: Dims, rhs: Dims) -> Dims:
    """An (..., n, n) matrix and (..., n, k) right-hand sides, of one batch shape, give (..., n, k)."""
    shape = _solution_shape(matrix, rhs)
    if not (shape and matrix and rhs):
        return shape
    why = tr("The shapes are {} and {}, and solve does not broadcast. Use tf.broadcast_to.", matrix, rhs)
    return dims.joined(
        dims.merge(matrix[:-2], rhs[:-2], why, "All inputs must have the same outer dimensions."), shape[-2:]
    )


def _solve(xp: ArrayModule, matrix: Array, rhs: Array) -> Array:
    def in_own_precision(matrix: Array, rhs: Array) -> Array:
        """NumPy would do float32 in double precision, at half the speed."""
        *_, solution, info = linalg.get_lapack_funcs("gesv", (matrix, rhs))(matrix, rhs)
        if info:
            raise np.linalg.LinAlgError
        return solution

    linalg = scipy_bridge.linalg_for(xp, matrix)
    method = in_own_precision if linalg and matrix.ndim == 2 else xp.linalg.solve
    return _unless_singular("Input matrix is not invertible.", method, matrix, rhs)


def _solve_gradient(g: Tensor, x: Tensor, matrix: Tensor, rhs: Tensor) -> list[Tensor]:
    back = solve(matrix, g, adjoint=True)
    return [-back @ matrices.adjoint(x), back]


SOLVE = Op(
    "MatrixSolve",
    _solve,
    {"matrix": DATA, "rhs": DATA},
    SOLVABLE,
    _unbroadcast_solution_shape,
    gradient=_solve_gradient,
    also_admits=dtypes.HALF,
)


@export("linalg.solve", v1=["matrix_solve", "linalg.solve"])
def solve(matrix: TensorLike, rhs: TensorLike, adjoint: bool = False, name: Name = None) -> Tensor:
    """Find the `x` for which `matrix @ x` is `rhs`.

    >>> print(tf.linalg.solve([[2.0, 0.0], [1.0, 4.0]], [[2.0], [9.0]]))
    tf.Tensor(
    [[1.]
     [2.]], shape=(2, 1), dtype=float32)
    """
    return apply(SOLVE, _maybe_adjoint(matrix, adjoint), rhs, name=name)


def substitute(xp: ArrayModule, matrix: Array, rhs: Array, lower: bool) -> Array:
    """Solve for one row at a time, starting from the corner in which the triangle has one element."""
    x = xp.zeros(_solution_shape(matrix.shape, rhs.shape), rhs.dtype)
    if x.size and (linalg := scipy_bridge.linalg_for(xp, matrix)) and matrix.diagonal(0, -2, -1).all():
        method = linalg.get_blas_funcs("trsm", (matrix, rhs))
        matrix, rhs = np.broadcast_to(matrix, (*x.shape[:-1], x.shape[-2])), np.broadcast_to(rhs, x.shape)
        for each in np.ndindex(x.shape[:-2]):  # BLAS keeps a matrix by columns, so it gets the transposes.
            x[each] = method(1, matrix[each].T, rhs[each].T, side=1, lower=not lower).T
        return x
    for i in range(matrix.shape[-1])[:: 1 if lower else -1]:
        row, solved = slice(i, i + 1), slice(0, i) if lower else slice(i + 1, None)
        left = rhs[..., row, :] - xp.matmul(matrix[..., row, solved], x[..., solved, :])
        x[..., row, :] = left / matrix[..., row, row]
    return x


def _triangular_gradient(g: Tensor, x: Tensor, matrix: Tensor, rhs: Tensor, lower: bool) -> list[Tensor]:
    back = triangular_solve(matrix, g, lower, adjoint=True)
    triangle = matrices.band_part(-back @ matrices.adjoint(x), -1 if lower else 0, 0 if lower else -1)
    return [sum_like(triangle, matrix), sum_like(back, rhs)]


TRIANGULAR_SOLVE = Op(
    "MatrixTriangularSolve",
    substitute,
    SOLVE.inputs,
    SOLVABLE,
    _solution_shape,
    gradient=_triangular_gradient,
    also_admits=dtypes.NARROW_FLOATS,
)


@export("linalg.triangular_solve", v1=["matrix_triangular_solve", "linalg.triangular_solve"])
def triangular_solve(
    matrix: TensorLike, rhs: TensorLike, lower: bool = True, adjoint: bool = False, name: Name = None
) -> Tensor:
    """Solve a system, reading only the lower triangle of the matrix, or only the upper.

    >>> print(tf.linalg.triangular_solve([[2.0, 99.0], [1.0, 4.0]], [[2.0], [9.0]]))
    tf.Tensor(
    [[1.]
     [2.]], shape=(2, 1), dtype=float32)
    """
    return apply(
        TRIANGULAR_SOLVE, _maybe_adjoint(matrix, adjoint), rhs, name=name, lower=bool(lower) != bool(adjoint)
    )


@export(
    "linalg.cholesky_solve",
    v1=["cholesky_solve", "linalg.cholesky_solve"],
    shape="An (..., n, n) factor and (..., n, k) right-hand sides give (..., n, k).",
)
def cholesky_solve(chol: TensorLike, rhs: TensorLike, name: Name = None) -> Tensor:
    """Solve a system, given the Cholesky factor of its matrix rather than the matrix.

    >>> print(tf.linalg.cholesky_solve(tf.linalg.cholesky([[4.0, 2.0], [2.0, 2.0]]), [[8.0], [6.0]]))
    tf.Tensor(
    [[1.]
     [2.]], shape=(2, 1), dtype=float32)
    """
    with op_scope(name, "cholesky_solve", chol, rhs) as name:
        return triangular_solve(chol, triangular_solve(chol, rhs), adjoint=True, name=name)


def _fit_shape(matrix: Dims, rhs: Dims) -> Dims:
    """An (..., m, n) matrix and (..., m, k) right-hand sides give (..., n, k)."""
    matrix, rhs = shape_rules.as_matrices(matrix, "matrix"), shape_rules.as_matrices(rhs, "rhs")
    if matrix is None or rhs is None:
        return None
    why = tr("The shapes are {} and {}. They must agree on all but the last axis.", matrix, rhs)
    return (*(dims.merge(matrix[:-1], rhs[:-1], why) or ())[:-1], matrix[-1], rhs[-1])


SHORTEST_FIT = Op(
    "MatrixSolveLs",
    lambda xp, matrix, rhs: xp.linalg.pinv(matrix, xp.finfo(matrix.dtype).eps * max(matrix.shape[-2:])) @ rhs,
    SOLVE.inputs,
    SOLVABLE,
    _fit_shape,
)


@export(
    "linalg.lstsq",
    v1=["matrix_solve_ls", "linalg.lstsq"],
    shape="An (..., m, n) matrix and (..., m, k) right-hand sides give (..., n, k).",
)
def lstsq(
    matrix: TensorLike,
    rhs: TensorLike,
    l2_regularizer: TensorLike = 0.0,
    fast: bool = True,
    name: Name = None,
) -> Tensor:
    """The `x` that brings `matrix @ x` closest to `rhs`, and the shortest such `x` if there are many.

    `fast=False` can take a matrix of low rank. As in TensorFlow, it has no regularizer and no gradient.

    >>> print(tf.linalg.lstsq([[1.0], [1.0], [1.0], [1.0]], [[1.0], [2.0], [3.0], [6.0]]))
    tf.Tensor([[3.]], shape=(1, 1), dtype=float32)
    """
    if not fast:
        return apply(SHORTEST_FIT, matrix, rhs, name=name)
    with op_scope(name, "matrix_solve_ls", matrix, rhs):
        a = convert_to_tensor(matrix, name="matrix")
        b, a_h = convert_to_tensor(rhs, dtype_hint=a.dtype, name="rhs"), matrices.adjoint(a)
        ridge = casting.cast(convert_to_tensor(l2_regularizer, dtype_hint=dtypes.float64), a.dtype)

        def solve_normal(gram: Tensor, right: Tensor) -> Tensor:
            ridged = diagonals.set_diag(gram, diagonals.diag_part(gram) + ridge)
            return cholesky_solve(decompositions.cholesky(ridged), right)

        def tall() -> Tensor:
            return solve_normal(a_h @ a, a_h @ b)

        def wide() -> Tensor:
            return a_h @ solve_normal(a @ a_h, b)

        rows, columns = (a._dims or (None, None))[-2:]
        if rows is not None and columns is not None:
            return tall() if rows >= columns else wide()
        return branches.cond(measuring.shape(a)[-2] >= measuring.shape(a)[-1], tall, wide)
