"""Putting elements in order, and finding places in that order."""

import math
from typing import Any, NamedTuple

import numpy as np

from tflite_edu.core.devices import Array, ArrayModule
from tflite_edu.core.dispatch.converting import convert_to_tensor
from tflite_edu.core.dispatch.dispatcher import apply
from tflite_edu.core.errors import Refusal
from tflite_edu.core.exports import export
from tflite_edu.core.primitives.op import DATA, INT, NO_GRADIENT, WIDE_INDEX, Op, Rule, from_attr
from tflite_edu.core.values import dims, dtypes
from tflite_edu.core.values.dims import Dims, Size
from tflite_edu.core.values.dtypes import ALL, INDICES, REALS, DType, DTypeLike
from tflite_edu.core.values.tensor import Name, Tensor, TensorLike
from tflite_edu.locale import tr
from tflite_edu.ops.common import arguments
from tflite_edu.ops.common.gradient_tools import positions, send_back
from tflite_edu.ops.common.grouping import order_of_ids
from tflite_edu.ops.common.methods import is_large


def _order(xp: ArrayModule, x: Array, axis: int, descending: bool) -> Array:
    """The indices that sort `x`. In either direction, equal elements keep their order."""
    if not descending:
        return xp.argsort(x, axis, kind="stable")
    return x.shape[axis] - 1 - xp.flip(xp.argsort(xp.flip(x, axis), axis, kind="stable"), axis)


def _sorted_shape(x: Dims, axis: int, descending: bool) -> Dims:
    """The result has the shape of the input."""
    if x is not None:
        dims.axis_of(axis, len(x))
    return x


def _sort(xp: ArrayModule, x: Array, axis: int, descending: bool) -> Array:
    return xp.flip(xp.sort(x, axis), axis) if descending else xp.sort(x, axis)


def _sent_back_along(g: Tensor, x: Tensor, indices: Tensor, axis: int) -> Tensor:
    return send_back(g, apply(TAKE_ALONG, positions(x), indices, axis=axis), x)


TAKE_ALONG = Op(
    "TakeAlongAxis",
    lambda xp, x, indices, axis: xp.take_along_axis(x, indices, axis),
    {"x": DATA, "indices": WIDE_INDEX},
    shape=lambda x, indices, axis: indices,
)
ARGSORT = Op("Argsort", _order, {"values": DATA}, REALS, _sorted_shape, dtypes.int32)
SORT = Op(
    "Sort",
    _sort,
    {"values": DATA},
    REALS,
    _sorted_shape,
    gradient=[lambda g, y, x, **how: _sent_back_along(g, x, apply(ARGSORT, x, **how), how["axis"])],
)


def _sorted_by(op: Op, values: TensorLike, axis: int, direction: str, name: Name) -> Tensor:
    if direction not in ("ASCENDING", "DESCENDING"):
        raise ValueError(f"`direction` should be 'ASCENDING' or 'DESCENDING'. Received: {direction!r}")
    return apply(op, values, name=name, axis=arguments.as_int(axis), descending=direction == "DESCENDING")


@export("sort", since="1.15", shape=dims.unchanged)
def sort(values: TensorLike, axis: int = -1, direction: str = "ASCENDING", name: Name = None) -> Tensor:
    """Sort along an axis, by default the last.

    >>> print(tf.sort([3, 1, 2], direction="DESCENDING"))
    tf.Tensor([3 2 1], shape=(3,), dtype=int32)
    """
    return _sorted_by(SORT, values, axis, direction, name)


@export("argsort", since="1.15")
def argsort(
    values: TensorLike, axis: int = -1, direction: str = "ASCENDING", stable: bool = False, name: Name = None
) -> Tensor:
    """The indices that would sort along an axis. Equal elements keep their order, `stable` or not.

    >>> print(tf.argsort([30, 10, 20]))
    tf.Tensor([1 2 0], shape=(3,), dtype=int32)
    """
    return _sorted_by(ARGSORT, values, axis, direction, name)


class TopKV2(NamedTuple):
    values: Tensor
    indices: Tensor


def _top_k_shape(x: Dims, k: Size, index_type: DType) -> list[Dims]:
    """Both results have the input's shape, with `k` as the last size."""
    x = dims.at_least_rank(x, 1, "input", "input must be >= 1-D")
    dims.sizes([k])
    if x and (have := x[-1]) is not None and k is not None and k > have:
        raise Refusal(f"input must have at least k columns. Had {have}, needed {k}", tr("Ask for fewer."))
    return [x and (*x[:-1], k)] * 2


