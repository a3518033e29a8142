"""A kernel's method for large arrays gives what its plain one gives. See ops/common/methods.py."""

import math

import numpy as np
import pytest

import tflite_edu as tf
from tests.agreement.calls import FEWER, accepted_calls, calls
from tests.agreement.comparison import same_bits, same_values
from tests.agreement.derivatives import DIFFERENTIABLE, from_a_tape
from tests.agreement.drawer import EDGES, Call
from tests.agreement.large import large_calls
from tests.agreement.outcomes import eagerly
from tests.agreement.recipes import RECIPES
from tflite_edu.ops.common import methods, scipy_bridge

NOT_IN_1_X = [name for name in RECIPES if not name.startswith("compat.v1.")]
# TensorFlow's large draws of classes depend on its number of threads.
STREAMS = [name for name in RECIPES if name.startswith("random.") and "categorical" not in name]


def written(code, **arrays):
    return Call("", code, arrays, {})


def by_both_methods(compute, call):
    outcomes = []
    for large, block in (1, 500), (math.inf, math.inf):
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(methods, "LARGE", large)
            patch.setattr(methods, "_BLOCK", block)
            outcomes.append(compute(tf, call))
    return outcomes


def assert_methods_agree(compute, call, same=same_values):
    quick, plain = by_both_methods(compute, call)
    shapes = {key: x.shape for key, x in call.arrays.items()}
    assert (quick.status, str(quick.error)) == (plain.status, str(plain.error)), (call.code, shapes)
    if call.name == "image.adjust_contrast" and not quick.error:  # It computes in float32, whatever it gets.
        quick.values, plain.values = ([y.astype("float32") for y in each.values] for each in (quick, plain))
    assert quick.error or same(quick.values, plain.values), (call.code, shapes)


@pytest.mark.parametrize("name", NOT_IN_1_X)
def test_small_calls_with_every_dtype_and_edge_values(name):
    for call in calls(name):
        assert_methods_agree(eagerly, call)
    for call in accepted_calls(name, FEWER) if name in DIFFERENTIABLE else ():
        assert_methods_agree(from_a_tape, call)


@pytest.mark.slow
@pytest.mark.parametrize("name", NOT_IN_1_X)
def test_large_calls(name):
    for call in large_calls(name, 2, "float64", 3000):
        assert_methods_agree(eagerly, call)
        if name in DIFFERENTIABLE:
            assert_methods_agree(from_a_tape, call)


@pytest.mark.parametrize("axes", [[0], [1], [2], [0, 2], [1, 2]])
@pytest.mark.parametrize("shape", [(201, 7, 3), (5, 301, 2), (3, 5, 101), (1, 5001, 1)])
@pytest.mark.parametrize("how", ["sum", "max"])
def test_reducing_long_and_short_axes(how, shape, axes):
    a = np.random.default_rng(0).normal(size=shape)
    assert_methods_agree(eagerly, written(f"tf.reduce_{how}(a, {axes})", a=a))


def test_a_batch_that_is_convolved_in_parts():
    rng = np.random.default_rng(0)
    call = written(
        "tf.nn.conv2d(a, b, 1, 'SAME')", a=rng.normal(size=(11, 40, 40, 8)), b=rng.normal(size=(5, 5, 8, 2))
    )
    assert_methods_agree(eagerly, call)
    assert_methods_agree(from_a_tape, call)


@pytest.mark.parametrize("dtype", ["float16", "float32", "float64"])
@pytest.mark.parametrize(
    "code",
    [
        *(f"tf.{op}(a, {bound})" for op in ("maximum", "minimum") for bound in ("0.0", "-0.0", "np.nan")),
        "tf.nn.relu(a)",
        "tf.where(a > 0, a, -a)",
        "tf.where(a > 0, a, -0.0)",
        "tf.unique_with_counts(a)",
        "tf.math.top_k(tf.reshape(a, [30, 100]), 12)",
        "tf.math.top_k(tf.where(a == a, a, 0), 300)",
        "tf.cast(a, tf.int32)",
    ],
)
def test_ties_zeros_and_nan_come_out_bit_for_bit(code, dtype):
    a = np.random.default_rng(0).choice(EDGES, 3000).astype(dtype)
    assert_methods_agree(eagerly, written(code, a=a), same_bits)


