"""Writing a matrix as a product of simpler ones. Leading axes are a batch of matrices."""

from typing import Any, NamedTuple

import numpy as np

from tflite_edu.core.context import state
from tflite_edu.core.devices import Array, ArrayModule
from tflite_edu.core.dispatch.dispatcher import apply
from tflite_edu.core.errors import Refusal
from tflite_edu.core.exports import export
from tflite_edu.core.primitives.op import DATA, Op
from tflite_edu.core.values import dtypes
from tflite_edu.core.values.dims import Dims, Known, Size
from tflite_edu.core.values.dtypes import COMPLEX, WIDE_FLOATS, DType
from tflite_edu.core.values.tensor import Name, Tensor, TensorLike
from tflite_edu.locale import tr
from tflite_edu.ops.array import creation, joining
from tflite_edu.ops.common import shape_rules
from tflite_edu.ops.linalg import diagonals, matrices, solvers
from tflite_edu.ops.linalg.matrices import adjoint
from tflite_edu.ops.math import casting, division

_DTYPES = WIDE_FLOATS | COMPLEX


def _lower_with_half_diagonal(x: Tensor) -> Tensor:
    return matrices.band_part(diagonals.set_diag(x, diagonals.diag_part(x) * 0.5), -1, 0)


def _cholesky(xp: ArrayModule, x: Array, _strict: bool) -> Array:
    try:
        return xp.linalg.cholesky(x) if x.size else x
    except np.linalg.LinAlgError:
        if _strict:
            raise Refusal(
                "Cholesky decomposition was not successful. The input might not be valid.",
                tr(
                    "The matrix must be positive definite. Adding a little to its diagonal often makes it so."
                ),
            ) from None
        if x.ndim > 2:  # 2.x gives NaN for just the matrices that are not positive definite.
            return xp.stack([_cholesky(xp, x[i], _strict) for i in range(len(x))])
        return xp.tril(xp.full_like(x, xp.nan))


def _cholesky_gradient(g: Tensor, factor: Tensor, x: Tensor, _strict: bool) -> Tensor:
    inverse = solvers.inv(factor)
    full = adjoint(inverse) @ _lower_with_half_diagonal(adjoint(factor) @ g) @ inverse
    return (full + adjoint(full)) * 0.5


CHOLESKY = Op(
    "Cholesky",
    _cholesky,
    {"input": DATA},
    _DTYPES,
    shape_rules.as_square,
    gradient=[_cholesky_gradient],
    also_admits=dtypes.HALF,
)


@export("linalg.cholesky", v1=["cholesky", "linalg.cholesky"])
def cholesky(input: TensorLike, name: Name = None) -> Tensor:
    """The lower triangular `L` for which `L @ transpose(L)` is a given positive definite matrix.

    >>> print(tf.linalg.cholesky([[4.0, 2.0], [2.0, 2.0]]))
    tf.Tensor(
    [[2. 0.]
     [1. 1.]], shape=(2, 2), dtype=float32)
    """
    return apply(CHOLESKY, input, name=name, _strict=not state.runtime.release.is_v2)


def _split_sizes(x: Known) -> tuple[Known, Size, Size, Size]:
    """The batch shape, the rows, the columns, and the smaller of those two."""
    rows, columns = x[-2:]
    return x[:-2], rows, columns, None if rows is None or columns is None else min(rows, columns)


def _thin_sizes(x: Tensor, full_matrices: bool, op_name: str) -> tuple[int, int]:
    rows, columns = (x._dims or (None, None))[-2:]
    if rows is None or columns is None or (full_matrices and rows != columns):
        raise NotImplementedError(
            f"The gradient of {op_name} is not implemented for these matrices.\n"
            + tr("Their size must be known, and unless they are square, full_matrices must be False.")
        )
    return rows, columns


class Qr(NamedTuple):
    q: Tensor
    r: Tensor


