"""Rounding to whole numbers, which keep their dtype."""

from tflite_edu.core.dispatch.dispatcher import apply
from tflite_edu.core.exports import export
from tflite_edu.core.primitives.op import passed_through
from tflite_edu.core.values import dtypes
from tflite_edu.core.values.dtypes import FLOATS, REALS, WIDE_FLOATS
from tflite_edu.core.values.tensor import Name, Tensor, TensorLike
from tflite_edu.ops.array import creation
from tflite_edu.ops.common.elementwise import binary, unary

FLOOR = unary("Floor", "floor", FLOATS)


@export("floor", "math.floor")
def floor(x: TensorLike, name: Name = None) -> Tensor:
    """Round down. The result is still a float.

    >>> print(tf.floor([1.7, -1.2]))
    tf.Tensor([ 1. -2.], shape=(2,), dtype=float32)
    """
    return apply(FLOOR, x, name=name)


CEIL = unary("Ceil", "ceil", FLOATS)


@export("math.ceil", v1=["ceil", "math.ceil"])
def ceil(x: TensorLike, name: Name = None) -> Tensor:
    """Round up. The result is still a float.

    >>> print(tf.math.ceil([1.2, -1.7]))
    tf.Tensor([ 2. -1.], shape=(2,), dtype=float32)
    """
    return apply(CEIL, x, name=name)


ROUND = unary(
    "Round", lambda xp, x: xp.rint(x) if x.dtype.kind == "f" else x, REALS, also_admits=dtypes.COMPLEX
)


@export("round", "math.round")
def round(x: TensorLike, name: Name = None) -> Tensor:
    """Round to the nearest whole number. A half goes to the even neighbour, and integers stay as they are.

    >>> print(tf.round([0.5, 1.5, 2.5, 2.6]))
    tf.Tensor([0. 2. 2. 3.], shape=(4,), dtype=float32)
    """
    return apply(ROUND, x, name=name)


RINT = unary("Rint", "rint", WIDE_FLOATS, also_admits=dtypes.NARROW_FLOATS)


@export("math.rint", v1=["rint", "math.rint"])
def rint(x: TensorLike, name: Name = None) -> Tensor:
    """Round as `round` does, for float32 and float64 alone.

    >>> print(tf.math.rint([-1.5, 0.4, 2.5]))
    tf.Tensor([-2.  0.  2.], shape=(3,), dtype=float32)
    """
    return apply(RINT, x, name=name)


NEXT_AFTER = binary(
    "NextAfter", "nextafter", WIDE_FLOATS, [passed_through, lambda g, z, x1, x2: creation.zeros_like(g)]
)


@export("math.nextafter", data=["x1", "x2"])
def nextafter(x1: TensorLike, x2: TensorLike, name: Name = None) -> Tensor:
    """The float that comes next after `x1`, in the direction of `x2`.

    >>> print(tf.math.nextafter([1.0, 2.0**24], np.inf) - [1.0, 2.0**24])
    tf.Tensor([1.1920929e-07 2.0000000e+00], shape=(2,), dtype=float32)
    """
    return apply(NEXT_AFTER, x1, x2, name=name)
