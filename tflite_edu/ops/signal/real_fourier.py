"""Fourier transforms of real signals. Half of such a spectrum mirrors the other half, and is left out.

They are composed of the complex transforms, which also gives them their gradients.
"""

from tflite_edu.core.devices import Array, ArrayModule
from tflite_edu.core.dispatch.converting import convert_to_tensor
from tflite_edu.core.dispatch.dispatcher import apply
from tflite_edu.core.errors import Refusal
from tflite_edu.core.exports import export
from tflite_edu.core.graph.scopes import op_scope
from tflite_edu.core.primitives.op import DATA, INTS, Op
from tflite_edu.core.values import dims, dtypes
from tflite_edu.core.values.dims import Dims, Size
from tflite_edu.core.values.dtypes import COMPLEX, WIDE_FLOATS, DType, DTypes
from tflite_edu.core.values.tensor import Name, Tensor, TensorLike
from tflite_edu.locale import tr
from tflite_edu.ops.array import creation, joining, measuring, ranges, selection
from tflite_edu.ops.math import arithmetic, casting, complex_numbers
from tflite_edu.ops.signal.fourier import TRANSFORMS

_TO_SPECTRUM = "The last sizes become `fft_length`, but of the very last, n, only n // 2 + 1 are kept."
_TO_SIGNAL = "The last sizes become `fft_length`. Without it, a very last size of m becomes 2 * (m - 1)."


def _fitted_shape(x: Dims, lengths: list[Size] | None, rank: int) -> Dims:
    if lengths is not None and len(lengths) != rank:
        raise Refusal(
            f"fft_length must have shape [{rank}]", tr("Give a length for each axis that is transformed.")
        )
    return dims.joined(x and x[:-rank], dims.sizes(lengths) or dims.unknown(rank))


def _fit(xp: ArrayModule, x: Array, lengths: list[int], rank: int) -> Array:
    fitted = xp.zeros((*x.shape[:-rank], *lengths), x.dtype)
    shared = (..., *(slice(min(sizes)) for sizes in zip(x.shape[-rank:], lengths)))
    fitted[shared] = x[shared]
    return fitted


# Cut the last axes short, or pad them with zeros.
FIT_LENGTH: Op = Op(
    "FitLength",
    _fit,
    {"input": DATA, "fft_length": INTS},
    shape=_fitted_shape,
    gradient=[lambda g, y, x, lengths, rank: apply(FIT_LENGTH, g, measuring.shape(x)[-rank:], rank=rank)],
)


def _checked_input(value: TensorLike, rank: int, op_name: str, usual: DType, allowed: DTypes) -> Tensor:
    x = convert_to_tensor(value, dtype_hint=usual)
    if x.dtype not in allowed:
        choices = " or ".join(map(repr, dtypes.listed(allowed)))
        raise ValueError(
            f"{op_name} requires {choices} inputs, got: {x.dtype.name}\n"
            + tr("Convert it first, with tf.cast(..., {!r}).", usual)
        )
    x.shape.with_rank_at_least(rank)
    return x


def _as_lengths(fft_length: TensorLike) -> Tensor:
    lengths = convert_to_tensor(fft_length, dtypes.int32)
    if lengths._dims == ():
        raise TypeError(
            "fft_length must be a list, not a single number.\n" + tr("Write it as [8], for example.")
        )
    return lengths