def _qr_shape(x: Dims, full_matrices: bool) -> list[Dims]:
    """(..., m, n) gives q of (..., m, p) and r of (..., p, n), where p is min(m, n), or m if full."""
    if (x := shape_rules.as_matrices(x)) is None:
        return [None, None]
    batch, rows, columns, least = _split_sizes(x)
    inner = rows if full_matrices else least
    return [(*batch, rows, inner), (*batch, inner, columns)]


def _square_qr_gradient(dq: Tensor, dr: Tensor, q: Tensor, r: Tensor) -> Tensor:
    m = r @ adjoint(dr) - adjoint(dq) @ q
    lower = _lower_with_half_diagonal(m)
    return adjoint(solvers.triangular_solve(r, adjoint(dq + q @ (lower + adjoint(lower))), lower=False))


def _qr_gradient(gs: list[Tensor], ys: list[Tensor], x: Tensor, full_matrices: bool) -> Tensor:
    (dq, dr), (q, r) = gs, ys
    rows, columns = _thin_sizes(x, False, "qr")
    if rows >= columns:
        _thin_sizes(x, full_matrices, "qr")
        return _square_qr_gradient(dq, dr, q, r)
    dq += x[..., rows:] @ adjoint(dr[..., rows:])  # The columns beyond the square are q's coordinates.
    return joining.concat([_square_qr_gradient(dq, dr[..., :rows], q, r[..., :rows]), q @ dr[..., rows:]], -1)


QR = Op(
    "Qr",
    lambda xp, x, full_matrices: xp.linalg.qr(x, "complete" if full_matrices else "reduced"),
    {"input": DATA},
    _DTYPES | {dtypes.float16},
    _qr_shape,
    result=lambda dtype, full_matrices: [dtype, dtype],
    gradient=[_qr_gradient],
)


@export("linalg.qr", v1=["qr", "linalg.qr"], since="1.6")
def qr(input: TensorLike, full_matrices: bool = False, name: Name = None) -> Qr:
    """Write a matrix as `q @ r`, where `q` has orthonormal columns and `r` is upper triangular.

    >>> print(tf.abs(tf.linalg.qr([[3.0, 0.0], [4.0, 5.0]]).r))
    tf.Tensor(
    [[5. 4.]
     [0. 3.]], shape=(2, 2), dtype=float32)
    """
    return Qr(*apply(QR, input, name=name, full_matrices=bool(full_matrices)))


def reciprocal_gaps(values: Tensor) -> Tensor:
    """Element (i, j) is 1 / (values[j] - values[i]), or 0 where the two are equal."""
    gaps = values[..., None, :] - values[..., None]
    return division.divide_no_nan(creation.ones_like(gaps), gaps)


def _eigh_shape(x: Dims) -> list[Dims]:
    """(..., n, n) gives eigenvalues of (..., n) and eigenvectors of (..., n, n)."""
    x = shape_rules.as_square(x)
    return [x and x[:-1], x]


def _eigh_gradient(gs: list[Tensor], ys: list[Tensor], x: Tensor) -> Tensor:
    values, vectors = ys
    middle = diagonals.diag(gs[0]) + reciprocal_gaps(values) * (adjoint(vectors) @ gs[1])
    full = vectors @ middle @ adjoint(vectors)
    return _lower_with_half_diagonal(full + adjoint(full))  # Only the lower triangle was read.


EIGH = Op(
    "SelfAdjointEigV2",
    lambda xp, x: xp.linalg.eigh(x),
    {"input": DATA},
    _DTYPES,
    _eigh_shape,
    result=lambda dtype: [dtype, dtype],
    gradient=[_eigh_gradient],
    also_admits=dtypes.HALF,
)


@export("linalg.eigh", v1=["self_adjoint_eig", "linalg.eigh"])
def eigh(tensor: TensorLike, name: Name = None) -> tuple[Tensor, Tensor]:
    """The eigenvalues of a symmetric matrix, rising, and its eigenvectors as columns.

    >>> print(tf.linalg.eigh([[2.0, 1.0], [1.0, 2.0]])[0])
    tf.Tensor([1. 3.], shape=(2,), dtype=float32)
    """
    values, vectors = apply(EIGH, tensor, name=name)
    return values, vectors


