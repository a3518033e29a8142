"""Ops on sparse tensors."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np

from tflite_edu.core.devices import Array, ArrayModule
from tflite_edu.core.dispatch.converting import convert_to_tensor
from tflite_edu.core.dispatch.dispatcher import apply
from tflite_edu.core.errors import Refusal
from tflite_edu.core.exports import export
from tflite_edu.core.graph.scopes import op_scope
from tflite_edu.core.primitives.op import DATA, INDEX, INTS, NO_GRADIENT, Op
from tflite_edu.core.values import dims, dtypes
from tflite_edu.core.values.dims import Dims, Size
from tflite_edu.core.values.tensor import Name, Tensor, TensorLike
from tflite_edu.locale import tr
from tflite_edu.ops.array import creation, indexing, measuring, selection
from tflite_edu.ops.common.choosing import first_true
from tflite_edu.ops.math import logic, reductions
from tflite_edu.ops.sparse.sparse_tensor import SparseTensor


@export("sparse.from_dense", shape="The `dense_shape` is the shape of the input.")
def from_dense(tensor: TensorLike, name: Name = None) -> SparseTensor:
    """Keep only the elements that are not zero, with their indices.

    >>> print(tf.sparse.from_dense([[0, 5], [7, 0]]).indices)
    tf.Tensor(
    [[0 1]
     [1 0]], shape=(2, 2), dtype=int64)
    """
    with op_scope(name, "dense_to_sparse", tensor):
        x = convert_to_tensor(tensor)
        indices = selection.where(logic.not_equal(x, creation.blank(x.dtype, 0)))
        return SparseTensor(indices, indexing.gather_nd(x, indices), measuring.shape(x, dtypes.int64))


def _dense_shape(
    indices: Dims, shape: list[Size] | None, values: Dims, default: Dims, validate: bool
) -> Dims:
    """The sparse tensor's `dense_shape`."""
    dims.with_rank(default, 0, "default_value")
    return dims.sizes(shape)


def _to_dense(
    xp: ArrayModule, indices: Array, shape: list[int], values: Array, default: Array, validate: bool
) -> Array:
    rows, _ = indexing.row_numbers(xp, indices, tuple(shape))
    if validate and (place := first_true(xp, rows[1:] <= rows[:-1])) is not None:
        after = place[0] + 1
        fault = "is repeated" if rows[after] == rows[place] else "is out of order"
        raise Refusal(
            f"indices[{after}] = {dims.show(indices[after].tolist())} {fault}",
            tr("List each index once, in row-major order. tf.sparse.reorder sorts them."),
        )
    return indexing.SCATTER_UPDATE.kernel(xp, xp.broadcast_to(default, shape), indices, values)


def _to_dense_gradient(g: Tensor, y: Tensor, indices: Tensor, *_others: object, validate: bool) -> list[Any]:
    at_values = indexing.gather_nd(g, indices)
    return [None, None, at_values, reductions.reduce_sum(g) - reductions.reduce_sum(at_values)]


SPARSE_TO_DENSE = Op(
    "SparseToDense",
    _to_dense,
    {"sparse_indices": INDEX, "output_shape": INTS, "sparse_values": DATA, "default_value": DATA},
    shape=_dense_shape,
    gradient=_to_dense_gradient,
)


def _parts(sparse: Any, argument: str) -> tuple[Tensor, Tensor, Tensor]:
    if not isinstance(sparse, SparseTensor):
        raise TypeError(f"{argument} must be a SparseTensor.\n" + tr("tf.sparse.from_dense makes one."))
    return sparse.indices, sparse.values, sparse.dense_shape


@export("sparse.to_dense", v1=["sparse_tensor_to_dense", "sparse.to_dense"])
def to_dense(
    sp_input: SparseTensor, default_value: TensorLike = None, validate_indices: bool = True, name: Name = None
) -> Tensor:
    """Write a sparse tensor out in full.

    >>> print(tf.sparse.to_dense(tf.SparseTensor([[1], [3]], [5, 7], [4]), default_value=-1))
    tf.Tensor([-1  5 -1  7], shape=(4,), dtype=int32)
    """
    indices, values, shape = _parts(sp_input, "Input")
    default = creation.blank(values.dtype, 0) if default_value is None else default_value
    return apply(SPARSE_TO_DENSE, indices, shape, values, default, name=name, validate=validate_indices)


