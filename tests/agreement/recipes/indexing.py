"""Ops that pick elements, or put them in place."""

import numpy as np

from tests.agreement.drawer import recipe


@recipe("slice")
def block(d, f):
    shape = d.shape(1)
    begin, size = [d.pick(0, 0, 1) for _ in shape], [d.pick(-1, -1, 1, 1, 0) for _ in shape]
    return f"{f}({d.array(shape)}, {begin}, {size})"


@recipe("gather compat.v1.gather")
def gather(d, f):
    shape = d.shape(1)
    axis = d.int(0, len(shape) - 1)
    batch = d.int(0, axis)
    params, indices = d.array(shape), d.indices(shape[:batch] + d.shape(0, 2), shape[axis])
    return f"{f}({params}, {indices}, axis={axis}, batch_dims={batch})"


def addresses(d, shape, leading):
    depth = d.int(1, len(shape))
    return d.keep(np.stack([d.rng.integers(0, size, leading) for size in shape[:depth]], -1)), shape[depth:]


@recipe("gather_nd compat.v1.gather_nd")
def gather_nd(d, f):
    shape, batch = d.full_shape(1, 3), d.pick([], [2])
    params = d.array(batch + shape)
    indices, _ = addresses(d, shape, batch + d.full_shape(0, 2))
    return f"{f}({params}, {indices}, batch_dims={len(batch)})"


@recipe("scatter_nd compat.v1.scatter_nd")
def scatter_nd(d, f):
    shape, count = d.full_shape(1, 3), d.length(1, 4)
    indices, rest = addresses(d, shape, [count])
    return f"{f}({indices}, {d.array([count, *rest])}, tf.constant({shape}, tf.int64))"


@recipe()
def tensor_scatter_nd_update(d, f):
    # An update that a later one overwrites still gets a gradient, which no slope matches.
    shape, count = d.full_shape(1, 3), 1 if d.smooth else d.length(1, 4)
    tensor = d.array(shape)
    indices, rest = addresses(d, shape, [count])
    return f"{f}({tensor}, {indices}, {d.array([count, *rest])})"


@recipe("boolean_mask compat.v1.boolean_mask")
def boolean_mask(d, f):
    shape = d.shape(1)
    axis = d.int(0, len(shape) - 1)
    return (
        f"{f}({d.array(shape)}, {d.keep(d.rng.random(shape[axis : axis + d.int(1, 2)]) < 0.6)}, axis={axis})"
    )


@recipe("where compat.v1.where")
def where(d, f):
    shape = d.shape()
    condition = d.keep(d.rng.random(d.pick(shape, shape[:1], d.partner(shape))) < 0.5)
    if not d.smooth and d.flag() and d.flag():
        return f"{f}({condition})"
    return f"{f}({condition}, {d.array(shape)}, {d.array(d.pick(shape, d.partner(shape)))})"