@export(
    "linalg.eigvalsh", v1=["self_adjoint_eigvals", "linalg.eigvalsh"], shape="(..., n, n) gives (..., n)."
)
def eigvalsh(tensor: TensorLike, name: Name = None) -> Tensor:
    """The eigenvalues of a symmetric matrix, rising. Only the lower triangle is read.

    >>> print(tf.linalg.eigvalsh([[2.0, 1.0], [1.0, 2.0]]))
    tf.Tensor([1. 3.], shape=(2,), dtype=float32)
    """
    return eigh(tensor, name)[0]


def _svd_shape(x: Dims, full_matrices: bool, compute_uv: bool) -> list[Dims]:
    """(..., m, n) gives s of (..., p), u of (..., m, p) and v of (..., n, p), where p is min(m, n)."""
    if (x := shape_rules.as_matrices(x)) is None:
        return [None] * (3 if compute_uv else 1)
    batch, rows, columns, least = _split_sizes(x)
    vectors: list[Dims] = [(*batch, size, size if full_matrices else least) for size in (rows, columns)]
    return [(*batch, least), *vectors] if compute_uv else [(*batch, least)]


def _svd_dtypes(dtype: DType, full_matrices: bool, compute_uv: bool) -> list[DType]:
    return [dtype.real_dtype, dtype, dtype] if compute_uv else [dtype.real_dtype]


def _svd(xp: ArrayModule, x: Array, full_matrices: bool, compute_uv: bool) -> list[Array]:
    if not compute_uv:
        return [xp.linalg.svd(x, compute_uv=False)]
    u, s, v_adjoint = xp.linalg.svd(x, full_matrices=full_matrices)
    return [s, u, v_adjoint.swapaxes(-1, -2).conj()]


def _svd_gradient(
    gs: list[Tensor], ys: list[Tensor], x: Tensor, full_matrices: bool, compute_uv: bool
) -> Tensor:
    s, u, v = ys if compute_uv else svd(x)
    ds = casting.cast(gs[0], x.dtype)
    if not compute_uv:
        return u * ds[..., None, :] @ adjoint(v)
    _thin_sizes(x, full_matrices, "svd")
    s = casting.cast(s, x.dtype)
    (du, dv), gaps, row = gs[1:], reciprocal_gaps(s * s), s[..., None, :]
    u_du, v_dv = adjoint(u) @ du, adjoint(v) @ dv
    middle = gaps * (u_du - adjoint(u_du)) * row + s[..., None] * (gaps * (v_dv - adjoint(v_dv)))
    if x.dtype.is_complex:  # Each pair of singular vectors may also turn in the complex plane.
        ds += division.divide_no_nan(diagonals.diag_part(u_du - adjoint(u_du)), s * 2)
    outside_u, outside_v = (
        division.divide_no_nan(d - w @ w_d, row) for d, w, w_d in ((du, u, u_du), (dv, v, v_dv))
    )
    return (u @ (middle + diagonals.diag(ds)) + outside_u) @ adjoint(v) + u @ adjoint(outside_v)


SVD = Op(
    "Svd",
    _svd,
    {"input": DATA},
    _DTYPES,
    _svd_shape,
    result=_svd_dtypes,
    gradient=[_svd_gradient],
    also_admits=dtypes.HALF,
)


@export("linalg.svd", v1=["svd", "linalg.svd"])
def svd(tensor: TensorLike, full_matrices: bool = False, compute_uv: bool = True, name: Name = None) -> Any:
    """Give `s, u, v` such that the matrix is `u @ diag(s) @ transpose(v)`. NumPy's order and `v` differ.

    >>> print(tf.linalg.svd([[3.0, 0.0], [0.0, -4.0]], compute_uv=False))
    tf.Tensor([4. 3.], shape=(2,), dtype=float32)
    """
    parts = apply(SVD, tensor, name=name, full_matrices=bool(full_matrices), compute_uv=bool(compute_uv))
    return tuple(parts) if compute_uv else parts[0]
