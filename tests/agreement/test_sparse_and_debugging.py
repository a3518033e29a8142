"""Seeded calls of the sparse ops, the asserts and the generators, which are written in other ops.

A composed op may know more of a static shape than TensorFlow's single op, so those need only be compatible.
"""

import zlib
from dataclasses import replace

import numpy as np
import pytest

import tflite_edu
from tests.agreement import checks
from tests.agreement.calls import EXAMPLES, FEWER
from tests.agreement.drawer import COMMON, FLOATS, Call, Drawer
from tests.agreement.outcomes import in_a_graph

pytestmark = pytest.mark.tensorflow


def sparse(d, shape, dtype, ordered=False):
    indices = np.argwhere(d.rng.random(shape) < 0.6)
    indices = indices if ordered else d.rng.permutation(indices)
    parts = d.keep(indices.astype("int64")), d.array([len(indices)], dtype)
    return f"tf.SparseTensor({', '.join(parts)}, {d.pick(shape, shape, d.keep(np.array(shape, 'int64')))})"


def anything(d, least=1):
    shape, dtype = d.shape(least, 3), d.dtype(COMMON)
    return sparse(d, shape, dtype), shape, dtype


def parts(code):
    return f"[(s.indices, s.values, s.dense_shape) for s in [{code}]]"


def add(d):
    shape, dtype = d.shape(1, 3), d.dtype([*COMMON, "complex128"])
    other = [*shape[:-1], shape[-1] + d.stray()]
    if d.flag():
        return (
            f"tf.sparse.add({', '.join([sparse(d, shape, dtype), d.array(other, dtype)][:: d.pick(1, -1)])})"
        )
    a, b = sparse(d, shape, dtype, ordered=True), sparse(d, other, dtype, ordered=True)
    return parts(f"tf.sparse.add({a}, {b}, {d.pick(0, 2)})")


def concat(d):
    (x, shape, dtype), expand = anything(d), d.flag()
    axis, other = d.int(-len(shape), len(shape) - 1), [d.size() if expand else size for size in shape]
    other[axis] = d.size()
    return parts(f"tf.sparse.concat({axis}, [{x}, {sparse(d, other, dtype)}], {expand})")


def slice_(d):
    shape = d.shape(1, 3)
    x = sparse(d, shape, d.dtype(COMMON), ordered=True)  # TensorFlow's gradient needs the order.
    return parts(f"tf.sparse.slice({x}, {[d.int(0, 1) for _ in shape]}, {[d.int(1, 4) for _ in shape]})")


def reorder(d):
    return parts(f"tf.sparse.reorder({anything(d)[0]})")


def reshape(d):
    shape = d.full_shape(1, 3)
    target = d.pick([-1], shape[::-1], [1, -1, shape[0]], [5, -1] if d.stray() else [-1, shape[-1]])
    return parts(f"tf.sparse.reshape({sparse(d, shape, d.dtype(COMMON))}, {target})")


def transpose(d):
    x, shape, _ = anything(d)
    return parts(f"tf.sparse.transpose({x}, {d.pick(None, d.rng.permutation(len(shape)).tolist())})")


def reduce(d):
    shape, stays_sparse = d.full_shape(1, 3), d.flag() and not d.smooth
    x, how = sparse(d, shape, d.dtype(COMMON)), d.pick("sum", "sum", "max")
    code = f"tf.sparse.reduce_{how}({x}, {d.axes(shape)}, {d.flag()}, {stays_sparse})"
    return parts(code) if stays_sparse else code


def map_values(d):
    x, _, dtype = anything(d)
    return parts(f"tf.sparse.map_values(tf.multiply, {x}, y={d.pick(x, d.array([], dtype))})")


def sparse_dense_matmul(d):
    dtype, (m, k, n), flips = d.dtype([*FLOATS, "int32"]), d.full_shape(3, 3), (d.flag(), d.flag())
    shapes = [shape[::-1] if flip else shape for shape, flip in zip([[m, k], [k + d.stray(), n]], flips)]
    a, b = (make(d, shape, dtype) for make, shape in zip([sparse, Drawer.array][:: d.pick(1, -1)], shapes))
    return f"tf.sparse.sparse_dense_matmul({a}, {b}, *{flips})"


def retain(d):
    x, _, _ = anything(d)
    return parts(f"tf.sparse.retain({x}, {d.keep(d.rng.random(len(d.arrays['a'])) < 0.6)})")


def fill_empty_rows(d):
    dtype = d.dtype(COMMON)
    code = f"tf.sparse.fill_empty_rows({sparse(d, [d.int(1, 5), d.int(1, 2)], dtype)}, {d.array([], dtype)})"
    return f"[(s.indices, s.values, s.dense_shape, empty) for s, empty in [{code}]]"


