"""The gamma, beta, error and zeta functions."""

import math
from functools import partial

from tflite_edu.core.devices import Array, ArrayModule
from tflite_edu.core.dispatch.converting import convert_to_tensor
from tflite_edu.core.dispatch.dispatcher import apply
from tflite_edu.core.exports import export
from tflite_edu.core.graph.scopes import op_scope
from tflite_edu.core.primitives.op import DATA, Op
from tflite_edu.core.values import dims, dtypes
from tflite_edu.core.values.dims import Dims
from tflite_edu.core.values.dtypes import FLOATS, WIDE_FLOATS
from tflite_edu.core.values.tensor import Name, Tensor, TensorLike
from tflite_edu.locale import tr
from tflite_edu.ops.array import creation, selection
from tflite_edu.ops.common.elementwise import apply_to_values, binary, unary
from tflite_edu.ops.common.error_function import error_function
from tflite_edu.ops.common.gradient_tools import sum_like
from tflite_edu.ops.common.scipy_bridge import special
from tflite_edu.ops.common.shape_rules import alike_or_scalars
from tflite_edu.ops.math import elementary, logic, reductions


def _bell(x: Tensor) -> Tensor:
    return elementary.exp(-x * x) * (2 / math.sqrt(math.pi))


ERF = unary("Erf", partial(error_function, "erf"), FLOATS, lambda g, y, x: g * _bell(x))


@export("math.erf", v1=["erf", "math.erf"])
def erf(x: TensorLike, name: Name = None) -> Tensor:
    """The error function: the area under a bell curve from `-x` to `x`.

    >>> print(tf.math.erf([0.0, 1.0]))
    tf.Tensor([0.        0.8427008], shape=(2,), dtype=float32)
    """
    return apply_to_values(ERF, x, name)


ERFC = unary("Erfc", partial(error_function, "erfc"), FLOATS, lambda g, y, x: -g * _bell(x))


@export("math.erfc", v1=["erfc", "math.erfc"])
def erfc(x: TensorLike, name: Name = None) -> Tensor:
    """`1 - erf(x)`, still precise far out in the tail.

    >>> print(tf.math.erfc([0.0, 5.0]))
    tf.Tensor([1.0000000e+00 1.5374598e-12], shape=(2,), dtype=float32)
    """
    return apply(ERFC, x, name=name)


ERFINV = unary(
    "Erfinv",
    lambda xp, x: special(xp, "erfinv", x),
    WIDE_FLOATS,
    lambda g, y, x: g / _bell(y),
    also_admits=dtypes.NARROW_FLOATS,
)


@export("math.erfinv", since="2.21")
def erfinv(x: TensorLike, name: Name = None) -> Tensor:
    """Undo `erf`, for numbers from -1 to 1.

    >>> print(tf.math.erfinv([0.0, 0.5, 1.0]))
    tf.Tensor([0.         0.47693628        inf], shape=(3,), dtype=float32)
    """
    return apply(ERFINV, x, name=name)


def _lgamma(xp: ArrayModule, x: Array) -> Array:
    return xp.where(xp.isinf(x), xp.inf, special(xp, "gammaln", x))


LGAMMA = unary(
    "Lgamma",
    _lgamma,
    FLOATS - {dtypes.bfloat16},
    lambda g, y, x: g * digamma(x),
    also_admits=dtypes.NARROW_FLOATS,
)


@export("math.lgamma", v1=["lgamma", "math.lgamma"])
def lgamma(x: TensorLike, name: Name = None) -> Tensor:
    """The logarithm of the gamma function's magnitude. `lgamma(n + 1)` is that of n factorial.

    >>> print(tf.math.lgamma([1.0, 4.0]))
    tf.Tensor([0.        1.7917595], shape=(2,), dtype=float32)
    """
    return apply(LGAMMA, x, name=name)


def _is_pole(xp: ArrayModule, x: Array) -> Array:
    return (x <= 0) & (x == xp.floor(x))


