"""Run a drawn call on the engine or on TensorFlow, and compare what happens."""

import os
from dataclasses import dataclass

import numpy as np
from hypothesis import HealthCheck, Phase, settings

import tflite_edu
from tflite_edu.core.values.nest import flatten

TOLERANCE = {"float16": 2e-2, "float32": 2e-4, "complex64": 2e-4, "float64": 1e-7, "complex128": 1e-7}

seeded = settings(
    max_examples=int(os.environ.get("TFLITE_EDU_EXAMPLES", "12")),
    derandomize=True,
    deadline=None,
    database=None,
    phases=[Phase.generate],  # The arrays come from a drawn seed, which shrinking cannot simplify.
    suppress_health_check=list(HealthCheck),
)


@dataclass
class Outcome:
    values: list | None = None
    static: list | None = None
    error: Exception | None = None
    stage: str = ""


def evaluate(tf, call, tensors):
    return flatten(eval(call.code, {"tf": tf, "np": np, **tensors}))


def refusals(tf):
    return (TypeError, ValueError, IndexError, tf.errors.OpError)


def eagerly(tf, call):
    tf.random.set_seed(None)
    try:
        results = evaluate(tf, call, {name: tf.constant(array) for name, array in call.arrays.items()})
        return Outcome([np.asarray(result) for result in results])
    except refusals(tf) as error:
        return Outcome(error=error, stage="run")


def in_a_graph(tf, call):
    with tf.Graph().as_default():
        inputs = {
            name: tf.compat.v1.placeholder(x.dtype, call.static[name]) for name, x in call.arrays.items()
        }
        try:
            results = evaluate(tf, call, inputs)
        except refusals(tf) as error:
            return Outcome(error=error, stage="build")
        static = [None if x.shape.rank is None else x.shape.as_list() for x in results]
        config = None
        if (
            tf is not tflite_edu
        ):  # TensorFlow's optimiser would skip some of the checks that its kernels make.
            config = tf.compat.v1.ConfigProto()
            config.graph_options.rewrite_options.disable_meta_optimizer = True
        try:
            with tf.compat.v1.Session(config=config) as session:
                values = session.run(results, {inputs[name]: x for name, x in call.arrays.items()})
        except refusals(tf) as error:
            return Outcome(static=static, error=error, stage="run")
        return Outcome(list(map(np.asarray, values)), static)


def weighted_total(tf, call, tensors):
    """One number that depends, in a different way, on every element of the call's float results."""
    results = [x for x in evaluate(tf, call, tensors) if x.dtype == tf.float64]
    results = [tf.where(tf.abs(x) < 1e300, x, np.float64(0)) for x in results]  # An empty segment's limit.
    weights = (np.cos(1 + np.arange(np.prod(x.shape.as_list()))).reshape(x.shape.as_list()) for x in results)
    return sum((tf.reduce_sum(x * w) for x, w in zip(results, weights)), tf.constant(0, tf.float64))


def gradients(tf, call):
    """For each float array its gradient, or None."""
    tensors = {name: tf.constant(array) for name, array in call.arrays.items()}
    sources = {name: x for name, x in tensors.items() if x.dtype == tf.float64}
    with tf.GradientTape() as tape:
        tape.watch(sources)
        total = weighted_total(tf, call, tensors)
    found = tape.gradient(total, sources)
    return {name: None if g is None else tf.convert_to_tensor(g).numpy() for name, g in found.items()}


def assert_same_values(got, want):
    assert [(x.dtype, x.shape) for x in got] == [(x.dtype, x.shape) for x in want]
    for mine, theirs in zip(got, want):
        if tolerance := TOLERANCE.get(theirs.dtype.name):
            np.testing.assert_allclose(mine, theirs, rtol=tolerance, atol=tolerance)
        else:
            np.testing.assert_array_equal(mine, theirs)
