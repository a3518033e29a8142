"""Collapsing axes: sums, products, extremes, and the statistics that are built from them."""

import math
from typing import Any

import numpy as np

from tflite_edu.core import dims, dtypes
from tflite_edu.core.dims import Dims, Size
from tflite_edu.core.dispatch import apply, convert_to_tensor
from tflite_edu.core.dtypes import BOOL, INDICES, NUMBERS, REALS, DType, DTypes
from tflite_edu.core.errors import Refusal
from tflite_edu.core.library import provided
from tflite_edu.core.op import DATA, INT, INT_OR_INTS, NO_GRADIENT, Op, Rule, from_attr
from tflite_edu.core.scopes import op_scope
from tflite_edu.core.tensor import Array, Name, Tensor, TensorLike
from tflite_edu.ops import (
    arithmetic,
    casting,
    complex_numbers,
    creation,
    custom_gradients,
    division,
    elementary,
    logic,
    ranges,
    reshaping,
)
from tflite_edu.ops.gradient_tools import holomorphic, reshape_like, spread
from tflite_edu.ops.grouping import extreme


def _reduced_shape(x: Dims, axes: list[Any] | None, keep_dims: bool) -> Dims:
    """The reduced axes vanish, or with `keepdims` stay with size 1."""
    if x is None or axes is None or None in axes:
        return dims.unknown(len(x)) if keep_dims and x is not None else None
    phrase = "Invalid reduction dimension {} for input with {} dimension(s)"
    chosen = [dims.axis_of(axis, len(x), phrase.format(axis, len(x))) for axis in axes]
    if len(set(chosen)) < len(chosen):
        raise Refusal("Axes contains duplicate dimension", f"{axes} names one axis twice.")
    if keep_dims:
        return tuple(1 if axis in chosen else size for axis, size in enumerate(x))
    return tuple(size for axis, size in enumerate(x) if axis not in chosen)


def _reduction(type: str, combine: Rule, accepted: DTypes, gradient: Rule | None = None) -> Op:
    """`combine(xp, x, axis=..., keepdims=...)` computes; `gradient(g, y, x, axes)` need not mind keepdims."""
    return Op(
        type,
        lambda xp, x, axes, keep_dims: combine(xp, x, axis=tuple(axes), keepdims=keep_dims) if axes else x,
        {"input": DATA, "reduction_indices": INT_OR_INTS},
        accepted,
        _reduced_shape,
        gradient=NO_GRADIENT if gradient is None else [lambda g, y, x, axes, **_: gradient(g, y, x, axes)],
        checks_itself=True,
    )


def _reduce(op: Op, x: TensorLike, axis: TensorLike, keepdims: bool | None, name: Name) -> Tensor:
    if axis is not None:
        return apply(op, x, axis, name=name, keep_dims=bool(keepdims))
    with op_scope(name, op.type, x) as name:
        x = convert_to_tensor(x, name="input")
        every_axis = ranges.range(reshaping.rank(x)) if x._dims is None else list(range(len(x._dims)))
        result = apply(op, x, every_axis, name=name, keep_dims=bool(keepdims))
    if x._dims is None and not keepdims:
        result.set_shape([])
    return result


def _mean(xp: Any, x: Array, axis: tuple[int, ...], keepdims: bool) -> Array:
    count = math.prod(x.shape[each] for each in axis)
    if x.dtype.kind not in "iu":
        return x.sum(axis=axis, keepdims=keepdims) / count
    total = x.sum(axis=axis, keepdims=keepdims, dtype=np.int64 if x.dtype.kind == "i" else np.uint64)
    return division.truncated_quotient(xp, total, max(count, 1))


def _extremum(method: str, sign: int) -> Rule:
    def combine(xp: Any, x: Array, axis: tuple[int, ...], keepdims: bool) -> Array:
        if x.size:
            return getattr(x, method)(axis=axis, keepdims=keepdims)
        return xp.full(_reduced_shape(x.shape, list(axis), keepdims), extreme(x.dtype, sign), x.dtype)

    return combine


def _shared_among_winners(g: Tensor, y: Tensor, x: Tensor, axes: Any) -> Tensor:
    wins = casting.cast(logic.equal(x, spread(y, x, axes)), x.dtype)
    return wins / reduce_sum(wins, axes, keepdims=True) * spread(g, x, axes)


def _product_of_the_others(g: Tensor, y: Tensor, x: Tensor, axes: Any) -> Tensor:
    """It is the product divided by the element, except that zeros have to be kept out of the division."""
    is_zero = logic.equal(x, 0)
    nonzero, zeros = logic.where(~is_zero, x, 1), casting.cast(is_zero, dtypes.int32)
    no_other_zero = logic.equal(reduce_sum(zeros, axes, keepdims=True), zeros)
    others = reduce_prod(nonzero, axes, keepdims=True) / nonzero
    return spread(g, x, axes) * logic.where(no_other_zero, others, 0)


