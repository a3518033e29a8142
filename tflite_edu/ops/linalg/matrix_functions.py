"""The exponential and the square root of a matrix as a whole. Both are computed in double precision."""

import math

from tflite_edu.core.devices import Array, ArrayModule
from tflite_edu.core.dispatch.dispatcher import apply
from tflite_edu.core.exports import export
from tflite_edu.core.primitives.op import DATA, Op, Rule
from tflite_edu.core.values import dtypes
from tflite_edu.core.values.tensor import Name, Tensor, TensorLike
from tflite_edu.ops.array import creation, joining, measuring, reshaping
from tflite_edu.ops.common.gradient_tools import reshape_like
from tflite_edu.ops.common.shape_rules import as_square
from tflite_edu.ops.linalg import matrices, solvers

_TERMS = 18  # Of the Taylor series. With a norm of at most 1, the rest is below the precision of float64.


def _matrix_function(type: str, kernel: Rule, gradient: Rule) -> Op:
    return Op(
        type,
        lambda xp, x: kernel(xp, x) if x.size else x,
        {"input": DATA},
        solvers.SOLVABLE,
        as_square,
        gradient=[gradient],
        also_admits=dtypes.HALF,
    )


def _largest(xp: ArrayModule, x: Array) -> Array:
    """The largest magnitude in each matrix, shaped to broadcast against it."""
    return xp.abs(x).max(axis=(-2, -1), keepdims=True)


def _expm(xp: ArrayModule, x: Array) -> Array:
    """Halve the matrix until it is small, sum the Taylor series, and square once for each halving."""
    x = x.astype(xp.result_type(x.dtype, xp.float64))
    norm = _largest(xp, xp.abs(x).sum(axis=-1, keepdims=True))
    halvings = xp.ceil(xp.log(xp.where(xp.isfinite(norm) & (norm > 1), norm, 1)) / math.log(2))
    small = x * 0.5**halvings
    result = identity = xp.eye(x.shape[-1])
    for term in range(_TERMS, 0, -1):
        result = identity + small @ result / term
    for done in range(int(halvings.max().astype(xp.int32))):
        result = xp.where(done < halvings, result @ result, result)
    return result


def _expm_gradient(g: Tensor, y: Tensor, x: Tensor) -> Tensor:
    """The exponential of the blocks [[a, g], [0, a]] holds, at the top right, the change that `g` makes."""
    a, size = matrices.adjoint(x), measuring.shape(x)[-1]
    top, bottom = joining.concat([a, g], -1), joining.concat([creation.zeros_like(a), a], -1)
    return expm(joining.concat([top, bottom], -2))[..., :size, size:]


EXPM = _matrix_function("MatrixExponential", _expm, _expm_gradient)


@export("linalg.expm")
def expm(input: TensorLike, name: Name = None) -> Tensor:
    """The matrix exponential, `I + x + x @ x / 2 + ...`. `tf.exp` works element by element instead.

    >>> print(tf.linalg.expm([[0.0, 2.0], [0.0, 0.0]]))
    tf.Tensor(
    [[1. 2.]
     [0. 1.]], shape=(2, 2), dtype=float32)
    """
    return apply(EXPM, input, name=name)


def _adjoint(x: Array) -> Array:
    return x.swapaxes(-1, -2).conj()


def _schur(xp: ArrayModule, x: Array) -> tuple[Array, Array]:
    """A unitary `q` and an upper triangular `t` such that `x` is `q @ t @ adjoint(q)`.

    Making the eigenvectors orthonormal usually gives `q` at once. If some of them coincide, only its first
    column is sure to be right, so the step is repeated on the rest of the matrix.
    """
    size = x.shape[-1]
    q, t = xp.broadcast_to(xp.eye(size), x.shape).astype(x.dtype), x
    rounding_error = _largest(xp, x) * size * 1e-15
    for done in range(size - 1):
        if (xp.abs(xp.tril(t, -1)) <= rounding_error).all():
            break
        q[..., done:] = q[..., done:] @ xp.linalg.qr(xp.linalg.eig(t[..., done:, done:])[1])[0]
        t = _adjoint(q) @ x @ q
    return q, t


def _sqrtm(xp: ArrayModule, x: Array) -> Array:
    has_root = xp.isfinite(_largest(xp, x))
    q, t = _schur(xp, xp.where(has_root, x, 0).astype(xp.complex128))
    root = xp.zeros(t.shape, t.dtype)
    for j in range(x.shape[-1]):  # The root of a triangular matrix can be found one column at a time.
        column = slice(j, j + 1)
        corner = root[..., column, column] = xp.sqrt(t[..., column, column] + 0)  # + 0 turns -0j into 0j.
        system = root[..., :j, :j] + corner * xp.eye(j)
        root[..., :j, column] = solvers.substitute(xp, system, t[..., :j, column], lower=False)
    root = q @ root @ _adjoint(q)
    if x.dtype.kind == "f":  # With a negative eigenvalue, the root is not real.
        has_root = has_root & (_largest(xp, root.imag) <= 1e-6 * _largest(xp, root))
        root = root.real
    return xp.where(has_root, root, xp.nan)


def _sqrtm_gradient(g: Tensor, y: Tensor, x: Tensor) -> Tensor:
    """Solve `a @ d + d @ a = g` for `d`. That is one linear system, with an unknown for each element."""
    a, size = matrices.adjoint(y), measuring.shape(y)[-1]
    eye = matrices.eye(size, dtype=y.dtype)
    from_left = a[..., :, None, :, None] * eye[:, None, :]
    from_right = eye[:, None, :, None] * matrices.matrix_transpose(a)[..., None, :, None, :]
    system = reshaping.reshape(from_left + from_right, [-1, size * size, size * size])
    return reshape_like(solvers.solve(system, reshaping.reshape(g, [-1, size * size, 1])), x)


SQRTM = _matrix_function("MatrixSquareRoot", _sqrtm, _sqrtm_gradient)


@export("linalg.sqrtm", "matrix_square_root", since="1.15")
def sqrtm(input: TensorLike, name: Name = None) -> Tensor:
    """A matrix `r` for which `r @ r` is the input. A real matrix with a negative eigenvalue gives NaN.

    >>> print(tf.linalg.sqrtm([[4.0, 5.0], [0.0, 9.0]]))
    tf.Tensor(
    [[2. 1.]
     [0. 3.]], shape=(2, 2), dtype=float32)
    """
    return apply(SQRTM, input, name=name)
