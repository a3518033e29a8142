"""`cupy.linalg`. A failure is silent, and gives meaningless numbers, unless `errstate` says to raise."""

import numpy as np

from tests.gpu.double.arrays import contents, on_device
from tests.gpu.double.hardware import hardware


def _matrices(a):
    if a.dtype == np.float16:
        raise TypeError("float16 is unsupported in linalg")
    return contents(a)


def _attempt(function, *arrays):
    try:
        return on_device(function(*map(_matrices, arrays)))
    except np.linalg.LinAlgError:
        if hardware.linalg == "raise":
            raise
        return arrays[-1].copy()


def cholesky(a):
    return _attempt(np.linalg.cholesky, a)


def inv(a):
    return _attempt(np.linalg.inv, a)


def solve(a, b):
    if a.shape[:-1] != b.shape[:-1]:  # NumPy would broadcast.
        raise ValueError("a must have (..., M, M) shape and b must have (..., M, K)")
    return _attempt(np.linalg.solve, a, b)


def slogdet(a):
    return tuple(map(on_device, np.linalg.slogdet(_matrices(a))))


def det(a):
    """NumPy takes this exponential in double precision, and CuPy in that of the input."""
    sign, logarithm = np.linalg.slogdet(_matrices(a))
    return on_device(sign * np.exp(logarithm))


def pinv(a, rcond=1e-15):
    return on_device(np.linalg.pinv(_matrices(a), rcond))


def qr(a, mode="reduced"):
    return tuple(map(on_device, np.linalg.qr(_matrices(a), mode)))


# The sign of an eigenvector or a singular vector is the library's choice, so these make the other one.


def eig(a):
    values, vectors = np.linalg.eig(_matrices(a))
    dtype = np.result_type(a.dtype, np.complex64)  # CuPy's are complex even if they could be real.
    return on_device(values.astype(dtype)), on_device(-vectors.astype(dtype))


def eigh(a):
    values, vectors = np.linalg.eigh(_matrices(a))
    return on_device(values), on_device(-vectors)


def svd(a, full_matrices=True, compute_uv=True):
    if not compute_uv:
        return on_device(np.linalg.svd(_matrices(a), compute_uv=False))
    u, s, v_adjoint = np.linalg.svd(_matrices(a), full_matrices)
    return on_device(-u), on_device(s), on_device(-v_adjoint)
