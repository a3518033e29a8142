"""The functions that make a neural network nonlinear."""

import math

import numpy as np

from tflite_edu.core.devices import Array, ArrayModule
from tflite_edu.core.dispatch.converting import convert_to_tensor
from tflite_edu.core.dispatch.dispatcher import apply
from tflite_edu.core.dispatch.overloads import overloadable
from tflite_edu.core.errors import renamed
from tflite_edu.core.exports import export
from tflite_edu.core.graph.scopes import op_scope
from tflite_edu.core.primitives.op import DATA, Op
from tflite_edu.core.values import dims, dtypes
from tflite_edu.core.values.dims import Dims
from tflite_edu.core.values.dtypes import FLOATS, INEXACT, REALS
from tflite_edu.core.values.tensor import Name, Tensor, TensorLike
from tflite_edu.locale import tr
from tflite_edu.ops.array import selection
from tflite_edu.ops.common import arguments
from tflite_edu.ops.common.choosing import larger, select
from tflite_edu.ops.common.elementwise import unary
from tflite_edu.ops.common.methods import is_large
from tflite_edu.ops.common.reducing import reduced
from tflite_edu.ops.math import arithmetic, casting, elementary, reductions, special


def _sigmoid(xp: ArrayModule, x: Array) -> Array:
    return 1 / (1 + xp.exp(-x))


SIGMOID = unary("Sigmoid", _sigmoid, INEXACT, lambda g, y, x: g * y * (1 - y))


@export("sigmoid", "math.sigmoid", "nn.sigmoid")
def sigmoid(x: TensorLike, name: Name = None) -> Tensor:
    """`1 / (1 + exp(-x))`, which squeezes every real number into the range from 0 to 1.

    >>> print(tf.sigmoid([-100.0, 0.0, 1.0]))
    tf.Tensor([0.        0.5       0.7310586], shape=(3,), dtype=float32)
    """
    return apply(SIGMOID, x, name=name)


def _relu(xp: ArrayModule, x: Array) -> Array:
    return larger(xp, x, xp.zeros((), x.dtype))


RELU = unary("Relu", _relu, REALS, lambda g, y, x: selection.where(x > 0, g, 0))


@export("nn.relu")
def relu(features: TensorLike, name: Name = None) -> Tensor:
    """Zero in place of every negative element.

    >>> print(tf.nn.relu([-2.0, 3.0]))
    tf.Tensor([0. 3.], shape=(2,), dtype=float32)
    """
    return apply(RELU, features, name=name)


RELU6 = unary(
    "Relu6",
    lambda xp, x: xp.minimum(xp.maximum(x, 0), 6),
    REALS,
    lambda g, y, x: selection.where((x > 0) & (x < 6), g, 0),
)


@export("nn.relu6")
def relu6(features: TensorLike, name: Name = None) -> Tensor:
    """Clip to the range from 0 to 6.

    >>> print(tf.nn.relu6([-2.0, 3.0, 9.0]))
    tf.Tensor([0. 3. 6.], shape=(3,), dtype=float32)
    """
    return apply(RELU6, features, name=name)


ELU = unary(
    "Elu",
    lambda xp, x: select(xp, x < 0, xp.expm1(x), x),
    FLOATS,
    lambda g, y, x: selection.where(y < 0, g * (y + 1), g),
)


@export("nn.elu")
def elu(features: TensorLike, name: Name = None) -> Tensor:
    """`exp(x) - 1` for negative elements; the others stay.

    >>> print(tf.nn.elu([-1.0, 3.0]))
    tf.Tensor([-0.63212055  3.        ], shape=(2,), dtype=float32)
    """
    return apply(ELU, features, name=name)


@export("nn.selu", since="1.6", shape=dims.unchanged)
@overloadable
def selu(features: TensorLike, name: Name = None) -> Tensor:
    """`elu`, scaled so that inputs of mean 0 and variance 1 give outputs of the same.

    >>> print(tf.nn.selu([-1.0, 1.0]))
    tf.Tensor([-1.1113307  1.050701 ], shape=(2,), dtype=float32)
    """
    with op_scope(name, "Selu", features) as name:
        y = elu(features)
        return selection.where(y < 0, y * 1.7580993408473768, y * 1.0507009873554805, name)


