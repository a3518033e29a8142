"""The small pieces of a layer: its bias, dropout, embeddings, moments and normalization."""

import re
from numbers import Real

from tflite_edu.core.dispatch.converting import convert_to_tensor
from tflite_edu.core.dispatch.dispatcher import apply
from tflite_edu.core.dispatch.overloads import overloadable
from tflite_edu.core.errors import renamed, unsupported
from tflite_edu.core.exports import export
from tflite_edu.core.graph.scopes import op_scope
from tflite_edu.core.primitives.op import DATA, Op, passed_through
from tflite_edu.core.values import dims
from tflite_edu.core.values.dims import Dims
from tflite_edu.core.values.dtypes import NUMBERS
from tflite_edu.core.values.operators import Operand
from tflite_edu.core.values.shapes import TensorShape
from tflite_edu.core.values.tensor import Name, Tensor, TensorLike
from tflite_edu.locale import tr
from tflite_edu.ops.array import indexing, measuring, ranges, reshaping, selection
from tflite_edu.ops.common import arguments
from tflite_edu.ops.common.gradient_tools import sum_like
from tflite_edu.ops.math import casting, clipping, elementary, reductions, statistics
from tflite_edu.ops.random import distributions


def _biased_shape(value: Dims, bias: Dims) -> Dims:
    """The result has the shape of `value`, whose last size is the length of the bias."""
    (length,) = dims.with_rank(bias, 1, "bias", "Biases must be 1D")
    value = dims.at_least_rank(value, 1, "value")
    why = tr("The shapes are {} and {}.", dims.show(value), dims.show(bias))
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


@export("nn.bias_add")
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
    last = list(range(2, arguments.known_rank(value, "to find its channels")))
    return reshaping.move_last_axis(apply(BIAS_ADD, reshaping.transpose(value, [0, *last, 1]), bias), 1, name)


def _noise_shape(x: Tensor, given: TensorLike) -> TensorLike:
    """If there is an entry for each axis of `x`, then None stands for the size of that axis."""
    shape = measuring.shape(x)
    given = given.as_list() if isinstance(given, TensorShape) else given
    if isinstance(given, list | tuple) and len(given) == x.shape.rank:
        return [shape[axis] if size is None else size for axis, size in enumerate(given)]
    return shape if given is None else given


@export("nn.dropout", v1=[], shape=dims.unchanged)
@overloadable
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
            + tr("It is the share to drop. 1.x's keep_prob was the share to keep.")
        )
    with op_scope(name, "dropout", x, rate) as name:
        x = convert_to_tensor(x, name="x")
        if not x.dtype.is_floating:
            raise ValueError(
                f"`x.dtype` must be a floating point tensor, not {x.dtype!r}.\n" + tr("Use tf.cast.")
            )
        if not isinstance(rate, Operand) and rate == 0:
            distributions.seeds_for(seed)  # Later random ops get the same seeds as with any other rate.
            return x
        kept = x / (1 - rate)
        shape = _noise_shape(x, noise_shape)
        return selection.where(distributions.uniform(shape, dtype=x.dtype, seed=seed) >= rate, kept, 0, name)


@export(v1=["nn.dropout"])
def dropout_v1(
    x: TensorLike,
    keep_prob: TensorLike = None,
    noise_shape: TensorLike = None,
    seed: int | None = None,
    name: Name = None,
    rate: TensorLike = None,
) -> Tensor:
    """1.x's `dropout`, whose second argument is the share to keep, not the share to drop."""
    rate = renamed(rate=rate, keep_prob=None if keep_prob is None else 1 - keep_prob)
    if rate is None:
        raise ValueError("You must provide a rate to dropout.\n" + tr("Or its complement, keep_prob."))
    return dropout(x, rate, noise_shape, seed, name)


@export("nn.embedding_lookup", v1=[], shape="The shape of `ids`, then that of one row of `params`.")
@overloadable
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
                rows, max_norm, ranges.range(measuring.rank(ids), measuring.rank(rows))
            )
        return reshaping.identity(rows, name)


@export(v1=["nn.embedding_lookup"])
def embedding_lookup_v1(
    params: TensorLike,
    ids: TensorLike,
    partition_strategy: str = "mod",
    name: Name = None,
    validate_indices: bool = True,
    max_norm: TensorLike = None,
) -> Tensor:
    """1.x's `embedding_lookup`. With one table, the partition strategy changes nothing."""
    return embedding_lookup(params, ids, max_norm, name)


@export(
    "nn.moments",
    v1=[],
    shape="Two results of one shape. The reduced axes are removed, or with `keepdims` stay with size 1.",
)
def moments(
    x: TensorLike, axes: TensorLike, shift: object = None, keepdims: bool = False, name: Name = None
) -> tuple[Tensor, Tensor]:
    r"""The mean and the variance along some axes. As in TensorFlow, `shift` changes nothing.

    >>> print(*tf.nn.moments(tf.constant([1.0, 3.0]), [0]), sep="\n")
    tf.Tensor(2.0, shape=(), dtype=float32)
    tf.Tensor(1.0, shape=(), dtype=float32)
    """
    with op_scope(name, "moments", x):
        return reductions.reduce_mean(x, axes, keepdims), statistics.reduce_variance(x, axes, keepdims)


@export(v1=["nn.moments"])
def moments_v1(
    x: TensorLike,
    axes: TensorLike,
    shift: TensorLike = None,
    name: Name = None,
    keep_dims: bool | None = None,
    keepdims: bool | None = None,
) -> tuple[Tensor, Tensor]:
    """1.x's `moments`."""
    return moments(x, axes, shift, bool(renamed(keepdims=keepdims, keep_dims=keep_dims)), name)


@export("nn.batch_normalization", shape=dims.broadcast, data=["x", "mean", "variance", "offset", "scale"])
def batch_normalization(
    x: TensorLike,
    mean: TensorLike,
    variance: TensorLike,
    offset: TensorLike,
    scale: TensorLike,
    variance_epsilon: TensorLike,
    name: Name = None,
) -> Tensor:
    """`(x - mean) / sqrt(variance + variance_epsilon) * scale + offset`. `scale` and `offset` may be None.

    >>> x = tf.constant([1.0, 5.0])
    >>> print(tf.nn.batch_normalization(x, *tf.nn.moments(x, [0]), None, None, 0.0))
    tf.Tensor([-1.  1.], shape=(2,), dtype=float32)
    """
    with op_scope(name, "batchnorm", x, mean, variance):
        x = convert_to_tensor(x, name="x")
        factor = elementary.rsqrt(variance + variance_epsilon)
        factor = factor if scale is None else factor * scale
        shift = -mean * factor if offset is None else offset - mean * factor
        return x * casting.cast(factor, x.dtype) + casting.cast(shift, x.dtype)
