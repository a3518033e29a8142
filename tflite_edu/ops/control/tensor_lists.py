"""The ops under a TensorArray. Its contents travel as one tensor, and so does their gradient."""

from itertools import accumulate
from typing import Any

import numpy as np

from tflite_edu.core import devices
from tflite_edu.core.context import executing_eagerly
from tflite_edu.core.devices import Array, ArrayModule
from tflite_edu.core.dispatch.dispatcher import apply
from tflite_edu.core.errors import InvalidArgumentError, OutOfRangeError, Refusal
from tflite_edu.core.primitives.op import (
    ANYTHING,
    DATA,
    INDEX,
    INT,
    INTS,
    NO_GRADIENT,
    Op,
    Role,
    Rule,
    from_attr,
)
from tflite_edu.core.values import dims, dtypes
from tflite_edu.core.values.dims import Dims
from tflite_edu.core.values.dtypes import DType, tensor_list
from tflite_edu.core.values.persistent_list import LONGEST, PersistentList
from tflite_edu.core.values.tensor import Tensor, TensorLike
from tflite_edu.locale import tr

_LIST = Role(frozenset({tensor_list}))


def _list_op(type: str, kernel: Rule, inputs: dict[str, Role], gradient: Any, **fields: Any) -> Op:
    fields = {"shape": dims.scalar, "result": tensor_list, **fields}
    gives_a_list = fields["result"] is tensor_list
    return Op(type, kernel, inputs, gradient=gradient, checks_itself=True, raw=gives_a_list, **fields)


def _places(indices: Array, size: int, action: str, eager: bool) -> list[int]:
    places = indices.reshape(-1).tolist()
    for index in places:
        if not 0 <= index < size:
            raise Refusal(
                f"Trying to {action} element {index} in a list with {size} elements.",
                tr("Indices count from 0. A TensorArray grows only if it was made with dynamic_size=True."),
                error=OutOfRangeError if eager else InvalidArgumentError,
            )
    return places


def _reserve(size: int) -> PersistentList:
    if not 0 <= size <= LONGEST:
        raise Refusal(f"The num_elements to reserve must be from 0 to {LONGEST}", tr("`size` is {}.", size))
    return PersistentList(size)


RESERVE = _list_op("TensorListReserve", _reserve, {"num_elements": INT}, NO_GRADIENT)
LENGTH = _list_op(
    "TensorListLength",
    lambda xp, x: x.size,
    {"list": _LIST},
    NO_GRADIENT,
    result=dtypes.int32,
)
ADD_LISTS = _list_op("AddN", lambda a, b: a + b, {"a": _LIST, "b": _LIST}, lambda g, y, a, b: [g, g])


def empty_list() -> Tensor:
    return apply(RESERVE, 0)


def add_lists(a: Tensor, b: Tensor) -> Tensor:
    return apply(ADD_LISTS, a, b)


def _put(items: PersistentList, indices: Array, values: Array, dtype: DType, how: str, eager: bool) -> Any:
    if (given := dtypes.of_array(values)) is not dtype:
        raise Refusal(
            f"TensorArray dtype is {dtype.name} but Op is trying to write dtype {given.name}",
            tr("Cast the value, or change the array's dtype. For tf.map_fn, that is fn_output_signature."),
        )
    places = _places(indices, items.size if how == "fixed" else LONGEST, "modify", eager)
    if values.shape[: indices.ndim] != indices.shape:
        raise Refusal(
            f"Invalid number of rows in input tensor. Expected: {len(places)}",
            tr("There must be a row for each index, but the shape is {}.", values.shape),
        )
    for row, index in enumerate(places):
        item = values[row, ...] if indices.ndim else values
        earlier = items.get(index) if how == "adding" else None
        items = items.put(index, item if earlier is None else (earlier + item)[...])
    return items


def _drop(items: PersistentList, indices: Array) -> PersistentList:
    for index in _places(indices, LONGEST, "modify", False):
        items = items.put(index, None)
    return items


DROP: Op = _list_op(
    "TensorListClear", _drop, {"list": _LIST, "indices": INDEX}, [lambda g, y, x, at: apply(DROP, g, at)]
)
PUT = _list_op(
    "TensorListSetItem",
    _put,
    {"list": _LIST, "indices": INDEX, "item": DATA},
    [
        lambda g, y, x, at, values, how, **_: g if how == "adding" else apply(DROP, g, at),
        None,
        lambda g, y, x, at, values, dtype, **_: take(g, at, dtype, None, values),
    ],
)


def put(items: Tensor, indices: TensorLike, values: Tensor, dtype: DType, how: str) -> Tensor:
    """One index takes one item, and a list of them a row each. `how` is "fixed", "growing" or "adding"."""
    return apply(PUT, items, indices, values, dtype=dtype, how=how, eager=executing_eagerly())


