"""Sorting, sets and sparse tensors."""

import numpy as np

from tests.agreement.drawer import COMMON, recipe


@recipe("sort argsort")
def sort(d, f):
    shape = d.shape(1)
    direction = d.pick("ASCENDING", "DESCENDING")
    return f"{f}({d.array(shape, d.dtype(COMMON))}, {d.int(-len(shape), len(shape) - 1)}, {direction!r})"


@recipe("math.top_k compat.v1.math.top_k")
def top_k(d, f):
    return f"{f}({d.array(d.shape(1))}, {d.int(1, 2)})"


@recipe("unique unique_with_counts")
def unique(d, f):
    return f"{f}({d.array([d.length(0, 9)], low=d.pick(-1, 0), high=1.4)})"


@recipe("compat.v1.setdiff1d")
def setdiff1d(d, f):
    dtype, limit = d.dtype(COMMON), d.scaled(4)
    x, y = d.indices([d.length(0, 6)], limit, dtype=dtype), d.indices([d.size()], limit, dtype=dtype)
    return f"{f}({x}, {y})"


@recipe("math.invert_permutation")
def invert_permutation(d, f):
    return f"{f}({d.keep(d.pick(d.rng.permutation(d.length(0, 6)), d.rng.integers(0, 3, 3)))})"


def _with_zeros(d):
    shape = d.shape(1, 3)
    values = d.values(shape, d.dtype(COMMON))
    # A step away from 0 would add an element, so there is no slope to compare there.
    return d.keep(values if d.smooth else np.where(d.rng.random(shape) < 0.4, 0, values))


@recipe("sparse.from_dense")
def from_dense(d, f):
    return f"[(s.indices, s.values, s.dense_shape) for s in [{f}({_with_zeros(d)})]]"


@recipe("sparse.to_dense")
def to_dense(d, f):
    dense = _with_zeros(d)
    if d.smooth:  # The zeros are made by the call, so that a small step leaves them in place.
        return f"{f}(tf.sparse.from_dense(tf.nn.relu({dense})), {d.array([], d.dtype(COMMON))})"
    return f"{f}(tf.sparse.from_dense({dense}){d.pick('', ', 7')})"


@recipe()
def edit_distance(d, f):
    dtype = d.dtype(["int32", "int64"])
    both = (
        f"tf.sparse.from_dense({d.indices([d.scaled(2), d.length(1, 5)], 4, dtype=dtype)})" for _ in range(2)
    )
    return f"{f}({', '.join(both)}, normalize={d.flag()})"
