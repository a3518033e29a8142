"""Roots, exponentials, logarithms, trigonometry and polynomials. Outside its domain a function gives NaN."""

from functools import reduce

from tflite_edu.core.dispatch.converting import convert_to_tensor
from tflite_edu.core.dispatch.dispatcher import apply
from tflite_edu.core.exports import export
from tflite_edu.core.graph.scopes import op_scope
from tflite_edu.core.values.dtypes import FLOATS, INEXACT
from tflite_edu.core.values.tensor import Name, Tensor, TensorLike
from tflite_edu.locale import tr
from tflite_edu.ops.array import creation
from tflite_edu.ops.common.elementwise import apply_to_values, binary, scaled, unary

SQRT = unary("Sqrt", "sqrt", INEXACT, lambda g, y, x: scaled(g, 0.5 / y))


@export("sqrt", "math.sqrt")
def sqrt(x: TensorLike, name: Name = None) -> Tensor:
    """The square root.

    >>> print(tf.sqrt([4.0, 2.25, -1.0]))
    tf.Tensor([2.  1.5 nan], shape=(3,), dtype=float32)
    """
    return apply_to_values(SQRT, x, name)


RSQRT = unary("Rsqrt", lambda xp, x: 1 / xp.sqrt(x), INEXACT, lambda g, y, x: scaled(g, -0.5 * y * y * y))


@export("math.rsqrt", v1=["rsqrt", "math.rsqrt"])
def rsqrt(x: TensorLike, name: Name = None) -> Tensor:
    """One divided by the square root.

    >>> print(tf.math.rsqrt([4.0, 0.25]))
    tf.Tensor([0.5 2. ], shape=(2,), dtype=float32)
    """
    return apply(RSQRT, x, name=name)


EXP = unary("Exp", "exp", INEXACT, lambda g, y, x: g * y)


@export("exp", "math.exp")
def exp(x: TensorLike, name: Name = None) -> Tensor:
    """e to the power of each element.

    >>> print(tf.exp([0.0, 1.0]))
    tf.Tensor([1.       2.718282], shape=(2,), dtype=float32)
    """
    return apply(EXP, x, name=name)


EXPM1 = unary("Expm1", "expm1", INEXACT, lambda g, y, x: g * exp(x))


@export("math.expm1", v1=["expm1", "math.expm1"], since="1.6")
def expm1(x: TensorLike, name: Name = None) -> Tensor:
    """`exp(x) - 1`, without the loss of precision that the subtraction brings near zero.

    >>> print(tf.math.expm1([1e-10, 1.0]))
    tf.Tensor([1.0000000e-10 1.7182819e+00], shape=(2,), dtype=float32)
    """
    return apply(EXPM1, x, name=name)


LOG = unary("Log", "log", INEXACT, lambda g, y, x: g / x)


@export("math.log", v1=["log", "math.log"])
def log(x: TensorLike, name: Name = None) -> Tensor:
    """The natural logarithm.

    >>> print(tf.math.log([1.0, 0.0, -1.0]))
    tf.Tensor([  0. -inf  nan], shape=(3,), dtype=float32)
    """
    return apply(LOG, x, name=name)


LOG1P = unary("Log1p", "log1p", INEXACT, lambda g, y, x: g / (x + 1))


@export("math.log1p", v1=["log1p", "math.log1p"])
def log1p(x: TensorLike, name: Name = None) -> Tensor:
    """`log(1 + x)`, without the loss of precision that the addition brings near zero.

    >>> print(tf.math.log1p([1e-10, 1.0]))
    tf.Tensor([1.000000e-10 6.931472e-01], shape=(2,), dtype=float32)
    """
    return apply(LOG1P, x, name=name)


SIN = unary("Sin", "sin", INEXACT, lambda g, y, x: g * cos(x))


@export("sin", "math.sin")
def sin(x: TensorLike, name: Name = None) -> Tensor:
    """The sine of an angle in radians.

    >>> print(tf.sin([0.0, 0.5]))
    tf.Tensor([0.         0.47942555], shape=(2,), dtype=float32)
    """
    return apply(SIN, x, name=name)


COS = unary("Cos", "cos", INEXACT, lambda g, y, x: -g * sin(x))


@export("cos", "math.cos")
def cos(x: TensorLike, name: Name = None) -> Tensor:
    """The cosine of an angle in radians.

    >>> print(tf.cos([0.0, 0.5]))
    tf.Tensor([1.         0.87758255], shape=(2,), dtype=float32)
    """
    return apply(COS, x, name=name)


TAN = unary("Tan", "tan", INEXACT, lambda g, y, x: g * (y * y + 1))


@export("tan", "math.tan")
def tan(x: TensorLike, name: Name = None) -> Tensor:
    """The tangent of an angle in radians.

    >>> print(tf.tan([0.0, 0.5]))
    tf.Tensor([0.        0.5463025], shape=(2,), dtype=float32)
    """
    return apply(TAN, x, name=name)


ASIN = unary("Asin", "arcsin", INEXACT, lambda g, y, x: g / sqrt(1 - x * x))


@export("asin", "math.asin")
def asin(x: TensorLike, name: Name = None) -> Tensor:
    """The angle between -pi/2 and pi/2 that has this sine.

    >>> print(tf.asin([0.0, 1.0, 2.0]))
    tf.Tensor([0.        1.5707964       nan], shape=(3,), dtype=float32)
    """
    return apply(ASIN, x, name=name)


