"""The functions that give a neural network its bends, and the small layers around them."""

import re
from numbers import Real
from typing import Any

from tflite_edu.core import dims, dtypes
from tflite_edu.core.dims import Dims
from tflite_edu.core.dispatch import apply, convert_to_tensor
from tflite_edu.core.dtypes import FLOATS, INEXACT, NUMBERS, REALS
from tflite_edu.core.errors import unsupported
from tflite_edu.core.op import DATA, Op, passed_through
from tflite_edu.core.operators import Operand
from tflite_edu.core.scopes import op_scope
from tflite_edu.core.tensor import Array, Name, Tensor, TensorLike
from tflite_edu.ops import (
    casting,
    clipping,
    elementary,
    indexing,
    logic,
    random,
    ranges,
    reductions,
    reshaping,
)
from tflite_edu.ops.elementwise import unary
from tflite_edu.ops.gradient_tools import sum_like


def _sigmoid(xp: Any, x: Array) -> Array:
    return 1 / (1 + xp.exp(-x))


SIGMOID = unary("Sigmoid", _sigmoid, INEXACT, lambda g, y, x: g * y * (1 - y))


def sigmoid(x: TensorLike, name: Name = None) -> Tensor:
    """`1 / (1 + exp(-x))`, which squeezes every real number into the range from 0 to 1.

    >>> print(tf.sigmoid([-100.0, 0.0, 1.0]))
    tf.Tensor([0.        0.5       0.7310586], shape=(3,), dtype=float32)
    """
    return apply(SIGMOID, x, name=name)


RELU = unary("Relu", lambda xp, x: xp.maximum(x, 0), REALS, lambda g, y, x: logic.where(x > 0, g, 0))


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
    lambda g, y, x: logic.where((x > 0) & (x < 6), g, 0),
)


def relu6(features: TensorLike, name: Name = None) -> Tensor:
    """Clip to the range from 0 to 6.

    >>> print(tf.nn.relu6([-2.0, 3.0, 9.0]))
    tf.Tensor([0. 3. 6.], shape=(3,), dtype=float32)
    """
    return apply(RELU6, features, name=name)


ELU = unary(
    "Elu",
    lambda xp, x: xp.where(x < 0, xp.expm1(x), x),
    FLOATS,
    lambda g, y, x: logic.where(y < 0, g * (y + 1), g),
)


def elu(features: TensorLike, name: Name = None) -> Tensor:
    """`exp(x) - 1` for negative elements; the others stay.

    >>> print(tf.nn.elu([-1.0, 3.0]))
    tf.Tensor([-0.63212055  3.        ], shape=(2,), dtype=float32)
    """
    return apply(ELU, features, name=name)


def selu(features: TensorLike, name: Name = None) -> Tensor:
    """`elu`, scaled so that inputs of mean 0 and variance 1 give outputs of the same.

    >>> print(tf.nn.selu([-1.0, 1.0]))
    tf.Tensor([-1.1113307  1.050701 ], shape=(2,), dtype=float32)
    """
    with op_scope(name, "Selu", features) as name:
        y = elu(features)
        return logic.where(y < 0, y * 1.7580993408473768, y * 1.0507009873554805, name)


SOFTPLUS = unary("Softplus", lambda xp, x: xp.logaddexp(x, 0), FLOATS, lambda g, y, x: g * sigmoid(x))


def softplus(features: TensorLike, name: Name = None) -> Tensor:
    """`log(1 + exp(x))`, a smooth `relu`.

    >>> print(tf.math.softplus([0.0, 1000.0]))
    tf.Tensor([6.931472e-01 1.000000e+03], shape=(2,), dtype=float32)
    """
    return apply(SOFTPLUS, features, name=name)


SOFTSIGN = unary("Softsign", lambda xp, x: x / (1 + xp.abs(x)), FLOATS, lambda g, y, x: g / (1 + abs(x)) ** 2)


