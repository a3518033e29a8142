"""Matrices: their diagonals, products, solvers and decompositions, and Fourier transforms."""

import numpy as np

from tests.agreement.drawer import COMMON, COMPLEX, INEXACT, recipe

_EQUATIONS = """ij,jk->ik ij,jk ij->ji ii->i ii i,j->ij ij-> bij,bjk->bik ...ij,...j->...i i...,i->...
    ij,j,k->ik ij,kk->i"""


@recipe("linalg.diag_part linalg.set_diag linalg.diag")
def diagonals(d, f):
    low = d.int(-1, 1)
    k = d.pick(low, (low, low + d.int(0, 1)))
    options = f"k={k}, align={d.pick('RIGHT_LEFT', 'LEFT_RIGHT', 'LEFT_LEFT', 'RIGHT_RIGHT')!r}"
    shape, dtype = [*d.shape(0, 2), d.length(2, 4), d.length(2, 4)], d.dtype(COMMON)
    part = f"tf.linalg.diag_part({d.array(shape, dtype)}, padding_value=7, {options})"
    if f == "tf.linalg.set_diag":
        return f"{f}({d.array(shape, dtype)}, {part}, {options})"
    return part if f == "tf.linalg.diag_part" else f"{f}({part}, {options})"


@recipe("linalg.tensor_diag linalg.trace linalg.matrix_transpose linalg.adjoint")
def of_matrices(d, f):
    return f"{f}({d.array(d.shape(1, 3))})"


@recipe("linalg.tensor_diag_part")
def tensor_diag_part(d, f):
    half = d.shape(1, 2)
    return f"{f}({d.array(half + (d.shape(1, 2) if d.stray() else half))})"


@recipe("linalg.band_part")
def band_part(d, f):
    return f"{f}({d.array(d.shape(2))}, {d.int(-1, 2)}, {d.int(-1, 2)})"


@recipe("matmul compat.v1.matmul")
def matmul(d, f):
    batch, dtype, (n, k, m) = d.shape(0, 2), d.dtype([*COMMON, *COMPLEX]), d.shape(3, 3)
    how_a, how_b = d.pick("", "transpose", "adjoint"), d.pick("", "transpose", "adjoint")
    a = d.array(batch + ([k, n] if how_a else [n, k]), dtype)
    b = d.array(d.partner(batch) + ([2, 3] if d.stray() else [m, k] if how_b else [k, m]), dtype)
    flags = "".join(f", {how}_{side}=True" for how, side in ((how_a, "a"), (how_b, "b")) if how)
    return f"{f}({a}, {b}{flags})"


@recipe("linalg.cross")
def cross(d, f):
    shape = [*d.shape(0, 2), 3]
    return f"{f}({d.array(shape)}, {d.array(shape)})"


@recipe()
def tensordot(d, f):
    shared, dtype = d.shape(0, 2), d.dtype(COMMON)
    left = d.shape(0, 2) + shared
    axes = d.pick(len(shared), [list(range(-len(shared), 0)), list(range(len(shared)))]) if shared else 0
    return f"{f}({d.array(left, dtype)}, {d.array(shared + d.shape(0, 2), dtype)}, {axes})"


@recipe()
def einsum(d, f):
    equation = d.pick(*_EQUATIONS.split())
    sizes, dtype = {label: [d.size()] for label in "bijk"}, d.dtype([*COMMON, *COMPLEX])
    sizes["."] = d.shape(0, 2)
    terms = equation.split("->")[0].replace("...", ".").split(",")
    return f"{f}({equation!r}, {', '.join(d.array([n for c in t for n in sizes[c]], dtype) for t in terms)})"


def square(d, batch, size):
    """Well away from singular, and positive definite if it is made symmetric."""
    dtype = d.dtype(INEXACT)
    return d.keep(d.values([*batch, size, size], dtype, -1, 1) + (4 * size * np.eye(size)).astype(dtype))


@recipe("linalg.det")
def det(d, f):
    return f"{f}({square(d, d.shape(0, 2), d.size())})"


@recipe("linalg.inv")
def inv(d, f):
    return f"{f}({square(d, d.shape(0, 2), d.size())}, adjoint={d.flag()})"


@recipe("linalg.cholesky linalg.eigvalsh linalg.eigh")
def of_symmetric_matrices(d, f):
    a = square(d, d.shape(0, 2), d.size())
    call = f"{f}({a} + tf.linalg.adjoint({a}) + tf.linalg.diag(tf.cumsum(tf.ones_like({a})[..., 0, :], -1)))"
    return _without_signs(call) if f == "tf.linalg.eigh" else call


def _without_signs(call):
    """The sign of each vector of a decomposition is arbitrary."""
    return f"[tf.abs(part) for part in {call}]"


@recipe("linalg.solve linalg.triangular_solve linalg.cholesky_solve")
def solve(d, f):
    batch, size = d.shape(0, 2), d.size()
    options = {"solve": f", adjoint={d.flag()}", "triangular_solve": f", {d.flag()}, {d.flag()}"}
    matrix = square(d, batch, size)
    rhs = d.array([*d.pick(batch, batch, d.partner(batch)), size, d.size()], d.dtype(INEXACT))
    return f"{f}({matrix}, {rhs}{options.get(f.split('.')[-1], '')})"


def full_rank(d):
    batch, rows, columns = [d.length(1, 2) for _ in d.shape(0, 2)], d.length(1, 4), d.length(1, 4)
    ramp, dtype = np.eye(rows, columns) * 3 * np.arange(1, columns + 1), d.dtype(INEXACT)
    return d.keep(d.values([*batch, rows, columns], dtype, -1, 1) + ramp.astype(dtype)), [*batch, rows]


@recipe("linalg.lstsq")
def lstsq(d, f):
    a, leading = full_rank(d)
    rhs = d.array([*leading, 2], d.dtype(INEXACT))
    return f"{f}({a}, {rhs}, {d.pick(0.0, 0.5)}, fast={d.smooth or d.flag()})"


@recipe("linalg.qr linalg.svd")
def decomposition(d, f):
    return _without_signs(f"{f}({full_rank(d)[0]})")


@recipe("signal.fft signal.ifft signal.fft2d signal.ifft2d signal.fft3d signal.ifft3d")
def fourier(d, f):
    return f"{f}({d.array(d.shape(3), d.dtype(COMPLEX))})"
