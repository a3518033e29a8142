"""Convolutions. The pixels under each position of the window become one row of a matrix, and so the whole
convolution is a single matrix product with the filters.
"""

import math
from typing import Any

from tflite_edu.core.devices import Array, ArrayModule
from tflite_edu.core.dispatch.converting import convert_to_tensor
from tflite_edu.core.dispatch.dispatcher import apply
from tflite_edu.core.errors import Refusal, renamed
from tflite_edu.core.exports import export
from tflite_edu.core.graph.scopes import op_scope
from tflite_edu.core.primitives.op import DATA, Op, Rule
from tflite_edu.core.values import dims
from tflite_edu.core.values.dims import Dims
from tflite_edu.core.values.dtypes import FLOATS, int32
from tflite_edu.core.values.tensor import Name, Tensor, TensorLike
from tflite_edu.locale import tr
from tflite_edu.ops.array import reshaping
from tflite_edu.ops.common.methods import is_large
from tflite_edu.ops.nn.windows import DataFormat, Padding, Sizes, Window, as_images, check_fits, copy_pixels

_DTYPES = FLOATS | {int32}
_MOST_PATCHES = 2**20  # Elements held at a time.


def _convolved_shape(input: Dims, filter: Dims, **attrs: Any) -> Dims:
    """The batch, then the number of positions of the window along each axis, then one channel a filter."""
    if input is None or len(input) < 4:
        input = as_images(input, "convolution input must be 4-dimensional")
    *ksize, depth, count = dims.with_rank(filter, 4, "filters", "convolution filter must be 4-dimensional")
    why = tr(
        "The input's shape is {}, and the filters' is {}. Filters are [rows, columns, channels in, "
        "channels out], and `channels in` should be the input's last size.",
        dims.show(input),
        dims.show(filter),
    )
    if depth == 0 or 0 in ksize:
        raise Refusal("filter depth and size must be strictly positive", why)
    if input[-1] is not None and depth is not None:
        groups, left_over = divmod(input[-1], depth)
        if left_over or not groups:
            raise Refusal(
                f"input depth must be evenly divisible by filter depth: {input[-1]} vs {depth}", why
            )
        if count is not None and count % groups:
            raise Refusal(
                f"output depth must be evenly divisible by number of groups: {count} vs {groups}", why
            )
    return Window(ksize, **attrs).result_shape(input, count)


# If the filters have fewer channels than the input, both are split into groups that do not mix.
# So each matrix below has a first axis for the group, whose size is usually 1.