def _take(
    xp: ArrayModule,
    items: PersistentList,
    indices: Array,
    *like: Array,
    dtype: DType,
    element_shape: Dims,
    eager: bool,
) -> Array:
    """Items that were never set are zeros. In a gradient, `like` has the shape that the result needs."""
    found = [items.get(index) for index in _places(indices, LONGEST if like else items.size, "access", eager)]
    gpu = devices.gpu_of(indices)
    if not indices.ndim and found[0] is not None:
        return devices.moved(found[0], gpu)
    shapes = {item.shape for item in found if item is not None} or {x.shape[indices.ndim :] for x in like}
    if not shapes and not dims.is_full(element_shape):
        shapes = {item.shape for item in items.items() if item is not None}
    if len(shapes) > 1:
        raise Refusal(
            "Incompatible shapes during merge: {} vs. {}".format(*map(dims.show, sorted(shapes))),
            tr("Only items of one shape can be stacked. Pad them, or join them with concat()."),
        )
    shape: Any = shapes.pop() if shapes else element_shape
    if not dims.is_full(shape):
        raise Refusal(
            "Trying to read an uninitialized tensor but element_shape is not fully defined: "
            f"{dims.show(shape)}",
            tr(
                "Nothing has been written. Keep what write returns, `array = array.write(i, item)`, or "
                "give element_shape."
            ),
        )
    zeros = xp.full(shape, b"" if dtype is dtypes.string else 0, dtype._numpy)
    if not (indices.ndim and found):
        return xp.broadcast_to(zeros, indices.shape + shape)
    return xp.stack([zeros if item is None else devices.moved(item, gpu) for item in found])


TAKE = _list_op(
    "TensorListGetItem",
    _take,
    {"list": _LIST, "indices": INDEX, "like": ANYTHING},
    [lambda g, y, x, at, *like, dtype, **_: put(empty_list(), at, g, dtype, "adding")],
    shape=lambda x, at, *like, element_shape, **_: like[0] if like else dims.joined(at, element_shape),
    result=from_attr,
)


def take(items: Tensor, indices: TensorLike, dtype: DType, element_shape: Dims, *like: Tensor) -> Tensor:
    return apply(
        TAKE, items, indices, *like, dtype=dtype, element_shape=element_shape, eager=executing_eagerly()
    )


def _split(values: Array, lengths: list[int]) -> PersistentList:
    if min(lengths, default=0) < 0 or (sum(lengths),) != values.shape[:1]:
        raise Refusal(
            "Expected sum of lengths to be equal to values.shape[0]",
            tr("The lengths are {}, and the shape is {}.", lengths, values.shape),
        )
    items = PersistentList()
    for index, (length, end) in enumerate(zip(lengths, accumulate(lengths))):
        items = items.put(index, values[end - length : end])
    return items


def _concat(
    xp: ArrayModule, items: PersistentList, *like: PersistentList, dtype: DType, element_shape: Dims
) -> list[Array]:
    """It also gives each item's length. In a gradient, an unset item is zeros like that of `like`."""
    parts = [items.get(index) for index in range((*like, items)[0].size)]
    blanks = [x.shape for x in like[0].items()] if like else [element_shape] * len(parts)
    if not parts:
        return [
            np.zeros((0, *(size or 0 for size in (element_shape or ())[1:])), dtype._numpy),
            np.zeros(0, np.int64),
        ]
    if any(part is None and not dims.is_full(blank) for part, blank in zip(parts, blanks)):
        raise Refusal("Trying to concat list with uninitialized tensors", tr("Write every item first."))
    parts = [np.zeros(blank, dtype._numpy) if part is None else part for part, blank in zip(parts, blanks)]
    if len({part.shape[1:] if part.ndim else None for part in parts}) > 1 or not parts[0].ndim:
        raise Refusal(
            "Concat saw a scalar shape, or shapes that differ after the first axis",
            tr("The items have shapes {}. For scalars, use stack().", sorted({part.shape for part in parts})),
        )
    lengths = xp.asarray([len(part) for part in parts])
    return [xp.concatenate([devices.moved(part, devices.gpu_of(lengths)) for part in parts]), lengths]


SPLIT = _list_op(
    "TensorListSplit",
    _split,
    {"tensor": DATA, "lengths": INTS},
    [lambda g, y, x, lengths: apply(CONCAT, g, y, dtype=x.dtype, element_shape=x._dims)[0]],
)
CONCAT: Op = _list_op(
    "TensorListConcat",
    _concat,
    {"lists": Role(frozenset({tensor_list}), many=True)},
    [lambda gs, ys, *lists, **_: apply(SPLIT, gs[0], ys[1])],
    shape=lambda *lists, element_shape, **_: [element_shape and (None, *element_shape[1:]), (None,)],
    result=lambda _, dtype, **attrs: [dtype, dtypes.int64],
)
