"""Comparisons and logic."""

from tflite_edu.core.context import state
from tflite_edu.core.dispatch.converting import convert_to_tensor
from tflite_edu.core.dispatch.dispatcher import apply
from tflite_edu.core.dispatch.overloads import overloadable
from tflite_edu.core.exports import export
from tflite_edu.core.values import dims, dtypes
from tflite_edu.core.values.dtypes import ALL, BOOL, FLOATS, REALS
from tflite_edu.core.values.operators import Operand
from tflite_edu.core.values.tensor import Name, Tensor, TensorLike
from tflite_edu.ops.common.elementwise import binary, unary
from tflite_edu.ops.math import bitwise

EQUAL = binary("Equal", "equal", ALL, result=dtypes.bool_)


@export("equal", "math.equal")
def equal(x: TensorLike, y: TensorLike, name: Name = None) -> Tensor:
    """Whether each pair of elements is equal. `x == y` means this in 2.x, but not in 1.x.

    >>> print(tf.equal([1, 2, 3], 2))
    tf.Tensor([False  True False], shape=(3,), dtype=bool)
    """
    return apply(EQUAL, x, y, name=name)


NOT_EQUAL = binary("NotEqual", "not_equal", ALL, result=dtypes.bool_)


@export("not_equal", "math.not_equal")
def not_equal(x: TensorLike, y: TensorLike, name: Name = None) -> Tensor:
    """Whether each pair of elements differs. NaN differs even from itself.

    >>> print(tf.not_equal([1, 2, 3], 2))
    tf.Tensor([ True False  True], shape=(3,), dtype=bool)
    """
    return apply(NOT_EQUAL, x, y, name=name)


@overloadable
def equality_operator(x: Operand, y: TensorLike, wants_equal: bool) -> Tensor:
    """`==` and `!=`. Unlike the ops, they answer with one boolean if the shapes do not broadcast."""
    x = convert_to_tensor(x)
    y = convert_to_tensor(y, None if isinstance(y, Operand) else x.dtype)
    pairs = zip(reversed(x._dims or ()), reversed(y._dims or ()))
    if x.dtype is y.dtype and any(a != b and not {a, b} & {1, None} for a, b in pairs):
        return convert_to_tensor(not wants_equal)
    return apply(EQUAL if wants_equal else NOT_EQUAL, x, y)


LESS = binary("Less", "less", REALS, result=dtypes.bool_)


@export("less", "math.less")
def less(x: TensorLike, y: TensorLike, name: Name = None) -> Tensor:
    """Compare element by element, as `x < y` does.

    >>> print(tf.less([1, 2, 3], 2))
    tf.Tensor([ True False False], shape=(3,), dtype=bool)
    """
    return apply(LESS, x, y, name=name)


LESS_EQUAL = binary("LessEqual", "less_equal", REALS, result=dtypes.bool_)


@export("less_equal", "math.less_equal")
def less_equal(x: TensorLike, y: TensorLike, name: Name = None) -> Tensor:
    """Compare element by element, as `x <= y` does.

    >>> print(tf.less_equal([1, 2, 3], 2))
    tf.Tensor([ True  True False], shape=(3,), dtype=bool)
    """
    return apply(LESS_EQUAL, x, y, name=name)


GREATER = binary("Greater", "greater", REALS, result=dtypes.bool_)


@export("greater", "math.greater")
def greater(x: TensorLike, y: TensorLike, name: Name = None) -> Tensor:
    """Compare element by element, as `x > y` does.

    >>> print(tf.greater([1, 2, 3], 2))
    tf.Tensor([False False  True], shape=(3,), dtype=bool)
    """
    return apply(GREATER, x, y, name=name)


GREATER_EQUAL = binary("GreaterEqual", "greater_equal", REALS, result=dtypes.bool_)


@export("greater_equal", "math.greater_equal")
def greater_equal(x: TensorLike, y: TensorLike, name: Name = None) -> Tensor:
    """Compare element by element, as `x >= y` does.

    >>> print(tf.greater_equal([1, 2, 3], 2))
    tf.Tensor([False  True  True], shape=(3,), dtype=bool)
    """
    return apply(GREATER_EQUAL, x, y, name=name)


IS_NAN = unary("IsNan", "isnan", FLOATS, result=dtypes.bool_)


