"""Calls with drawn shapes, dtypes and edge values: a GPU must do what the CPU does."""

import pytest
from hypothesis import given, strategies as st

from tests.agreement.calls import RECIPES, calls
from tests.agreement.outcomes import assert_same_values, eagerly, seeded


@pytest.mark.parametrize("name", RECIPES)
@seeded
@given(data=st.data())
def test_values_and_errors_are_the_cpus(tf, double, name, data):
    call = data.draw(calls(name))
    with tf.device("cpu"):
        want = eagerly(tf, call)
    got = eagerly(tf, call)
    assert str(got.error) == str(want.error)
    if not want.error:
        assert_same_values(got.values, want.values)