def _digamma(xp: ArrayModule, x: Array) -> Array:
    return xp.where(_is_pole(xp, x), xp.nan, special(xp, "digamma", x))


DIGAMMA = unary(
    "Digamma",
    _digamma,
    LGAMMA.dtypes,
    lambda g, y, x: g * polygamma(creation.ones([], x.dtype), x),
    also_admits=dtypes.NARROW_FLOATS,
)


@export("math.digamma", v1=["digamma", "math.digamma"])
def digamma(x: TensorLike, name: Name = None) -> Tensor:
    """The derivative of `lgamma`.

    >>> print(tf.math.digamma([1.0, 2.0]))
    tf.Tensor([-0.5772157   0.42278433], shape=(2,), dtype=float32)
    """
    return apply(DIGAMMA, x, name=name)


def _zeta(xp: ArrayModule, x: Array, q: Array) -> Array:
    value = xp.where(_is_pole(xp, q), xp.where(x % 2 == 0, xp.inf, xp.nan), special(xp, "zeta", x, q))
    undefined = (x < 1) | ((q < 0) & (x != xp.floor(x)))
    return xp.where(x == 1, xp.inf, xp.where(undefined, xp.nan, value))


ZETA = binary("Zeta", _zeta, WIDE_FLOATS, [None, lambda g, z, x, q: -g * x * zeta(x + 1, q)])


@export("math.zeta", v1=["zeta", "math.zeta"])
def zeta(x: TensorLike, q: TensorLike, name: Name = None) -> Tensor:
    """The Hurwitz zeta function: the sum of `(q + n) ** -x` for n = 0, 1, 2 and so on.

    >>> print(tf.math.zeta([2.0, 4.0], 1.0))
    tf.Tensor([1.644934  1.0823232], shape=(2,), dtype=float32)
    """
    return apply(ZETA, x, q, name=name)


def _polygamma(xp: ArrayModule, a: Array, x: Array) -> Array:
    factorial = xp.exp(special(xp, "gammaln", a + 1))
    higher = xp.where(a % 2 == 1, factorial, -factorial) * _zeta(xp, a + 1, x)
    return xp.where((a < 0) | (a != xp.floor(a)), xp.nan, xp.where(a == 0, _digamma(xp, x), higher))


POLYGAMMA = binary("Polygamma", _polygamma, WIDE_FLOATS, [None, lambda g, z, a, x: g * polygamma(a + 1, x)])


@export("math.polygamma", v1=["polygamma", "math.polygamma"])
def polygamma(a: TensorLike, x: TensorLike, name: Name = None) -> Tensor:
    """The `a`-th derivative of `digamma`.

    >>> print(tf.math.polygamma(1.0, [1.0, 2.0]))
    tf.Tensor([1.644934   0.64493406], shape=(2,), dtype=float32)
    """
    return apply(POLYGAMMA, a, x, name=name)


def _igamma(xp: ArrayModule, a: Array, x: Array) -> Array:
    return xp.where(x == 0, 0, xp.where((x < 0) | (a <= 0), xp.nan, special(xp, "gammainc", a, x)))


def _igamma_slope_in_a(xp: ArrayModule, a: Array, x: Array) -> Array:
    """It has no closed form. A five-point difference in double precision is good to about ten digits."""
    a = a.astype(xp.float64)
    step = 1e-3 * xp.minimum(a, xp.sqrt(a))
    weights = {-2: 1, -1: -8, 1: 8, 2: -1}
    return sum(weight * _igamma(xp, a + k * step, x) for k, weight in weights.items()) / (12 * step)


def _gamma_density(a: Tensor, x: Tensor) -> Tensor:
    return elementary.exp((a - 1) * elementary.log(x) - x - lgamma(a))


IGAMMA_GRAD_A = binary("IgammaGradA", _igamma_slope_in_a, WIDE_FLOATS, None)
IGAMMA = binary(
    "Igamma",
    _igamma,
    WIDE_FLOATS,
    [lambda g, z, a, x: g * apply(IGAMMA_GRAD_A, a, x), lambda g, z, a, x: g * _gamma_density(a, x)],
    also_admits=dtypes.NARROW_FLOATS,
)


