"""Sums, products, powers and signs. The kinds of division are in division.py."""

import operator
from collections.abc import Sequence
from dataclasses import replace
from functools import reduce

from tflite_edu.core.autodiff.indexed_slices import stored, stored_like
from tflite_edu.core.context import executing_eagerly, state
from tflite_edu.core.devices import Array, ArrayModule
from tflite_edu.core.dispatch.converting import convert_to_tensor
from tflite_edu.core.dispatch.dispatcher import apply
from tflite_edu.core.dispatch.overloads import overloadable
from tflite_edu.core.errors import Refusal
from tflite_edu.core.exports import export
from tflite_edu.core.graph.scopes import op_scope
from tflite_edu.core.primitives.op import MANY_DATA, Op, Rule, passed_through
from tflite_edu.core.values import dims
from tflite_edu.core.values.composite import CompositeTensor
from tflite_edu.core.values.dims import Dims
from tflite_edu.core.values.dtypes import (
    COMPLEX,
    FLOATS,
    INDICES,
    INEXACT,
    NUMBERS,
    REALS,
    SIGNED,
    STRING,
    DTypeLike,
    bool_,
    int32,
)
from tflite_edu.core.values.operators import Operand
from tflite_edu.core.values.shapes import ShapeLike
from tflite_edu.core.values.tensor import Name, Tensor, TensorLike
from tflite_edu.locale import tr
from tflite_edu.ops.array import creation, selection
from tflite_edu.ops.common.choosing import larger, smaller
from tflite_edu.ops.common.elementwise import apply_to_values, binary, unary
from tflite_edu.ops.math import casting, complex_numbers, division, elementary, logic

ADD = binary("AddV2", "add", NUMBERS | STRING, [passed_through, passed_through])
_OLD_ADD = replace(ADD, type="Add")


def add_operator(x: TensorLike, y: TensorLike, name: Name) -> Tensor:
    """`x + y`. Eagerly, a Python `y` that does not fit x's dtype keeps its own, and the op refuses both."""
    if not isinstance(y, Operand) and not isinstance(y, CompositeTensor) and executing_eagerly():
        y = convert_to_tensor(y, dtype_hint=x.dtype)
    return apply(ADD, x, y, name=name)


@export("add", "math.add")
@overloadable
def add(x: TensorLike, y: TensorLike, name: Name = None) -> Tensor:
    """Add element by element, as `x + y` does. Strings are joined.

    >>> print(tf.add([1, 2, 3], 10))
    tf.Tensor([11 12 13], shape=(3,), dtype=int32)
    """
    if executing_eagerly():
        return add_operator(convert_to_tensor(x), y, name)
    return apply(ADD if state.runtime.release.is_v2 else _OLD_ADD, x, y, name=name or "Add")


def reflected(function: Rule, x: TensorLike, y: Operand, name: str) -> Tensor:
    """`2 * y`, where the number on the left takes the dtype of the tensor on the right."""
    with op_scope(name, name, y) as scope:
        return function(convert_to_tensor(x, y.dtype, name="x"), y, scope)


SUBTRACT = binary("Sub", "subtract", NUMBERS, [passed_through, lambda g, z, x, y: -g])


@export("subtract", "math.subtract", v0="sub")
def subtract(x: TensorLike, y: TensorLike, name: Name = None) -> Tensor:
    """Subtract element by element, as `x - y` does.

    >>> print(tf.subtract([5, 7], [1, 10]))
    tf.Tensor([ 4 -3], shape=(2,), dtype=int32)
    """
    return apply(SUBTRACT, x, y, name=name)


MULTIPLY = binary("Mul", "multiply", NUMBERS, [lambda g, z, x, y: g * y, lambda g, z, x, y: g * x])


def multiply_operator(x: Operand, y: TensorLike, name: Name) -> Tensor:
    """`x * y`. In 2.x it also takes booleans, unlike `tf.multiply`, and then gives booleans."""
    has_booleans = x.dtype is bool_ or (isinstance(y, Tensor) and y.dtype is bool_)
    if has_booleans and state.runtime.release.is_v2:
        return casting.cast(multiply(casting.cast(x, int32), casting.cast(y, int32), name), bool_)
    return multiply(x, y, name)


@export("multiply", "math.multiply", v0="mul")
def multiply(x: TensorLike, y: TensorLike, name: Name = None) -> Tensor:
    """Multiply element by element, as `x * y` does. The matrix product is `tf.matmul`.

    >>> print(tf.multiply([[1, 2], [3, 4]], [10, 100]))
    tf.Tensor(
    [[ 10 200]
     [ 30 400]], shape=(2, 2), dtype=int32)
    """
    return apply(MULTIPLY, x, y, name=name)


