"""Putting tensors together, and cutting them apart."""

from collections.abc import Sequence
from itertools import accumulate
from typing import Any

import numpy as np

from tflite_edu.core.devices import Array, ArrayModule
from tflite_edu.core.dispatch.converting import convert_to_tensor
from tflite_edu.core.dispatch.dispatcher import apply
from tflite_edu.core.dispatch.overloads import overloadable
from tflite_edu.core.errors import Refusal
from tflite_edu.core.exports import export
from tflite_edu.core.graph.constant_folding import by_moving_elements
from tflite_edu.core.graph.scopes import op_scope
from tflite_edu.core.primitives.op import DATA, INT, INTS, MANY_DATA, Op
from tflite_edu.core.values import dims, nest
from tflite_edu.core.values.dims import Dims, Size
from tflite_edu.core.values.dtypes import DType
from tflite_edu.core.values.operators import Operand
from tflite_edu.core.values.shapes import Dimension
from tflite_edu.core.values.tensor import Name, Tensor, TensorLike
from tflite_edu.locale import tr
from tflite_edu.ops.array import measuring, reshaping
from tflite_edu.ops.common import arguments
from tflite_edu.ops.math import casting

_MOST_PIECES = 10_000_000


def _concat_shape(*inputs: Any) -> Dims:
    """The sizes along `axis` add up. All other sizes, and the ranks, must be equal."""
    *shapes, axis = inputs
    known = [shape for shape in shapes if shape is not None]
    if not known:
        return None
    listing = tr("The shapes are {}.", ", ".join(map(dims.show, shapes)))
    rank = len(known[0])
    if rank == 0:
        raise Refusal(
            "Can't concatenate scalars (use tf.stack instead)", tr("A scalar has no axis to extend.")
        )
    if any(len(shape) != rank for shape in known):
        why = tr("{} tf.expand_dims can add a missing axis.", listing)
        raise Refusal("ConcatOp : Ranks of all input tensors should match", why)
    if axis is None:
        return dims.unknown(rank)
    axis = dims.axis_of(axis, rank)
    result: list[Size] = [None] * rank
    result[axis] = dims.total(None if shape is None else shape[axis] for shape in shapes)
    why = tr("{} To be joined along axis {}, they must agree on every other axis.", listing, axis)
    for other in set(range(rank)) - {axis}:
        for shape in known:
            phrase = f"ConcatOp : Dimension {other} in both shapes must be equal"
            result[other] = dims.same_size(result[other], shape[other], why, phrase)
    return tuple(result)


def _concat_gradient(g: Tensor, y: Tensor, *inputs: Any) -> list[Tensor]:
    *parts, axis = inputs
    return split(g, stack([measuring.shape(part)[axis] for part in parts]), axis)


CONCAT = Op(
    "ConcatV2",
    lambda xp, *inputs: xp.concatenate(inputs[:-1], axis=inputs[-1]),
    {"values": MANY_DATA, "axis": INT},
    shape=_concat_shape,
    gradient=_concat_gradient,
    foresee=by_moving_elements,
    moves_only=True,
)


@export("concat")
@overloadable
def concat(values: Sequence[TensorLike], axis: TensorLike, name: Name = "concat") -> Tensor:
    """Join tensors along an axis that they already have.

    >>> print(tf.concat([[[1, 2]], [[3, 4]]], axis=1))
    tf.Tensor([[1 2 3 4]], shape=(1, 4), dtype=int32)
    """
    if isinstance(values, int) and isinstance(axis, list | tuple):
        raise TypeError(
            "Expected a list of tensors for `values`, got an int.\n"
            + tr("Since 1.0 the order is tf.concat(values, axis), and no longer tf.concat(axis, values).")
        )
    if not isinstance(values, list | tuple):
        values = [values]
    if not values:
        raise ValueError(
            "List argument 'values' to 'ConcatV2' Op is empty.\n" + tr("There is nothing to join.")
        )
    if len(values) == 1:
        return reshaping.identity(values[0], name)
    return apply(CONCAT, *values, axis, name=name)


def _stack_shape(*shapes: Dims, axis: int) -> Dims:
    """The inputs have one shape. The result has it too, with a new axis that counts them."""
    shape = None
    for each in shapes:
        why = tr("{} and {} differ. tf.concat allows that on one axis.", dims.show(shape), dims.show(each))
        shape = dims.merge(shape, each, why, "Shapes of all inputs must match")
    if shape is None:
        return None
    axis = dims.axis_of(axis, len(shape) + 1)
    return (*shape[:axis], len(shapes), *shape[axis:])


