"""Vectors taken as sets, permutations, padded sequences and flat indices."""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from tflite_edu.core.devices import Array, ArrayModule
from tflite_edu.core.dispatch.dispatcher import apply
from tflite_edu.core.errors import Refusal, renamed
from tflite_edu.core.exports import export
from tflite_edu.core.primitives.op import DATA, INDEX, Op, Role
from tflite_edu.core.values import dims, dtypes
from tflite_edu.core.values.dims import Dims, Size
from tflite_edu.core.values.dtypes import ALL, COMPLEX, INDICES, REALS, STRING, DType, DTypeLike
from tflite_edu.core.values.tensor import Name, Tensor, TensorLike
from tflite_edu.locale import tr
from tflite_edu.ops.common import arguments
from tflite_edu.ops.common.choosing import first_true
from tflite_edu.ops.common.grouping import combine_rows
from tflite_edu.ops.common.methods import is_large

_GOLDEN = 0x9E3779B97F4A7C15  # 2**64 over the golden ratio. Multiples of it spread evenly.


class Unique(NamedTuple):
    y: Tensor
    idx: Tensor


class UniqueWithCounts(NamedTuple):
    y: Tensor
    idx: Tensor
    count: Tensor  # type: ignore[assignment]


def _unique_shape(x: Dims, out_idx: DType, _results: int) -> list[Dims]:
    """The number of distinct values is never known early. `idx` has the input's shape."""
    shapes: list[Dims] = [(None,), dims.with_rank(x, 1, "x", "unique expects a 1D vector."), (None,)]
    return shapes[:_results]


def _first_equal_by_hashing(x: np.ndarray) -> np.ndarray:
    """Of the elements that hash to one slot, the first takes it. Those that differ from it try again."""
    if x.dtype.hasobject:
        return np.fromiter(map(dict[bytes, int]().setdefault, x.tolist(), range(len(x))), np.intp)
    places = np.flatnonzero(x == x)[::-1].copy()  # A NaN equals nothing. Of several writes, the last stays.
    keys = (x + x.dtype.type(0)).view(f"u{x.itemsize}").take(places)  # Adding 0 makes -0.0 into 0.0.
    first, factor = np.arange(len(x)), _GOLDEN
    while len(places):
        bits = len(places).bit_length() + 1
        slots = (keys * np.uint64(factor) >> 64 - bits).astype(np.intp)
        table = np.empty(2**bits, np.intp)
        table[slots] = np.arange(len(places))
        winners = table.take(slots)
        first[places] = places.take(winners)
        losers = np.flatnonzero(keys.take(winners) != keys)
        places, keys, factor = places.take(losers), keys.take(losers), factor * _GOLDEN % 2**64
    return first


def _first_equal_by_sorting(xp: ArrayModule, x: Array) -> Array:
    distinct, group = xp.unique(x, return_inverse=True, equal_nan=False)
    return combine_rows(xp, "minimum", xp.arange(x.size), group, len(distinct), x.size)[group]


def _unique(xp: ArrayModule, x: Array, out_idx: DType, _results: int) -> list[Array]:
    if not x.size:
        return [x, xp.zeros(0), xp.zeros(0)][:_results]
    # For each element, the place of the first one that equals it.
    first = _first_equal_by_hashing(x) if is_large(xp, x) else _first_equal_by_sorting(xp, x)
    places = xp.flatnonzero(first == xp.arange(x.size))
    numbers = xp.empty(x.size, np.intp)
    numbers[places] = xp.arange(len(places))
    idx = xp.take(numbers, first)
    return [x[places], idx] if _results == 2 else [x[places], idx, xp.bincount(idx)]


UNIQUE = Op(
    "Unique",
    _unique,
    dtypes=ALL - COMPLEX,
    shape=_unique_shape,
    result=lambda dtype, out_idx, _results: [dtype, out_idx, out_idx][:_results],
    also_admits=dtypes.ALL,
)
UNIQUE_WITH_COUNTS = replace(UNIQUE, type="UniqueWithCounts")


@export("unique")
def unique(x: TensorLike, out_idx: DTypeLike = dtypes.int32, name: Name = None) -> Unique:
    r"""The distinct values in order of first appearance, and for each element its place among them.

    >>> print(*tf.unique([7, 3, 7, 1]), sep="\n")
    tf.Tensor([7 3 1], shape=(3,), dtype=int32)
    tf.Tensor([0 1 0 2], shape=(4,), dtype=int32)
    """
    out_idx = dtypes.one_of(out_idx, INDICES, "out_idx")
    return Unique(*apply(UNIQUE, x, name=name, out_idx=out_idx, _results=2))