@export("scalar_mul", "math.scalar_mul")
@overloadable
def scalar_mul(scalar: TensorLike, x: TensorLike, name: Name = None) -> Tensor:
    """Multiply by a single number, and refuse anything else.

    >>> print(tf.scalar_mul(3, tf.constant([1.0, 2.5])))
    tf.Tensor([3.  7.5], shape=(2,), dtype=float32)
    """
    tensor = convert_to_tensor(stored(x))
    scalar = convert_to_tensor(scalar, tensor.dtype, name="scalar")
    if scalar._dims != ():
        raise ValueError(
            f"The input scalar must be a 0-D value. Received shape {scalar.shape}.\n"
            + tr("To multiply two tensors, use tf.multiply.")
        )
    return stored_like(x, multiply(scalar, tensor, name))


def _all_alike(*shapes: Dims) -> Dims:
    """All the inputs have one shape, and so has the result. Nothing is broadcast."""
    why = tr("The shapes are {}. add_n does not broadcast; `+` does.", ", ".join(map(dims.show, shapes)))
    phrase = "Inputs to operation AddN must have the same size and shape."
    return reduce(lambda a, b: dims.merge(a, b, why, phrase), shapes)


ADD_N = Op(
    "AddN",
    lambda xp, *terms: reduce(operator.add, terms),
    {"inputs": MANY_DATA},
    NUMBERS,
    _all_alike,
    gradient=lambda g, y, *terms: [g] * len(terms),
)


@export("add_n", "math.add_n")
@overloadable
def add_n(inputs: Sequence[TensorLike], name: Name = None) -> Tensor:
    """Add a list of tensors of one shape.

    >>> print(tf.add_n([[1, 2], [10, 20], [100, 200]]))
    tf.Tensor([111 222], shape=(2,), dtype=int32)
    """
    if not isinstance(inputs, list | tuple) or not inputs:
        raise ValueError(
            "Inputs must be an iterable of at least one Tensor with the same dtype and shape.\n"
            + tr("Pass a list of tensors. To add up the elements of one tensor, use tf.reduce_sum.")
        )
    return apply(ADD_N, *map(convert_to_tensor, inputs), name=name)


@export("math.accumulate_n", v1=["accumulate_n", "math.accumulate_n"])
def accumulate_n(
    inputs: Sequence[TensorLike],
    shape: ShapeLike = None,
    tensor_dtype: DTypeLike | None = None,
    name: Name = None,
) -> Tensor:
    """Add a list of tensors as `add_n` does, checking the shape and dtype that you expect.

    >>> print(tf.math.accumulate_n([[1, 2], [10, 20]], shape=[2]))
    tf.Tensor([11 22], shape=(2,), dtype=int32)
    """
    terms = [convert_to_tensor(term) for term in inputs] if isinstance(inputs, list | tuple) else []
    for term in terms:
        term.shape.assert_is_compatible_with(terms[0].shape if shape is None else shape)
        if term.dtype is not terms[0].dtype:
            raise ValueError(
                "inputs must all have the same dtype and shape.\n" + tr("Convert them with tf.cast.")
            )
        if tensor_dtype is not None and term.dtype != tensor_dtype:
            raise TypeError(
                f"tensor_dtype is {tensor_dtype}, but an input is {term.dtype}.\n" + tr("Use tf.cast.")
            )
    return add_n(terms, name or "AccumulateNV2")


NEGATIVE = unary("Neg", "negative", SIGNED | INEXACT, lambda g, y, x: -g)


@export("negative", "math.negative", v0="neg")
def negative(x: TensorLike, name: Name = None) -> Tensor:
    """Change each element's sign, as `-x` does.

    >>> print(tf.negative([1, -2]))
    tf.Tensor([-1  2], shape=(2,), dtype=int32)
    """
    return apply_to_values(NEGATIVE, x, name)


ABS = unary("Abs", "abs", SIGNED | FLOATS, lambda g, y, x: g * sign(x))


@export("abs", "math.abs")
def abs(x: TensorLike, name: Name = None) -> Tensor:
    """The absolute value. For a complex number that is its magnitude, which is real.

    >>> print(tf.abs([-1.5, 2.0]))
    tf.Tensor([1.5 2. ], shape=(2,), dtype=float32)
    """
    with op_scope(name, "Abs", x) as name:
        x = x if isinstance(x, CompositeTensor) else convert_to_tensor(x, name="x")
        return apply_to_values(complex_numbers.MAGNITUDE if x.dtype in COMPLEX else ABS, x, name)


def _sign(xp: ArrayModule, x: Array) -> Array:
    return xp.where(x == 0, 0, x / xp.abs(x)) if x.dtype.kind == "c" else xp.sign(x)