def softsign(features: TensorLike, name: Name = None) -> Tensor:
    """`x / (1 + abs(x))`, a gentler `tanh`.

    >>> print(tf.nn.softsign([-1.0, 3.0]))
    tf.Tensor([-0.5   0.75], shape=(2,), dtype=float32)
    """
    return apply(SOFTSIGN, features, name=name)


def leaky_relu(features: TensorLike, alpha: TensorLike = 0.2, name: Name = None) -> Tensor:
    """Scale the negative elements by `alpha`. Integers become float32.

    >>> print(tf.nn.leaky_relu([-10.0, 3.0]))
    tf.Tensor([-2.  3.], shape=(2,), dtype=float32)
    """
    with op_scope(name, "LeakyRelu", features, alpha) as name:
        x = convert_to_tensor(features, name="features")
        x = casting.cast(x, dtypes.float32) if x.dtype.is_integer else x
        return logic.where(x > 0, x, x * alpha, name)


def _shifted(x: Array, axis: int) -> Array:
    """Taking off the largest changes no softmax, and keeps exp from overflowing."""
    return x - x.max(axis=axis, keepdims=True) if x.size else x


def _softmax(xp: Any, x: Array, axis: int) -> Array:
    weights = xp.exp(_shifted(x, axis))
    return weights / weights.sum(axis=axis, keepdims=True)


def _log_softmax(xp: Any, x: Array, axis: int) -> Array:
    x = _shifted(x, axis)
    return x - xp.log(xp.exp(x).sum(axis=axis, keepdims=True))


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
LOG_SOFTMAX = Op(
    "LogSoftmax",
    _log_softmax,
    {"logits": DATA},
    FLOATS,
    _logits_shape,
    gradient=[lambda g, y, x, axis: g - reductions.reduce_sum(g, axis, keepdims=True) * elementary.exp(y)],
)


def softmax(logits: TensorLike, axis: int | None = None, name: Name = None) -> Tensor:
    """Turn scores into probabilities that add up to 1 along an axis, by default the last.

    >>> print(tf.nn.softmax([0.0, 0.0, 1.0]))
    tf.Tensor([0.21194156 0.21194156 0.5761169 ], shape=(3,), dtype=float32)
    """
    return apply(SOFTMAX, logits, name=name, axis=-1 if axis is None else reshaping.as_int(axis))


def log_softmax(logits: TensorLike, axis: int | None = None, name: Name = None) -> Tensor:
    """The logarithm of `softmax`, still finite where the probability would round to 0.

    >>> print(tf.nn.log_softmax([0.0, 1000.0]))
    tf.Tensor([-1000.     0.], shape=(2,), dtype=float32)
    """
    return apply(LOG_SOFTMAX, logits, name=name, axis=-1 if axis is None else reshaping.as_int(axis))


def _biased_shape(value: Dims, bias: Dims) -> Dims:
    """The result has the shape of `value`, whose last size is the length of the bias."""
    (length,) = dims.with_rank(bias, 1, "bias", "Biases must be 1D")
    value = dims.at_least_rank(value, 1, "value")
    why = f"The shapes are {dims.show(value)} and {dims.show(bias)}."
    phrase = "Must provide as many biases as the last dimension of the input tensor"
    return value and (*value[:-1], dims.same_size(value[-1], length, why, phrase))


BIAS_ADD = Op(
    "BiasAdd",
    lambda xp, value, bias: value + bias,
    {"value": DATA, "bias": DATA},
    NUMBERS,
    _biased_shape,
    gradient=[passed_through, lambda g, y, value, bias: sum_like(g, bias)],
)


