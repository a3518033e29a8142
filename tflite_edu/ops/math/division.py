"""The kinds of division. They differ in what integers give, and in which way they round."""

from tflite_edu.core.devices import Array, ArrayModule
from tflite_edu.core.dispatch.converting import convert_to_tensor
from tflite_edu.core.dispatch.dispatcher import apply
from tflite_edu.core.dispatch.overloads import overloadable
from tflite_edu.core.errors import Refusal
from tflite_edu.core.exports import export
from tflite_edu.core.graph.scopes import op_scope
from tflite_edu.core.primitives.op import Op, Rule, passed_through
from tflite_edu.core.values import dims, dtypes
from tflite_edu.core.values.dtypes import INDICES, INEXACT, REALS, WIDE_FLOATS
from tflite_edu.core.values.operators import Operand
from tflite_edu.core.values.tensor import Name, Tensor, TensorLike
from tflite_edu.locale import N_, tr
from tflite_edu.ops.common.elementwise import binary, scaled, unary
from tflite_edu.ops.math import casting

REAL_DIV = binary(
    "RealDiv",
    "divide",
    INEXACT,
    [lambda g, z, x, y: g / y, lambda g, z, x, y: g * (-z / y)],
    also_admits=dtypes.INTEGERS,
)


@export("realdiv")
def realdiv(x: TensorLike, y: TensorLike, name: Name = None) -> Tensor:
    """Divide floats or complex numbers. Integers are refused.

    >>> print(tf.realdiv([1.0, 7.0], 2.0))
    tf.Tensor([0.5 3.5], shape=(2,), dtype=float32)
    """
    return apply(REAL_DIV, x, y, name=name)


def _same_dtype(x: TensorLike, y: TensorLike) -> tuple[Tensor, Tensor]:
    x = convert_to_tensor(x, name="x")
    y = convert_to_tensor(y, dtype_hint=x.dtype, name="y")
    if x.dtype is not y.dtype:
        raise TypeError(
            f"`x` and `y` must have the same dtype, got {x.dtype!r} != {y.dtype!r}.\n"
            + tr(
                "The number to divide is {}, and the divisor is {}. TensorFlow never promotes a dtype, "
                "so convert one of them with tf.cast(..., tf.float32).",
                x.dtype.name,
                y.dtype.name,
            )
        )
    return x, y


def _divide_as_floats(op: Op, x: TensorLike, y: TensorLike, name: Name) -> Tensor:
    x, y = _same_dtype(x, y)
    if not x.dtype.is_numeric:
        raise TypeError(
            f"Invalid dtype {x.dtype!r} in __truediv__.\n" + tr("Convert to numbers first, with tf.cast.")
        )
    if x.dtype.is_integer:
        dtype = dtypes.float32 if x.dtype.size <= 2 else dtypes.float64
        x, y = casting.cast(x, dtype), casting.cast(y, dtype)
    return apply(op, x, y, name=name)


def _like_divisor(x: TensorLike, y: TensorLike) -> TensorLike:
    follows = isinstance(y, Operand) and not isinstance(x, Operand)
    return convert_to_tensor(x, y.dtype, name="x") if follows else x


@export("truediv", "math.truediv", shape=dims.broadcast)
@overloadable
def truediv(x: TensorLike, y: TensorLike, name: Name = None) -> Tensor:
    """Divide as `x / y` does. Integers of 8 or 16 bits give float32, and wider ones float64.

    >>> print(tf.truediv([1, 7], 2))
    tf.Tensor([0.5 3.5], shape=(2,), dtype=float64)
    """
    with op_scope(name, "truediv", x, y) as name:
        return _divide_as_floats(REAL_DIV, x, y, name)


@export("divide", "math.divide", shape=dims.broadcast)
@overloadable
def divide(x: TensorLike, y: TensorLike, name: Name = None) -> Tensor:
    """Divide as `x / y` does: integers give floats.

    >>> print(tf.divide([1, 7], 2))
    tf.Tensor([0.5 3.5], shape=(2,), dtype=float64)
    """
    with op_scope(name, "truediv", x, y) as name:
        return _divide_as_floats(REAL_DIV, _like_divisor(x, y), y, name)


@export(v1=["div"], instead=N_("In 2.x, write / for floats and // for integers."))
@overloadable
def div(x: TensorLike, y: TensorLike, name: Name = None) -> Tensor:
    """Divide as Python 2 did: floats exactly, and integers rounding down.

    >>> print(tf.compat.v1.div([1, 7, -7], 2))
    tf.Tensor([ 0  3 -4], shape=(3,), dtype=int32)
    """
    with op_scope(name, "div", x, y) as name:
        x, y = _same_dtype(x, y)
        return apply(FLOOR_DIV if x.dtype.is_integer else REAL_DIV, x, y, name=name)


DIV_NO_NAN = binary(
    "DivNoNan",
    lambda xp, x, y: xp.where(y == 0, 0, x / y),
    INEXACT,
    [lambda g, z, x, y: divide_no_nan(g, y), lambda g, z, x, y: g * divide_no_nan(-z, y)],
)