PACK = Op(
    "Pack",
    lambda xp, *parts, axis: xp.stack(parts, axis),
    {"values": MANY_DATA},
    shape=_stack_shape,
    gradient=lambda g, y, *parts, axis: unstack(g, len(parts), axis),
    foresee=by_moving_elements,
    moves_only=True,
)


def _check_axis(axis: int, rank: int) -> None:
    if not -rank <= axis < rank:
        raise ValueError(
            f"Argument `axis` = {axis} not in range [{-rank}, {rank})\n" + tr("There is no such axis.")
        )


@export("stack", formerly="pack")
@overloadable
def stack(values: Sequence[TensorLike], axis: int = 0, name: Name = "stack") -> Tensor:
    """Join tensors of one shape along a new axis.

    >>> print(tf.stack([[1, 2], [3, 4]], axis=1))
    tf.Tensor(
    [[1 3]
     [2 4]], shape=(2, 2), dtype=int32)
    """
    axis = arguments.as_int(axis)
    if axis == 0 and not (isinstance(values, list | tuple) and any(hasattr(x, "dtype") for x in values)):
        return convert_to_tensor(values, name=name)
    if not (values := list(values)):
        raise ValueError("List argument 'values' to 'Pack' Op is empty.\n" + tr("There is nothing to join."))
    if isinstance(values[0], Operand) and values[0]._dims is not None:
        _check_axis(axis, len(values[0]._dims) + 1)
    return apply(PACK, *values, name=name, axis=axis)


def pack_nested(values: Sequence[Any], dtype: DType | None, name: Name) -> Tensor:
    """Convert a nested list that has tensors in it, such as [tf.shape(x)[0], 6]."""
    tensors = [leaf for leaf in nest.flatten(values) if isinstance(leaf, Operand)]
    with op_scope(name, "packed", *tensors) as name:
        parts = []
        for index, part in enumerate(values):
            if not isinstance(part, Operand):
                part = convert_to_tensor(part, dtype or tensors[0].dtype, name=str(index))
            parts.append(casting.cast(part, dtype) if dtype and part.dtype is not dtype else part)
        return apply(PACK, *parts, name=name, axis=0)


def _unstack_shape(x: Dims, num: int, axis: int) -> list[Dims]:
    """Each result has the input's shape without `axis`, whose size must be known, or given as `num`."""
    if x is None:
        return [None] * num
    axis = dims.axis_of(axis, len(x))
    why = tr("The shape is {}, and `num` must be the size of axis {}.", x, axis)
    dims.same_size(x[axis], num, why, f"Input shape axis {axis} must equal {num}, got shape {dims.show(x)}")
    return [x[:axis] + x[axis + 1 :]] * num


def _one_for_each(dtype: DType, num: int, **_attrs: object) -> list[DType]:
    if num > _MOST_PIECES:
        raise ValueError(
            f"Number of outputs is too big: {num}\n"
            + tr("Each piece becomes a tensor of its own, and the limit is {:,}.", _MOST_PIECES)
        )
    return [dtype] * num


UNPACK = Op(
    "Unpack",
    lambda xp, x, num, axis: [xp.moveaxis(x, axis, 0)[i, ...] for i in range(num)],
    {"value": DATA},
    shape=_unstack_shape,
    result=_one_for_each,
    gradient=[lambda gs, ys, x, num, axis: stack(gs, axis)],
    foresee=by_moving_elements,
    moves_only=True,
)


@export("unstack", formerly="unpack")
def unstack(value: TensorLike, num: int | None = None, axis: int = 0, name: Name = "unstack") -> list[Tensor]:
    r"""Undo `stack`: a Python list with a tensor for each place along an axis.

    >>> print(*tf.unstack([[1, 2], [3, 4]], axis=1), sep="\n")
    tf.Tensor([1 3], shape=(2,), dtype=int32)
    tf.Tensor([2 4], shape=(2,), dtype=int32)
    """
    value, axis = convert_to_tensor(value), arguments.as_int(axis)
    if num is None and value._dims is not None:
        _check_axis(axis, len(value._dims))
        num = value._dims[axis]
    if num is None:
        raise ValueError(
            f"Cannot infer argument `num` from shape {value.shape}\n"
            + tr("The result is a Python list, so its length must be known now. Pass num, or use tf.gather.")
        )
    return apply(UNPACK, value, name=name, num=arguments.as_int(num, "num"), axis=axis)


