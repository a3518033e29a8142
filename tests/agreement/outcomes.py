"""Run a drawn call on the engine or on TensorFlow, eagerly or in a graph, and keep what happens."""

from dataclasses import dataclass
from functools import cache

import numpy as np

import tflite_edu
from tflite_edu.core.values.nest import flatten


@dataclass
class Outcome:
    values: list | None = None  # Arrays. A gradient that does not exist is None.
    static: list | None = None
    error: Exception | None = None
    stage: str = ""

    @property
    def status(self):
        return f"{type(self.error).__name__} at {self.stage}" if self.error else "accepted"

    @property
    def has_values(self):
        """Whether there is any element that is not NaN."""
        return any(value is not None and np.any(value == value) for value in self.values or ())


def refusals(tf):
    return (TypeError, ValueError, LookupError, NotImplementedError, tf.errors.OpError)


def constants(tf, call):
    """The call's arrays as eager tensors. A random op also starts again from its seed."""
    if "seed=" in call.code:  # Only then, because it makes TensorFlow forget all its kernels.
        tf.random.set_seed(None)
    return {key: tf.constant(array) for key, array in call.arrays.items()}


def _after(tf, node):
    """A tensor that waits for a node, such as a check, which has no result of its own."""
    with tf.control_dependencies([] if node is None else [node]):
        return tf.identity(1)


def evaluate(tf, call, tensors):
    """The call's results as a flat list, given a tensor for each of its arrays."""
    return flatten(eval(_compiled(call.code), {"tf": tf, "np": np, "after": _after, **tensors}))


@cache  # TensorFlow can crash while it describes an error, if the code that made the node has been freed.
def _compiled(code):
    return compile(code, "<call>", "eval")


def eagerly(tf, call, compute=evaluate):
    try:
        results = compute(tf, call, constants(tf, call))
    except refusals(tf) as error:
        return Outcome(error=error, stage="run")
    return Outcome([None if x is None else _array(x.numpy()) for x in results])


def in_a_graph(tf, call, compute=evaluate):
    with tf.Graph().as_default():
        inputs = {key: tf.compat.v1.placeholder(x.dtype, call.static[key]) for key, x in call.arrays.items()}
        try:
            results = compute(tf, call, inputs)
        except refusals(tf) as error:
            return Outcome(error=error, stage="build")
        fetches = {index: x for index, x in enumerate(results) if x is not None}
        static = [None if x.shape.rank is None else x.shape.as_list() for x in fetches.values()]
        try:
            with _session(tf) as session:
                values = session.run(fetches, {inputs[key]: x for key, x in call.arrays.items()})
        except refusals(tf) as error:
            return Outcome(static=static, error=error, stage="run")
        return Outcome([_array(values[i]) if i in values else None for i in range(len(results))], static)


def _session(tf):
    if tf is tflite_edu:
        return tf.compat.v1.Session()
    config = tf.compat.v1.ConfigProto(
        inter_op_parallelism_threads=-1
    )  # -1: in this thread, which is quicker.
    # TensorFlow's optimiser would skip some of the checks that its kernels make.
    config.graph_options.rewrite_options.disable_meta_optimizer = True
    return tf.compat.v1.Session(config=config)


def _array(value):
    return np.asarray(value, object if isinstance(value, bytes) else None)
