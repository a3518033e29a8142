"""Giving a tensor's elements another shape, or its axes another order."""

import math
from typing import Any

import numpy as np

from tflite_edu.core.devices import Array, ArrayModule
from tflite_edu.core.dispatch.converting import convert_to_tensor
from tflite_edu.core.dispatch.dispatcher import apply
from tflite_edu.core.dispatch.overloads import overloadable
from tflite_edu.core.errors import Refusal, renamed
from tflite_edu.core.exports import export
from tflite_edu.core.graph.constant_folding import by_moving_elements
from tflite_edu.core.graph.scopes import op_scope
from tflite_edu.core.primitives.op import (
    DATA,
    INT_OR_INTS,
    INTS,
    Op,
    passed_through,
)
from tflite_edu.core.values import composite, dims, dtypes
from tflite_edu.core.values.dims import Dims, Size
from tflite_edu.core.values.shapes import ShapeLike, as_dims
from tflite_edu.core.values.tensor import Name, Tensor, TensorLike
from tflite_edu.locale import tr
from tflite_edu.ops.array import measuring, ranges, sequences
from tflite_edu.ops.common import arguments
from tflite_edu.ops.common.gradient_tools import reshaped_back
from tflite_edu.ops.math import complex_numbers

IDENTITY = Op(
    "Identity",
    lambda xp, x: x,
    {"input": DATA},
    gradient=[passed_through],
    foresee=by_moving_elements,
    checks_itself=True,
    moves_only=True,
)


@export("identity")
def identity(input: TensorLike, name: Name = None) -> Tensor:
    """A new tensor with the same value: a way to give it a name, a device or a control dependency.

    >>> print(tf.identity([1, 2]))
    tf.Tensor([1 2], shape=(2,), dtype=int32)
    """
    return composite.map_components(lambda x: apply(IDENTITY, x, name=name), input)


def _ensured_shape(x: Dims, shape: Dims) -> Dims:
    """What the input's static shape and the given one say together."""
    phrase = f"Shape of tensor input {dims.show(x)} is not compatible with expected shape {dims.show(shape)}."
    return dims.merge(
        x, shape, tr("ensure_shape only checks. To rearrange the values, use tf.reshape."), phrase
    )


ENSURE_SHAPE = Op(
    "EnsureShape", lambda xp, x, shape: x, shape=_ensured_shape, gradient=[passed_through], moves_only=True
)


@export("ensure_shape", since="1.15")
def ensure_shape(x: TensorLike, shape: ShapeLike, name: Name = None) -> Tensor:
    """Like `x.set_shape`, but the claim is also checked each time that the graph runs.

    >>> print(tf.ensure_shape([[1, 2]], [None, 2]))
    tf.Tensor([[1 2]], shape=(1, 2), dtype=int32)
    """
    return apply(ENSURE_SHAPE, x, name=name, shape=as_dims(shape))


