"""Comparisons, logic, and choosing between two tensors."""

from typing import Any

from tflite_edu.core import dims, dtypes
from tflite_edu.core.dims import Dims
from tflite_edu.core.dispatch import apply, convert_to_tensor
from tflite_edu.core.dtypes import ALL, BOOL, FLOATS, INTEGERS, NUMBERS, REALS
from tflite_edu.core.library import provided
from tflite_edu.core.op import CONDITION, DATA, NO_GRADIENT, Op
from tflite_edu.core.operators import Operand
from tflite_edu.core.tensor import Array, Name, Tensor, TensorLike
from tflite_edu.ops import creation
from tflite_edu.ops.elementwise import binary, unary
from tflite_edu.ops.gradient_tools import sum_like

EQUAL = binary("Equal", "equal", ALL, result=dtypes.bool_)


def equal(x: TensorLike, y: TensorLike, name: Name = None) -> Tensor:
    """Whether each pair of elements is equal. `x == y` means this in 2.x, but not in 1.x.

    >>> print(tf.equal([1, 2, 3], 2))
    tf.Tensor([False  True False], shape=(3,), dtype=bool)
    """
    return apply(EQUAL, x, y, name=name)


NOT_EQUAL = binary("NotEqual", "not_equal", ALL, result=dtypes.bool_)


def not_equal(x: TensorLike, y: TensorLike, name: Name = None) -> Tensor:
    """Whether each pair of elements differs. NaN differs even from itself.

    >>> print(tf.not_equal([1, 2, 3], 2))
    tf.Tensor([ True False  True], shape=(3,), dtype=bool)
    """
    return apply(NOT_EQUAL, x, y, name=name)


@provided
def equality_operator(x: Tensor, y: TensorLike, wants_equal: bool) -> Tensor:
    """`==` and `!=`. Unlike the ops, they answer with one boolean if the shapes do not broadcast."""
    x = convert_to_tensor(x)
    y = convert_to_tensor(y, None if isinstance(y, Operand) else x.dtype)
    pairs = zip(reversed(x._dims or ()), reversed(y._dims or ()))
    if x.dtype is y.dtype and any(a != b and not {a, b} & {1, None} for a, b in pairs):
        return convert_to_tensor(not wants_equal)
    return apply(EQUAL if wants_equal else NOT_EQUAL, x, y)


LESS = binary("Less", "less", REALS, result=dtypes.bool_)


@provided
def less(x: TensorLike, y: TensorLike, name: Name = None) -> Tensor:
    """Compare element by element, as `x < y` does.

    >>> print(tf.less([1, 2, 3], 2))
    tf.Tensor([ True False False], shape=(3,), dtype=bool)
    """
    return apply(LESS, x, y, name=name)


LESS_EQUAL = binary("LessEqual", "less_equal", REALS, result=dtypes.bool_)


@provided
def less_equal(x: TensorLike, y: TensorLike, name: Name = None) -> Tensor:
    """Compare element by element, as `x <= y` does.

    >>> print(tf.less_equal([1, 2, 3], 2))
    tf.Tensor([ True  True False], shape=(3,), dtype=bool)
    """
    return apply(LESS_EQUAL, x, y, name=name)


GREATER = binary("Greater", "greater", REALS, result=dtypes.bool_)


@provided
def greater(x: TensorLike, y: TensorLike, name: Name = None) -> Tensor:
    """Compare element by element, as `x > y` does.

    >>> print(tf.greater([1, 2, 3], 2))
    tf.Tensor([False False  True], shape=(3,), dtype=bool)
    """
    return apply(GREATER, x, y, name=name)


GREATER_EQUAL = binary("GreaterEqual", "greater_equal", REALS, result=dtypes.bool_)


@provided
def greater_equal(x: TensorLike, y: TensorLike, name: Name = None) -> Tensor:
    """Compare element by element, as `x >= y` does.

    >>> print(tf.greater_equal([1, 2, 3], 2))
    tf.Tensor([False  True  True], shape=(3,), dtype=bool)
    """
    return apply(GREATER_EQUAL, x, y, name=name)


