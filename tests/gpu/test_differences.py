"""Inputs on which CuPy and NumPy part ways. The engine must give the CPU's answer on both."""

import numpy as np
import pytest

import tflite_edu
from tests.conformance.replay import observe, same
from tests.gpu.watching import leaks
from tflite_edu.extend import FLOATS, apply, binary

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
    *(f"tf.sign(tf.constant({_EDGES}, tf.{dtype}))" for dtype in _FLOATS),
    "tf.saturate_cast([nan, inf, -3e9], tf.int32), tf.clip_by_value([1.0, nan, 5.0], nan, 3.0)",
    *(
        f"tf.{op}(tf.zeros({shape}), direction='{direction}')"
        for op in ("sort", "argsort")
        for shape in ([0], [2, 0], [0, 2])
        for direction in ("ASCENDING", "DESCENDING")
    ),
    "tuple(tf.math.top_k(tf.zeros([2, 0]), 0)), tf.math.invert_permutation(tf.zeros([0], tf.int32))",
    "tf.linalg.eigvals(tf.zeros([2, 0, 0], tf.complex64))",
    "tf.bitcast(tf.constant([1.5, nan], tf.bfloat16), tf.uint16)",
    "tf.bitcast(tf.ones([3, 2])[::2, 0], tf.int8)",
    "tf.linalg.sqrtm(np.array([[[4, 1, 0], [0, 4, 0], [1, 1, 4]], -np.eye(3), np.full([3, 3], nan)]))",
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
    "tf.zeros([65536] * 4)",
    "tf.broadcast_to(1.0, [65536] * 4)",
    "tf.tile(tf.ones([1, 1, 1, 1]), [65536] * 4)",
    "tf.zeros([2**32, 0]) @ tf.zeros([0, 2**32])",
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


@pytest.mark.parametrize("dtype", ["float32", "complex64"])
def test_the_determinant_of_small_whole_numbers_is_exact(tf, gpu, dtype):
    diagonals = np.array([[2, 3, 7], [5, 5, 5], [-9, 4, 11], [1, 10, 100]])
    assert tf.linalg.det(tf.linalg.diag(tf.cast(diagonals, dtype))).numpy().tolist() == [42, 125, -396, 1000]


@pytest.mark.parametrize("device", ["cpu", "gpu"])
def test_the_clip_of_release_1_8_ignores_a_nan_bound(gpu, device):
    with tflite_edu.release("1.8") as tf, tf.device(device), tf.Session() as session:
        x = [1.0, np.nan, 5.0]
        clipped = session.run([tf.clip_by_value(x, np.nan, 3.0), tf.clip_by_value(x, 2.0, np.nan)])
    np.testing.assert_array_equal(clipped, [[1, np.nan, 3], [2, np.nan, 5]])


@pytest.mark.parametrize(
    "expression",
    [
        "tf.sort(x)",
        "tf.argsort(x)",
        "tf.math.top_k(x, 3)",
        "tf.unique(x)",
        "tf.compat.v1.setdiff1d([1], x)",
        "tf.math.unsorted_segment_max(x, x, 100)",
    ],
)
def test_a_sort_with_no_memory_to_work_in_is_an_error(tf, double, expression):
    x = tf.range(100)[::-1]
    double.largest_allocation = 1000  # Enough for the input and for the result.
    with pytest.raises(tf.errors.ResourceExhaustedError, match="OOM when allocating"):
        eval(expression, {"tf": tf, "x": x})


def test_a_size_that_comes_from_the_data_does_not_overflow(tf, gpu):
    with pytest.raises(tf.errors.ResourceExhaustedError):
        tf.math.segment_sum(tf.ones([1, 4]), tf.constant([2**62 - 1], tf.int64))


def test_a_kernel_of_ones_own_gets_the_corrections_too(tf, gpu):
    op = binary("AtLeast", lambda xp, x, low: xp.clip(x, low, 3), FLOATS)
    np.testing.assert_array_equal(apply(op, [1.0, 1.0, 5.0], [np.nan, 2.0, 2.0]), [np.nan, 2, 3])
