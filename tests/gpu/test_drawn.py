"""Calls with drawn shapes, dtypes and edge values: a GPU must do what the CPU does."""

import pytest

from tests.agreement.calls import calls
from tests.agreement.comparison import same_values
from tests.agreement.outcomes import eagerly
from tests.agreement.recipes import RECIPES


@pytest.mark.parametrize("name", RECIPES)
def test_values_and_errors_are_the_cpus(tf, double, name):
    for call in calls(name):
        with tf.device("cpu"):
            want = eagerly(tf, call)
        got = eagerly(tf, call)
        assert str(got.error) == str(want.error), call
        assert want.error or same_values(got.values, want.values), call
