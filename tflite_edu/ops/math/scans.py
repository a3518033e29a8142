"""Running totals: reductions that keep every step on the way."""

import math

import numpy as np

from tflite_edu.core.devices import Array, ArrayModule
from tflite_edu.core.dispatch.dispatcher import apply
from tflite_edu.core.dispatch.overloads import overloadable
from tflite_edu.core.exports import export
from tflite_edu.core.primitives.op import DATA, INT, Op, Rule
from tflite_edu.core.values import dims
from tflite_edu.core.values.dtypes import FLOATS, NUMBERS, DTypes
from tflite_edu.core.values.tensor import Name, Tensor, TensorLike
from tflite_edu.ops.array import selection
from tflite_edu.ops.common.gradient_tools import holomorphic
from tflite_edu.ops.math import division, elementary


def _scan(type: str, accumulate: Rule, start: float, accepted: DTypes, gradient: Rule) -> Op:
    """`accumulate(xp, x)` scans along the first axis. `start` is what no elements at all give."""

    def kernel(xp: ArrayModule, x: Array, axis: int, exclusive: bool, reverse: bool) -> Array:
        phrase = f"ScanOp: Expected scan axis in the range [{-x.ndim}, {x.ndim}), but got {axis}"
        x = xp.moveaxis(x, dims.axis_of(axis, x.ndim, phrase), 0)
        step = -1 if reverse else 1
        running = accumulate(xp, x[::step])
        if exclusive:
            running = xp.concatenate([xp.full_like(running[:1], start), running[:-1]])
        return xp.moveaxis(running[::step], 0, axis)

    return Op(type, kernel, {"x": DATA, "axis": INT}, accepted, gradient=[gradient])


def _cumsum_gradient(
    g: Tensor, y: Tensor, x: Tensor, axis: TensorLike, exclusive: bool, reverse: bool
) -> Tensor:
    return cumsum(g, axis, exclusive, not reverse)


CUMSUM = _scan("Cumsum", lambda xp, x: x.cumsum(0), 0, NUMBERS, _cumsum_gradient)


@export("cumsum", "math.cumsum")
@overloadable
def cumsum(
    x: TensorLike, axis: TensorLike = 0, exclusive: bool = False, reverse: bool = False, name: Name = None
) -> Tensor:
    """The running sum. `exclusive` leaves each element out of its own total; `reverse` starts at the end.

    >>> print(tf.cumsum([1, 2, 3, 4], exclusive=True))
    tf.Tensor([0 1 3 6], shape=(4,), dtype=int32)
    """
    return apply(CUMSUM, x, axis, name=name, exclusive=exclusive, reverse=reverse)


def _cumprod_gradient(
    g: Tensor, y: Tensor, x: Tensor, axis: TensorLike, exclusive: bool, reverse: bool
) -> Tensor:
    return division.divide_no_nan(cumsum(g * y, axis, exclusive, not reverse), x)


CUMPROD = _scan("Cumprod", lambda xp, x: x.cumprod(0), 1, NUMBERS, holomorphic(_cumprod_gradient))


@export("math.cumprod", v1=["cumprod", "math.cumprod"])
def cumprod(
    x: TensorLike, axis: TensorLike = 0, exclusive: bool = False, reverse: bool = False, name: Name = None
) -> Tensor:
    """The running product, with the same options as `cumsum`.

    >>> print(tf.math.cumprod([1, 2, 3, 4]))
    tf.Tensor([ 1  2  6 24], shape=(4,), dtype=int32)
    """
    return apply(CUMPROD, x, axis, name=name, exclusive=exclusive, reverse=reverse)


def _running_logsumexp(xp: ArrayModule, x: Array) -> Array:
    if xp is np:
        return np.logaddexp.accumulate(x)
    reach = 1
    while reach < len(x):  # CuPy lacks that. So each row takes in the one 1, 2, 4... places before it.
        x = xp.concatenate([x[:reach], xp.logaddexp(x[reach:], x[:-reach])])
        reach *= 2
    return x


def _logsumexp_gradient(
    g: Tensor, y: Tensor, x: Tensor, axis: TensorLike, exclusive: bool, reverse: bool
) -> Tensor:
    """`exp(x) * cumsum(g * exp(-y))`, but in logarithms, so that nothing overflows."""

    def of_the_positive_part(g: Tensor) -> Tensor:
        counts = ~(g <= 0) & (y > -math.inf)
        logs = selection.where(counts, elementary.log(selection.where(counts, g, 1)) - y, -math.inf)
        return elementary.exp(x + cumulative_logsumexp(logs, axis, exclusive, not reverse))

    return of_the_positive_part(g) - of_the_positive_part(-g)


CUMULATIVE_LOGSUMEXP = _scan(
    "CumulativeLogsumexp", _running_logsumexp, -math.inf, FLOATS, _logsumexp_gradient
)


@export("math.cumulative_logsumexp")
def cumulative_logsumexp(
    x: TensorLike, axis: TensorLike = 0, exclusive: bool = False, reverse: bool = False, name: Name = None
) -> Tensor:
    """`log(cumsum(exp(x)))`, computed so that large elements do not overflow.

    >>> print(tf.math.cumulative_logsumexp([1000.0, 1000.0]))
    tf.Tensor([1000.     1000.6932], shape=(2,), dtype=float32)
    """
    return apply(CUMULATIVE_LOGSUMEXP, x, axis, name=name, exclusive=exclusive, reverse=reverse)