@pytest.mark.parametrize("step", [1, 2**32, 1_000_003, -(2**50)])
def test_unique_with_many_values_that_share_slots(step):
    a = np.random.default_rng(0).integers(0, 4000, 8000) * step
    assert_methods_agree(eagerly, written("tf.unique_with_counts(a)", a=a), same_bits)
    assert_methods_agree(eagerly, written("tf.unique(tf.as_string(a))", a=a), same_bits)


@pytest.mark.parametrize("has_scipy", [True, False])
@pytest.mark.parametrize("width", [1, 3, 7])
@pytest.mark.parametrize("segments", [5, 3000])
@pytest.mark.parametrize("how", ["sum", "max"])
def test_segments_of_very_different_sizes(monkeypatch, how, segments, width, has_scipy):
    if not has_scipy:
        monkeypatch.setattr(scipy_bridge, "_scipy", lambda module: None)
    rng = np.random.default_rng(0)
    a, b = rng.normal(size=(2000, width)), rng.integers(0, segments, 2000) * (rng.random(2000) < 0.7)
    assert_methods_agree(eagerly, written(f"tf.math.unsorted_segment_{how}(a, b, 3000)", a=a, b=b))
    assert_methods_agree(eagerly, written(f"tf.math.segment_{how}(a, tf.sort(b))", a=a, b=b))


@pytest.mark.parametrize("largest", [9, 2**20, 2**23, 2**31 - 1])
@pytest.mark.parametrize("dtype", ["int32", "int64"])
@pytest.mark.parametrize("code", ["a @ a", "tf.einsum('ij,jk', a, a)"])
def test_products_of_integers_are_exact_and_wrap_round(code, dtype, largest):
    a = np.random.default_rng(0).integers(largest // 2, largest, (100, 100)).astype(dtype)
    np.testing.assert_array_equal(eagerly(tf, written(code, a=a)).values[0], a @ a)


@pytest.mark.parametrize("name", ["erf", "erfc"])
def test_the_error_function_is_right_to_the_last_digits(name):
    x = np.concatenate([np.linspace(-12, 9, 50_001), np.logspace(-30, 0, 5000), EDGES]).astype(np.float32)
    exact = [getattr(math, name)(each) for each in x.tolist()]
    np.testing.assert_allclose(getattr(tf.math, name)(x), exact, rtol=2.5e-7)


@pytest.mark.parametrize("shape", [(4_000_000,), (2_000_000, 2), (1000, 4000)])
def test_a_long_sum_keeps_its_digits(shape):
    axis = int(np.argmax(shape))
    np.testing.assert_allclose(tf.reduce_mean(tf.fill(shape, 0.1), axis), 0.1, rtol=1e-5)


@pytest.mark.parametrize(
    "bucket",
    [
        lambda x: tf.strings.to_hash_bucket_fast(x, 2**62 + 1),
        lambda x: tf.strings.to_hash_bucket(x, 2**62 + 1),
        lambda x: tf.strings.to_hash_bucket_strong(x, 2**62 + 1, [-7, 9]),
    ],
    ids=["fast", "old", "strong"],
)
def test_many_strings_hash_as_each_does_alone(bucket):
    rng = np.random.default_rng(0)
    texts = [rng.bytes(size) for size in [*range(70), 127, 128, 129, 300] * 16]
    assert bucket(texts).numpy().tolist()[:148] == [int(bucket(text)) for text in texts[:148]]


@pytest.mark.tensorflow
@pytest.mark.parametrize("name", [*STREAMS, "edit_distance"])
def test_long_streams_and_sequences_are_tensorflows(tensorflow, name):
    for call in large_calls(name, 2, "float32", 100_000):
        assert same_values(eagerly(tf, call).values, eagerly(tensorflow, call).values), call.code