@export("unique_with_counts")
def unique_with_counts(
    x: TensorLike, out_idx: DTypeLike = dtypes.int32, name: Name = None
) -> UniqueWithCounts:
    """What `unique` gives, and how often each distinct value occurs.

    >>> print(tf.unique_with_counts([7, 3, 7, 1]).count)
    tf.Tensor([2 1 1], shape=(3,), dtype=int32)
    """
    out_idx = dtypes.one_of(out_idx, INDICES, "out_idx")
    return UniqueWithCounts(*apply(UNIQUE_WITH_COUNTS, x, name=name, out_idx=out_idx, _results=3))


class ListDiff(NamedTuple):
    out: Tensor
    idx: Tensor


def _difference_shape(x: Dims, y: Dims, out_idx: DType) -> list[Dims]:
    """Two vectors, whose length is never known early."""
    dims.with_rank(x, 1, "x", "x should be a 1D vector.")
    dims.with_rank(y, 1, "y", "y should be a 1D vector.")
    return [(None,), (None,)]


def _difference(xp: ArrayModule, x: Array, y: Array, out_idx: DType) -> list[Array]:
    kept = xp.flatnonzero(~xp.isin(x, y)) if x.size and y.size else xp.arange(x.size)
    return [x[kept], kept]


LIST_DIFF = Op(
    "ListDiff",
    _difference,
    {"x": DATA, "y": DATA},
    REALS | STRING,
    _difference_shape,
    result=lambda dtype, out_idx: [dtype, out_idx],
    also_admits=dtypes.ALL,
)


@export(v1=["setdiff1d"])
def setdiff1d(
    x: TensorLike, y: TensorLike, index_dtype: DTypeLike = dtypes.int32, name: Name = None
) -> ListDiff:
    r"""The elements of `x` that are not in `y`, repeats and order kept, and their indices in `x`.

    >>> print(*tf.compat.v1.setdiff1d([5, 1, 5, 2], [1]), sep="\n")
    tf.Tensor([5 5 2], shape=(3,), dtype=int32)
    tf.Tensor([0 2 3], shape=(3,), dtype=int32)
    """
    out_idx = dtypes.one_of(index_dtype, INDICES, "index_dtype")
    return ListDiff(*apply(LIST_DIFF, x, y, name=name, out_idx=out_idx))


def _permutation_shape(x: Dims) -> Dims:
    """A vector as long as the input."""
    return dims.with_rank(x, 1, "x", "invert_permutation expects a 1D vector.")


def _invert_permutation(xp: ArrayModule, x: Array) -> Array:
    why = tr("A permutation has each number from 0 to {} exactly once.", len(x) - 1)
    if (place := first_true(xp, (x < 0) | (x >= len(x)))) is not None:
        raise Refusal(f"{int(x[place])} is not between 0 and {len(x)}", why)
    inverse = xp.full(len(x), -1, x.dtype)
    inverse[x] = xp.arange(len(x))
    if (inverse < 0).any():
        raise Refusal(
            f"{int((xp.bincount(x.astype(np.intp)) > 1).argmax())} is duplicated in the input.", why
        )
    return inverse


INVERT_PERMUTATION = Op("InvertPermutation", _invert_permutation, dtypes=INDICES, shape=_permutation_shape)


@export("math.invert_permutation", v1=["invert_permutation", "math.invert_permutation"])
def invert_permutation(x: TensorLike, name: Name = None) -> Tensor:
    """The permutation that undoes this one: `y[x[i]]` is `i`.

    >>> print(tf.math.invert_permutation([2, 0, 1]))
    tf.Tensor([1 2 0], shape=(3,), dtype=int32)
    """
    return apply(INVERT_PERMUTATION, x, name=name)


def _reversed_shape(x: Dims, lengths: Dims, seq_dim: int, batch_dim: int) -> Dims:
    """The result has the shape of the input. `seq_lengths` has an entry for each sequence of the batch."""
    (count,) = dims.with_rank(lengths, 1, "seq_lengths", "seq_lengths must be 1-dim")
    for argument, axis in (("seq_dim", seq_dim), ("batch_dim", batch_dim)):
        if axis < 0 or (x is not None and axis >= len(x)):
            raise Refusal(
                f"Invalid {argument} {axis}", tr("The shape is {}. Count its axes from 0.", dims.show(x))
            )
    if x is None:
        return None
    phrase = f"Length of seq_lengths != input.dims({batch_dim}), ({count} vs. {x[batch_dim]})"
    size = dims.same_size(x[batch_dim], count, tr("Give a length for each sequence."), phrase)
    return (*x[:batch_dim], size, *x[batch_dim + 1 :])