def bias_add(
    value: TensorLike, bias: TensorLike, data_format: str | None = None, name: Name = None
) -> Tensor:
    """Add a vector along the last axis, or with a format such as "NCHW", along the second.

    >>> print(tf.nn.bias_add([[1, 2], [3, 4]], [10, 20]))
    tf.Tensor(
    [[11 22]
     [13 24]], shape=(2, 2), dtype=int32)
    """
    if data_format is None or re.fullmatch("N.*C", str(data_format)):
        return apply(BIAS_ADD, value, bias, name=name)
    if not str(data_format).startswith("NC"):
        raise ValueError(f"`data_format` must be of the form `N...C` or `NC...`. Received: {data_format}")
    value = convert_to_tensor(value)
    last = list(range(2, reshaping.known_rank(value, "to find its channels")))
    return reshaping.move_last_axis(apply(BIAS_ADD, reshaping.transpose(value, [0, *last, 1]), bias), 1, name)


def dropout(
    x: TensorLike,
    rate: TensorLike,
    noise_shape: TensorLike = None,
    seed: int | None = None,
    name: Name = None,
) -> Tensor:
    """Zero each element with probability `rate`, and scale the rest up so that the expected sum stays.

    >>> tf.random.set_seed(1)
    >>> print(tf.nn.dropout(tf.ones([6]), rate=0.5))
    tf.Tensor([0. 2. 2. 0. 0. 2.], shape=(6,), dtype=float32)
    """
    if not isinstance(rate, Operand) and not (isinstance(rate, Real) and 0 <= float(rate) < 1):
        raise ValueError(
            f"`rate` must be a scalar tensor or a float in the range [0, 1). Received: rate={rate}\n"
            "It is the share to drop. 1.x's keep_prob was the share to keep."
        )
    with op_scope(name, "dropout", x, rate) as name:
        x = convert_to_tensor(x, name="x")
        if not x.dtype.is_floating:
            raise ValueError(f"`x.dtype` must be a floating point tensor, not {x.dtype!r}.\nUse tf.cast.")
        if not isinstance(rate, Operand) and rate == 0:
            return x
        kept = x / (1 - rate)
        shape: Any = reshaping.shape(x)
        if noise_shape is not None:
            listed = isinstance(noise_shape, list | tuple)
            shape = (
                [shape[i] if n is None else n for i, n in enumerate(noise_shape)] if listed else noise_shape
            )
        return logic.where(random.uniform(shape, dtype=x.dtype, seed=seed) >= rate, kept, 0, name)


def embedding_lookup(
    params: TensorLike, ids: TensorLike, max_norm: TensorLike = None, name: Name = None
) -> Tensor:
    """Pick rows of a table by id, and shorten any that is longer than `max_norm`.

    >>> print(tf.nn.embedding_lookup(tf.constant([[1.0, 2.0], [3.0, 4.0]]), [1, 1, 0]))
    tf.Tensor(
    [[3. 4.]
     [3. 4.]
     [1. 2.]], shape=(3, 2), dtype=float32)
    """
    if isinstance(params, list | tuple):
        unsupported("tf.nn.embedding_lookup (as a list of several shards)", params=len(params) != 1)
        params = params[0]
    with op_scope(name, "embedding_lookup", params, ids) as name:
        ids = convert_to_tensor(ids, name="ids")
        rows = indexing.gather(params, ids)
        if max_norm is not None:
            rows = clipping.clip_by_norm(
                rows, max_norm, ranges.range(reshaping.rank(ids), reshaping.rank(rows))
            )
        return reshaping.identity(rows, name)


def moments(
    x: TensorLike, axes: Any, shift: Any = None, keepdims: bool = False, name: Name = None
) -> tuple[Tensor, Tensor]:
    r"""The mean and the variance along some axes. As in TensorFlow, `shift` changes nothing.

    >>> print(*tf.nn.moments(tf.constant([1.0, 3.0]), [0]), sep="\n")
    tf.Tensor(2.0, shape=(), dtype=float32)
    tf.Tensor(1.0, shape=(), dtype=float32)
    """
    with op_scope(name, "moments", x):
        return reductions.reduce_mean(x, axes, keepdims), reductions.reduce_variance(x, axes, keepdims)
