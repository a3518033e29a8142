"""Making one string of several."""

import math
from collections.abc import Sequence
from functools import reduce
from typing import Any

import numpy as np

from tflite_edu.core.devices import Array, ArrayModule
from tflite_edu.core.dispatch.converting import convert_to_tensor
from tflite_edu.core.dispatch.dispatcher import apply
from tflite_edu.core.dispatch.overloads import overloadable
from tflite_edu.core.errors import Refusal, renamed
from tflite_edu.core.exports import export
from tflite_edu.core.graph.scopes import op_scope
from tflite_edu.core.primitives.op import ANYTHING, DATA, INDEX, INT, INT_OR_INTS, MANY_DATA, NO_GRADIENT, Op
from tflite_edu.core.values import composite, dims, dtypes
from tflite_edu.core.values.dims import Dims, Size
from tflite_edu.core.values.dtypes import STRING
from tflite_edu.core.values.tensor import Name, Tensor, TensorLike
from tflite_edu.locale import tr
from tflite_edu.ops.array import measuring, ranges
from tflite_edu.ops.common.choosing import first_true
from tflite_edu.ops.common.shape_rules import alike_or_scalars, reduced_shape
from tflite_edu.ops.control import printing
from tflite_edu.ops.strings.kernels import as_array, as_bytes, as_strings


def _joined_shape(*shapes: Dims, separator: bytes) -> Dims:
    """The inputs that are not scalars have one shape, and so has the result."""
    phrase = f"Input shapes do not match: {' vs. '.join(map(dims.show, shapes))}"
    why = tr(
        "Only a scalar is repeated to fit. To join the elements of one tensor, use tf.strings.reduce_join."
    )
    return alike_or_scalars(shapes, why, phrase)


def _join(xp: ArrayModule, *inputs: Array, separator: bytes) -> Array:
    return reduce(lambda a, b: np.asarray(a + np.array(separator, object), object) + b, inputs)


JOIN = Op("StringJoin", _join, {"inputs": MANY_DATA}, STRING, _joined_shape, gradient=NO_GRADIENT)


@export("strings.join", v1=["string_join", "strings.join"], since={"strings.join": "1.15"})
@overloadable
def join(inputs: Sequence[TensorLike], separator: str = "", name: Name = None) -> Tensor:
    """Join a list of tensors, element by element.

    >>> print(tf.strings.join([["green", "black"], "tea"], separator=" "))
    tf.Tensor([b'green tea' b'black tea'], shape=(2,), dtype=string)
    """
    parts = [as_strings(part) for part in inputs] or [""]
    return apply(JOIN, *parts, name=name, separator=as_bytes(separator, "separator"))


def _reduce_join(xp: ArrayModule, x: Array, axes: list[int], keep_dims: bool, separator: bytes) -> Array:
    shape: Any = reduced_shape(x.shape, axes, keep_dims)
    count = math.prod(x.shape[axis] for axis in axes)
    # The first of the axes is joined first, so it has to vary fastest.
    rows = np.moveaxis(x, axes[::-1], range(-len(axes), 0)).reshape(math.prod(shape), count)
    return as_array(map(separator.join, rows), shape)


REDUCE_JOIN = Op(
    "ReduceJoin",
    _reduce_join,
    {"inputs": DATA, "reduction_indices": INT_OR_INTS},
    STRING,
    lambda x, axes, keep_dims, separator: reduced_shape(x, axes, keep_dims),
    gradient=NO_GRADIENT,
)


@export("strings.reduce_join", v1=[], shape=reduced_shape)
@overloadable
def reduce_join(
    inputs: TensorLike,
    axis: TensorLike = None,
    keepdims: bool = False,
    separator: str = "",
    name: Name = None,
) -> Tensor:
    """Join the strings along some axes, by default all.

    >>> print(tf.strings.reduce_join([["a", "b"], ["c", "d"]], axis=1, separator="-"))
    tf.Tensor([b'a-b' b'c-d'], shape=(2,), dtype=string)
    """
    with op_scope(name, "ReduceJoin", inputs, axis) as name:
        x = convert_to_tensor(inputs)
        if axis is None:
            axis = ranges.range(measuring.rank(x) - 1, -1, -1)
        between = as_bytes(separator, "separator")
        return apply(REDUCE_JOIN, x, axis, name=name, keep_dims=bool(keepdims), separator=between)