def _by_group(x: Array, groups: int) -> Array:
    """[..., channels] as [groups, all the rest, channels of one group]."""
    return x.reshape(math.prod(x.shape[:-1]), groups, x.shape[-1] // groups).swapaxes(0, 1)


def _patches(xp: ArrayModule, input: Array, filter: Array, attrs: dict[str, Any]) -> Array:
    """[groups, positions of the window, the numbers under it]."""
    depth = filter.shape[2]
    places = Window(filter.shape[:2], **attrs).pixels(xp, input)
    if input.shape[-1] == 1:  # Then each place is copied as a whole, with no gaps.
        return xp.stack(places).reshape(1, len(places), places[0].size).swapaxes(1, 2)
    stacked = xp.empty((*places[0].shape[:-1], len(places), input.shape[-1]), input.dtype)
    for index, pixels in enumerate(places):
        copy_pixels(xp, pixels, stacked[..., index, :])
    grouped = _by_group(stacked, input.shape[-1] // depth)
    return grouped.reshape(len(grouped), math.prod(stacked.shape[:-2]), stacked.shape[-2] * depth)


def _parts(xp: ArrayModule, input: Array, filter: Array) -> list[slice]:
    """The batch, a few images at a time. The patches repeat each pixel for every place in the window."""
    if not is_large(xp, input):
        return [slice(None)]
    count = max(1, _MOST_PATCHES // (input[0].size * filter.shape[0] * filter.shape[1]))
    return [slice(start, start + count) for start in range(0, len(input), count)]


def _convolve(xp: ArrayModule, input: Array, filter: Array, **attrs: Any) -> Array:
    result = xp.empty(_convolved_shape(input.shape, filter.shape, **attrs), input.dtype)
    for part in _parts(xp, input, filter):
        patches = _patches(xp, input[part], filter, attrs)
        result[part] = (patches @ _by_group(filter, len(patches))).swapaxes(0, 1).reshape(result[part].shape)
    return result


def _to_filter(xp: ArrayModule, input: Array, filter: Array, g: Array, **attrs: Any) -> Array:
    total: Array = 0
    for part in _parts(xp, input, filter):
        patches = _patches(xp, input[part], filter, attrs)
        total = total + patches.swapaxes(1, 2) @ _by_group(g[part], len(patches))
    return total.swapaxes(0, 1).reshape(filter.shape)


def _to_input(xp: ArrayModule, input: Array, filter: Array, g: Array, **attrs: Any) -> Array:
    rows, columns, depth, count = filter.shape
    groups = input.shape[-1] // depth
    upstream = _by_group(g, groups)
    parts = (
        (upstream @ _by_group(weights, groups).swapaxes(1, 2)).swapaxes(0, 1)
        for weights in filter.reshape(rows * columns, depth, count)
    )
    images = (part.reshape(*g.shape[:-1], input.shape[-1]) for part in parts)
    return Window((rows, columns), **attrs).add_back(xp, images, input)


def _gradient_op(type: str, kernel: Rule, of: int, gradient: list[Rule | None]) -> Op:
    """Of the input that it is the gradient of, it uses only the shape."""
    inputs = {"input": DATA, "filter": DATA, "out_backprop": DATA}
    return Op(type, kernel, inputs, _DTYPES, lambda *shapes, **_: shapes[of], gradient=gradient)


# Each of the three ops is a product of two of: input, filter, upstream. So they are each other's gradients.
CONV2D: Op = Op(
    "Conv2D",
    _convolve,
    {"input": DATA, "filter": DATA},
    _DTYPES,
    _convolved_shape,
    gradient=[
        lambda g, y, x, w, **attrs: apply(BACKPROP_INPUT, x, w, g, **attrs),
        lambda g, y, x, w, **attrs: apply(BACKPROP_FILTER, x, w, g, **attrs),
    ],
)
BACKPROP_INPUT: Op = _gradient_op(
    "Conv2DBackpropInput",
    _to_input,
    0,
    [
        None,
        lambda h, y, x, w, g, **attrs: apply(BACKPROP_FILTER, h, w, g, **attrs),
        lambda h, y, x, w, g, **attrs: apply(CONV2D, h, w, **attrs),
    ],
)
BACKPROP_FILTER: Op = _gradient_op(
    "Conv2DBackpropFilter",
    _to_filter,
    1,
    [
        lambda h, y, x, w, g, **attrs: apply(BACKPROP_INPUT, x, h, g, **attrs),
        None,
        lambda h, y, x, w, g, **attrs: apply(CONV2D, x, h, **attrs),
    ],
)


def _slide(
    axes: DataFormat, input: Any, filters: Any, strides: Sizes, padding: Padding, dilations: Sizes, name: Name
) -> Tensor:
    attrs: dict[str, Any] = {
        "strides": axes.sizes(strides, "strides"),
        "padding": axes.padding(padding, may_be_a_list=axes.rank == 2),
        "dilations": axes.sizes(dilations, "dilations"),
    }

    def convolve(images: Tensor) -> Tensor:
        if len(filters._dims or ()) == 4:
            check_fits(Window(filters._dims[:2], **attrs), images)
        return apply(CONV2D, images, filters, name=name, **attrs)

    input = convert_to_tensor(input, dtype_hint=getattr(filters, "dtype", None))
    filters = convert_to_tensor(filters, dtype_hint=input.dtype)
    return axes.run(convolve, input)


@export("nn.conv2d", v1=[], shape=_convolved_shape, data=["input", "filters"])
def conv2d(
    input: TensorLike,
    filters: TensorLike,
    strides: Sizes,
    padding: Padding,
    data_format: str = "NHWC",
    dilations: Sizes = None,
    name: Name = None,
) -> Tensor:
    """Slide filters over images, and at each position sum the products of the weights and the pixels.

    `input` is [batch, rows, columns, channels], and `filters` is [rows, columns, channels in, channels out].
    "VALID" keeps the window inside the image. "SAME" adds zeros, more of them at the bottom and right.

    >>> counts = tf.nn.conv2d(tf.ones([1, 3, 3, 1]), tf.ones([2, 2, 1, 1]), 1, "SAME")
    >>> print(counts[0, :, :, 0])
    tf.Tensor(
    [[4. 4. 2.]
     [4. 4. 2.]
     [2. 2. 1.]], shape=(3, 3), dtype=float32)
    """
    return _slide(DataFormat(2, data_format), input, filters, strides, padding, dilations, name)


@export(v1=["nn.conv2d"])
def conv2d_v1(
    input: TensorLike,
    filter: TensorLike = None,
    strides: Sizes = None,
    padding: Any = None,
    use_cudnn_on_gpu: bool = True,
    data_format: str = "NHWC",
    dilations: Sizes = [1, 1, 1, 1],  # noqa: B006 (TensorFlow's default. It is never changed.)
    name: Name = None,
    filters: TensorLike = None,
) -> Tensor:
    """1.x's `conv2d`."""
    return conv2d(
        input, renamed(filters=filters, filter=filter), strides, padding, data_format, dilations, name
    )


@export("nn.conv1d", v1=[], shape=_convolved_shape, data=["input", "filters"])
def conv1d(
    input: TensorLike,
    filters: TensorLike,
    stride: Sizes,
    padding: str,
    data_format: str | None = "NWC",
    dilations: Sizes = None,
    name: Name = None,
) -> Tensor:
    """`conv2d` for sequences: `input` is [batch, steps, channels], and `filters` has one axis less too.

    >>> prices = tf.reshape([1.0, 4.0, 9.0, 16.0], [1, 4, 1])
    >>> print(tf.nn.conv1d(prices, tf.reshape([-1.0, 1.0], [2, 1, 1]), 1, "VALID")[0, :, 0])
    tf.Tensor([3. 5. 7.], shape=(3,), dtype=float32)
    """
    with op_scope(name, "conv1d", input, filters) as name:
        filters = convert_to_tensor(filters, dtype_hint=getattr(input, "dtype", None))
        one_row = reshaping.expand_dims(filters, 0)
        return _slide(DataFormat(1, data_format), input, one_row, stride, padding, dilations, name)


@export(v1=["nn.conv1d"])
def conv1d_v1(
    value: TensorLike = None,
    filters: TensorLike = None,
    stride: Sizes = None,
    padding: Any = None,
    use_cudnn_on_gpu: bool | None = None,
    data_format: str | None = None,
    name: Name = None,
    input: TensorLike = None,
    dilations: Sizes = None,
) -> Tensor:
    """1.x's `conv1d`."""
    return conv1d(renamed(input=input, value=value), filters, stride, padding, data_format, dilations, name)
