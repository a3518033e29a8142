"""Ops that combine the rows that share an id."""

import numpy as np

from tests.agreement.drawer import recipe


@recipe(*(f"math.segment_{how}" for how in ("sum", "prod", "min", "max", "mean")))
def segment(d, f):
    shape = d.shape(1, 3)
    return f"{f}({d.array(shape)}, {d.keep(np.sort(d.rng.integers(0, d.scaled(4), shape[0])))})"


@recipe(*(f"math.unsorted_segment_{how}" for how in ("sum", "prod", "min", "max", "mean", "sqrt_n")))
def unsorted_segment(d, f):
    shape, count = d.shape(1, 3), d.scaled(3)
    return f"{f}({d.array(shape)}, {d.indices(shape[: d.int(1, 2)], count, low=-1)}, {count})"


@recipe(*(f"{v1}sparse.segment_{how}" for v1 in ("", "compat.v1.") for how in ("sum", "mean", "sqrt_n")))
def sparse_segment(d, f):
    shape, count = [d.length(1, 4), *d.shape(0, 2)], d.length(1, 4)
    data, indices = d.array(shape), d.indices([count], shape[0])
    segments = d.scaled(3)
    ids = d.keep(np.sort(d.rng.integers(0, segments, count)))
    return f"{f}({data}, {indices}, {ids}, num_segments={d.pick(None, segments + 1)})"