def _softplus(xp: ArrayModule, x: Array) -> Array:
    """`logaddexp` takes the same steps, but for one element at a time."""
    return _relu(xp, x) + xp.log1p(xp.exp(-xp.abs(x))) if is_large(xp, x) else xp.logaddexp(x, 0)


SOFTPLUS = unary("Softplus", _softplus, FLOATS, lambda g, y, x: g * sigmoid(x))


@export("math.softplus", "nn.softplus")
def softplus(features: TensorLike, name: Name = None) -> Tensor:
    """`log(1 + exp(x))`, a smooth `relu`.

    >>> print(tf.math.softplus([0.0, 1000.0]))
    tf.Tensor([6.931472e-01 1.000000e+03], shape=(2,), dtype=float32)
    """
    return apply(SOFTPLUS, features, name=name)


@export("math.log_sigmoid", v1=["log_sigmoid", "math.log_sigmoid"], since="1.6", shape=dims.unchanged)
def log_sigmoid(x: TensorLike, name: Name = None) -> Tensor:
    """`log(sigmoid(x))`, still finite where the sigmoid itself rounds to 0.

    >>> print(tf.math.log_sigmoid([0.0, -1000.0]))
    tf.Tensor([-6.931472e-01 -1.000000e+03], shape=(2,), dtype=float32)
    """
    with op_scope(name, "LogSigmoid", x) as name:
        return arithmetic.negative(softplus(arithmetic.negative(x)), name)


SOFTSIGN = unary("Softsign", lambda xp, x: x / (1 + xp.abs(x)), FLOATS, lambda g, y, x: g / (1 + abs(x)) ** 2)


@export("nn.softsign", "math.softsign")
def softsign(features: TensorLike, name: Name = None) -> Tensor:
    """`x / (1 + abs(x))`, a gentler `tanh`.

    >>> print(tf.nn.softsign([-1.0, 3.0]))
    tf.Tensor([-0.5   0.75], shape=(2,), dtype=float32)
    """
    return apply(SOFTSIGN, features, name=name)


@export("nn.leaky_relu", since="1.6", shape=dims.unchanged)
@overloadable
def leaky_relu(features: TensorLike, alpha: TensorLike = 0.2, name: Name = None) -> Tensor:
    """Scale the negative elements by `alpha`. Integers become float32.

    >>> print(tf.nn.leaky_relu([-10.0, 3.0]))
    tf.Tensor([-2.  3.], shape=(2,), dtype=float32)
    """
    with op_scope(name, "LeakyRelu", features, alpha) as name:
        x = convert_to_tensor(features, name="features")
        x = casting.cast(x, dtypes.float32) if x.dtype.is_integer else x
        if isinstance(alpha, float):
            alpha = float(np.float32(alpha))  # TensorFlow's op keeps it in 32 bits, also for float64.
        return selection.where(x > 0, x, x * alpha, name)


@export("nn.gelu", v1=[], shape=dims.unchanged)
def gelu(features: TensorLike, approximate: bool = False, name: Name = None) -> Tensor:
    """A smooth `relu`: `x` times the chance that a standard normal number is below `x`.

    >>> print(tf.nn.gelu([-1.0, 0.0, 10.0]).numpy().round(3))
    [-0.159  0.    10.   ]
    """
    with op_scope(name, "Gelu", features):
        x = convert_to_tensor(features, name="features")
        if not x.dtype.is_floating:
            raise ValueError(
                f"`features.dtype` must be a floating point tensor, not {x.dtype!r}.\n" + tr("Use tf.cast.")
            )
        if approximate:
            return x / 2 * (1 + elementary.tanh(math.sqrt(2 / math.pi) * (x + 0.044715 * x * x * x)))
        return x / 2 * special.erfc(-x / math.sqrt(2))


