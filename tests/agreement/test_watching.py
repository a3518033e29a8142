"""A tape or an observer changes no bit of any result, and no error."""

from dataclasses import replace

import numpy as np
import pytest

import tflite_edu as tf
from tests.agreement.calls import FEWER, accepted_calls, calls
from tests.agreement.comparison import assert_identical
from tests.agreement.derivatives import sources
from tests.agreement.drawer import EDGES, Call
from tests.agreement.outcomes import eagerly, evaluate
from tests.agreement.recipes import RECIPES
from tflite_edu.extend import observe


def under_a_tape(tf, call, tensors):
    with tf.GradientTape() as tape:
        tape.watch([tensors[key] for key in sources(call)])
        return evaluate(tf, call, tensors)


def observed(tf, call, tensors):
    with observe():
        return evaluate(tf, call, tensors)


def with_only(values, call, rng):
    """The call, with each of its floats replaced by one of `values`."""
    floats = {key: call.arrays[key] for key in sources(call)}
    drawn = {key: np.array(rng.choice(values, x.shape), x.dtype) for key, x in floats.items()}
    return replace(call, arrays={**call.arrays, **drawn})


@pytest.mark.parametrize("name", RECIPES)
def test_watching_changes_nothing(name):
    rng = np.random.default_rng(0)
    with_floats = filter(sources, accepted_calls(name, FEWER))
    edges = [with_only(values, call, rng) for call in with_floats for values in (EDGES, [0.0, -0.0])]
    for call in [*calls(name, FEWER), *edges]:
        plain = eagerly(tf, call)
        assert_identical(call, eagerly(tf, call, under_a_tape), plain)
        assert_identical(call, eagerly(tf, call, observed), plain)


@pytest.mark.parametrize("compute", [evaluate, under_a_tape, observed])
def test_clipping_keeps_the_sign_of_zero(compute):
    call = Call("clip_by_value", "1 / tf.clip_by_value(a, 0.0, 1.0)", {"a": np.float32([-0.0])}, {"a": [1]})
    assert eagerly(tf, call, compute).values[0].tolist() == [-np.inf]
