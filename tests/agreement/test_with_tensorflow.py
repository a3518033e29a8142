"""Drawn calls give the same values, dtypes, static shapes, refusals and gradients as in TensorFlow 2.21."""

from functools import partial

import pytest

from tests.agreement import checks
from tests.agreement.calls import EXAMPLES, FEWER, accepted_calls
from tests.agreement.checks import check_enough
from tests.agreement.derivatives import DIFFERENTIABLE, WITHOUT_GRADIENT
from tests.agreement.recipes import RECIPES

pytestmark = pytest.mark.tensorflow


@pytest.mark.parametrize("name", RECIPES)
def test_eagerly(tensorflow, name):
    check_enough(partial(checks.eager_result, tensorflow), name, EXAMPLES)


@pytest.mark.parametrize("name", RECIPES)
def test_in_a_graph(tensorflow, name):
    check_enough(partial(checks.graph_result, tensorflow), name, FEWER)


@pytest.mark.parametrize("name", DIFFERENTIABLE)
def test_gradients(tensorflow, name):
    check_enough(partial(checks.gradient, tensorflow), name, FEWER, smooth=True)


@pytest.mark.parametrize("name", WITHOUT_GRADIENT)
def test_neither_has_a_gradient(tensorflow, name):
    for call in accepted_calls(name, FEWER):
        assert not checks.gradient(tensorflow, call), call