SUM = _reduction("Sum", lambda xp, x, **how: x.sum(**how), NUMBERS, lambda g, y, x, axes: spread(g, x, axes))
MEAN = _reduction("Mean", _mean, NUMBERS, lambda g, y, x, axes: spread(g, x, axes, average=True))
PROD = _reduction("Prod", lambda xp, x, **how: x.prod(**how), NUMBERS, holomorphic(_product_of_the_others))
MAX = _reduction("Max", _extremum("max", -1), REALS, _shared_among_winners)
MIN = _reduction("Min", _extremum("min", 1), REALS, _shared_among_winners)
EVERY = _reduction("All", lambda xp, x, **how: x.all(**how), BOOL)
SOME = _reduction("Any", lambda xp, x, **how: x.any(**how), BOOL)


@provided
def reduce_sum(
    input_tensor: TensorLike, axis: TensorLike = None, keepdims: bool = False, name: Name = None
) -> Tensor:
    """Add up along the given axes, or along all of them.

    >>> print(tf.reduce_sum([[1, 2], [3, 4]], axis=0))
    tf.Tensor([4 6], shape=(2,), dtype=int32)
    """
    return _reduce(SUM, input_tensor, axis, keepdims, name)


@provided
def reduce_mean(
    input_tensor: TensorLike, axis: TensorLike = None, keepdims: bool = False, name: Name = None
) -> Tensor:
    """Average along the given axes. The mean of integers is an integer, rounded towards zero.

    >>> print(tf.reduce_mean([1, 0, 1, 0]))
    tf.Tensor(0, shape=(), dtype=int32)
    """
    return _reduce(MEAN, input_tensor, axis, keepdims, name)


def reduce_prod(
    input_tensor: TensorLike, axis: TensorLike = None, keepdims: bool = False, name: Name = None
) -> Tensor:
    """Multiply along the given axes.

    >>> print(tf.reduce_prod([[1, 2], [3, 4]], axis=1))
    tf.Tensor([ 2 12], shape=(2,), dtype=int32)
    """
    return _reduce(PROD, input_tensor, axis, keepdims, name)


def reduce_max(
    input_tensor: TensorLike, axis: TensorLike = None, keepdims: bool = False, name: Name = None
) -> Tensor:
    """The largest element along the given axes.

    >>> print(tf.reduce_max([[1, 7], [3, 4]], axis=1, keepdims=True))
    tf.Tensor(
    [[7]
     [4]], shape=(2, 1), dtype=int32)
    """
    return _reduce(MAX, input_tensor, axis, keepdims, name)


def reduce_min(
    input_tensor: TensorLike, axis: TensorLike = None, keepdims: bool = False, name: Name = None
) -> Tensor:
    """The smallest element along the given axes.

    >>> print(tf.reduce_min([[1, 7], [3, 4]], axis=0))
    tf.Tensor([1 4], shape=(2,), dtype=int32)
    """
    return _reduce(MIN, input_tensor, axis, keepdims, name)


def reduce_all(
    input_tensor: TensorLike, axis: TensorLike = None, keepdims: bool = False, name: Name = None
) -> Tensor:
    """Whether every element along the given axes is true.

    >>> print(tf.reduce_all([[True, True], [True, False]], axis=1))
    tf.Tensor([ True False], shape=(2,), dtype=bool)
    """
    return _reduce(EVERY, input_tensor, axis, keepdims, name)


def reduce_any(
    input_tensor: TensorLike, axis: TensorLike = None, keepdims: bool = False, name: Name = None
) -> Tensor:
    """Whether some element along the given axes is true.

    >>> print(tf.reduce_any([[False, False], [True, False]], axis=1))
    tf.Tensor([False  True], shape=(2,), dtype=bool)
    """
    return _reduce(SOME, input_tensor, axis, keepdims, name)


def reduce_logsumexp(
    input_tensor: TensorLike, axis: TensorLike = None, keepdims: bool = False, name: Name = None
) -> Tensor:
    """`log(reduce_sum(exp(x)))`, computed so that large elements do not overflow.

    >>> print(tf.reduce_logsumexp([1000.0, 1000.0]))
    tf.Tensor(1000.6932, shape=(), dtype=float32)
    """
    with op_scope(name, "ReduceLogSumExp", input_tensor) as name:
        x = convert_to_tensor(input_tensor)
        peak = reduce_max(x, axis, keepdims=True)
        shift = custom_gradients.stop_gradient(logic.where(logic.is_finite(peak), peak, 0))
        log = elementary.log(reduce_sum(elementary.exp(x - shift), axis, keepdims))
        return arithmetic.add(log, reshape_like(shift, log), name)


