"""Discrete Fourier transforms over the last one, two or three axes."""

from tflite_edu.core.devices import Array, ArrayModule
from tflite_edu.core.dispatch.converting import convert_to_tensor
from tflite_edu.core.dispatch.dispatcher import apply
from tflite_edu.core.exports import export
from tflite_edu.core.graph.scopes import op_scope
from tflite_edu.core.primitives.op import DATA, Op
from tflite_edu.core.values import dims, dtypes, nest
from tflite_edu.core.values.dims import Dims
from tflite_edu.core.values.dtypes import COMPLEX
from tflite_edu.core.values.tensor import Name, Tensor, TensorLike
from tflite_edu.ops.array import indexing, measuring, ranges, rearranging
from tflite_edu.ops.common.scipy_bridge import fft_module
from tflite_edu.ops.math import casting, reductions


def _fourier(type: str, rank: int, inverse: bool) -> Op:
    def shape(z: Dims) -> Dims:
        """The result has the input's shape. The last one, two or three axes are transformed."""
        return dims.at_least_rank(z, rank, "input", f"Input must have rank of at least {rank}")

    def kernel(xp: ArrayModule, z: Array) -> Array:
        transform = getattr(fft_module(xp, z), "ifftn" if inverse else "fftn")
        return transform(z, axes=tuple(range(-rank, 0))) if z.size else z

    def gradient(g: Tensor, y: Tensor, z: Tensor) -> Tensor:
        points = casting.cast(reductions.reduce_prod(measuring.shape(g)[-rank:]), g.dtype)
        back = apply(TRANSFORMS[rank, not inverse], g)
        return back / points if inverse else back * points

    return Op(type, kernel, {"input": DATA}, COMPLEX, shape, gradient=[gradient])


TRANSFORMS = {
    (rank, inverse): _fourier(f"{'IFFT' if inverse else 'FFT'}{suffix}", rank, inverse)
    for rank, suffix in {1: "", 2: "2D", 3: "3D"}.items()
    for inverse in (False, True)
}


def _signal(value: TensorLike) -> TensorLike:
    """A Python list of real numbers is taken as complex64. A real tensor or array is not."""
    is_real_list = isinstance(value, list | tuple) and all(
        type(x) in (int, float) for x in nest.flatten(value)
    )
    return convert_to_tensor(value, dtypes.complex64) if is_real_list else value


@export("signal.fft", v1=["fft", "signal.fft", "spectral.fft"])
def fft(input: TensorLike, name: Name = None) -> Tensor:
    """How much of each frequency a complex signal holds, along the last axis.

    >>> print(tf.signal.fft(tf.constant([1, 0, -1, 0], tf.complex64)))
    tf.Tensor([0.+0.j 2.+0.j 0.+0.j 2.+0.j], shape=(4,), dtype=complex64)
    """
    return apply(TRANSFORMS[1, False], _signal(input), name=name)


@export("signal.ifft", v1=["ifft", "signal.ifft", "spectral.ifft"])
def ifft(input: TensorLike, name: Name = None) -> Tensor:
    """Undo `fft`.

    >>> print(tf.signal.ifft(tf.constant([0, 2, 0, 2], tf.complex64)))
    tf.Tensor([ 1.+0.j  0.+0.j -1.+0.j  0.+0.j], shape=(4,), dtype=complex64)
    """
    return apply(TRANSFORMS[1, True], _signal(input), name=name)


@export("signal.fft2d", v1=["fft2d", "signal.fft2d", "spectral.fft2d"])
def fft2d(input: TensorLike, name: Name = None) -> Tensor:
    """The Fourier transform over the last two axes.

    >>> print(tf.signal.fft2d(tf.constant([[1, 2], [3, 4]], tf.complex64)))
    tf.Tensor(
    [[10.+0.j -2.+0.j]
     [-4.+0.j  0.+0.j]], shape=(2, 2), dtype=complex64)
    """
    return apply(TRANSFORMS[2, False], _signal(input), name=name)


@export("signal.ifft2d", v1=["ifft2d", "signal.ifft2d", "spectral.ifft2d"])
def ifft2d(input: TensorLike, name: Name = None) -> Tensor:
    """Undo `fft2d`.

    >>> print(tf.signal.ifft2d(tf.constant([[4, 0], [0, 0]], tf.complex64)))
    tf.Tensor(
    [[1.+0.j 1.+0.j]
     [1.+0.j 1.+0.j]], shape=(2, 2), dtype=complex64)
    """
    return apply(TRANSFORMS[2, True], _signal(input), name=name)


@export("signal.fft3d", v1=["fft3d", "signal.fft3d", "spectral.fft3d"])
def fft3d(input: TensorLike, name: Name = None) -> Tensor:
    """The Fourier transform over the last three axes.

    >>> print(tf.signal.fft3d(tf.constant([[[1, 2]]], tf.complex64)))
    tf.Tensor([[[ 3.+0.j -1.+0.j]]], shape=(1, 1, 2), dtype=complex64)
    """
    return apply(TRANSFORMS[3, False], _signal(input), name=name)


@export("signal.ifft3d", v1=["ifft3d", "signal.ifft3d", "spectral.ifft3d"])
def ifft3d(input: TensorLike, name: Name = None) -> Tensor:
    """Undo `fft3d`.

    >>> print(tf.signal.ifft3d(tf.constant([[[3, -1]]], tf.complex64)))
    tf.Tensor([[[1.+0.j 2.+0.j]]], shape=(1, 1, 2), dtype=complex64)
    """
    return apply(TRANSFORMS[3, True], _signal(input), name=name)


def _roll_by_half(x: TensorLike, axes: TensorLike, direction: int, name: Name) -> Tensor:
    x = convert_to_tensor(x)
    rank = measuring.rank(x)
    axes = ranges.range(rank) if axes is None else convert_to_tensor(axes, dtypes.int32)
    sizes = indexing.gather(measuring.shape(x), axes % rank)
    return rearranging.roll(x, direction * (sizes // 2), axes, name)


@export("signal.fftshift", shape=dims.unchanged)
def fftshift(x: TensorLike, axes: TensorLike = None, name: Name = None) -> Tensor:
    """Move frequency 0 from the start to the middle, along the given axes or along all of them.

    >>> print(tf.signal.fftshift([0, 1, 2, -2, -1]))
    tf.Tensor([-2 -1  0  1  2], shape=(5,), dtype=int32)
    """
    with op_scope(name, "fftshift", x) as name:
        return _roll_by_half(x, axes, 1, name)


@export("signal.ifftshift", shape=dims.unchanged)
def ifftshift(x: TensorLike, axes: TensorLike = None, name: Name = None) -> Tensor:
    """Undo `fftshift`.

    >>> print(tf.signal.ifftshift([-2, -1, 0, 1, 2]))
    tf.Tensor([ 0  1  2 -2 -1], shape=(5,), dtype=int32)
    """
    with op_scope(name, "ifftshift", x) as name:
        return _roll_by_half(x, axes, -1, name)
