"""Drawn calls with ragged tensors and strings give what they give in TensorFlow 2.21."""

import numpy as np
import pytest

import tflite_edu
from tests.agreement.calls import EXAMPLES
from tests.agreement.ragged_calls import CALLS, DIFFERENTIABLE, Draws


def described(tf, value):
    """Plain data that holds the kind, the dtype, the static shape and the elements."""
    if isinstance(value, list | tuple):
        return [described(tf, each) for each in value]
    if isinstance(value, tf.SparseTensor):
        return described(tf, [value.indices, value.values, value.dense_shape])
    if isinstance(value, tf.RaggedTensor):
        return {"shape": value.shape.as_list(), "parts": described(tf, [value.row_splits, value.values])}
    array = np.asarray(tf.convert_to_tensor(value))
    elements = array.ravel().tolist()
    if array.dtype.kind == "f":
        elements = [f"{round(each, 6) + 0.0:.6g}" for each in elements]
    return {"dtype": value.dtype.name, "shape": array.shape, "elements": elements}


def eagerly(tf, call, seed):
    return call(tf, Draws(tf, seed))


def traced(tf, call, seed, sizes_known=True):
    draws = Draws(tf, seed)
    call(tf, draws)

    def spec(x):
        if isinstance(x, tf.RaggedTensor):
            shape = [None, *x.shape[1:]]
            return tf.RaggedTensorSpec(shape, x.dtype, x.ragged_rank)
        return tf.TensorSpec([None, *x.shape[1:]] if x.shape.rank else [], x.dtype)

    signature = None if sizes_known else [list(map(spec, draws.inputs))]
    function = tf.function(lambda given: call(tf, Draws(tf, seed, given)), signature, autograph=False)
    return function(draws.inputs)


def gradients(tf, call, seed):
    draws = Draws(tf, seed)
    call(tf, draws)
    sources = [x for x in draws.inputs if x.dtype.is_floating]
    with tf.GradientTape() as tape:
        tape.watch(sources)
        target = tf.sin(call(tf, Draws(tf, seed, draws.inputs)))
    flat = [getattr(x, "flat_values", x) for x in sources]
    return tape.gradient(target, flat, unconnected_gradients="zero")


def outcome(tf, run, name, seed):
    try:
        return described(tf, run(tf, CALLS[name], f"{name}/{seed}"))
    except (ValueError, TypeError, IndexError, tf.errors.OpError) as error:
        if tf is tflite_edu:
            assert "\n" in str(error), f"An error explains itself below TensorFlow's phrase: {error!r}"
        return "refused"


# TensorFlow fails on some valid calls of these, and the engine computes them.
MORE_LENIENT = {
    "where": "a scalar choice beside values with plain inner axes",
    "compare": "broadcasting with no rows",
    "to_tensor": "a uniform axis with no rows",
}
SEEDS = range(max(1, EXAMPLES // 5))


def check(tensorflow, run, name, seeds):
    for seed in seeds:
        want = outcome(tensorflow, run, name, seed)
        if want != "refused" or name not in MORE_LENIENT:
            assert outcome(tflite_edu, run, name, seed) == want, f"seed {seed}"


@pytest.mark.tensorflow
@pytest.mark.parametrize("name", CALLS)
def test_eagerly(tensorflow, name):
    check(tensorflow, eagerly, name, SEEDS)


@pytest.mark.tensorflow
@pytest.mark.parametrize("name", DIFFERENTIABLE)
def test_gradients(tensorflow, name):
    check(tensorflow, gradients, name, SEEDS[::3])


@pytest.mark.tensorflow
@pytest.mark.parametrize("name", CALLS)
def test_traced(tensorflow, name):
    check(tensorflow, traced, name, SEEDS[::6])
