"""Running totals: reductions that keep every step on the way."""

from tflite_edu.core.devices import Array, ArrayModule
from tflite_edu.core.dispatch.dispatcher import apply
from tflite_edu.core.dispatch.overloads import overloadable
from tflite_edu.core.exports import export
from tflite_edu.core.primitives.op import DATA, INT, Op, Rule
from tflite_edu.core.values import dims
from tflite_edu.core.values.dtypes import NUMBERS
from tflite_edu.core.values.tensor import Name, Tensor, TensorLike
from tflite_edu.ops.common.gradient_tools import holomorphic
from tflite_edu.ops.math import division


def _scan(type: str, method: str, start: int, gradient: Rule) -> Op:
    def kernel(xp: ArrayModule, x: Array, axis: int, exclusive: bool, reverse: bool) -> Array:
        phrase = f"ScanOp: Expected scan axis in the range [{-x.ndim}, {x.ndim}), but got {axis}"
        x = xp.moveaxis(x, dims.axis_of(axis, x.ndim, phrase), 0)
        step = -1 if reverse else 1
        running = getattr(x[::step], method)(axis=0)
        if exclusive:
            running = xp.concatenate([xp.full_like(running[:1], start), running[:-1]])
        return xp.moveaxis(running[::step], 0, axis)

    return Op(type, kernel, {"x": DATA, "axis": INT}, NUMBERS, gradient=[gradient])


def _cumsum_gradient(
    g: Tensor, y: Tensor, x: Tensor, axis: TensorLike, exclusive: bool, reverse: bool
) -> Tensor:
    return cumsum(g, axis, exclusive, not reverse)


CUMSUM = _scan("Cumsum", "cumsum", 0, _cumsum_gradient)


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


CUMPROD = _scan("Cumprod", "cumprod", 1, holomorphic(_cumprod_gradient))


@export("math.cumprod", v1=["cumprod", "math.cumprod"])
def cumprod(
    x: TensorLike, axis: TensorLike = 0, exclusive: bool = False, reverse: bool = False, name: Name = None
) -> Tensor:
    """The running product, with the same options as `cumsum`.

    >>> print(tf.math.cumprod([1, 2, 3, 4]))
    tf.Tensor([ 1  2  6 24], shape=(4,), dtype=int32)
    """
    return apply(CUMPROD, x, axis, name=name, exclusive=exclusive, reverse=reverse)