@export("nn.silu", "nn.swish", v1=[], shape=dims.unchanged)
def silu(features: TensorLike, beta: TensorLike = 1.0) -> Tensor:
    """A smooth `relu`: `x * sigmoid(beta * x)`.

    >>> print(tf.nn.silu([-1.0, 0.0, 10.0]).numpy().round(3))
    [-0.269  0.    10.   ]
    """
    x = convert_to_tensor(features, name="features")
    return x * sigmoid(casting.cast(beta, x.dtype) * x)


@export(v1=["nn.swish"], since="1.6")
def silu_v1(features: TensorLike) -> Tensor:
    """1.x's `swish`."""
    return silu(features)


def _shifted(xp: ArrayModule, x: Array, axis: int) -> Array:
    """Taking off the largest changes no softmax, and keeps exp from overflowing."""
    return x - reduced("max", xp, x, [axis], keepdims=True) if x.size else x


def _softmax(xp: ArrayModule, x: Array, axis: int) -> Array:
    weights = xp.exp(_shifted(xp, x, axis))
    weights /= reduced("sum", xp, weights, [axis], keepdims=True)
    return weights


def _logits_shape(x: Dims, axis: int) -> Dims:
    """The result has the shape of the input."""
    if dims.at_least_rank(x, 1, "logits", "logits must have >= 1 dimension"):
        dims.axis_of(axis, len(x or ()))
    return x


SOFTMAX = Op(
    "Softmax",
    _softmax,
    {"logits": DATA},
    FLOATS,
    _logits_shape,
    gradient=[lambda g, y, x, axis: (g - reductions.reduce_sum(g * y, axis, keepdims=True)) * y],
)


@export("math.softmax", "nn.softmax", v1=[])
@overloadable
def softmax(logits: TensorLike, axis: int | None = None, name: Name = None) -> Tensor:
    """Turn scores into probabilities that add up to 1 along an axis, by default the last.

    >>> print(tf.nn.softmax([0.0, 0.0, 1.0]))
    tf.Tensor([0.21194156 0.21194156 0.5761169 ], shape=(3,), dtype=float32)
    """
    return apply(SOFTMAX, logits, name=name, axis=-1 if axis is None else arguments.as_int(axis))


@export(v1=["math.softmax", "nn.softmax"])
def softmax_v1(
    logits: TensorLike, axis: TensorLike = None, name: Name = None, dim: TensorLike = None
) -> Tensor:
    """1.x's `softmax`."""
    return softmax(logits, renamed(axis=axis, dim=dim), name)


def _log_softmax(xp: ArrayModule, x: Array, axis: int) -> Array:
    x = _shifted(xp, x, axis)
    return x - xp.log(reduced("sum", xp, xp.exp(x), [axis], keepdims=True))


LOG_SOFTMAX = Op(
    "LogSoftmax",
    _log_softmax,
    {"logits": DATA},
    FLOATS,
    _logits_shape,
    gradient=[lambda g, y, x, axis: g - reductions.reduce_sum(g, axis, keepdims=True) * elementary.exp(y)],
)


@export("math.log_softmax", "nn.log_softmax", v1=[])
def log_softmax(logits: TensorLike, axis: int | None = None, name: Name = None) -> Tensor:
    """The logarithm of `softmax`, still finite where the probability would round to 0.

    >>> print(tf.nn.log_softmax([0.0, 1000.0]))
    tf.Tensor([-1000.     0.], shape=(2,), dtype=float32)
    """
    return apply(LOG_SOFTMAX, logits, name=name, axis=-1 if axis is None else arguments.as_int(axis))


@export(v1=["math.log_softmax", "nn.log_softmax"])
def log_softmax_v1(
    logits: TensorLike, axis: TensorLike = None, name: Name = None, dim: TensorLike = None
) -> Tensor:
    """1.x's `log_softmax`."""
    return log_softmax(logits, renamed(axis=axis, dim=dim), name)