def scale(d):
    shape, dtype = d.full_shape(1, 3), d.dtype(COMMON)
    other = d.partner(shape) or [1] * d.smooth  # TensorFlow's gradient fails for a scalar.
    x, dense = sparse(d, shape, dtype), d.array(other, dtype, low=1)
    return parts(d.pick(f"{x} * {dense}", f"{x} / {dense}", f"{dense} * {x}"))


def compare(d):
    shape, dtype = d.shape(0, 1), d.dtype(COMMON)
    name = d.pick("equal", "none_equal", "less", "less_equal", "greater", "greater_equal")
    x, y = (d.array(each, dtype, low=0, high=2) for each in (shape, d.partner(shape)))
    return f"tf.debugging.assert_{name}({x}, {y})"


def sign(d):
    name = d.pick("positive", "negative", "non_positive", "non_negative")
    return f"tf.debugging.assert_{name}({d.array(d.shape(0, 1), d.dtype(COMMON), edges=True)})"


def near(d):
    x = d.array(d.shape(0, 1), d.dtype([*FLOATS, "complex64"]))
    error, rtol, atol = d.pick(0, 1e-7, 1e-2), d.pick(None, 1e-2), d.pick(None, 0.1)
    return f"tf.debugging.assert_near({x} + {error}, {x}, {rtol}, {atol})"


def shapes(d):
    pairs = []
    for _ in range(2):
        shape = d.full_shape(0, 2)
        pattern = [d.pick(size, "N", f"size{size}", None, 2) for size in shape]
        pairs.append(f"({d.array(shape, 'float32')}, {d.pick(pattern, pattern, ['*', *pattern[1:]])})")
    return f"tf.compat.v1.debugging.assert_shapes([{', '.join(pairs)}])"


def rank(d):
    name, wanted = d.pick(("rank", 2), ("rank_at_least", 1), ("rank_in", [0, 1]))
    return f"tf.debugging.assert_{name}({d.array(d.shape(0, 2))}, {wanted})"


def generator(d):
    dtype = d.dtype([*FLOATS, "float16"])
    steps = [
        f"g.normal({d.shape(0, 2)}, 1, 2, tf.{dtype})",
        f"g.truncated_normal({d.shape(0, 2)}, dtype=tf.{dtype})",
        f"g.uniform({d.shape(0, 2)}, -2, 5, tf.{d.pick(dtype, 'int32', 'int64')})",
        f"g.uniform_full_int({d.shape(0, 2)}, tf.{d.pick('uint32', 'uint64', 'int32', 'int64')})",
        f"g.skip({d.int(0, 9)})",
        f"g.make_seeds({d.int(1, 3)})",
        f"[h.normal([2]) for h in g.split({d.int(1, 2)})]",
    ]
    seed = d.pick(d.int(0, 99), -d.int(1, 999), 2**64 - 3, [d.int(0, 9), d.int(0, 9)], 3**100)
    return (
        f"[({', '.join(d.rng.permutation(steps))}, g.state) for g in [tf.random.Generator.from_seed({seed})]]"
    )


SPARSE = [add, concat, slice_, reorder, reshape, transpose, reduce, map_values, sparse_dense_matmul, retain]
SPARSE += [fill_empty_rows, scale]
ASSERTS = [compare, sign, near, shapes, rank]


def calls(draw, count, smooth=False):
    for turn in range(count):
        d = Drawer(np.random.default_rng([zlib.crc32(draw.__name__.encode()), turn, smooth]), turn, smooth)
        code = draw(d)
        if draw in ASSERTS:  # Give a tensor that waits for the check.
            code = f"after(tf, {code})"
        static = {key: [d.pick(size, size, None) for size in x.shape] for key, x in d.arrays.items()}
        yield Call(draw.__name__, code, d.arrays, static)


@pytest.mark.parametrize("draw", [*SPARSE, *ASSERTS, generator])
def test_eagerly(tensorflow, draw):
    assert sum(checks.eager_result(tensorflow, call) for call in calls(draw, EXAMPLES)) >= 3


@pytest.mark.parametrize("draw", [*SPARSE, *ASSERTS])
def test_in_a_graph(tensorflow, draw):
    for call in calls(draw, FEWER):
        got, want = in_a_graph(tflite_edu, call), in_a_graph(tensorflow, call)
        checks.compare("result", call, replace(got, static=None), replace(want, static=None))
        for mine, theirs in zip(got.static or (), want.static or ()):
            assert tflite_edu.TensorShape(mine).is_compatible_with(theirs), call


@pytest.mark.parametrize("draw", SPARSE)
def test_gradients(tensorflow, draw):
    compared = [checks.gradient(tensorflow, call) for call in calls(draw, FEWER, smooth=True)]
    assert any(compared) == (draw is not concat)