def reduce_variance(
    input_tensor: TensorLike, axis: TensorLike = None, keepdims: bool = False, name: Name = None
) -> Tensor:
    """The mean squared distance from the mean. It divides by n, not by n - 1.

    >>> print(tf.math.reduce_variance([1.0, 2.0, 3.0, 4.0]))
    tf.Tensor(1.25, shape=(), dtype=float32)
    """
    with op_scope(name, "reduce_variance", input_tensor) as name:
        x = convert_to_tensor(input_tensor)
        if x.dtype.is_integer:
            raise TypeError(
                f"Input must be either real or complex. Received integer type {x.dtype}.\n"
                "Convert it first: tf.cast(x, tf.float32)."
            )
        gap = x - reduce_mean(x, axis, keepdims=True)
        return reduce_mean(complex_numbers.real(gap * complex_numbers.conj(gap)), axis, keepdims, name)


def reduce_std(
    input_tensor: TensorLike, axis: TensorLike = None, keepdims: bool = False, name: Name = None
) -> Tensor:
    """The standard deviation: the square root of `reduce_variance`.

    >>> print(tf.math.reduce_std([1.0, 5.0]))
    tf.Tensor(2.0, shape=(), dtype=float32)
    """
    with op_scope(name, "reduce_std", input_tensor) as name:
        return elementary.sqrt(reduce_variance(input_tensor, axis, keepdims), name)


def count_nonzero(
    input: TensorLike,
    axis: TensorLike = None,
    keepdims: bool | None = None,
    dtype: Any = dtypes.int64,
    name: Name = None,
) -> Tensor:
    """Count the elements that are not zero, False or the empty string.

    >>> print(tf.math.count_nonzero([[0, 1, 2], [0, 0, 3]], axis=1))
    tf.Tensor([2 1], shape=(2,), dtype=int64)
    """
    with op_scope(name, "count_nonzero", input):
        x = convert_to_tensor(input, name="input")
        counts = casting.cast(logic.not_equal(x, creation.blank(x.dtype, 0)), dtypes.int64)
        return casting.cast(reduce_sum(counts, axis, bool(keepdims)), dtype)


def _position_shape(x: Dims, axis: Size, dtype: DType) -> Dims:
    """The input's shape without `axis`."""
    if x is None or axis is None:
        return dims.unknown(len(x) - 1) if x else None
    axis = dims.axis_of(axis, len(x))
    return x[:axis] + x[axis + 1 :]


def _position_of(type: str, method: str, sign: int) -> Op:
    def kernel(xp: Any, x: Array, axis: int, dtype: DType) -> Array:
        if not x.shape[axis]:
            raise Refusal(f"Reduction axis {axis} is empty in shape {dims.show(x.shape)}", "Nothing can win.")
        if x.dtype.kind == "f":  # In NumPy a NaN always wins; in TensorFlow it never does.
            x = xp.where(xp.isnan(x), extreme(x.dtype, sign), x)
        return getattr(x, method)(axis=axis)

    return Op(type, kernel, {"input": DATA, "dimension": INT}, REALS | BOOL, _position_shape, from_attr)


ARG_MAX = _position_of("ArgMax", "argmax", -1)
ARG_MIN = _position_of("ArgMin", "argmin", 1)
_POSITIONS = INDICES | {dtypes.int16, dtypes.uint16}


def argmax(
    input: TensorLike, axis: TensorLike = None, output_type: Any = dtypes.int64, name: Name = None
) -> Tensor:
    """Where the first largest element is along an axis. The default is axis 0, not the whole tensor.

    >>> print(tf.argmax([[1, 9, 4], [8, 2, 3]], axis=1))
    tf.Tensor([1 0], shape=(2,), dtype=int64)
    """
    dtype = dtypes.one_of(output_type, _POSITIONS, "output_type")
    return apply(ARG_MAX, input, 0 if axis is None else axis, name=name, dtype=dtype)


def argmin(
    input: TensorLike, axis: TensorLike = None, output_type: Any = dtypes.int64, name: Name = None
) -> Tensor:
    """Where the first smallest element is along an axis. The default is axis 0, not the whole tensor.

    >>> print(tf.argmin([[1, 9, 4], [8, 2, 3]], axis=1))
    tf.Tensor([0 1], shape=(2,), dtype=int64)
    """
    dtype = dtypes.one_of(output_type, _POSITIONS, "output_type")
    return apply(ARG_MIN, input, 0 if axis is None else axis, name=name, dtype=dtype)
