"""Repeating, reversing, rotating and padding."""

from typing import Any

from tflite_edu.core.devices import Array, ArrayModule
from tflite_edu.core.dispatch.converting import convert_to_tensor
from tflite_edu.core.dispatch.dispatcher import apply
from tflite_edu.core.dispatch.overloads import overloadable
from tflite_edu.core.errors import Refusal
from tflite_edu.core.exports import export
from tflite_edu.core.graph.scopes import op_scope
from tflite_edu.core.primitives.op import DATA, INT_OR_INTS, INT_TABLE, INTS, Op
from tflite_edu.core.values import dims, dtypes
from tflite_edu.core.values.dims import Dims, Known, Size
from tflite_edu.core.values.dtypes import ALL
from tflite_edu.core.values.tensor import Name, Tensor, TensorLike
from tflite_edu.locale import tr
from tflite_edu.ops.array import creation, measuring, reshaping, slicing
from tflite_edu.ops.common import arguments
from tflite_edu.ops.common.gradient_tools import traced_back


def _one_for_each_axis(x: Dims, entries: list[Any], argument: str) -> Known:
    phrase = f"Expected {argument} to have {len(x or ())} entries, one for each axis, but got {len(entries)}"
    why = tr("The shape is {} and `{}` is {}.", dims.show(x), argument, entries)
    return dims.merge(x, dims.unknown(len(entries)), why, phrase) or ()


def _tiled_shape(x: Dims, multiples: list[Size] | None) -> Dims:
    """Each size is multiplied by that axis's entry in `multiples`."""
    if multiples is None:
        return x and dims.unknown(len(x))
    dims.sizes(multiples)
    pairs = zip(_one_for_each_axis(x, multiples, "multiples"), multiples)
    return tuple(0 if 0 in pair else dims.count(pair) for pair in pairs)


TILE = Op(
    "Tile",
    lambda xp, x, multiples: xp.tile(x, multiples),
    {"input": DATA, "multiples": INTS},
    ALL - {dtypes.uint16},
    _tiled_shape,
    gradient=[traced_back(lambda x, multiples: tile(x, multiples))],
    also_admits=dtypes.ALL,
    moves_only=True,
)


@export("tile")
@overloadable
def tile(input: TensorLike, multiples: TensorLike, name: Name = None) -> Tensor:
    """Repeat the whole tensor along each axis.

    >>> print(tf.tile([1, 2], [3]))
    tf.Tensor([1 2 1 2 1 2], shape=(6,), dtype=int32)
    """
    return apply(TILE, input, multiples, name=name)


def _repeated_shape(x: Dims, repeats: list[Size] | None, axis: int) -> Dims:
    """The size along `axis` becomes the total of the repeats."""
    if x is None:
        return None
    axis = dims.axis_of(axis, len(x))
    if (counts := dims.sizes(repeats)) is None:
        size = None
    elif len(counts) == 1:
        size = dims.count((x[axis], counts[0]))
    else:
        dims.same_size(
            x[axis], len(counts), tr("Give one count, or a count for each element along the axis.")
        )
        size = dims.total(counts)
    return (*x[:axis], size, *x[axis + 1 :])


REPEAT = Op(
    "Repeat",
    lambda xp, x, repeats, axis: xp.repeat(x, repeats[0] if len(repeats) == 1 else repeats, axis),
    {"input": DATA, "repeats": INT_OR_INTS},
    shape=_repeated_shape,
    gradient=[traced_back(lambda x, repeats, axis: repeat(x, repeats, axis))],
    moves_only=True,
)


@export(
    "repeat",
    since="1.15",
    shape="The size along `axis` becomes the total of the repeats. No axis gives a vector.",
)
def repeat(input: TensorLike, repeats: TensorLike, axis: int | None = None, name: Name = None) -> Tensor:
    """Repeat each element in place. Without an axis, the tensor is flattened first.

    >>> print(tf.repeat([1, 2], [3, 1]))
    tf.Tensor([1 1 1 2], shape=(4,), dtype=int32)
    """
    with op_scope(name, "Repeat", input, repeats) as name:
        x = convert_to_tensor(input, name="input")
        if axis is None or x._dims == ():
            x = reshaping.reshape(x, [-1])
        return apply(REPEAT, x, repeats, name=name, axis=arguments.as_int(axis or 0))


def _reversed_shape(x: Dims, axes: list[Size] | None) -> Dims:
    """The result has the shape of the input."""
    if x is not None:
        chosen = [dims.axis_of(axis, len(x)) for axis in axes or () if axis is not None]
        if len(set(chosen)) < len(chosen):
            raise Refusal("An axis is specified more than once.", tr("Name each of {} only once.", axes))
    return x


REVERSE = Op(
    "ReverseV2",
    lambda xp, x, axes: xp.flip(x, tuple(axes)) if axes else x,
    {"tensor": DATA, "axis": INTS},
    shape=_reversed_shape,
    gradient=[lambda g, y, x, axes: reverse(g, axes)],
    moves_only=True,
)


@export("reverse")
@overloadable
def reverse(tensor: TensorLike, axis: TensorLike, name: Name = None) -> Tensor:
    """Reverse the order along each of a list of axes.

    >>> print(tf.reverse([[1, 2], [3, 4]], axis=[1]))
    tf.Tensor(
    [[2 1]
     [4 3]], shape=(2, 2), dtype=int32)
    """
    return apply(REVERSE, tensor, axis, name=name)


