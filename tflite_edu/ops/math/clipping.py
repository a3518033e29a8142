"""Keeping values, or lengths, within bounds."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from tflite_edu.core.autodiff.indexed_slices import stored, stored_like
from tflite_edu.core.context import state
from tflite_edu.core.devices import Array, ArrayModule
from tflite_edu.core.dispatch.converting import convert_to_tensor
from tflite_edu.core.dispatch.dispatcher import apply
from tflite_edu.core.dispatch.overloads import overloadable
from tflite_edu.core.errors import Refusal
from tflite_edu.core.exports import export
from tflite_edu.core.graph.scopes import op_scope
from tflite_edu.core.primitives.op import DATA, Op
from tflite_edu.core.values import dims, dtypes
from tflite_edu.core.values.dtypes import REALS, DType, DTypeLike
from tflite_edu.core.values.tensor import Name, Tensor, TensorLike
from tflite_edu.locale import tr
from tflite_edu.ops.array import selection
from tflite_edu.ops.common.choosing import select
from tflite_edu.ops.common.gradient_tools import sum_like
from tflite_edu.ops.linalg import norms
from tflite_edu.ops.math import arithmetic, casting, complex_numbers, division, elementary, reductions


def _fused_clip(xp: ArrayModule, t: Array, low: Array, high: Array) -> Array:
    if not {low.shape, high.shape} <= {(), t.shape}:
        raise Refusal(
            "clip_value_min and clip_value_max must be either of the same shape as input, or a scalar. "
            f"input shape: {dims.show(t.shape)} clip_value_min shape: {dims.show(low.shape)} "
            f"clip_value_max shape: {dims.show(high.shape)}",
            tr(
                "Release 1.8 alone does not broadcast the bounds. tf.maximum(tf.minimum(t, high), low) "
                "does, in every release."
            ),
        )
    # Not xp.clip: here a NaN bound does nothing, and if the bounds cross, the lower wins.
    capped = select(xp, t > high, high, t)
    return select(xp, capped < low, low, capped)


FUSED_CLIP = Op(
    "ClipByValue",
    _fused_clip,
    {"t": DATA, "clip_value_min": DATA, "clip_value_max": DATA},
    REALS,
    gradient=[
        lambda g, y, t, low, high: selection.where(~((t < low) | (t > high)), g, 0),
        lambda g, y, t, low, high: sum_like(selection.where(t < low, g, 0), low),
        lambda g, y, t, low, high: sum_like(selection.where(t > high, g, 0), high),
    ],
)


def _refuse_growth(t: Tensor, clipped: Tensor) -> None:
    if t._dims != clipped._dims and not dims.compatible(t._dims, clipped._dims):
        verdict = "incompatible" if state.runtime.release.is_v2 else "not compatible"
        raise ValueError(
            f"Shapes {t.shape} and {clipped.shape} are {verdict}\n"
            + tr("A bound may stretch to fit the tensor, but the tensor may not stretch to fit a bound.")
        )


@export("clip_by_value", shape="The result has the shape of `t`. The bounds may stretch to fit it.")
@overloadable
def clip_by_value(
    t: TensorLike, clip_value_min: TensorLike, clip_value_max: TensorLike, name: Name = None
) -> Tensor:
    """Raise what is below the lower bound, and lower what is above the upper. If they cross, the lower wins.

    The bounds broadcast against `t`, except in release 1.8.

    >>> print(tf.clip_by_value([[1, 5], [9, 3]], [2, 0], 4))
    tf.Tensor(
    [[2 4]
     [4 3]], shape=(2, 2), dtype=int32)
    """
    with op_scope(name, "clip_by_value", t, clip_value_min, clip_value_max) as name:
        if state.runtime.release.fused_clip:
            return apply(FUSED_CLIP, t, clip_value_min, clip_value_max, name=name)
        x = convert_to_tensor(stored(t), name="t")
        capped = arithmetic.minimum(x, clip_value_max)
        _refuse_growth(x, capped)
        clipped = arithmetic.maximum(capped, clip_value_min, name)
        _refuse_growth(x, clipped)
        return stored_like(t, clipped)


def _nearest_inside(limit: Any, dtype: DType) -> Any:
    """The value of `dtype` that is nearest to a limit, and not beyond it."""
    if dtype.is_integer:
        return int(limit)
    rounded = dtype._numpy.type(float(limit))
    return np.nextafter(rounded, dtype._numpy.type(0)) if abs(float(rounded)) > abs(limit) else rounded


def _clip_to_range(x: Tensor, dtype: DType) -> Tensor:
    ranges = [[(int if d.is_integer else float)(end) for end in (d.min, d.max)] for d in (x.dtype, dtype)]
    lows, highs = zip(*ranges)
    if not state.runtime.release.is_v2 and [max(lows), min(highs)] == ranges[0]:
        return x  # 1.x does not clip if the new range is as wide, and so lets inf through.
    return apply(FUSED_CLIP, x, _nearest_inside(max(lows), x.dtype), _nearest_inside(min(highs), x.dtype))


@export("saturate_cast", "dtypes.saturate_cast", shape=dims.unchanged)
@overloadable
def saturate_cast(value: TensorLike, dtype: DTypeLike, name: Name = None) -> Tensor:
    """Cast, but first clip to the range of the new dtype, so that nothing wraps round.

    >>> print(tf.saturate_cast([-5.0, 100.0, 300.0], tf.uint8))
    tf.Tensor([  0 100 255], shape=(3,), dtype=uint8)
    """
    with op_scope(name, "saturate_cast", value) as name:
        x, dtype = convert_to_tensor(value, name="value"), dtypes.base(dtype)
        if not (x.dtype.is_numeric and dtype.is_numeric):
            raise TypeError(
                f"Cannot find the range of {dtype if x.dtype.is_numeric else x.dtype!r}.\n"
                + tr("Only numbers can be clipped. Use tf.cast.")
            )
        clipped = _clip_to_range(complex_numbers.real(x), dtype.real_dtype)
        if x.dtype.is_complex and dtype.is_complex:
            clipped = complex_numbers.complex(
                clipped, _clip_to_range(complex_numbers.imag(x), dtype.real_dtype)
            )
        return casting.cast(clipped, dtype, name)


@export("clip_by_norm", shape=dims.unchanged)
def clip_by_norm(t: TensorLike, clip_norm: TensorLike, axes: TensorLike = None, name: Name = None) -> Tensor:
    """Scale down to length `clip_norm` if longer. Unlike clipping by value, this keeps the direction.

    >>> print(tf.clip_by_norm([3.0, 4.0], 2.5))
    tf.Tensor([1.5 2. ], shape=(2,), dtype=float32)
    """
    with op_scope(name, "clip_by_norm", t, clip_norm) as name:
        x = convert_to_tensor(stored(t), name="t")
        squared = reductions.reduce_sum(x * x, axes, keepdims=True)
        positive = squared > 0  # The root of 0 has no finite gradient, so it is never taken.
        length = selection.where(positive, elementary.sqrt(selection.where(positive, squared, 1)), squared)
        scaled = x * clip_norm
        _refuse_growth(x, scaled)
        return stored_like(t, division.realdiv(scaled, arithmetic.maximum(length, clip_norm), name))


@export("clip_by_global_norm", shape="Each tensor keeps its shape. The joint length is a scalar.")
def clip_by_global_norm(
    t_list: Sequence[TensorLike], clip_norm: TensorLike, use_norm: TensorLike = None, name: Name = None
) -> tuple[list[Any], Tensor]:
    r"""Scale several tensors by one factor, so that together they are no longer than `clip_norm`.

    It gives the scaled tensors, and their joint length before the scaling.

    >>> clipped, length = tf.clip_by_global_norm([tf.constant([3.0]), tf.constant([4.0])], 2.5)
    >>> print(*clipped, length, sep="\n")
    tf.Tensor([1.5], shape=(1,), dtype=float32)
    tf.Tensor([2.], shape=(1,), dtype=float32)
    tf.Tensor(5.0, shape=(), dtype=float32)
    """
    measured = norms.global_norm(t_list, name) if use_norm is None else convert_to_tensor(use_norm)
    with op_scope(name, "clip_by_global_norm", *t_list, clip_norm):
        limit = convert_to_tensor(clip_norm, measured.dtype)
        # The last term makes the scale NaN if the length is infinite, so that the overflow is noticed.
        scale = limit * arithmetic.minimum(1 / measured, 1 / limit) + (measured - measured)
        clipped = [
            None if t is None else stored_like(t, convert_to_tensor(stored(t)) * scale) for t in t_list
        ]
        return clipped, measured
