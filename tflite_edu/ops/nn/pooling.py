"""Pooling: the largest or the mean of the pixels under a window, for each channel on its own."""

import math
from collections.abc import Iterator
from functools import reduce
from itertools import repeat
from typing import Any

import numpy as np

from tflite_edu.core.devices import Array, ArrayModule
from tflite_edu.core.dispatch.converting import convert_to_tensor
from tflite_edu.core.dispatch.dispatcher import apply
from tflite_edu.core.errors import Refusal, renamed, unsupported
from tflite_edu.core.exports import export
from tflite_edu.core.graph.scopes import op_scope
from tflite_edu.core.primitives.op import DATA, Op
from tflite_edu.core.values import dims
from tflite_edu.core.values.dims import Dims
from tflite_edu.core.values.dtypes import FLOATS, REALS, uint32, uint64
from tflite_edu.core.values.tensor import Name, Tensor, TensorLike
from tflite_edu.locale import tr
from tflite_edu.ops.common.choosing import select
from tflite_edu.ops.nn.windows import DataFormat, Padding, Sizes, Window, as_images, check_fits, packed


def _pooled_shape(input: Dims, *_others: Dims, **attrs: Any) -> Dims:
    """The batch, then the number of positions of the window along each axis, then the channels."""
    images = as_images(input, "tensor_in must be 4-dimensional")
    return Window(**attrs).result_shape(images, images[-1])


def _lowest(x: Array) -> Any:
    return np.finfo(x.dtype).min if x.dtype.kind == "f" else np.iinfo(x.dtype).min


def _largest(xp: ArrayModule, x: Array, **attrs: Any) -> Array:
    window = Window(**attrs)
    for size, margins in zip(window.ksize, () if isinstance(window.padding, str) else window.padding):
        if max(margins) >= size:
            why = tr("Or else the window could stand where there is no pixel.")
            raise Refusal(f"Padding {max(margins)} needs to be smaller than the window size {size}", why)
    places = (packed(xp, pixels) for pixels in window.pixels(xp, x, _lowest(x)))
    return reduce(xp.fmax, places, _lowest(x))  # As in TensorFlow, NaN never wins.


def _winners(xp: ArrayModule, x: Array, largest: Array, window: Window) -> Iterator[Array]:
    """For each place in the window, where its pixel is the maximum. Of equal ones the first counts."""
    is_undecided = xp.ones(largest.shape, bool)
    for pixels in window.pixels(xp, x, _lowest(x)):
        wins = (packed(xp, pixels) == largest) & is_undecided
        is_undecided = is_undecided ^ wins
        yield wins


def _to_winners(xp: ArrayModule, x: Array, largest: Array, g: Array, **attrs: Any) -> Array:
    window, zero = Window(**attrs), xp.zeros((), g.dtype)
    return window.add_back(xp, (select(xp, wins, g, zero) for wins in _winners(xp, x, largest, window)), x)


def _from_winners(xp: ArrayModule, x: Array, largest: Array, h: Array, **attrs: Any) -> Array:
    window, zero = Window(**attrs), xp.zeros((), h.dtype)
    places = zip(_winners(xp, x, largest, window), window.pixels(xp, h))
    return sum(select(xp, wins, pixels, zero) for wins, pixels in places)


MAX_POOL = Op(
    "MaxPool",
    _largest,
    {"input": DATA},
    REALS - {uint32, uint64},
    _pooled_shape,
    gradient=[lambda g, y, x, **attrs: apply(MAX_POOL_GRAD, x, y, g, **attrs)],
)
# One puts values at the winners' places and the other takes them from there, so each is the other's gradient.
MAX_POOL_GRAD: Op = Op(
    "MaxPoolGrad",
    _to_winners,
    {"input": DATA, "output": DATA, "grad": DATA},
    FLOATS,
    dims.unchanged,
    gradient=[None, None, lambda h, z, x, y, g, **attrs: apply(MAX_POOL_GRAD_GRAD, x, y, h, **attrs)],
)
MAX_POOL_GRAD_GRAD: Op = Op(
    "MaxPoolGradGrad",
    _from_winners,
    MAX_POOL_GRAD.inputs,
    FLOATS,
    _pooled_shape,
    gradient=[None, None, lambda g, z, x, y, h, **attrs: apply(MAX_POOL_GRAD, x, y, g, **attrs)],
)