def _rolled_shape(x: Dims, shifts: list[Size] | None, axes: list[Size] | None) -> Dims:
    """The result has the shape of the input."""
    if shifts is not None and axes is not None:
        phrase = "shift and axis must have the same size"
        dims.same_size(len(shifts), len(axes), tr("Give a shift for each axis."), phrase)
    return dims.at_least_rank(x, 1, "input")


def _roll(xp: ArrayModule, x: Array, shifts: list[int], axes: list[int]) -> Array:
    axes = [dims.axis_of(axis, x.ndim) for axis in axes]
    return xp.roll(x, shifts, axes) if x.size and axes else x


ROLL = Op(
    "Roll",
    _roll,
    {"input": DATA, "shift": INT_OR_INTS, "axis": INT_OR_INTS},
    shape=_rolled_shape,
    gradient=[lambda g, y, x, shifts, axes: roll(g, -convert_to_tensor(shifts), axes)],
    moves_only=True,
)


@export("roll", since="1.15")
def roll(input: TensorLike, shift: TensorLike, axis: TensorLike, name: Name = None) -> Tensor:
    """Shift the elements along an axis. Those that fall off one end come back at the other.

    >>> print(tf.roll([1, 2, 3, 4], shift=1, axis=0))
    tf.Tensor([4 1 2 3], shape=(4,), dtype=int32)
    """
    return apply(ROLL, input, shift, axis, name=name)


def _padded_shape(x: Dims, paddings: list[list[Any]] | None, value: Dims = (), mode: str = "") -> Dims:
    """Each size grows by the two numbers in that axis's row of `paddings`."""
    dims.with_rank(value, 0, "constant_values")
    if paddings is None:
        return x and dims.unknown(len(x))
    for pair in paddings:
        if len(pair) != 2 or any((amount or 0) < 0 for amount in pair):
            raise Refusal("Paddings must be non-negative pairs", tr("{} should be [before, after].", pair))
    x = _one_for_each_axis(x, paddings, "paddings")
    return tuple(dims.total([size, *pair]) for size, pair in zip(x, paddings))


def _pad(xp: ArrayModule, x: Array, paddings: list[list[int]], value: Array) -> Array:
    padded = xp.empty(_padded_shape(x.shape, paddings), x.dtype)
    padded[...] = value
    padded[(*(slice(before, before + size) for size, (before, _) in zip(x.shape, paddings)), ...)] = x
    return padded


def _mirror_pad(xp: ArrayModule, x: Array, paddings: list[list[int]], mode: str) -> Array:
    for size, pair in zip(x.shape, paddings):
        if max(pair) > size - (mode == "REFLECT"):
            raise Refusal(
                "paddings must be no greater than the dimension size",
                tr(
                    "An axis of size {} has too few elements to mirror {} of them in {} mode.",
                    size,
                    pair,
                    mode,
                ),
            )
    return xp.pad(x, paddings, mode.lower()) if x.ndim else x


def _pad_gradient(g: Tensor, y: Tensor, x: Tensor, paddings: Tensor, value: Tensor) -> Tensor:
    return slicing.slice(g, paddings[:, 0], measuring.shape(x, paddings.dtype))


PAD = Op(
    "Pad",
    _pad,
    {"input": DATA, "paddings": INT_TABLE, "constant_values": DATA},
    shape=_padded_shape,
    gradient=[_pad_gradient],
    moves_only=True,
)
MIRROR_PAD = Op(
    "MirrorPad",
    _mirror_pad,
    {"input": DATA, "paddings": INT_TABLE},
    shape=_padded_shape,
    gradient=[traced_back(lambda x, paddings, mode: pad(x, paddings, mode))],
    moves_only=True,
)


@export("pad", v1=[])
def pad(
    tensor: TensorLike,
    paddings: TensorLike,
    mode: str = "CONSTANT",
    constant_values: TensorLike = 0,
    name: Name = None,
) -> Tensor:
    """Add a border: of one value, or a mirror image without ("REFLECT") or with ("SYMMETRIC") the edge.

    >>> print(tf.pad([1, 2, 3], [[2, 1]]))
    tf.Tensor([0 0 1 2 3 0], shape=(6,), dtype=int32)
    """
    if str(mode).upper() in ("REFLECT", "SYMMETRIC"):
        return apply(MIRROR_PAD, tensor, paddings, name=name, mode=mode.upper())
    if str(mode).upper() != "CONSTANT":
        raise ValueError(
            f"Unknown padding mode: {mode}\n" + tr("Choose 'CONSTANT', 'REFLECT' or 'SYMMETRIC'.")
        )
    with op_scope(name, "Pad", tensor, paddings) as name:
        x = convert_to_tensor(tensor, name="input")
        return apply(PAD, x, paddings, creation.as_padding(constant_values, x.dtype), name=name)


@export(v1=["pad"])
def pad_v1(
    tensor: TensorLike,
    paddings: TensorLike,
    mode: str = "CONSTANT",
    name: Name = None,
    constant_values: TensorLike = 0,
) -> Tensor:
    """1.x's `pad`."""
    return pad(tensor, paddings, mode, constant_values, name)
