"""Making tensors by counting: ranges, grids, one-hot rows and masks."""

import builtins
import math
from typing import Any

from tflite_edu.core.devices import Array, ArrayModule
from tflite_edu.core.dispatch.converting import convert_to_tensor
from tflite_edu.core.dispatch.dispatcher import apply
from tflite_edu.core.dispatch.overloads import overloadable
from tflite_edu.core.errors import Refusal
from tflite_edu.core.exports import export
from tflite_edu.core.graph.scopes import op_scope
from tflite_edu.core.primitives.op import DATA, INT, NO_GRADIENT, NUMBER, Op, Role
from tflite_edu.core.values import dims, dtypes
from tflite_edu.core.values.dims import Dims, Size
from tflite_edu.core.values.dtypes import FLOATS, INDICES, DType, DTypeLike
from tflite_edu.core.values.operators import Operand
from tflite_edu.core.values.tensor import Name, Tensor, TensorLike
from tflite_edu.locale import tr
from tflite_edu.ops.array import broadcasting, measuring, reshaping, selection
from tflite_edu.ops.common import arguments
from tflite_edu.ops.common.choosing import select
from tflite_edu.ops.math import arithmetic, casting, logic, reductions


def _range_shape(start: Any, limit: Any, delta: Any, dtype: DType) -> tuple[Size]:
    """A vector, whose length is known if the start, the limit and the step are."""
    if delta == 0:
        raise Refusal("Requires delta != 0: 0", tr("With a step of 0 the range would never end."))
    if None in (start, limit, delta):
        return (None,)
    if not all(map(math.isfinite, (start, limit, delta))):
        raise Refusal(
            "Requires a finite start, limit and delta", tr("They are {}, {} and {}.", start, limit, delta)
        )
    if (limit - start) * delta < 0:
        order = "<= limit when delta >" if delta > 0 else ">= limit when delta <"
        raise Refusal(
            f"Requires start {order} 0: {start}/{limit}",
            tr("Steps of {} lead away from the limit. Unlike in Python's range, that is an error.", delta),
        )
    if dtype.is_integer:
        return (dims.range_size(builtins.range(start, limit, delta)),)
    real = dtype._numpy.type  # The count depends on the rounding of the dtype itself.
    return (math.ceil(abs((real(limit) - real(start)) / real(delta))),)


def _range(xp: ArrayModule, start: Any, limit: Any, delta: Any, dtype: DType) -> Array:
    (count,) = _range_shape(start, limit, delta, dtype)
    return start + xp.arange(count, dtype=xp.int64 if dtype.is_integer else xp.float64) * delta


RANGE = Op(
    "Range",
    _range,
    {"start": NUMBER, "limit": NUMBER, "delta": NUMBER},
    INDICES | FLOATS,
    _range_shape,
    gradient=NO_GRADIENT,
    also_admits=dtypes.INTEGERS - {dtypes.uint8},
)


@export("range", data=[])
def range(
    start: TensorLike,
    limit: TensorLike = None,
    delta: TensorLike = 1,
    dtype: DTypeLike | None = None,
    name: Name = "range",
) -> Tensor:
    """The numbers from `start` up to, but not including, `limit`. With one argument, from 0 up to that.

    >>> print(tf.range(2, 11, 3))
    tf.Tensor([2 5 8], shape=(3,), dtype=int32)
    """
    if limit is None:
        start, limit = 0, start
    with op_scope(name, "range", start, limit, delta) as name:
        ends = [
            convert_to_tensor(x, None if isinstance(x, Operand) else dtype, name=label)
            for label, x in zip(RANGE.inputs, (start, limit, delta))
        ]
        # The one op that promotes: its three numbers are cast to the widest of their dtypes.
        dtype = dtypes.base(dtype or max((x.dtype for x in ends), key=lambda d: (not d.is_integer, d.size)))
        return apply(RANGE, *(casting.cast(x, dtype) for x in ends), name=name, dtype=dtype)


@export(
    "linspace", v1=["lin_space", "linspace"], shape="The shape of `start`, with a new axis of size `num`."
)
def linspace(
    start: TensorLike, stop: TensorLike, num: TensorLike, name: Name = None, axis: int = 0
) -> Tensor:
    """`num` evenly spaced numbers from `start` to `stop`, both included, along a new axis.

    >>> print(tf.linspace(0.0, 1.0, 5))
    tf.Tensor([0.   0.25 0.5  0.75 1.  ], shape=(5,), dtype=float32)
    """
    with op_scope(name, "linspace", start, stop, num) as name:
        start = convert_to_tensor(start, name="start")
        stop = convert_to_tensor(stop, start.dtype, name="stop")
        num = casting.cast(convert_to_tensor(num, name="num"), dtypes.int32)
        start, stop = reshaping.expand_dims(start, -1), reshaping.expand_dims(stop, -1)
        if start.dtype.is_integer:
            start, stop = start / 1, stop / 1
        index, steps = range(num), arithmetic.maximum(num - 1, 1)
        line = start + (stop - start) / casting.cast(steps, start.dtype) * casting.cast(index, start.dtype)
        line = selection.where(logic.equal(index, steps), stop, line)  # Exactly, whatever the rounding.
        return reshaping.move_last_axis(line, axis, name)