def _first_few(x: np.ndarray, k: int) -> np.ndarray:
    """A partition finds the k-th largest of each row. Only what is not below that need be sorted."""
    size = x.shape[-1]
    rows = x.reshape(-1, size)
    places = np.flatnonzero(~(rows < np.partition(rows, size - k)[:, size - k, None]))
    starts = np.searchsorted(places, np.arange(len(rows)) * size)
    places = places[_order(np, rows.take(places), 0, descending=True)]
    places = places[order_of_ids(np, places // size)]
    return (places[starts[:, None] + np.arange(k)] % size).reshape(*x.shape[:-1], k)


def _top_k(xp: ArrayModule, x: Array, k: int, index_type: DType) -> list[Array]:
    is_few = is_large(xp, x) and 0 < k <= x.shape[-1] // 8
    indices = _first_few(x, k) if is_few else _order(xp, x, -1, descending=True)[..., :k]
    return [xp.take_along_axis(x, indices, -1), indices]


TOP_K = Op(
    "TopKV2",
    _top_k,
    {"input": DATA, "k": INT},
    REALS,
    _top_k_shape,
    result=lambda dtype, index_type: [dtype, index_type],
    gradient=[lambda gs, ys, x, k, index_type: _sent_back_along(gs[0], x, ys[1], -1)],
)


@export("math.top_k", "nn.top_k", v1=[])
def top_k(
    input: TensorLike,
    k: TensorLike = 1,
    sorted: bool = True,
    index_type: DTypeLike = dtypes.int32,
    name: Name = None,
) -> TopKV2:
    r"""The `k` largest along the last axis, and their indices. They come sorted even if `sorted` is false.

    >>> print(*tf.math.top_k([5, 9, 1, 7], k=2), sep="\n")
    tf.Tensor([9 7], shape=(2,), dtype=int32)
    tf.Tensor([1 3], shape=(2,), dtype=int32)
    """
    index_type = dtypes.one_of(index_type, INDICES | {dtypes.int16}, "index_type")
    return TopKV2(*apply(TOP_K, input, k, name=name, index_type=index_type))


@export(v1=["math.top_k", "nn.top_k"])
def top_k_v1(input: TensorLike, k: Any = 1, sorted: bool = True, name: Name = None) -> TopKV2:
    """1.x's `top_k`."""
    return top_k(input, k, sorted, name=name)


def _search_shape(sequence: Dims, values: Dims, dtype: DType) -> Dims:
    """The result has the shape of `values`, which needs a row for each row of the sorted sequence."""
    sequence = dims.at_least_rank(sequence, 1, "sorted_sequence")
    values = dims.at_least_rank(values, 1, "values")
    if sequence is not None and values is not None:
        why = tr(
            "The shapes are {} and {}. Each row of `values` is looked up in its own row.", sequence, values
        )
        phrase = "Leading dim_size of both tensors must match."
        dims.same_size(dims.count(sequence[:-1]), dims.count(values[:-1]), why, phrase)
    return values


def _search(type: str, goes_after: Rule) -> Op:
    def kernel(xp: ArrayModule, sequence: Array, values: Array, dtype: DType) -> Array:
        """A binary search for all the values at once. NumPy's own cannot take a batch of sequences."""
        size = sequence.shape[-1]
        rows = values.shape[:-1]
        starts = xp.arange(math.prod(rows)).reshape(*rows, 1) * size  # In the flattened sequences.
        first, left = starts + xp.zeros(values.shape, np.intp), xp.full(values.shape, size, np.intp)
        for _ in range(size.bit_length() if values.size else 0):
            half = left >> 1
            middle = xp.take(sequence, xp.minimum(first + half, sequence.size - 1))
            after = goes_after(values, middle) & (left > 0)
            first, left = first + after * (half + 1), (left - after) >> 1
        return first - starts

    inputs = {"sorted_inputs": DATA, "values": DATA}
    return Op(type, kernel, inputs, REALS, _search_shape, from_attr, NO_GRADIENT, also_admits=ALL)


_SEARCHES = {
    "left": _search("LowerBound", lambda value, element: element < value),
    "right": _search("UpperBound", lambda value, element: ~(value < element)),
}


@export("searchsorted", since="1.15", data=["sorted_sequence", "values"])
def searchsorted(
    sorted_sequence: TensorLike,
    values: TensorLike,
    side: str = "left",
    out_type: DTypeLike = dtypes.int32,
    name: Name = None,
) -> Tensor:
    """Where each value would go in a sorted sequence: to the left of its equals, or to the right.

    >>> print(tf.searchsorted([10, 20, 30], [5, 20, 25]))
    tf.Tensor([0 1 2], shape=(3,), dtype=int32)
    """
    if side not in _SEARCHES:
        raise ValueError(
            f"Argument `side` must be either 'right' or 'left'. Received: `side` = {side!r}.\n"
            + tr("It says on which side of its equals a value goes.")
        )
    inputs = convert_to_tensor(sorted_sequence), convert_to_tensor(values)
    return apply(_SEARCHES[side], *inputs, name=name, dtype=dtypes.one_of(out_type, INDICES, "out_type"))