@export("math.is_nan", v1=["is_nan", "math.is_nan"])
def is_nan(x: TensorLike, name: Name = None) -> Tensor:
    """Whether each element is NaN, which comparing with NaN cannot tell.

    >>> print(tf.math.is_nan([1.0, np.inf, np.nan]))
    tf.Tensor([False False  True], shape=(3,), dtype=bool)
    """
    return apply(IS_NAN, x, name=name)


IS_INF = unary("IsInf", "isinf", FLOATS, result=dtypes.bool_)


@export("math.is_inf", v1=["is_inf", "math.is_inf"])
def is_inf(x: TensorLike, name: Name = None) -> Tensor:
    """Whether each element is infinite, of either sign.

    >>> print(tf.math.is_inf([1.0, np.inf, np.nan]))
    tf.Tensor([False  True False], shape=(3,), dtype=bool)
    """
    return apply(IS_INF, x, name=name)


IS_FINITE = unary("IsFinite", "isfinite", FLOATS, result=dtypes.bool_)


@export("math.is_finite", v1=["is_finite", "math.is_finite"])
def is_finite(x: TensorLike, name: Name = None) -> Tensor:
    """Whether each element is neither infinite nor NaN.

    >>> print(tf.math.is_finite([1.0, np.inf, np.nan]))
    tf.Tensor([ True False False], shape=(3,), dtype=bool)
    """
    return apply(IS_FINITE, x, name=name)


LOGICAL_AND = binary("LogicalAnd", "logical_and", BOOL)


@export("logical_and", "math.logical_and")
def logical_and(x: TensorLike, y: TensorLike, name: Name = None) -> Tensor:
    """True where both are, as `x & y` gives. Python's `and` does not work element by element.

    >>> print(tf.logical_and([True, True], [True, False]))
    tf.Tensor([ True False], shape=(2,), dtype=bool)
    """
    return apply(LOGICAL_AND, x, y, name=name)


LOGICAL_OR = binary("LogicalOr", "logical_or", BOOL)


@export("logical_or", "math.logical_or")
def logical_or(x: TensorLike, y: TensorLike, name: Name = None) -> Tensor:
    """True where either is, as Python's bar operator gives.

    >>> print(tf.logical_or([False, False], [True, False]))
    tf.Tensor([ True False], shape=(2,), dtype=bool)
    """
    return apply(LOGICAL_OR, x, y, name=name)


LOGICAL_NOT = unary("LogicalNot", "logical_not", BOOL)


@export("logical_not", "math.logical_not")
def logical_not(x: TensorLike, name: Name = None) -> Tensor:
    """Swap True and False, as `~x` does.

    >>> print(tf.logical_not([True, False]))
    tf.Tensor([False  True], shape=(2,), dtype=bool)
    """
    return apply(LOGICAL_NOT, x, name=name)


@export("math.logical_xor", v1=["logical_xor", "math.logical_xor"], shape=dims.broadcast)
def logical_xor(x: TensorLike, y: TensorLike, name: Name = "LogicalXor") -> Tensor:
    """True where exactly one is, as `x ^ y` gives.

    >>> print(tf.math.logical_xor([True, True], [True, False]))
    tf.Tensor([False  True], shape=(2,), dtype=bool)
    """
    return logical_and(logical_or(x, y), logical_not(logical_and(x, y)), name)


def _is_bitwise(x: Operand) -> bool:
    """On integers, the same operators work bit by bit. 2.x tries that for all but booleans."""
    return x.dtype.is_integer or (state.runtime.release.is_v2 and not x.dtype.is_bool)


def and_operator(x: Operand, y: TensorLike, name: Name) -> Tensor:
    return apply(bitwise.BITWISE_AND if _is_bitwise(x) else LOGICAL_AND, x, y, name=name)


def or_operator(x: Operand, y: TensorLike, name: Name) -> Tensor:
    return apply(bitwise.BITWISE_OR if _is_bitwise(x) else LOGICAL_OR, x, y, name=name)


def xor_operator(x: Operand, y: TensorLike, name: Name) -> Tensor:
    return apply(bitwise.BITWISE_XOR, x, y, name=name) if _is_bitwise(x) else logical_xor(x, y, name)


def invert_operator(x: Operand) -> Tensor:
    return apply(bitwise.INVERT if _is_bitwise(x) else LOGICAL_NOT, x)