def _reshape_shape(x: Dims, wanted: list[Size] | None) -> Dims:
    """The shape that is asked for, which must hold as many elements. One size may be -1: whatever fits."""
    if wanted is None:
        return None
    free = [axis for axis, size in enumerate(wanted) if size == -1]
    if len(free) > 1:
        raise Refusal(
            f"Only one input size may be -1, not both {free[0]} and {free[1]}",
            tr("One size can be worked out from the others, but not two. Take one from tf.shape."),
        )
    dims.sizes([size for size in wanted if size != -1])
    result = tuple(None if size == -1 else size for size in wanted)
    if x is None or result.count(None) > 1:
        return result
    have, need = (math.prod(size for size in shape if size is not None) for shape in (x, result))
    if None in x and have:
        if x.count(None) == 1 and None not in result and need % have:  # No batch size could make it fit.
            raise Refusal(
                f"Dimension size must be evenly divisible by {have} but is {need}",
                tr(
                    "A tensor of shape {} has a multiple of {} elements, and {} holds {}.",
                    x,
                    have,
                    wanted,
                    need,
                ),
            )
        return result
    phrase = f"Input to reshape is a tensor with {have} values, but the requested shape"
    why = tr("A tensor of shape {} has {} elements, and reshape can neither add nor drop any.", x, have)
    if None not in result:
        if have != need:
            building = f"Cannot reshape a tensor with {have} elements to shape {dims.show(wanted)}"
            raise Refusal(
                f"{phrase} has {need}",
                tr("{} Write -1 for one size, and TensorFlow calculates it.", why),
                building=f"{building} ({need} elements)",
            )
        return result
    if need == have == 0:  # Any size would fit. When it runs, TensorFlow goes by the sizes that are not zero.
        if None in x or not free:
            return result
        have, need = (math.prod(filter(None, shape)) for shape in (x, result))
    elif need == 0 or have % need:
        raise Refusal(
            f"{phrase} requires a multiple of {need}",
            tr("{} No whole number in place of the -1 in {} gives that many.", why, wanted),
            building=f"Dimension size must be evenly divisible by {need} but is {have}",
        )
    return tuple(have // need if size is None else size for size in result)


RESHAPE = Op(
    "Reshape",
    lambda xp, x, wanted: x.reshape(wanted if x.size else _reshape_shape(x.shape, wanted)),
    {"tensor": DATA, "shape": INT_OR_INTS},
    shape=_reshape_shape,
    gradient=[reshaped_back],
    moves_only=True,
)


@export("reshape")
@overloadable
def reshape(tensor: TensorLike, shape: TensorLike, name: Name = None) -> Tensor:
    """The same elements in the same order, cut into rows differently.

    >>> print(tf.reshape([1, 2, 3, 4, 5, 6], [2, -1]))
    tf.Tensor(
    [[1 2 3]
     [4 5 6]], shape=(2, 3), dtype=int32)
    """
    return apply(RESHAPE, tensor, shape, name=name)


def _expanded_shape(x: Dims, axes: list[Size] | None) -> Dims:
    """The input's shape, with a 1 inserted at `axis`."""
    if axes is not None and len(axes) != 1:
        raise Refusal(
            "'dim' must be a tensor with a single value", tr("expand_dims adds one axis at a time.")
        )
    if x is None or axes is None or axes[0] is None:
        return None
    phrase = f"Tried to expand dim index {axes[0]} for tensor with {len(x)} dimensions."
    axis = dims.axis_of(axes[0], len(x) + 1, phrase)
    return (*x[:axis], 1, *x[axis:])


EXPAND_DIMS = Op(
    "ExpandDims",
    lambda xp, x, axes: xp.expand_dims(x, axes[0]),
    {"input": DATA, "dim": INT_OR_INTS},
    shape=_expanded_shape,
    gradient=[reshaped_back],
    moves_only=True,
)


@export("expand_dims", v1=[])
@overloadable
def expand_dims(input: TensorLike, axis: TensorLike, name: Name = None) -> Tensor:
    """Insert an axis of size 1, as indexing with `tf.newaxis` does.

    >>> print(tf.expand_dims([1, 2], axis=1))
    tf.Tensor(
    [[1]
     [2]], shape=(2, 1), dtype=int32)
    """
    return apply(EXPAND_DIMS, input, axis, name=name)


@export(v1=["expand_dims"])
def expand_dims_v1(
    input: TensorLike, axis: TensorLike = None, name: Name = None, dim: TensorLike = None
) -> Tensor:
    """1.x's `expand_dims`."""
    if (axis := renamed(axis=axis, dim=dim)) is None:
        raise ValueError(
            "Must specify an axis argument to tf.expand_dims()\n" + tr("Use -1 for a new last axis.")
        )
    return expand_dims(input, axis, name)


def _squeezed_shape(x: Dims, squeeze_dims: tuple[int, ...]) -> Dims:
    """The input's shape without the given axes, or without all of size 1; unknown if some might be."""
    if x is None or (not squeeze_dims and None in x):
        return None
    axes = [dims.axis_of(axis, len(x), f"Tried to squeeze dim index {axis}") for axis in squeeze_dims]
    for axis in axes:
        if x[axis] not in (1, None):
            raise Refusal(
                f"Can not squeeze dim[{axis}], expected a dimension of 1, got {x[axis]}",
                tr("The shape is {}, and only an axis of size 1 can go. Index or reduce any other.", x),
            )
    return tuple(size for axis, size in enumerate(x) if (axis not in axes if axes else size != 1))


SQUEEZE = Op(
    "Squeeze",
    lambda xp, x, squeeze_dims: x.reshape(_squeezed_shape(x.shape, squeeze_dims)),
    {"input": DATA},
    shape=_squeezed_shape,
    gradient=[reshaped_back],
    moves_only=True,
)


@export("squeeze", v1=[])
@overloadable
def squeeze(input: TensorLike, axis: TensorLike = None, name: Name = None) -> Tensor:
    """Remove axes of size 1: those named, or else all of them.

    >>> print(tf.squeeze([[1], [2]]))
    tf.Tensor([1 2], shape=(2,), dtype=int32)
    """
    axes = (
        ()
        if axis is None
        else tuple(map(arguments.as_int, axis if isinstance(axis, list | tuple) or np.ndim(axis) else [axis]))
    )
    return apply(SQUEEZE, input, name=name, squeeze_dims=axes)


@export(v1=["squeeze"])
def squeeze_v1(
    input: TensorLike, axis: TensorLike = None, name: Name = None, squeeze_dims: TensorLike = None
) -> Tensor:
    """1.x's `squeeze`."""
    return squeeze(input, renamed(axis=axis, squeeze_dims=squeeze_dims), name)


def _transposed_shape(x: Dims, perm: list[Any] | None) -> Dims:
    """Axis `i` of the result has the size of axis `perm[i]` of the input."""
    if perm is None:
        return x and dims.unknown(len(x))
    if x is None or None in perm:
        return dims.unknown(len(perm))
    if len(perm) != len(x):
        raise Refusal(
            f"transpose expects a vector of size {len(x)}. But input(1) is a vector of size {len(perm)}",
            tr("The shape is {}, so `perm` must name each of its {} axes once.", x, len(x)),
        )
    return tuple(x[dims.axis_of(axis, len(x), f"{axis} is out of range [0 .. {len(x)})")] for axis in perm)


def _transpose(xp: ArrayModule, x: Array, perm: list[int]) -> Array:
    if missing := set(range(x.ndim)) - {axis % x.ndim for axis in perm}:
        raise Refusal(f"{min(missing)} is missing from {perm}.", tr("`perm` must name each axis once."))
    return x.transpose(perm)


def _transpose_gradient(g: Tensor, y: Tensor, x: Tensor, perm: TensorLike) -> Tensor:
    order = convert_to_tensor(perm, dtype_hint=dtypes.int32)
    return transpose(g, sequences.invert_permutation(order % measuring.size(order, order.dtype)))


TRANSPOSE = Op(
    "Transpose",
    _transpose,
    {"a": DATA, "perm": INTS},
    shape=_transposed_shape,
    gradient=[_transpose_gradient],
    moves_only=True,
)


@export("transpose", v1=[])
def transpose(
    a: TensorLike, perm: TensorLike = None, conjugate: bool = False, name: Name = "transpose"
) -> Tensor:
    """Reorder the axes, by default into reverse. Unlike `reshape`, this changes the order of the elements.

    >>> print(tf.transpose([[1, 2, 3], [4, 5, 6]]))
    tf.Tensor(
    [[1 4]
     [2 5]
     [3 6]], shape=(3, 2), dtype=int32)
    """
    with op_scope(name, "transpose", a) as name:
        a = convert_to_tensor(a, name="a")
        if perm is None:
            perm = (
                ranges.range(measuring.rank(a) - 1, -1, -1)
                if a._dims is None
                else list(range(len(a._dims)))[::-1]
            )
        if conjugate and a.dtype.is_complex:
            a = complex_numbers.conj(a)
        return apply(TRANSPOSE, a, perm, name=name)


@export(v1=["transpose"])
def transpose_v1(
    a: TensorLike, perm: TensorLike = None, name: Name = "transpose", conjugate: bool = False
) -> Tensor:
    """1.x's `transpose`."""
    return transpose(a, perm, conjugate, name)


def move_last_axis(x: Tensor, axis: int, name: Name = None) -> Tensor:
    order = list(range(arguments.known_rank(x, "to move an axis")))
    if not -len(order) <= arguments.as_int(axis) < len(order):
        raise ValueError(f"axis {axis} is out of range.\n" + tr("The result has {} axes.", len(order)))
    order.insert(axis % len(order), order.pop())
    return transpose(x, order, name=name)