def _counts(xp: ArrayModule, x: Array, window: Window) -> Array:
    """How many real pixels are under each position of the window. Padding does not count."""
    return sum(window.pixels(xp, xp.full((*x.shape[1:3], 1), 1, x.dtype)))


def _mean(xp: ArrayModule, x: Array, **attrs: Any) -> Array:
    window = Window(**attrs)
    return sum(window.pixels(xp, x)) / _counts(xp, x, window)


def _share_out(xp: ArrayModule, x: Array, g: Array, **attrs: Any) -> Array:
    window = Window(**attrs)
    return window.add_back(xp, repeat(g / _counts(xp, x, window), math.prod(window.ksize)), x)


AVG_POOL: Op = Op(
    "AvgPool",
    _mean,
    {"value": DATA},
    FLOATS,
    _pooled_shape,
    gradient=[lambda g, y, x, **attrs: apply(AVG_POOL_GRAD, x, g, **attrs)],
)
AVG_POOL_GRAD: Op = Op(
    "AvgPoolGrad",
    _share_out,
    {"value": DATA, "grad": DATA},
    FLOATS,
    dims.unchanged,
    gradient=[None, lambda h, y, x, g, **attrs: apply(AVG_POOL, h, **attrs)],
)


def _pool(
    op: Op, axes: DataFormat, input: Any, ksize: Sizes, strides: Sizes, padding: Padding, name: Name
) -> Any:
    attrs: dict[str, Any] = {
        "ksize": axes.sizes(ksize, "ksize"),
        "strides": axes.sizes(strides, "strides"),
        "padding": axes.padding(padding, may_be_a_list=op is MAX_POOL),
    }

    def pool(images: Tensor) -> Tensor:
        check_fits(Window(**attrs), images)
        return apply(op, images, name=name, **attrs)

    with op_scope(name, op.type + ("1d" if axes.rank == 1 else ""), input) as name:
        return axes.run(pool, convert_to_tensor(input))


def _format_of(input: TensorLike, data_format: str | None) -> DataFormat:
    shape = convert_to_tensor(input).shape
    rank = len(data_format or "") if shape.rank is None else shape.rank
    unsupported("pooling (of volumes, which have rank 5)", input=rank == 5)
    if rank not in (3, 4):
        raise ValueError(
            f"`input.shape.rank` must be 3, 4 or 5. Received: input.shape={shape}\n"
            + tr("Images are [batch, rows, columns, channels], and sequences are [batch, steps, channels].")
        )
    return DataFormat(rank - 2, data_format)


@export("nn.max_pool2d", since="1.15", shape=_pooled_shape)
def max_pool2d(
    input: TensorLike,
    ksize: Sizes,
    strides: Sizes,
    padding: Padding,
    data_format: str = "NHWC",
    name: Name = None,
) -> Tensor:
    """The largest pixel under each position of a window. `input` is [batch, rows, columns, channels].

    >>> image = tf.reshape(tf.range(16.0), [1, 4, 4, 1])
    >>> print(tf.nn.max_pool2d(image, 2, 2, "VALID")[0, :, :, 0])
    tf.Tensor(
    [[ 5.  7.]
     [13. 15.]], shape=(2, 2), dtype=float32)
    """
    return _pool(MAX_POOL, DataFormat(2, data_format), input, ksize, strides, padding, name)


@export("nn.max_pool1d", since="1.15", shape=_pooled_shape)
def max_pool1d(
    input: TensorLike,
    ksize: Sizes,
    strides: Sizes,
    padding: Padding,
    data_format: str = "NWC",
    name: Name = None,
) -> Tensor:
    """`max_pool2d` for sequences: `input` is [batch, steps, channels].

    >>> print(tf.nn.max_pool1d(tf.reshape([1.0, 5.0, 3.0, 2.0], [1, 4, 1]), 2, 2, "VALID")[0, :, 0])
    tf.Tensor([5. 3.], shape=(2,), dtype=float32)
    """
    return _pool(MAX_POOL, DataFormat(1, data_format), input, ksize, strides, padding, name)


