"""What must hold of drawn calls without asking TensorFlow."""

import pytest

import tflite_edu as tf
from tests.agreement import checks
from tests.agreement.calls import EXAMPLES, FEWER
from tests.agreement.checks import WITH_SLOPES, check_enough
from tests.agreement.comparison import same_values
from tests.agreement.derivatives import DIFFERENTIABLE
from tests.agreement.outcomes import eagerly, in_a_graph
from tests.agreement.recipes import RECIPES

pytestmark = pytest.mark.filterwarnings("error")


@pytest.mark.parametrize("name", RECIPES)
def test_eager_and_graph_agree_and_static_shapes_hold(name):
    def check(call):
        eager, graph = eagerly(tf, call), in_a_graph(tf, call)
        assert bool(eager.error) == bool(graph.error), f"{call}\n{eager.error or graph.error}"
        for error in filter(None, (eager.error, graph.error)):
            assert "\n" in str(error), f"An error explains itself below TensorFlow's phrase: {call}"
            assert "cannot be computed for these inputs" not in str(error), f"NumPy's error: {call}"
        if eager.error:
            return False
        assert same_values(graph.values, eager.values), call
        for static, value in zip(graph.static, graph.values):
            assert tf.TensorShape(static).is_compatible_with(value.shape), call
        return True

    check_enough(check, name, EXAMPLES)


@pytest.mark.parametrize("name", WITH_SLOPES)
def test_gradients_match_finite_differences(name):
    check_enough(checks.slope, name, FEWER, smooth=True)


@pytest.mark.parametrize("name", WITH_SLOPES)
def test_second_derivatives_match_finite_differences(name):
    check_enough(checks.second_slope, name, FEWER // 2, smooth=True)


@pytest.mark.parametrize("name", DIFFERENTIABLE)
def test_graph_gradients_with_unknown_sizes_match_the_tape(name):
    check_enough(checks.graph_gradient, name, FEWER, smooth=True)