IS_NAN = unary("IsNan", "isnan", FLOATS, result=dtypes.bool_)


def is_nan(x: TensorLike, name: Name = None) -> Tensor:
    """Whether each element is NaN, which comparing with NaN cannot tell.

    >>> print(tf.math.is_nan([1.0, np.inf, np.nan]))
    tf.Tensor([False False  True], shape=(3,), dtype=bool)
    """
    return apply(IS_NAN, x, name=name)


IS_INF = unary("IsInf", "isinf", FLOATS, result=dtypes.bool_)


def is_inf(x: TensorLike, name: Name = None) -> Tensor:
    """Whether each element is infinite, of either sign.

    >>> print(tf.math.is_inf([1.0, np.inf, np.nan]))
    tf.Tensor([False  True False], shape=(3,), dtype=bool)
    """
    return apply(IS_INF, x, name=name)


IS_FINITE = unary("IsFinite", "isfinite", FLOATS, result=dtypes.bool_)


def is_finite(x: TensorLike, name: Name = None) -> Tensor:
    """Whether each element is neither infinite nor NaN.

    >>> print(tf.math.is_finite([1.0, np.inf, np.nan]))
    tf.Tensor([ True False False], shape=(3,), dtype=bool)
    """
    return apply(IS_FINITE, x, name=name)


LOGICAL_AND = binary("LogicalAnd", "logical_and", BOOL)


def logical_and(x: TensorLike, y: TensorLike, name: Name = None) -> Tensor:
    """True where both are, as `x & y` gives. Python's `and` does not work element by element.

    >>> print(tf.logical_and([True, True], [True, False]))
    tf.Tensor([ True False], shape=(2,), dtype=bool)
    """
    return apply(LOGICAL_AND, x, y, name=name)


LOGICAL_OR = binary("LogicalOr", "logical_or", BOOL)


def logical_or(x: TensorLike, y: TensorLike, name: Name = None) -> Tensor:
    """True where either is, as Python's bar operator gives.

    >>> print(tf.logical_or([False, False], [True, False]))
    tf.Tensor([ True False], shape=(2,), dtype=bool)
    """
    return apply(LOGICAL_OR, x, y, name=name)


LOGICAL_NOT = unary("LogicalNot", "logical_not", BOOL)


def logical_not(x: TensorLike, name: Name = None) -> Tensor:
    """Swap True and False, as `~x` does.

    >>> print(tf.logical_not([True, False]))
    tf.Tensor([False  True], shape=(2,), dtype=bool)
    """
    return apply(LOGICAL_NOT, x, name=name)


def logical_xor(x: TensorLike, y: TensorLike, name: Name = "LogicalXor") -> Tensor:
    """True where exactly one is, as `x ^ y` gives.

    >>> print(tf.math.logical_xor([True, True], [True, False]))
    tf.Tensor([False  True], shape=(2,), dtype=bool)
    """
    return logical_and(logical_or(x, y), logical_not(logical_and(x, y)), name)


# On integers, the same operators work bit by bit.
BITWISE_AND = binary("BitwiseAnd", "bitwise_and", INTEGERS)
BITWISE_OR = binary("BitwiseOr", "bitwise_or", INTEGERS)
BITWISE_XOR = binary("BitwiseXor", "bitwise_xor", INTEGERS)
INVERT = unary("Invert", "invert", INTEGERS)


@provided
def and_operator(x: Tensor, y: TensorLike, name: Name) -> Tensor:
    return apply(BITWISE_AND if x.dtype.is_integer else LOGICAL_AND, x, y, name=name)


@provided
def or_operator(x: Tensor, y: TensorLike, name: Name) -> Tensor:
    return apply(BITWISE_OR if x.dtype.is_integer else LOGICAL_OR, x, y, name=name)