def _halved(lengths: Tensor) -> Tensor:
    """The sizes of the part of a spectrum that is kept."""
    return joining.concat([lengths[:-1], arithmetic.minimum(lengths[-1:], lengths[-1:] // 2 + 1)], 0)


def _to_spectrum(value: TensorLike, fft_length: TensorLike, rank: int, name: Name) -> Tensor:
    x = _checked_input(value, rank, "RFFT", dtypes.float32, WIDE_FLOATS)
    lengths = measuring.shape(x)[-rank:] if fft_length is None else _as_lengths(fft_length)
    x = apply(FIT_LENGTH, x, lengths, rank=rank)
    spectrum = apply(TRANSFORMS[rank, False], complex_numbers.complex(x, creation.zeros([], x.dtype)))
    return apply(FIT_LENGTH, spectrum, _halved(lengths), name=name, rank=rank)


def _to_signal(value: TensorLike, fft_length: TensorLike, rank: int, name: Name) -> Tensor:
    z = _checked_input(value, rank, "IRFFT", dtypes.complex64, COMPLEX)
    if fft_length is None:
        sizes = measuring.shape(z)[-rank:]
        fft_length = joining.concat([sizes[:-1], arithmetic.maximum(2 * (sizes[-1:] - 1), 0)], 0)
    lengths = _as_lengths(fft_length)
    z = apply(FIT_LENGTH, z, lengths, rank=rank)
    # A frequency counts twice, for itself and for its mirror image, unless it is its own mirror image.
    frequency = ranges.range(lengths[-1])
    counts = selection.where(frequency > 0, 1 + arithmetic.sign(lengths[-1] - 2 * frequency), 1)
    weighted = selection.where(counts > 0, z * casting.cast(counts, z.dtype), 0)
    return complex_numbers.real(apply(TRANSFORMS[rank, True], weighted), name)


@export("signal.rfft", v1=["signal.rfft", "spectral.rfft"], shape=_TO_SPECTRUM)
def rfft(input_tensor: TensorLike, fft_length: TensorLike = None, name: Name = None) -> Tensor:
    """The Fourier transform of a real signal, which is first cut or padded to `fft_length`, such as [8].

    >>> print(tf.signal.rfft([1.0, 2.0, 3.0, 4.0]))
    tf.Tensor([10.+0.j -2.+2.j -2.+0.j], shape=(3,), dtype=complex64)
    """
    with op_scope(name, "rfft", input_tensor, fft_length) as name:
        return _to_spectrum(input_tensor, fft_length, 1, name)


@export("signal.irfft", v1=["signal.irfft", "spectral.irfft"], shape=_TO_SIGNAL)
def irfft(input_tensor: TensorLike, fft_length: TensorLike = None, name: Name = None) -> Tensor:
    """Undo `rfft`. For a signal of odd length, you must give `fft_length`.

    >>> print(tf.signal.irfft([10, -2 + 2j, -2]))
    tf.Tensor([1. 2. 3. 4.], shape=(4,), dtype=float32)
    """
    with op_scope(name, "irfft", input_tensor, fft_length) as name:
        return _to_signal(input_tensor, fft_length, 1, name)


@export("signal.rfft2d", v1=["signal.rfft2d", "spectral.rfft2d"], shape=_TO_SPECTRUM)
def rfft2d(input_tensor: TensorLike, fft_length: TensorLike = None, name: Name = None) -> Tensor:
    """The Fourier transform of a real signal over the last two axes.

    >>> print(tf.signal.rfft2d([[1.0, 2.0], [3.0, 4.0]]))
    tf.Tensor(
    [[10.+0.j -2.+0.j]
     [-4.+0.j  0.+0.j]], shape=(2, 2), dtype=complex64)
    """
    with op_scope(name, "rfft2d", input_tensor, fft_length) as name:
        return _to_spectrum(input_tensor, fft_length, 2, name)


@export("signal.irfft2d", v1=["signal.irfft2d", "spectral.irfft2d"], shape=_TO_SIGNAL)
def irfft2d(input_tensor: TensorLike, fft_length: TensorLike = None, name: Name = None) -> Tensor:
    """Undo `rfft2d`.

    >>> print(tf.signal.irfft2d([[10, -2], [-4, 0j]]))
    tf.Tensor(
    [[1. 2.]
     [3. 4.]], shape=(2, 2), dtype=float32)
    """
    with op_scope(name, "irfft2d", input_tensor, fft_length) as name:
        return _to_signal(input_tensor, fft_length, 2, name)