@export(v1=["reduce_join", "strings.reduce_join"], since={"strings.reduce_join": "1.15"})
def reduce_join_v1(
    inputs: TensorLike,
    axis: TensorLike = None,
    keep_dims: bool | None = None,
    separator: str = "",
    name: Name = None,
    reduction_indices: TensorLike = None,
    keepdims: bool | None = None,
) -> Tensor:
    """1.x's `reduce_join`."""
    axis = renamed(axis=axis, reduction_indices=reduction_indices)
    return reduce_join(inputs, axis, renamed(keepdims=keepdims, keep_dims=keep_dims), separator, name)


def _segment_join_shape(x: Dims, ids: Dims, count: Size, separator: bytes) -> Dims:
    """A row for each segment, in place of the axes that the ids cover."""
    if x is None or ids is None:
        return None
    why = tr("The shape of the ids, {}, must be the start of the input's shape, {}.", ids, x)
    dims.merge(x[: len(ids)], ids, why, "data.shape must start with segment_ids.shape")
    return dims.joined(dims.sizes([count]), x[len(ids) :])


def _segment_join(xp: ArrayModule, x: Array, ids: Array, count: int, separator: bytes) -> Array:
    inner = x.shape[ids.ndim :]
    width = math.prod(inner)
    groups: list[list[bytes]] = [[] for _ in range(count * width)]
    if (stray := first_true(xp, (ids < 0) | (ids >= count))) is not None:
        raise Refusal(
            "segment_ids are not allowed to exceed num_segments or to have negative values.",
            tr("There is an id {}, and there are {} segments.", ids[stray], count),
        )
    places = ids.reshape(-1, 1) * width + np.arange(width)
    for place, text in zip(places.ravel().tolist(), x.flat):
        if text or groups[place]:  # As in TensorFlow, empty strings at the start get no separator.
            groups[place].append(text)
    return as_array(map(separator.join, groups), (count, *inner))


SEGMENT_JOIN = Op(
    "UnsortedSegmentJoin",
    _segment_join,
    {"inputs": DATA, "segment_ids": INDEX, "num_segments": INT},
    STRING,
    _segment_join_shape,
    gradient=NO_GRADIENT,
)


@export("strings.unsorted_segment_join", since="1.15")
def unsorted_segment_join(
    inputs: TensorLike,
    segment_ids: TensorLike,
    num_segments: TensorLike,
    separator: str = "",
    name: Name = None,
) -> Tensor:
    """Join the strings that share an id, in their order.

    >>> print(tf.strings.unsorted_segment_join(["a", "b", "c"], [1, 0, 1], 2))
    tf.Tensor([b'b' b'ac'], shape=(2,), dtype=string)
    """
    between = as_bytes(separator, "separator")
    return apply(SEGMENT_JOIN, as_strings(inputs), segment_ids, num_segments, name=name, separator=between)


def _format(xp: ArrayModule, *inputs: Array, template: str, placeholder: str, summarize: int) -> Array:
    first, *rest = template.split(placeholder)
    filled = (printing.as_text(array, summarize) + after for array, after in zip(inputs, rest))
    return as_array([(first + "".join(filled)).encode()], ())


FORMAT = Op(
    "StringFormat",
    _format,
    {"inputs": ANYTHING},
    shape=dims.scalar,
    result=dtypes.string,
    gradient=NO_GRADIENT,
)


def template_inputs(template: str, inputs: Any, placeholder: str) -> list[Any]:
    """One input for each placeholder. A single tensor needs no list around it."""
    inputs = [inputs] if composite.is_tensor(inputs) else list(inputs)
    if template.count(placeholder) != len(inputs):
        raise ValueError(
            f"num placeholders in template and num inputs must match: {template.count(placeholder)} vs "
            f"{len(inputs)}\n" + tr("Give one input for each {}.", placeholder)
        )
    return inputs


@export("strings.format", since="1.15")
@overloadable
def format(
    template: str, inputs: Any, placeholder: str = "{}", summarize: int = 3, name: Name = None
) -> Tensor:
    """Write tensors into a template, as `tf.print` shows them.

    >>> print(tf.strings.format("{} of {}", [tf.constant(2), tf.range(3)]))
    tf.Tensor(b'2 of [0 1 2]', shape=(), dtype=string)
    """
    inputs = template_inputs(template, inputs, placeholder)
    return apply(FORMAT, *inputs, name=name, template=template, placeholder=placeholder, summarize=summarize)