@provided
def xor_operator(x: Tensor, y: TensorLike, name: Name) -> Tensor:
    return apply(BITWISE_XOR, x, y, name=name) if x.dtype.is_integer else logical_xor(x, y, name)


@provided
def invert_operator(x: Tensor) -> Tensor:
    return apply(INVERT if x.dtype.is_integer else LOGICAL_NOT, x)


def _where_shape(condition: Dims) -> Dims:
    """A row for each true element, so the number of rows is never known early; a column for each axis."""
    return (None, None if condition is None else len(condition))


WHERE = Op(
    "Where",
    lambda xp, condition: xp.argwhere(condition),
    {"condition": DATA},
    BOOL | NUMBERS - {dtypes.float16},
    _where_shape,
    result=dtypes.int64,
    gradient=NO_GRADIENT,
)
SELECT = Op(
    "SelectV2",
    lambda xp, condition, t, e: xp.where(condition, t, e),
    {"condition": CONDITION, "t": DATA, "e": DATA},
    shape=dims.broadcast,
    gradient=[
        None,
        lambda g, y, condition, t, e: sum_like(where(condition, g, 0), t),
        lambda g, y, condition, t, e: sum_like(where(~condition, g, 0), e),
    ],
    checks_itself=True,
)


def _where(select: Op, condition: TensorLike, x: TensorLike, y: TensorLike, name: Name) -> Tensor:
    if x is None and y is None:
        return apply(WHERE, condition, name=name)
    if x is None or y is None:
        raise ValueError("x and y must both be non-None or both be None.\nGive both choices, or neither.")
    return apply(select, condition, x, y, name=name)


def where(condition: TensorLike, x: TensorLike = None, y: TensorLike = None, name: Name = None) -> Tensor:
    """Take from `x` where the condition holds and from `y` elsewhere; given neither, list where it holds.

    >>> print(tf.where([True, False], [[1, 2], [3, 4]], 0))
    tf.Tensor(
    [[1 0]
     [3 0]], shape=(2, 2), dtype=int32)
    """
    return _where(SELECT, condition, x, y, name)


def _select_rows_shape(condition: Dims, t: Dims, e: Dims) -> Dims:
    """The two choices have one shape. The condition has it too, is a scalar, or has an entry for each row."""
    why = (
        f"The shapes are {dims.show(condition)}, {dims.show(t)} and {dims.show(e)}, and 1.x's tf.where does "
        "not broadcast. Use tf.where_v2, or make a full-size choice with tf.zeros_like or tf.fill."
    )
    phrase = "Inputs to operation Select must have the same size and shape."
    shape = dims.merge(t, e, why, phrase)
    if not condition:
        return shape
    if len(condition) == 1 and shape != ():
        dims.merge(condition, shape and shape[:1], why, phrase)
        return shape
    return dims.merge(condition, shape, why, phrase)


def _select_rows(xp: Any, condition: Array, t: Array, e: Array) -> Array:
    return xp.where(condition.reshape(condition.shape + (1,) * (t.ndim - condition.ndim)), t, e)


SELECT_ROWS = Op(
    "Select",
    _select_rows,
    SELECT.inputs,
    shape=_select_rows_shape,
    gradient=[
        None,
        lambda g, y, condition, t, e: where_v1(condition, g, creation.zeros_like(g)),
        lambda g, y, condition, t, e: where_v1(condition, creation.zeros_like(g), g),
    ],
)


def where_v1(condition: TensorLike, x: TensorLike = None, y: TensorLike = None, name: Name = None) -> Tensor:
    """1.x's `where`. It does not broadcast, and a vector of conditions picks whole rows, not columns.

    >>> print(tf.compat.v1.where([True, False], [[1, 2], [3, 4]], [[0, 0], [0, 0]]))
    tf.Tensor(
    [[1 2]
     [0 0]], shape=(2, 2), dtype=int32)
    """
    return _where(SELECT_ROWS, condition, x, y, name)
