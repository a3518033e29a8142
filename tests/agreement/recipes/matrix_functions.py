"""Further linear algebra, and signals."""

import numpy as np

from tests.agreement.drawer import COMMON, COMPLEX, FLOATS, INEXACT, recipe
from tests.agreement.recipes.linalg import full_rank, square


@recipe("linalg.expm linalg.slogdet linalg.lu")
def of_any_square_matrix(d, f):
    size = d.length(1, 4)
    values = d.values([*d.shape(0, 2), size, size], d.dtype(INEXACT), -1, 1)
    # With two digits, two pivots may tie, and then a rounding error would choose between them.
    return f"{f}({d.keep(values + d.rng.uniform(-0.1, 0.1, values.shape).astype(values.dtype))})"


@recipe("linalg.sqrtm")
def sqrtm(d, f):
    return f"{f}({square(d, d.shape(0, 2), d.size())})"


@recipe("linalg.logdet")
def logdet(d, f):
    a = square(d, d.shape(0, 2), d.size())
    return f"{f}({a} + tf.linalg.adjoint({a}))"


@recipe("linalg.eig linalg.eigvals")
def eig(d, f):
    """The order of the eigenvalues is arbitrary, and so is each vector's phase. These sums hide both."""
    size = d.length(1, 3)
    values = d.values([*d.full_shape(0, 2), size, size], d.dtype(INEXACT), -1, 1)
    call = f"{f}({d.keep(values + np.diag(0.77 * np.arange(size)).astype(values.dtype))})"
    if f == "tf.linalg.eigvals":
        return f"tf.reduce_sum(tf.sin({call}), -1)"
    return f"(lambda e, v: tf.reduce_sum(tf.sin(e)[..., None, :] * v * tf.math.conj(v), -1))(*{call})"


@recipe("linalg.lu_solve")
def lu_solve(d, f):
    batch, size = d.full_shape(0, 2), d.length(1, 3)
    factors = square(d, batch, size)
    order = d.keep(d.rng.random([*batch, size]).argsort().astype("int32"))
    return f"{f}({factors}, {order}, {d.array([*d.partner(batch), size, d.int(1, 2)], d.dtype(INEXACT))})"


@recipe("linalg.pinv")
def pinv(d, f):
    return f"{f}({full_rank(d)[0]}, {d.pick(None, None, 0.4321)})"


@recipe("linalg.matrix_rank")
def matrix_rank(d, f):
    batch, (rows, inner, columns) = d.full_shape(0, 2), d.full_shape(3, 3)
    product = d.values([*batch, rows + 1, inner], "int32") @ d.values([*batch, inner, columns + 1], "int32")
    return f"{f}({d.keep(product.astype(d.dtype([*FLOATS, 'int32'])))}, {d.pick(None, None, 4.321)})"


@recipe("linalg.matvec")
def matvec(d, f):
    batch, dtype, (n, k) = d.shape(0, 2), d.dtype([*COMMON, *COMPLEX]), d.shape(2, 2)
    how = d.pick("", ", transpose_a=True", ", adjoint_a=True")
    a = d.array(batch + ([k, n] if how else [n, k]), dtype)
    return f"{f}({a}, {d.array([*d.partner(batch), k + d.stray()], dtype)}{how})"


@recipe("linalg.normalize")
def normalize(d, f):
    shape = d.shape(1)
    order, axis = d.pick("'euclidean'", 1, 2, 3, "np.inf"), d.pick(None, d.axis(shape))
    return f"{f}({d.array(shape, d.dtype(INEXACT))}, {order}, {axis})"


@recipe("signal.rfft signal.rfft2d signal.irfft signal.irfft2d")
def real_fourier(d, f):
    inverse, rank = "irfft" in f, 2 if "2d" in f else 1
    sizes = [d.length(2, 5) for _ in range(rank)]
    # TensorFlow's gradient fails if the input is cut short.
    lengths = [size + d.int(0 if d.smooth else -1, 2) for size in sizes]
    if inverse:
        lengths[-1] += sizes[-1] - 2
    dtype = d.dtype(COMPLEX if inverse != d.stray() else FLOATS)
    return f"{f}({d.array(d.full_shape(0, 2) + sizes, dtype)}, {d.pick(None, lengths)})"


@recipe("signal.fftshift signal.ifftshift")
def fftshift(d, f):
    shape = d.shape(1)
    return f"{f}({d.array(shape)}, {d.pick(None, d.int(-1, len(shape) - 1), [-1], list(range(len(shape))))})"


@recipe("signal.frame")
def frame(d, f):
    shape, dtype = d.full_shape(1, 3), d.dtype([*COMMON, *COMPLEX])
    axis = d.int(-len(shape), len(shape) - 1)
    shape[axis] = d.length(1, 8)
    return f"{f}({d.array(shape, dtype)}, {d.int(1, 4)}, {d.int(1, 4)}, {d.flag()}, {d.pick(0, 7)}, {axis})"


@recipe("signal.hann_window")
def hann_window(d, f):
    return f"{f}({d.keep(np.int32(d.length(1, 9)))}, {d.flag()}, tf.{d.dtype([*FLOATS, 'float16', 'int32'])})"


@recipe("signal.stft")
def stft(d, f):
    signals = d.array([*d.full_shape(0, 2), d.length(5, 12)], d.dtype(FLOATS))
    options = f"{d.pick(None, None, 6, 7)}, pad_end={d.flag()}{d.pick('', '', ', window_fn=None')}"
    return f"{f}({signals}, {d.int(1, 5)}, {d.int(1, 3)}, {options})"