@export("nn.max_pool", v1=["nn.max_pool_v2"], since="1.15", shape=_pooled_shape)
def max_pool(
    input: TensorLike,
    ksize: Sizes,
    strides: Sizes,
    padding: Padding,
    data_format: str | None = None,
    name: Name = None,
) -> Tensor:
    """`max_pool1d` or `max_pool2d`, as the rank says. So one image with no batch axis is taken for sequences.

    >>> print(tf.nn.max_pool(tf.ones([1, 6, 6, 3]), 2, 2, "VALID").shape)
    (1, 3, 3, 3)
    """
    return _pool(MAX_POOL, _format_of(input, data_format), input, ksize, strides, padding, name)


@export(v1=["nn.max_pool"])
def max_pool_v1(
    value: TensorLike,
    ksize: Sizes,
    strides: Sizes,
    padding: Padding,
    data_format: str = "NHWC",
    name: Name = None,
    input: TensorLike = None,
) -> Tensor:
    """1.x's `max_pool`, which takes only images."""
    return max_pool2d(renamed(input=input, value=value), ksize, strides, padding, data_format, name)


@export("nn.avg_pool2d", v1=[], shape=_pooled_shape)
def avg_pool2d(
    input: TensorLike,
    ksize: Sizes,
    strides: Sizes,
    padding: str,
    data_format: str = "NHWC",
    name: Name = None,
) -> Tensor:
    """The mean of the pixels under each position of a window. Padding does not count as pixels.

    >>> image = tf.reshape(tf.range(9.0), [1, 3, 3, 1])
    >>> print(tf.nn.avg_pool2d(image, 2, 2, "SAME")[0, :, :, 0])
    tf.Tensor(
    [[2.  3.5]
     [6.5 8. ]], shape=(2, 2), dtype=float32)
    """
    return _pool(AVG_POOL, DataFormat(2, data_format), input, ksize, strides, padding, name)


@export("nn.avg_pool1d", since="1.15", shape=_pooled_shape)
def avg_pool1d(
    input: TensorLike, ksize: Sizes, strides: Sizes, padding: str, data_format: str = "NWC", name: Name = None
) -> Tensor:
    """`avg_pool2d` for sequences: `input` is [batch, steps, channels].

    >>> print(tf.nn.avg_pool1d(tf.reshape([1.0, 5.0, 3.0, 2.0], [1, 4, 1]), 2, 1, "VALID")[0, :, 0])
    tf.Tensor([3.  4.  2.5], shape=(3,), dtype=float32)
    """
    return _pool(AVG_POOL, DataFormat(1, data_format), input, ksize, strides, padding, name)


@export("nn.avg_pool", v1=["nn.avg_pool_v2"], since="1.15", shape=_pooled_shape)
def avg_pool(
    input: TensorLike,
    ksize: Sizes,
    strides: Sizes,
    padding: str,
    data_format: str | None = None,
    name: Name = None,
) -> Tensor:
    """`avg_pool1d` or `avg_pool2d`, as the rank says.

    >>> print(tf.nn.avg_pool(tf.ones([1, 5, 5, 3]), 2, 2, "SAME").shape)
    (1, 3, 3, 3)
    """
    return _pool(AVG_POOL, _format_of(input, data_format), input, ksize, strides, padding, name)


@export(v1=["nn.avg_pool", "nn.avg_pool2d"], since={"nn.avg_pool2d": "1.15"})
def avg_pool_v1(
    value: TensorLike,
    ksize: Sizes,
    strides: Sizes,
    padding: str,
    data_format: str = "NHWC",
    name: Name = None,
    input: TensorLike = None,
) -> Tensor:
    """1.x's `avg_pool`, which takes only images."""
    return avg_pool2d(renamed(input=input, value=value), ksize, strides, padding, data_format, name)
