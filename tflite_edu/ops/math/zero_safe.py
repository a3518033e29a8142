"""Products and quotients in which a 0 wins, even against inf or NaN. `divide_no_nan` is in division.py."""

from tflite_edu.core.dispatch.converting import convert_to_tensor
from tflite_edu.core.dispatch.dispatcher import apply
from tflite_edu.core.dispatch.overloads import overloadable
from tflite_edu.core.exports import export
from tflite_edu.core.graph.scopes import op_scope
from tflite_edu.core.values.dtypes import INEXACT
from tflite_edu.core.values.tensor import Name, Tensor, TensorLike
from tflite_edu.ops.common.elementwise import SCALE_UNLESS_ZERO, binary
from tflite_edu.ops.math import casting, division, logic


@export("math.multiply_no_nan")
@overloadable
def multiply_no_nan(x: TensorLike, y: TensorLike, name: Name = None) -> Tensor:
    """Multiply, and give 0 wherever `y` is 0, even if `x` is inf or NaN.

    >>> print(tf.math.multiply_no_nan([np.inf, 3.0], [0.0, 2.0]))
    tf.Tensor([0. 6.], shape=(2,), dtype=float32)
    """
    with op_scope(name, "multiply_no_nan", x, y) as name:
        x = convert_to_tensor(x, name="x")
        return apply(SCALE_UNLESS_ZERO, convert_to_tensor(y, x.dtype, name="y"), x, name=name)


@export("math.reciprocal_no_nan")
@overloadable
def reciprocal_no_nan(x: TensorLike, name: Name = None) -> Tensor:
    """One divided by each element, or 0 where the element is 0.

    >>> print(tf.math.reciprocal_no_nan([4.0, 0.0]))
    tf.Tensor([0.25 0.  ], shape=(2,), dtype=float32)
    """
    with op_scope(name, "reciprocal_no_nan", x) as name:
        x = convert_to_tensor(x, name="x")
        return apply(division.DIV_NO_NAN, convert_to_tensor(1, x.dtype, name="one"), x, name=name)


def _one_unless_zero(x: Tensor) -> Tensor:
    """As in TensorFlow, the gradient for `x` is 0 too wherever `x` is 0."""
    return casting.cast(logic.not_equal(x, 0), x.dtype)


XDIVY = binary(
    "Xdivy",
    lambda xp, x, y: xp.where(x == 0, 0, x / y),
    INEXACT,
    [lambda g, z, x, y: g * xdivy(_one_unless_zero(x), y), lambda g, z, x, y: g * xdivy(-x, y * y)],
)


@export("math.xdivy")
def xdivy(x: TensorLike, y: TensorLike, name: Name = None) -> Tensor:
    """`x / y`, but 0 wherever `x` is 0.

    >>> print(tf.math.xdivy([0.0, 1.0], 0.0))
    tf.Tensor([ 0. inf], shape=(2,), dtype=float32)
    """
    return apply(XDIVY, x, y, name=name)


XLOGY = binary(
    "Xlogy",
    lambda xp, x, y: xp.where(x == 0, 0, x * xp.log(y)),
    INEXACT,
    [lambda g, z, x, y: g * xlogy(_one_unless_zero(x), y), lambda g, z, x, y: g * xdivy(x, y)],
)


@export("math.xlogy")
def xlogy(x: TensorLike, y: TensorLike, name: Name = None) -> Tensor:
    """`x * log(y)`, but 0 wherever `x` is 0. An entropy needs this for a probability of 0.

    >>> print(tf.math.xlogy([0.0, 0.5], [0.0, 0.5]))
    tf.Tensor([ 0.        -0.3465736], shape=(2,), dtype=float32)
    """
    return apply(XLOGY, x, y, name=name)


XLOG1PY = binary(
    "Xlog1py",
    lambda xp, x, y: xp.where(x == 0, 0, x * xp.log1p(y)),
    INEXACT,
    [lambda g, z, x, y: g * xlog1py(_one_unless_zero(x), y), lambda g, z, x, y: g * xdivy(x, y + 1)],
)


@export("math.xlog1py", since="2.21")
def xlog1py(x: TensorLike, y: TensorLike, name: Name = None) -> Tensor:
    """`x * log1p(y)`, but 0 wherever `x` is 0.

    >>> print(tf.math.xlog1py([0.0, 2.0], [-1.0, 1.0]))
    tf.Tensor([0.        1.3862944], shape=(2,), dtype=float32)
    """
    return apply(XLOG1PY, x, y, name=name)