ACOS = unary("Acos", "arccos", INEXACT, lambda g, y, x: -g / sqrt(1 - x * x))


@export("acos", "math.acos")
def acos(x: TensorLike, name: Name = None) -> Tensor:
    """The angle between 0 and pi that has this cosine.

    >>> print(tf.acos([1.0, -1.0]))
    tf.Tensor([0.        3.1415927], shape=(2,), dtype=float32)
    """
    return apply(ACOS, x, name=name)


ATAN = unary("Atan", "arctan", INEXACT, lambda g, y, x: g / (x * x + 1))


@export("atan", "math.atan")
def atan(x: TensorLike, name: Name = None) -> Tensor:
    """The angle between -pi/2 and pi/2 that has this tangent.

    >>> print(tf.atan([0.0, 1.0]))
    tf.Tensor([0.        0.7853982], shape=(2,), dtype=float32)
    """
    return apply(ATAN, x, name=name)


SINH = unary("Sinh", "sinh", INEXACT, lambda g, y, x: g * cosh(x))


@export("sinh", "math.sinh", since="1.6")
def sinh(x: TensorLike, name: Name = None) -> Tensor:
    """The hyperbolic sine.

    >>> print(tf.sinh([0.0, 1.0]))
    tf.Tensor([0.        1.1752012], shape=(2,), dtype=float32)
    """
    return apply(SINH, x, name=name)


COSH = unary("Cosh", "cosh", INEXACT, lambda g, y, x: g * sinh(x))


@export("cosh", "math.cosh", since="1.6")
def cosh(x: TensorLike, name: Name = None) -> Tensor:
    """The hyperbolic cosine.

    >>> print(tf.cosh([0.0, 1.0]))
    tf.Tensor([1.        1.5430807], shape=(2,), dtype=float32)
    """
    return apply(COSH, x, name=name)


TANH = unary("Tanh", "tanh", INEXACT, lambda g, y, x: g * (1 - y * y))


@export("tanh", "math.tanh", "nn.tanh")
def tanh(x: TensorLike, name: Name = None) -> Tensor:
    """The hyperbolic tangent, which squeezes every real number into the range from -1 to 1.

    >>> print(tf.tanh([-20.0, 0.0, 1.0]))
    tf.Tensor([-1.         0.         0.7615942], shape=(3,), dtype=float32)
    """
    return apply_to_values(TANH, x, name)


ASINH = unary("Asinh", "arcsinh", INEXACT, lambda g, y, x: g / cosh(y))


@export("asinh", "math.asinh", since="1.6")
def asinh(x: TensorLike, name: Name = None) -> Tensor:
    """The number that has this hyperbolic sine.

    >>> print(tf.asinh([0.0, 1.0]))
    tf.Tensor([0.        0.8813736], shape=(2,), dtype=float32)
    """
    return apply(ASINH, x, name=name)


ACOSH = unary("Acosh", "arccosh", INEXACT, lambda g, y, x: g / sinh(y))


@export("acosh", "math.acosh", since="1.6")
def acosh(x: TensorLike, name: Name = None) -> Tensor:
    """The number, 0 or more, that has this hyperbolic cosine. Below 1 there is none.

    >>> print(tf.acosh([0.0, 1.0, 2.0]))
    tf.Tensor([     nan 0.       1.316958], shape=(3,), dtype=float32)
    """
    return apply(ACOSH, x, name=name)


ATANH = unary("Atanh", "arctanh", INEXACT, lambda g, y, x: g / (1 - x * x))


@export("atanh", "math.atanh", since="1.6")
def atanh(x: TensorLike, name: Name = None) -> Tensor:
    """The number that has this hyperbolic tangent.

    >>> print(tf.atanh([0.5, 1.0, 2.0]))
    tf.Tensor([0.54930615        inf        nan], shape=(3,), dtype=float32)
    """
    return apply(ATANH, x, name=name)


ATAN2 = binary(
    "Atan2",
    "arctan2",
    FLOATS,
    [lambda g, z, y, x: g * x / (x * x + y * y), lambda g, z, y, x: -g * y / (x * x + y * y)],
)


@export("atan2", "math.atan2", since="1.6")
def atan2(y: TensorLike, x: TensorLike, name: Name = None) -> Tensor:
    """The angle of the point (x, y), between -pi and pi. Note that `y` comes first.

    >>> print(tf.atan2([1.0, 0.0], [0.0, -1.0]))
    tf.Tensor([1.5707964 3.1415927], shape=(2,), dtype=float32)
    """
    return apply(ATAN2, y, x, name=name)


@export(
    "math.polyval",
    since={"math.polyval": "1.8"},
    shape="The coefficients and the points broadcast.",
    data=["x"],
)
def polyval(coeffs: list[TensorLike], x: TensorLike, name: Name = None) -> Tensor:
    """The value of a polynomial. The coefficient of the highest power comes first.

    >>> print(tf.math.polyval([1.0, 0.0, -4.0], [2.0, 3.0]))
    tf.Tensor([0. 5.], shape=(2,), dtype=float32)
    """
    if not isinstance(coeffs, list):
        raise ValueError(
            f"Argument coeffs must be list type. Received type {type(coeffs)}.\n"
            + tr("tf.unstack makes a list of a tensor's rows.")
        )
    with op_scope(name, "polyval", *coeffs, x) as name:
        x = convert_to_tensor(x, name="x")
        if not coeffs:
            return creation.zeros_like(x, name=name)
        return reduce(lambda total, coefficient: coefficient + total * x, map(convert_to_tensor, coeffs))