@export("math.igamma", v1=["igamma", "math.igamma"])
def igamma(a: TensorLike, x: TensorLike, name: Name = None) -> Tensor:
    """The share of the gamma function's integral that lies below `x`: a gamma distribution's CDF.

    >>> print(tf.math.igamma(1.0, [0.0, 1.0]))
    tf.Tensor([0.         0.63212055], shape=(2,), dtype=float32)
    """
    return apply(IGAMMA, a, x, name=name)


def _igammac(xp: ArrayModule, a: Array, x: Array) -> Array:
    return xp.where((x < 0) | (a <= 0), xp.nan, special(xp, "gammaincc", a, x))


IGAMMAC = binary(
    "Igammac",
    _igammac,
    WIDE_FLOATS,
    [lambda g, z, a, x: -g * apply(IGAMMA_GRAD_A, a, x), lambda g, z, a, x: -g * _gamma_density(a, x)],
    also_admits=dtypes.NARROW_FLOATS,
)


@export("math.igammac", v1=["igammac", "math.igammac"])
def igammac(a: TensorLike, x: TensorLike, name: Name = None) -> Tensor:
    """`1 - igamma(a, x)`: the share that lies above `x`.

    >>> print(tf.math.igammac(1.0, [0.0, 1.0]))
    tf.Tensor([1.         0.36787945], shape=(2,), dtype=float32)
    """
    return apply(IGAMMAC, a, x, name=name)


@export("math.lbeta", v1=["lbeta", "math.lbeta"], shape="The last axis vanishes.")
def lbeta(x: TensorLike, name: Name = None) -> Tensor:
    """The logarithm of the beta function of the numbers along the last axis.

    >>> print(tf.math.lbeta([[1.0, 1.0], [2.0, 3.0]]))
    tf.Tensor([ 0.        -2.4849067], shape=(2,), dtype=float32)
    """
    with op_scope(name, "lbeta", x):
        x = convert_to_tensor(x, name="x")
        return reductions.reduce_sum(lgamma(x), [-1]) - lgamma(reductions.reduce_sum(x, [-1]))


def _betainc_shape(*shapes: Dims) -> Dims:
    """Each input is a scalar, or has the one shape that the others have. There is no other broadcasting."""
    why = tr(
        "The shapes are {}. Stretch them yourself with tf.broadcast_to.", ", ".join(map(dims.show, shapes))
    )
    return alike_or_scalars(shapes, why, "Shapes of a, b and x are inconsistent")


def _betainc(xp: ArrayModule, a: Array, b: Array, x: Array) -> Array:
    return xp.where((a <= 0) | (b <= 0) | (x < 0) | (x > 1), xp.nan, special(xp, "betainc", a, b, x))


def _betainc_gradient(g: Tensor, y: Tensor, a: Tensor, b: Tensor, x: Tensor) -> Tensor:
    log_x = selection.where(logic.not_equal(a, 1), (a - 1) * elementary.log(x), 0)
    log_rest = selection.where(logic.not_equal(b, 1), (b - 1) * elementary.log1p(-x), 0)
    return sum_like(g * elementary.exp(log_x + log_rest - lgamma(a) - lgamma(b) + lgamma(a + b)), x)


BETAINC = Op(
    "Betainc",
    _betainc,
    {"a": DATA, "b": DATA, "x": DATA},
    WIDE_FLOATS,
    _betainc_shape,
    gradient=[None, None, _betainc_gradient],
)


@export("math.betainc", v1=["betainc", "math.betainc"])
def betainc(a: TensorLike, b: TensorLike, x: TensorLike, name: Name = None) -> Tensor:
    """The share of the beta function's integral that lies below `x`: a beta distribution's CDF.

    >>> print(tf.math.betainc(2.0, 2.0, [0.0, 0.25, 0.5]))
    tf.Tensor([0.      0.15625 0.5    ], shape=(3,), dtype=float32)
    """
    return apply(BETAINC, a, b, x, name=name)