def _piece_sizes(whole: Size, sizes: list[Size] | None, num: int) -> list[Any]:
    if sizes is None:
        return [None] * num
    given = dims.total(size for size in sizes if size != -1)
    rest = None if whole is None or given is None else whole - given
    if sizes.count(-1) > 1 or any((size or 0) < -1 for size in sizes) or len(sizes) != num:
        raise Refusal(
            "Invalid split sizes", tr("Of the {} sizes in {}, only one may be negative: -1.", num, sizes)
        )
    if rest is not None and (rest < 0 or (rest and -1 not in sizes)):
        raise Refusal(
            "Determined shape must either match input shape along split_dim exactly if fully specified",
            tr("The sizes {} must add up to {}. One of them may be -1, for the rest.", sizes, whole),
        )
    return [rest if size == -1 else size for size in sizes]


def _split_shape(x: Dims, sizes: list[Size] | None, axis: Size, num: int) -> list[Dims]:
    """Each result has the input's shape, but for its own size along `axis`."""
    if x is None or axis is None:
        return [x and dims.unknown(len(x))] * num
    axis = dims.axis_of(axis, len(x))
    return [(*x[:axis], size, *x[axis + 1 :]) for size in _piece_sizes(x[axis], sizes, num)]


def _even_split_shape(x: Dims, axis: Size, num: int) -> list[Dims]:
    """Each result has the input's shape, with the size along `axis` divided by their number."""
    whole = None if x is None or axis is None else x[dims.axis_of(axis, len(x))]
    if num < 1 or (whole is not None and whole % num):
        raise Refusal(
            "Number of ways to split should evenly divide the split dimension, "
            f"but got split_dim {axis} (size = {whole}) and num_split {num}",
            tr("For pieces of unequal size, pass a list of sizes."),
            building=f"Dimension size must be evenly divisible by {num} but is {whole}",
        )
    return _split_shape(x, None if whole is None else [whole // num] * num, axis, num)


def _split(xp: ArrayModule, x: Array, sizes: list[Size], axis: int, num: int) -> list[Array]:
    return xp.split(x, list(accumulate(_piece_sizes(x.shape[axis], sizes, num)))[:-1], axis % x.ndim)


SPLIT = Op(
    "Split",
    lambda xp, x, axis, num: _split(xp, x, [x.shape[axis] // num] * num, axis, num),
    {"value": DATA, "split_dim": INT},
    shape=_even_split_shape,
    result=_one_for_each,
    gradient=[lambda gs, ys, x, axis, num: concat(gs, axis)],
    moves_only=True,
)
SPLIT_V = Op(
    "SplitV",
    _split,
    {"value": DATA, "size_splits": INTS, "split_dim": INT},
    shape=_split_shape,
    result=_one_for_each,
    gradient=[lambda gs, ys, x, sizes, axis, num: concat(gs, axis)],
    moves_only=True,
)


@export("split")
@overloadable
def split(
    value: TensorLike,
    num_or_size_splits: Any,
    axis: TensorLike = 0,
    num: int | None = None,
    name: Name = "split",
) -> list[Tensor]:
    r"""Undo `concat`: cut into a number of equal pieces, or into pieces of the listed sizes.

    >>> print(*tf.split([1, 2, 3, 4, 5], [2, -1]), sep="\n")
    tf.Tensor([1 2], shape=(2,), dtype=int32)
    tf.Tensor([3 4 5], shape=(3,), dtype=int32)
    """
    if isinstance(num_or_size_splits, int | np.integer | Dimension):
        return apply(SPLIT, value, axis, name=name, num=int(num_or_size_splits))
    with op_scope(name, "split", value, num_or_size_splits) as name:
        sizes = convert_to_tensor(num_or_size_splits)
        if sizes._dims == ():
            raise ValueError(
                "Rank-0 tensors are not supported as num_or_size_splits.\n" + tr("Pass a Python int.")
            )
        num = num or (sizes._dims[0] if sizes._dims else None)
        if num is None:
            raise ValueError(
                f"Cannot infer argument `num` from shape {sizes.shape}\n" + tr("Say how many pieces.")
            )
        return apply(SPLIT_V, value, sizes, axis, name=name, num=arguments.as_int(num, "num"))
