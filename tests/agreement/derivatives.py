"""The gradients of a call: from a tape, from a graph, and by finite differences.

Each is the gradient of one number, the sum of all the results, with a different weight for every element.
"""

from dataclasses import replace
from functools import partial

import numpy as np

import tflite_edu
from tests.agreement.calls import usual_results
from tests.agreement.outcomes import Outcome, eagerly, evaluate, in_a_graph
from tests.agreement.recipes import RECIPES
from tflite_edu.core.values.dtypes import INEXACT

_STEP = 1e-6

# A test checks that TensorFlow has no gradient for these either.
WITHOUT_GRADIENT = """zeros ones zeros_like ones_like compat.v1.zeros_like compat.v1.ones_like eye one_hot
    sequence_mask range random.uniform random.normal random.truncated_normal random.shuffle stop_gradient
    random.stateless_uniform random.categorical random.stateless_categorical random.split random.fold_in
    round math.rint math.ceil floor math.floordiv compat.v1.floor_div operator.floordiv truncatediv
    truncatemod math.is_nan math.is_inf math.is_finite equal not_equal less less_equal greater greater_equal
    operator.lt operator.le operator.gt operator.ge logical_not logical_and logical_or math.logical_xor
    operator.invert operator.and_ operator.or_ operator.xor reduce_all reduce_any compat.v1.reduce_all
    compat.v1.reduce_any compat.v1.to_int32 compat.v1.to_int64 as_string strings.to_number
    compat.v1.string_to_number nn.in_top_k compat.v1.nn.in_top_k math.count_nonzero compat.v1.count_nonzero
    bitwise.bitwise_and bitwise.bitwise_or bitwise.bitwise_xor bitwise.invert bitwise.left_shift
    bitwise.right_shift bitcast math.zero_fraction math.bincount compat.v1.bincount histogram_fixed_width
    searchsorted unravel_index linalg.lu linalg.matrix_rank signal.hann_window image.adjust_contrast
    argmax argmin compat.v1.argmax compat.v1.argmin argsort shape size compat.v1.shape compat.v1.size rank
    broadcast_dynamic_shape unique unique_with_counts compat.v1.setdiff1d math.invert_permutation
    edit_distance""".split()  # noqa: SIM905
DIFFERENTIABLE = [name for name in RECIPES if name not in WITHOUT_GRADIENT]


def sources(call):
    """The names of the arrays that can have a gradient."""
    return [key for key, array in call.arrays.items() if array.dtype.kind in "fc" and key not in call.fixed]


def weights(shape, dtype, phase=1):
    angles = phase + np.arange(np.prod(shape, dtype=int)).reshape(shape)
    return np.asarray(np.exp(1j * angles) if np.dtype(dtype).kind == "c" else np.cos(angles)).astype(dtype)


def _is_inexact(x):
    return x is not None and (x.dtype.is_floating or x.dtype.is_complex)


def first_derivatives(tf, call, tensors, compute=evaluate):
    """For each of the `sources`, its gradient from a tape, or None."""
    watched = [tensors[key] for key in sources(call)]
    with tf.GradientTape() as tape:
        tape.watch(watched)
        results = list(filter(_is_inexact, compute(tf, call, tensors)))
    if not results or not watched:
        return [None] * len(watched)
    shapes = [y.shape.as_list() for y in results] if tf.executing_eagerly() else _result_shapes(call)
    return _dense(tf, tape.gradient(results, watched, _seeds(tf, results, shapes)))


def from_a_tape(tf, call, compute=evaluate):
    return eagerly(tf, call, partial(first_derivatives, compute=compute))


def from_a_graph(tf, call, compute=evaluate):
    """With `tf.gradients`, and some sizes unknown."""

    def gradients(tf, call, tensors):
        watched = [tensors[key] for key in sources(call)]
        results = list(filter(_is_inexact, compute(tf, call, tensors)))
        return _dense(tf, tf.gradients(results, watched, _seeds(tf, results, _result_shapes(call))))

    return replace(in_a_graph(tf, call, gradients), static=None)


def _result_shapes(call):
    """A graph may not know them, and the weights need them."""
    return [value.shape for value in usual_results(call) if tflite_edu.as_dtype(value.dtype) in INEXACT]


def _seeds(tf, results, shapes):
    return [tf.constant(weights(shape, y.dtype.as_numpy_dtype)) for y, shape in zip(results, shapes)]


def _dense(tf, gradients):
    return [None if each is None else tf.convert_to_tensor(each) for each in gradients]


def predicted_slopes(call, compute=evaluate):
    """For each source, how fast the engine's gradient says that the sum changes as the source moves."""
    outcome = from_a_tape(tflite_edu, call, compute)
    if outcome.error:
        return outcome
    return _slopes(0 if each is None else np.vdot(each, _direction(each)).real for each in outcome.values)


def measured_slopes(call, compute=evaluate):
    """For each source, how fast the sum does change."""

    def results(key, step):
        moved = {**call.arrays, key: call.arrays[key] + step * _direction(call.arrays[key])}
        values = eagerly(tflite_edu, replace(call, arrays=moved), compute).values
        return [y for y in values if y is not None and y.dtype.kind in "fc"]

    def slope(key):
        # Subtract before summing: a huge result, such as the maximum of nothing, would hide the others.
        changes = map(np.subtract, results(key, _STEP), results(key, -_STEP))
        return sum(np.vdot(weights(y.shape, y.dtype), y).real for y in changes) / (2 * _STEP)

    return _slopes(map(slope, sources(call)))


def _direction(array):
    return weights(array.shape, array.dtype, phase=3)


def _slopes(numbers):
    """As float32, so that they are compared to about four digits."""
    return Outcome([np.array(number, np.float32) for number in numbers])