@export("math.divide_no_nan")
@overloadable
def divide_no_nan(x: TensorLike, y: TensorLike, name: Name = None) -> Tensor:
    """Divide, and give 0 wherever the divisor is 0.

    >>> print(tf.math.divide_no_nan([1.0, 1.0], [2.0, 0.0]))
    tf.Tensor([0.5 0. ], shape=(2,), dtype=float32)
    """
    with op_scope(name, "div_no_nan", x, y) as name:
        return _divide_as_floats(DIV_NO_NAN, _like_divisor(x, y), y, name)


RECIPROCAL = unary(
    "Reciprocal", lambda xp, x: 1 / x, INEXACT, lambda g, y, x: scaled(g, -y * y), also_admits=dtypes.SIGNED
)


@export("math.reciprocal", v1=["reciprocal", "math.reciprocal"], v0="inv")
def reciprocal(x: TensorLike, name: Name = None) -> Tensor:
    """One divided by each element.

    >>> print(tf.math.reciprocal([4.0, 0.0]))
    tf.Tensor([0.25  inf], shape=(2,), dtype=float32)
    """
    return apply(RECIPROCAL, x, name=name)


def _guarded(kernel: Rule) -> Rule:
    def guarded(xp: ArrayModule, x: Array, y: Array) -> Array:
        result = kernel(xp, x, y)
        if x.dtype.kind != "f" and result.size and not y.all():
            raise Refusal(
                "Integer division by zero",
                tr("Integers have no inf or NaN. Divide floats, or replace the zeros first with tf.where."),
            )
        return result

    return guarded


def _floored_quotient(xp: ArrayModule, x: Array, y: Array) -> Array:
    return xp.floor(x / y) if x.dtype.kind == "f" else x // y


def _floored_remainder(xp: ArrayModule, x: Array, y: Array) -> Array:
    if x.dtype.kind != "f":
        return x % y
    left = xp.fmod(x, y)
    return xp.where((left != 0) & ((left < 0) != (y < 0)), left + y, left)


def _truncated_remainder(xp: ArrayModule, x: Array, y: Array) -> Array:
    if x.dtype.kind == "f":
        return xp.fmod(x, y)
    left = x % y  # CuPy's fmod would take integers through float64, and lose the low bits of large ones.
    return xp.where((left != 0) & ((x < 0) != (y < 0)), left - y, left)


def truncated_quotient(xp: ArrayModule, x: Array, y: Array) -> Array:
    return xp.trunc(x / y) if x.dtype.kind == "f" else (x - _truncated_remainder(xp, x, y)) // y


FLOOR_DIV = binary(
    "FloorDiv", _guarded(_floored_quotient), REALS, rounds_as_float16=True, also_admits=dtypes.COMPLEX
)


@export("math.floordiv", v1=["floordiv", "math.floordiv"])
def floordiv(x: TensorLike, y: TensorLike, name: Name = None) -> Tensor:
    """Divide and round down, as `x // y` does.

    >>> print(tf.math.floordiv([7, -7], 2))
    tf.Tensor([ 3 -4], shape=(2,), dtype=int32)
    """
    return apply(FLOOR_DIV, x, y, name=name or "floordiv")


@export(v1=["floor_div"], instead=N_("In 2.x it is tf.math.floordiv."))
def floor_div(x: TensorLike, y: TensorLike, name: Name = None) -> Tensor:
    """The op behind `floordiv`, under its own name.

    >>> print(tf.compat.v1.floor_div([7.0, -7.0], 2.0))
    tf.Tensor([ 3. -4.], shape=(2,), dtype=float32)
    """
    return apply(FLOOR_DIV, x, y, name=name)


FLOOR_MOD = binary(
    "FloorMod", _guarded(_floored_remainder), REALS, [passed_through, lambda g, z, x, y: -g * (x // y)]
)


@export("math.floormod", "math.mod", v1=["floormod", "mod", "math.floormod", "math.mod"])
def floormod(x: TensorLike, y: TensorLike, name: Name = None) -> Tensor:
    """What `floordiv` leaves over, as `x % y` gives. It has the sign of `y`.

    >>> print(tf.math.floormod([7, -7], 3))
    tf.Tensor([1 2], shape=(2,), dtype=int32)
    """
    return apply(FLOOR_MOD, x, y, name=name)


TRUNCATE_DIV = binary(
    "TruncateDiv", _guarded(truncated_quotient), REALS, rounds_as_float16=True, also_admits=dtypes.COMPLEX
)


@export("truncatediv")
def truncatediv(x: TensorLike, y: TensorLike, name: Name = None) -> Tensor:
    """Divide and round towards zero, as C does.

    >>> print(tf.truncatediv([7, -7], 2))
    tf.Tensor([ 3 -3], shape=(2,), dtype=int32)
    """
    return apply(TRUNCATE_DIV, x, y, name=name)


TRUNCATE_MOD = binary(
    "TruncateMod",
    _guarded(_truncated_remainder),
    INDICES | WIDE_FLOATS,
    None,
    also_admits=dtypes.NARROW_FLOATS,
)


@export("truncatemod")
def truncatemod(x: TensorLike, y: TensorLike, name: Name = None) -> Tensor:
    """What `truncatediv` leaves over. It has the sign of `x`.

    >>> print(tf.truncatemod([7, -7], 3))
    tf.Tensor([ 1 -1], shape=(2,), dtype=int32)
    """
    return apply(TRUNCATE_MOD, x, y, name=name)
