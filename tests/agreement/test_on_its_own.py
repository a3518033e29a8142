"""What must hold of drawn calls without asking TensorFlow."""

import numpy as np
import pytest
from hypothesis import given, strategies as st

import tflite_edu as tf
from tests.agreement.calls import RECIPES, calls
from tests.agreement.outcomes import (
    assert_same_values,
    eagerly,
    evaluate,
    gradients,
    in_a_graph,
    seeded,
    weighted_total,
)

pytestmark = pytest.mark.filterwarnings("error")

WITHOUT_GRADIENT = """truncatemod unique unique_with_counts random.shuffle random.uniform random.normal
    random.truncated_normal range"""
DIFFERENTIABLE = [name for name in RECIPES if name not in WITHOUT_GRADIENT.split()]


@pytest.mark.parametrize("name", RECIPES)
@seeded
@given(data=st.data())
def test_eager_and_graph_agree_and_static_shapes_hold(name, data):
    call = data.draw(calls(name))
    eager, graph = eagerly(tf, call), in_a_graph(tf, call)
    assert bool(eager.error) == bool(graph.error), eager.error or graph.error
    for error in filter(None, (eager.error, graph.error)):
        assert "\n" in str(error), "An error explains itself below TensorFlow's phrase."
        assert "cannot be computed for these inputs" not in str(error), "A NumPy error got through."
    if not eager.error:
        assert_same_values(graph.values, eager.values)
        for static, value in zip(graph.static, graph.values):
            assert tf.TensorShape(static).is_compatible_with(value.shape)


def slope(total, arrays, name, direction, step=1e-6):
    ahead, behind = ({**arrays, name: arrays[name] + sign * step * direction} for sign in (1, -1))
    return (total(ahead) - total(behind)) / (2 * step)


def direction_for(array):
    return np.sin(1 + 3 * np.arange(array.size)).reshape(array.shape)


@pytest.mark.parametrize("name", DIFFERENTIABLE)
@seeded
@given(data=st.data())
def test_gradients_match_finite_differences(name, data):
    call = data.draw(calls(name, smooth=True))
    if eagerly(tf, call).error:
        return

    def total(arrays):
        return float(weighted_total(tf, call, {key: tf.constant(x) for key, x in arrays.items()}))

    for key, gradient in gradients(tf, call).items():
        if (name, key) == ("math.zeta", "a"):  # As in TensorFlow, the exponent gets none.
            assert gradient is None
            continue
        if name == "math.reduce_std" and np.isnan(gradient).any():  # The spread of one number has no slope.
            continue
        direction = direction_for(call.arrays[key])
        predicted = 0 if gradient is None else np.sum(gradient * direction)
        assert predicted == pytest.approx(slope(total, call.arrays, key, direction), rel=1e-4, abs=1e-5)


@pytest.mark.parametrize("name", DIFFERENTIABLE)
@seeded
@given(data=st.data())
def test_graph_gradients_with_unknown_sizes_match_the_tape(name, data):
    call = data.draw(calls(name, smooth=True))
    if (eager := eagerly(tf, call)).error or name in ("linalg.qr", "linalg.svd"):  # These need their sizes.
        return
    expected = gradients(tf, call)
    with tf.Graph().as_default(), tf.compat.v1.Session() as session:
        inputs = {key: tf.compat.v1.placeholder(x.dtype, call.static[key]) for key, x in call.arrays.items()}
        pairs = [
            pair for pair in zip(evaluate(tf, call, inputs), eager.values) if pair[0].dtype == tf.float64
        ]
        seeds = [np.cos(1 + np.arange(value.size)).reshape(value.shape) for _, value in pairs]
        found = tf.gradients([y for y, _ in pairs], [inputs[key] for key in expected], seeds)
        for key, gradient in zip(expected, found):
            assert (gradient is None) == (expected[key] is None)
            if gradient is not None:
                value = session.run(gradient, {inputs[k]: x for k, x in call.arrays.items()})
                assert_same_values([np.asarray(value)], [np.asarray(expected[key])])