def _one_hot_shape(indices: Dims, depth: Size, on: Dims, off: Dims, axis: int) -> Dims:
    """The shape of the indices, with a new axis of size `depth`."""
    dims.with_rank(on, 0, "on_value")
    dims.with_rank(off, 0, "off_value")
    if depth is not None and depth < 0:
        raise Refusal(f"depth must be non-negative, but got: {depth}", tr("It is the number of classes."))
    if axis < -1:
        raise Refusal(
            f"Expected axis to be -1 or more. But received: {axis}", tr("Only -1 counts from the end.")
        )
    if indices is None:
        return None
    axis = dims.axis_of(axis, len(indices) + 1)
    return (*indices[:axis], depth, *indices[axis:])


def _one_hot(xp: ArrayModule, indices: Array, depth: int, on: Array, off: Array, axis: int) -> Array:
    return xp.moveaxis(select(xp, indices[..., None] == xp.arange(depth), on, off), -1, axis)


ONE_HOT = Op(
    "OneHot",
    _one_hot,
    {
        "indices": Role(INDICES | {dtypes.int8, dtypes.uint8}),
        "depth": INT,
        "on_value": DATA,
        "off_value": DATA,
    },
    shape=_one_hot_shape,
    gradient=NO_GRADIENT,
)


@export("one_hot")
@overloadable
def one_hot(
    indices: TensorLike,
    depth: TensorLike,
    on_value: TensorLike = None,
    off_value: TensorLike = None,
    axis: int | None = None,
    dtype: DTypeLike | None = None,
    name: Name = None,
) -> Tensor:
    """Turn each index into a row that is 1 at that place and 0 elsewhere. An index out of range gives all 0.

    >>> print(tf.one_hot([2, 0], depth=3))
    tf.Tensor(
    [[0. 0. 1.]
     [1. 0. 0.]], shape=(2, 3), dtype=float32)
    """
    with op_scope(name, "one_hot", indices, depth, on_value, off_value) as name:
        given = [convert_to_tensor(x, dtype_hint=dtype) for x in (on_value, off_value) if x is not None]
        dtype = dtypes.base(dtype or (given[0].dtype if given else dtypes.float32))
        if any(value.dtype is not dtype for value in given):
            raise TypeError(
                "on_value, off_value and dtype do not match.\n" + tr("All must be {}.", dtype.name)
            )
        on = convert_to_tensor(1 if on_value is None else given[0], dtype, name="on_value")
        off = convert_to_tensor(0 if off_value is None else given[-1], dtype, name="off_value")
        axis = -1 if axis is None else arguments.as_int(axis)
        return apply(ONE_HOT, indices, depth, on, off, name=name, axis=axis)


@export("sequence_mask", shape="The shape of `lengths`, with a last axis of size `maxlen`.")
def sequence_mask(
    lengths: TensorLike, maxlen: TensorLike = None, dtype: DTypeLike = dtypes.bool_, name: Name = None
) -> Tensor:
    """For each length, a row that is True that many times and then False.

    >>> print(tf.sequence_mask([1, 3], maxlen=4))
    tf.Tensor(
    [[ True False False False]
     [ True  True  True False]], shape=(2, 4), dtype=bool)
    """
    with op_scope(name, "SequenceMask", lengths, maxlen):
        lengths = convert_to_tensor(lengths)
        longest = arithmetic.maximum(reductions.reduce_max(lengths), 0) if maxlen is None else maxlen
        longest = convert_to_tensor(longest)
        if longest._dims:
            raise ValueError(
                "`maxlen` must be scalar for sequence_mask.\n" + tr("Its shape is {}.", longest.shape)
            )
        mask = range(longest) < casting.cast(reshaping.expand_dims(lengths, -1), longest.dtype)
        return casting.cast(mask, dtype)


@export(
    "meshgrid",
    shape='Each result has one axis for each input. With `indexing="xy"` the first two change places.',
)
def meshgrid(*args: TensorLike, indexing: str = "xy", name: Name = "meshgrid") -> list[Tensor]:
    r"""Repeat vectors into the coordinates of a grid. With "xy" the first varies along the rows.

    >>> print(*tf.meshgrid([1, 2, 3], [10, 20]), sep="\n")
    tf.Tensor(
    [[1 2 3]
     [1 2 3]], shape=(2, 3), dtype=int32)
    tf.Tensor(
    [[10 10 10]
     [20 20 20]], shape=(2, 3), dtype=int32)
    """
    if indexing not in ("xy", "ij"):
        raise ValueError(f"Argument `indexing` parameter must be either 'xy' or 'ij', got {indexing!r}")
    with op_scope(name, "meshgrid", *args):
        axes = list(builtins.range(len(args)))
        if indexing == "xy" and len(args) > 1:
            axes[:2] = 1, 0
        lines = [
            reshaping.reshape(x, [-1 if i == axis else 1 for i in sorted(axes)])
            for x, axis in zip(args, axes)
        ]
        sizes = [measuring.size(lines[axis]) for axis in axes]
        return [broadcasting.broadcast_to(line, sizes) for line in lines]
