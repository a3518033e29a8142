"""Inputs on which CuPy and NumPy part ways. The engine must give the CPU's answer on both."""

import numpy as np
import pytest

from tests.conformance.replay import observe, same
from tests.gpu.watching import leaks

_LARGE = "tf.constant([2**62 + 1, -(2**62) - 3, 7, -7], tf.int64)"
_EDGES = "[nan, inf, -inf, 3e9, -3e9, 1e19, 1e30, -1.5, 300.7]"
_INTEGERS = ["int8", "int16", "int32", "int64", "uint8", "uint16", "uint32", "uint64"]
_FLOATS = ["float16", "bfloat16", "float32", "float64"]

EXPRESSIONS = [
    *(
        f"tf.{op}({_LARGE}, tf.constant({divisor}, tf.int64))"
        for op in ("math.floormod", "math.floordiv", "truncatemod", "truncatediv")
        for divisor in (10, -10)
    ),
    f"tf.reduce_mean({_LARGE}[::2]), tf.math.segment_mean({_LARGE}, [0, 1, 1, 1])",
    *(f"tf.cast(tf.constant({_EDGES}), tf.{dtype})" for dtype in _INTEGERS),
    *(
        f"tf.math.unsorted_segment_{how}(tf.constant([3, 1, 2, 5, 4], tf.{dtype}), [2, 0, 2, -1, 2], 4)"
        for how in ("sum", "prod", "min", "max")
        for dtype in _INTEGERS + _FLOATS
    ),
    "tf.math.unsorted_segment_sum([1j, 2j, 3j], [1, 1, 0], 2)",
    "tf.tensor_scatter_nd_update([0, 0, 0], [[1], [1], [1]], [4, 5, 6])",
    "tf.scatter_nd([[1], [1]], [True, False], [3])",
    "tuple(tf.unique_with_counts([2.0, nan, -1.0, 2.0, nan]))",
    "tuple(tf.unique([7, -3, 7, 0])), tuple(tf.unique([True, False, True]))",
    "tf.repeat([[1, 2], [3, 4]], [0, 3], 1), tf.repeat([1, 2], 2)",
    "tf.linalg.lstsq([[1.0, 2.0], [2.0, 4.0]], [[1.0], [2.0]], fast=False)",
    "tf.einsum('...ii -> ...i', tf.reshape(tf.range(8), [2, 2, 2]))",
    "tf.one_hot([-1, 1, 5], 3), tf.math.top_k([1, 3, 3, 2], 3).indices",
    "tf.constant(tf.constant([1.0, 2.0]))",
    *(f"tf.random.{draw}([9], dtype=tf.{dtype})" for draw in ("uniform", "normal") for dtype in _FLOATS),
    "tf.random.truncated_normal([99]), tf.random.truncated_normal([9], dtype=tf.float64)",
    "tf.random.uniform([9], -5, 5, tf.int32), tf.random.uniform([9], -(2**63), 2**63 - 1, tf.int64)",
    "tf.random.shuffle(tf.range(9.0)), tf.nn.dropout(tf.ones([9]), 0.5)",
]
REFUSED = [
    "tf.gather([1, 2], [2])",
    "tf.gather_nd([[1, 2]], [[0, -1]])",
    "tf.scatter_nd([[3]], [1], [3])",
    "tf.math.unsorted_segment_max([1, 2], [0, 2], 2)",
    "tf.sparse.segment_sum([1.0, 2.0], [2], [0])",
    "tf.nn.sparse_softmax_cross_entropy_with_logits([2], [[1.0, 2.0]])",
    "tf.linalg.inv(tf.ones([3, 2, 2]))",
    "tf.linalg.solve(tf.ones([2, 2]), tf.ones([2, 1]))",
    "tf.constant([4]) % 0",
]


def on(tf, device, expression):
    tf.random.set_seed(2**40 + 5)
    with tf.device(device):
        return observe(tf, {"release": "2.21", "code": f"result = {expression}"})


@pytest.mark.parametrize("expression", EXPRESSIONS)
def test_the_value_is_the_cpus(tf, gpu, expression):
    want, got = on(tf, "cpu", expression), on(tf, "gpu", expression)
    assert "value" in want and "value" in got, (want, got)
    assert same(want["value"], got["value"]), (want, got)
    assert not (gpu and leaks(gpu.downloads))


@pytest.mark.parametrize("expression", REFUSED)
def test_the_error_is_the_cpus(tf, gpu, expression):
    got = on(tf, "gpu", expression)
    assert got == on(tf, "cpu", expression)
    assert got["error"][0] == "InvalidArgumentError"


def test_large_remainders_are_exact(tf, gpu):
    x = tf.constant([2**62 + 1, -(2**62) - 3], tf.int64)
    np.testing.assert_array_equal(x % 10, [5, 3])
    np.testing.assert_array_equal(tf.truncatemod(x, 10), [5, -7])
