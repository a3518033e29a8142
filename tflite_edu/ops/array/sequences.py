"""Vectors taken as sets and as permutations."""

from dataclasses import replace
from typing import NamedTuple

from tflite_edu.core.devices import Array, ArrayModule
from tflite_edu.core.dispatch.dispatcher import apply
from tflite_edu.core.errors import Refusal
from tflite_edu.core.exports import export
from tflite_edu.core.primitives.op import DATA, Op
from tflite_edu.core.values import dims, dtypes
from tflite_edu.core.values.dims import Dims
from tflite_edu.core.values.dtypes import ALL, COMPLEX, INDICES, REALS, STRING, DType, DTypeLike
from tflite_edu.core.values.tensor import Name, Tensor, TensorLike
from tflite_edu.ops.common.grouping import combine_rows, first_true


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


def _unique(xp: ArrayModule, x: Array, out_idx: DType, _results: int) -> list[Array]:
    if not x.size:
        return [x, xp.zeros(0), xp.zeros(0)][:_results]
    group = xp.unique(x, return_inverse=True, equal_nan=False)[1]
    sizes = xp.bincount(group)
    first = combine_rows(xp, "minimum", xp.arange(x.size), group, len(sizes), x.size)
    by_appearance = xp.argsort(first)
    return [x[first[by_appearance]], xp.argsort(by_appearance)[group], sizes[by_appearance]][:_results]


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
    why = f"A permutation has each number from 0 to {len(x) - 1} exactly once."
    if (place := first_true(xp, (x < 0) | (x >= len(x)))) is not None:
        raise Refusal(f"{int(x[place])} is not between 0 and {len(x)}", why)
    inverse = xp.argsort(x)
    if (place := first_true(xp, x[inverse][1:] == x[inverse][:-1])) is not None:
        raise Refusal(f"{int(x[inverse][place])} is duplicated in the input.", why)
    return inverse


INVERT_PERMUTATION = Op("InvertPermutation", _invert_permutation, dtypes=INDICES, shape=_permutation_shape)


@export("math.invert_permutation", v1=["invert_permutation", "math.invert_permutation"])
def invert_permutation(x: TensorLike, name: Name = None) -> Tensor:
    """The permutation that undoes this one: `y[x[i]]` is `i`.

    >>> print(tf.math.invert_permutation([2, 0, 1]))
    tf.Tensor([1 2 0], shape=(3,), dtype=int32)
    """
    return apply(INVERT_PERMUTATION, x, name=name)