def _sign_gradient(g: Tensor, y: Tensor, x: Tensor) -> Tensor:
    if not (x.dtype.is_complex and state.runtime.release.is_v2):
        return creation.zeros_like(x)
    # A complex sign moves round the unit circle, so only the part of `g` along the circle counts.
    along = (g - y * y * complex_numbers.conj(g)) / 2
    return division.divide_no_nan(along, casting.cast(abs(x), x.dtype))


SIGN = Op("Sign", _sign, dtypes=SIGNED | INEXACT, gradient=[_sign_gradient], checks_itself=True)


@export("sign", "math.sign")
def sign(x: TensorLike, name: Name = None) -> Tensor:
    """-1, 0 or 1. For a complex number, the number of magnitude 1 that points the same way.

    >>> print(tf.sign([-7.0, 0.0, 0.2]))
    tf.Tensor([-1.  0.  1.], shape=(3,), dtype=float32)
    """
    return apply_to_values(SIGN, x, name)


SQUARE = unary("Square", "square", NUMBERS, lambda g, y, x: g * (x + x))


@export("square", "math.square")
def square(x: TensorLike, name: Name = None) -> Tensor:
    """Multiply each element by itself.

    >>> print(tf.square([-3, 4]))
    tf.Tensor([ 9 16], shape=(2,), dtype=int32)
    """
    return apply_to_values(SQUARE, x, name)


def _squared_difference(xp: ArrayModule, x: Array, y: Array) -> Array:
    difference = x - y
    return difference * difference.conj()


SQUARED_DIFFERENCE = binary(
    "SquaredDifference",
    _squared_difference,
    INDICES | INEXACT,
    [
        lambda g, z, x, y: g * 2 * complex_numbers.conj(x - y),
        lambda g, z, x, y: g * 2 * complex_numbers.conj(y - x),
    ],
)


@export("math.squared_difference", v1=["squared_difference", "math.squared_difference"])
def squared_difference(x: TensorLike, y: TensorLike, name: Name = None) -> Tensor:
    """The square of `x - y`; for complex numbers, of its magnitude.

    >>> print(tf.math.squared_difference([1, 5], 2))
    tf.Tensor([1 9], shape=(2,), dtype=int32)
    """
    return apply(SQUARED_DIFFERENCE, x, y, name=name)


def _pow(xp: ArrayModule, x: Array, y: Array) -> Array:
    if x.dtype.kind == "i" and x.size and (y < 0).any():
        raise Refusal(
            "Integers to negative integer powers are not allowed",
            tr(
                "The result would be a fraction, which an integer dtype cannot hold. Cast to "
                "tf.float32 first."
            ),
        )
    return xp.power(x, y)


def _pow_exponent_gradient(g: Tensor, z: Tensor, x: Tensor, y: Tensor) -> Tensor:
    has_log = logic.not_equal(x, 0) if x.dtype.is_complex else x > 0
    return g * z * elementary.log(selection.where(has_log, x, 1))


POW = binary("Pow", _pow, SIGNED | INEXACT, [lambda g, z, x, y: g * y * x ** (y - 1), _pow_exponent_gradient])


@export("pow", "math.pow")
def pow(x: TensorLike, y: TensorLike, name: Name = None) -> Tensor:
    """Raise to a power, as `x ** y` does.

    >>> print(tf.pow(2, [0, 3, 10]))
    tf.Tensor([   1    8 1024], shape=(3,), dtype=int32)
    """
    return apply(POW, x, y, name=name)


# On a tie the first input wins: it gets the whole gradient, and of 0.0 and -0.0 the result is the first.
MAXIMUM = binary(
    "Maximum",
    larger,
    REALS,
    [lambda g, z, x, y: selection.where(x >= y, g, 0), lambda g, z, x, y: selection.where(~(x >= y), g, 0)],
)


@export("maximum", "math.maximum")
def maximum(x: TensorLike, y: TensorLike, name: Name = None) -> Tensor:
    """The larger of each pair of elements. For the largest within one tensor, use `reduce_max`.

    >>> print(tf.maximum([-2, 5], 0))
    tf.Tensor([0 5], shape=(2,), dtype=int32)
    """
    return apply(MAXIMUM, x, y, name=name)


MINIMUM = binary(
    "Minimum",
    smaller,
    REALS,
    [lambda g, z, x, y: selection.where(x <= y, g, 0), lambda g, z, x, y: selection.where(~(x <= y), g, 0)],
)


@export("minimum", "math.minimum")
def minimum(x: TensorLike, y: TensorLike, name: Name = None) -> Tensor:
    """The smaller of each pair of elements. For the smallest within one tensor, use `reduce_min`.

    >>> print(tf.minimum([-2, 5], 0))
    tf.Tensor([-2  0], shape=(2,), dtype=int32)
    """
    return apply(MINIMUM, x, y, name=name)