def _reverse_sequence(xp: ArrayModule, x: Array, lengths: Array, seq_dim: int, batch_dim: int) -> Array:
    if seq_dim == batch_dim:
        raise Refusal(
            f"batch_dim == seq_dim == {seq_dim}",
            tr("The two axes must differ. `batch_axis` is 0 by default."),
        )
    size = x.shape[seq_dim]
    if (place := first_true(xp, (lengths < 0) | (lengths > size))) is not None:
        fault = "< 0" if lengths[place] < 0 else f"> input.dims({seq_dim})"
        raise Refusal(f"seq_lens({place[0]}) {fault}", tr("A length must be from 0 to {}.", size))
    steps, ends = xp.arange(size), lengths[:, None]
    sources = xp.where(steps < ends, ends - 1 - steps, steps)
    sequences = xp.moveaxis(x, (batch_dim, seq_dim), (0, 1))
    return xp.moveaxis(sequences[xp.arange(len(lengths))[:, None], sources], (0, 1), (batch_dim, seq_dim))


REVERSE_SEQUENCE: Op = Op(
    "ReverseSequence",
    _reverse_sequence,
    {"input": DATA, "seq_lengths": INDEX},
    shape=_reversed_shape,
    gradient=[lambda g, y, x, lengths, **axes: apply(REVERSE_SEQUENCE, g, lengths, **axes)],
)


@export("reverse_sequence", v1=[])
def reverse_sequence(
    input: TensorLike,
    seq_lengths: TensorLike,
    seq_axis: int | None = None,
    batch_axis: int | None = None,
    name: Name = None,
) -> Tensor:
    """Reverse the first `seq_lengths[i]` elements of sequence `i`. The padding after them stays in place.

    >>> print(tf.reverse_sequence([[1, 2, 0], [3, 4, 5]], [2, 3], seq_axis=1))
    tf.Tensor(
    [[2 1 0]
     [5 4 3]], shape=(2, 3), dtype=int32)
    """
    seq_dim, batch_dim = arguments.as_int(seq_axis, "seq_dim"), arguments.as_int(batch_axis or 0, "batch_dim")
    return apply(REVERSE_SEQUENCE, input, seq_lengths, name=name, seq_dim=seq_dim, batch_dim=batch_dim)


@export(v1=["reverse_sequence"])
def reverse_sequence_v1(
    input: TensorLike,
    seq_lengths: TensorLike,
    seq_axis: int | None = None,
    batch_axis: int | None = None,
    name: Name = None,
    seq_dim: int | None = None,
    batch_dim: int | None = None,
) -> Tensor:
    """1.x's `reverse_sequence`."""
    seq_axis = renamed(seq_axis=seq_axis, seq_dim=seq_dim)
    return reverse_sequence(
        input, seq_lengths, seq_axis, renamed(batch_axis=batch_axis, batch_dim=batch_dim), name
    )


def _unraveled_shape(indices: Dims, sizes: list[Size] | None) -> Dims:
    """A row for each axis, and a column for each index. A single index gives a vector."""
    if indices is None:
        return None
    rank = None if sizes is None else len(sizes)
    return (rank, dims.count(indices)) if indices else (rank,)


def _unravel_index(xp: ArrayModule, indices: Array, sizes: list[int]) -> Array:
    if indices.ndim > 1 or not indices.size:
        raise Refusal(
            f'The indices can only be scalar or vector, got "{dims.show(indices.shape)}"',
            tr("Give one index, or a vector of one or more."),
        )
    if min(sizes, default=0) <= 0:
        raise Refusal(
            "Input dims cannot be negative, or contain a dim of zero",
            tr("The shape {} has no elements.", sizes),
        )
    if int(indices.max()) >= math.prod(sizes):
        raise Refusal(
            "index is out of bound as with dims", tr("The shape {} has {} elements.", sizes, math.prod(sizes))
        )
    address = [xp.abs(indices) // math.prod(sizes[axis + 1 :]) % size for axis, size in enumerate(sizes)]
    return xp.stack(address) * xp.sign(indices)  # As in TensorFlow, a negative index is not refused.


UNRAVEL_INDEX = Op(
    "UnravelIndex", _unravel_index, {"indices": DATA, "dims": Role(ranks=(1,))}, INDICES, _unraveled_shape
)


@export("unravel_index", since="1.6", data=["indices", "dims"])
def unravel_index(indices: TensorLike, dims: TensorLike, name: Name = None) -> Tensor:
    """Turn places in the flat order into addresses in a tensor of shape `dims`. Each column is one address.

    >>> print(tf.unravel_index([1, 5], [2, 3]))
    tf.Tensor(
    [[0 1]
     [1 2]], shape=(2, 2), dtype=int32)
    """
    return apply(UNRAVEL_INDEX, indices, dims, name=name)
