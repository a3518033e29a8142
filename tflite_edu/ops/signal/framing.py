"""Cutting a signal into short frames, to see how its frequencies change with time."""

import math
from collections.abc import Callable

from tflite_edu.core.devices import Array, ArrayModule
from tflite_edu.core.dispatch.converting import convert_to_tensor
from tflite_edu.core.dispatch.dispatcher import apply
from tflite_edu.core.errors import Refusal
from tflite_edu.core.exports import export
from tflite_edu.core.graph.scopes import op_scope
from tflite_edu.core.primitives.op import DATA, INT, Op
from tflite_edu.core.values import dims, dtypes
from tflite_edu.core.values.dims import Dims, Size
from tflite_edu.core.values.dtypes import DTypeLike
from tflite_edu.core.values.tensor import Name, Tensor, TensorLike
from tflite_edu.locale import tr
from tflite_edu.ops.array import creation, ranges, selection
from tflite_edu.ops.common.gradient_tools import positions, send_back
from tflite_edu.ops.math import arithmetic, casting, elementary, rounding
from tflite_edu.ops.signal import real_fourier


def _framed_shape(signal: Dims, pad_value: Dims, length: Size, step: Size, axis: Size, pad_end: bool) -> Dims:
    """`axis` becomes two: the frames, and the `frame_length` samples of each."""
    dims.with_rank(pad_value, 0, "pad_value")
    dims.sizes([length])
    if step is not None and step <= 0:
        raise Refusal(
            f"frame_step must be positive, got {step}", tr("Each frame starts so far after the last.")
        )
    if signal is None or axis is None:
        return signal and dims.unknown(len(signal) + 1)
    axis = dims.axis_of(axis, len(signal))
    size, needed = signal[axis], 1 if pad_end else length  # A frame needs so many samples of the signal.
    count = (
        None
        if size is None or needed is None or step is None
        else dims.range_size(range(0, size - needed + 1, step))
    )
    return (*signal[:axis], count, length, *signal[axis + 1 :])


def _frame(
    xp: ArrayModule, signal: Array, pad_value: Array, length: int, step: int, axis: int, pad_end: bool
) -> Array:
    axis %= signal.ndim
    size = signal.shape[axis]
    starts = xp.arange(dims.range_size(range(0, size if pad_end else size - length + 1, step))) * step
    padding = xp.broadcast_to(pad_value, (*signal.shape[:axis], 1, *signal.shape[axis + 1 :]))
    places = xp.minimum(starts[:, None] + xp.arange(length), size)  # Every place past the end is the padding.
    return xp.take(xp.concatenate([signal, padding], axis), places, axis)


def _frame_gradient(
    g: Tensor, y: Tensor, signal: Tensor, pad_value: Tensor, *settings: TensorLike, pad_end: bool
) -> Tensor:
    sources = apply(FRAME, positions(signal), -1, *settings, pad_end=pad_end)  # Position -1 is dropped.
    return send_back(g, sources, signal)


FRAME = Op(
    "Frame",
    _frame,
    {"signal": DATA, "pad_value": DATA, "frame_length": INT, "frame_step": INT, "axis": INT},
    shape=_framed_shape,
    gradient=[_frame_gradient],
)


@export("signal.frame", data=["signal"])
def frame(
    signal: TensorLike,
    frame_length: TensorLike,
    frame_step: TensorLike,
    pad_end: bool = False,
    pad_value: TensorLike = 0,
    axis: TensorLike = -1,
    name: Name = None,
) -> Tensor:
    """Slide a window along an axis. Frames that reach past the end are dropped, or with `pad_end` filled up.

    >>> print(tf.signal.frame([1, 2, 3, 4, 5, 6], frame_length=3, frame_step=2))
    tf.Tensor(
    [[1 2 3]
     [3 4 5]], shape=(2, 3), dtype=int32)
    """
    with op_scope(name, "frame", signal, frame_length, frame_step, pad_value) as name:
        signal = convert_to_tensor(signal, name="signal")
        signal.shape.with_rank_at_least(1)
        pad_value = creation.as_padding(pad_value, signal.dtype)
        return apply(
            FRAME, signal, pad_value, frame_length, frame_step, axis, name=name, pad_end=bool(pad_end)
        )


@export("signal.hann_window", shape="A vector of `window_length` elements.")
def hann_window(
    window_length: TensorLike,
    periodic: TensorLike = True,
    dtype: DTypeLike = dtypes.float32,
    name: Name = None,
) -> Tensor:
    """Weights that rise from 0 to 1 and fall again, to fade a frame in and out.

    A `periodic` window of even length leaves out the last 0, which is where the next window would start.

    >>> print(tf.signal.hann_window(4))
    tf.Tensor([0.  0.5 1.  0.5], shape=(4,), dtype=float32)
    """
    if not (dtype := dtypes.base(dtype)).is_floating:
        raise ValueError(
            f"dtype must be a floating point type. Found {dtype!r}\n" + tr("The weights are fractions.")
        )
    with op_scope(name, "hann_window", window_length, periodic) as name:
        length = convert_to_tensor(window_length, dtypes.int32, name="window_length")
        length.shape.assert_has_rank(0)
        period = length - 1 + casting.cast(periodic, dtypes.int32) * (1 - length % 2)
        angles = 2 * math.pi * casting.cast(ranges.range(length), dtype) / casting.cast(period, dtype)
        return selection.where(length > 1, 0.5 - 0.5 * elementary.cos(angles), 1, name)


def _next_power_of_two(number: TensorLike) -> Tensor:
    """The smallest that is not less than `number`. The half keeps a rounding error from doubling it."""
    exponent = rounding.ceil(elementary.log(casting.cast(number, dtypes.float64) - 0.5) / math.log(2))
    return 2 ** arithmetic.maximum(casting.cast(exponent, dtypes.int32), 0)


@export(
    "signal.stft",
    shape="The last axis becomes two: the frames, and fft_length // 2 + 1 frequencies.",
    data=["signals"],
)
def stft(
    signals: TensorLike,
    frame_length: TensorLike,
    frame_step: TensorLike,
    fft_length: TensorLike = None,
    window_fn: Callable[..., Tensor] | None = hann_window,
    pad_end: bool = False,
    name: Name = None,
) -> Tensor:
    """The short-time Fourier transform: the `rfft` of each frame, after multiplying it by a window.

    By default, `fft_length` is the smallest power of 2 that holds a frame.

    >>> print(tf.abs(tf.signal.stft([1.0, 1.0, 1.0, 1.0, 1.0, -1.0, 1.0, -1.0], 4, 4)))
    tf.Tensor(
    [[2. 1. 0.]
     [0. 1. 2.]], shape=(2, 3), dtype=float32)
    """
    with op_scope(name, "stft", signals, frame_length, frame_step):
        frames = frame(signals, frame_length, frame_step, pad_end)
        if window_fn is not None:
            frames *= window_fn(convert_to_tensor(frame_length), dtype=frames.dtype)
        return real_fourier.rfft(
            frames, [_next_power_of_two(frame_length) if fft_length is None else fft_length]
        )