def _distance_shape(*parts: Any, normalize: bool) -> Dims:
    """The last axis holds the sequences, and vanishes. Each other size is the larger of the two inputs'."""
    hypothesis, truth = parts[2], parts[5]
    if hypothesis is None or truth is None or None in hypothesis + truth:
        return None
    if len(hypothesis) != len(truth) or len(truth) < 2:
        raise Refusal(
            "Expected truth and hypothesis to have matching ranks, of at least 2",
            tr("Their shapes are {} and {}. Even a single sequence needs a batch axis.", truth, hypothesis),
        )
    return tuple(map(max, hypothesis[:-1], truth[:-1]))


def _levenshtein(source: Sequence[Any], target: Sequence[Any]) -> int:
    """Myers's method. In the usual table of costs, neighbours differ by at most 1.

    So a column is two integers: one has a bit for each cell whose cost rises, the other for each fall.
    """
    if not source or not target:
        return len(source) + len(target)
    places: dict[Any, int] = defaultdict(int)
    for place, item in enumerate(target):
        places[item] |= 1 << place
    every = (1 << len(target)) - 1
    rises, falls = every, 0
    for item in source:
        matches = places[item] | falls
        same = (((matches & rises) + rises) ^ rises) | matches  # As the cell diagonally before it.
        costlier = (falls | (every ^ (same | rises))) << 1 | 1  # Than the cell in the last column.
        cheaper = (same & rises) << 1
        rises, falls = (cheaper | ~(same | costlier)) & every, same & costlier & every
    return len(source) + rises.bit_count() - falls.bit_count()


def _sequences(indices: Array, values: Array) -> dict[tuple[int, ...], list[Any]]:
    owners, items = indices[:, :-1], values.tolist()
    starts = np.flatnonzero(np.diff(owners, axis=0, prepend=owners[:1] - 1).any(axis=1)).tolist()
    found: dict[tuple[int, ...], list[Any]] = defaultdict(list)
    for owner, start, end in zip(owners[starts].tolist(), starts, [*starts[1:], None]):
        found[tuple(owner)] += items[start:end]
    return found


def _edit_distance(xp: ArrayModule, *parts: Any, normalize: bool) -> Array:
    hypotheses, truths = _sequences(*parts[0:2]), _sequences(*parts[3:5])
    distances = xp.zeros(_distance_shape(*parts, normalize=normalize), np.float32)
    for place in hypotheses.keys() | truths.keys():
        edits = np.float32(_levenshtein(hypotheses[place], truths[place]))
        distances[place] = edits / len(truths[place]) if normalize else edits
    return distances


EDIT_DISTANCE = Op(
    "EditDistance",
    _edit_distance,
    {
        f"{side}_{part}": role
        for side in ("hypothesis", "truth")
        for part, role in {"indices": INDEX, "values": DATA, "shape": INTS}.items()
    },
    shape=_distance_shape,
    result=dtypes.float32,
    gradient=NO_GRADIENT,
    cpu_only=True,
)


@export("edit_distance")
def edit_distance(
    hypothesis: SparseTensor, truth: SparseTensor, normalize: bool = True, name: Name = "edit_distance"
) -> Tensor:
    """How many insertions, deletions and substitutions turn each sequence into the true one.

    With `normalize`, the count is divided by the true sequence's length.

    >>> guess, truth = tf.sparse.from_dense([[1, 2, 3]]), tf.sparse.from_dense([[1, 3]])
    >>> print(tf.edit_distance(guess, truth))
    tf.Tensor([0.5], shape=(1,), dtype=float32)
    """
    parts = _parts(hypothesis, "Hypothesis") + _parts(truth, "Truth")
    return apply(EDIT_DISTANCE, *parts, name=name, normalize=normalize)
