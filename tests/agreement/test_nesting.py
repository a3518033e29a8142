"""A call and its gradient are the same inside a called function, a branch and a loop body."""

from functools import partial

import numpy as np
import pytest

import tflite_edu as tf
from tests.agreement.calls import FEWER, gives_values
from tests.agreement.checks import check_enough, compare
from tests.agreement.derivatives import DIFFERENTIABLE, first_derivatives, from_a_graph, from_a_tape, sources
from tests.agreement.outcomes import Outcome, eagerly, evaluate
from tests.agreement.recipes import RECIPES


def in_a_called_function(body, tensors, zeros):
    return tf.function(body)(tensors)


def in_a_branch(body, tensors, zeros):
    return tf.cond(tf.constant(True), lambda: body(tensors), lambda: zeros)


def in_a_loop(body, tensors, zeros):
    """The first array is carried round the loop, and the others are captured."""

    def step(count, a, _):
        return count + 1, a, body({**tensors, "a": a})

    start = (tf.constant(0), tensors["a"], zeros)
    shapes = (tf.TensorShape([]), tensors["a"].shape, [tf.TensorShape(None)] * len(zeros))
    return tf.while_loop(lambda count, *_: count < 1, step, start, shapes)[2]


def inside(place, compute, like):
    """`compute`, moved into `place`. The branch not taken and the loop's start are zeros like `like`."""

    def moved(tf, call, tensors):
        def traced(tensors):
            zeros = [tf.zeros(x.shape, tf.as_dtype(x.dtype)) for x in like.values]
            return place(partial(compute, tf, call), tensors, zeros)

        return tf.function(traced)(tensors)

    return moved


def dense_derivatives(tf, call, tensors):
    pairs = zip(first_derivatives(tf, call, tensors), sources(call))
    return [tf.zeros_like(tensors[key]) if gradient is None else gradient for gradient, key in pairs]


def with_zeros_for_none(call, outcome):
    """As in TensorFlow, a branch or a loop may give zeros where the call alone has no gradient."""
    if outcome.error:
        return outcome
    pairs = zip(outcome.values, sources(call))
    return Outcome([np.zeros_like(call.arrays[key]) if value is None else value for value, key in pairs])


def nested_result(place, call):
    if not gives_values(call):
        return False
    results = eagerly(tf, call)
    return compare("nested result", call, eagerly(tf, call, inside(place, evaluate, results)), results)


def nested_gradient(place, call):
    if not gives_values(call):
        return False
    nested = inside(place, evaluate, eagerly(tf, call))
    want = eagerly(tf, call, dense_derivatives)
    through_a_tape, through_a_graph = from_a_tape(tf, call, nested), from_a_graph(tf, call, nested)
    taken_inside = eagerly(tf, call, inside(place, dense_derivatives, want))
    compare("graph gradient", call, with_zeros_for_none(call, through_a_graph), want)
    from_outside = compare("nested gradient", call, with_zeros_for_none(call, through_a_tape), want)
    return compare("nested gradient", call, taken_inside, want) and from_outside


def check_nesting(name, place, count):
    check_enough(partial(nested_result, place), name, count)
    if name in DIFFERENTIABLE:
        check_enough(partial(nested_gradient, place), name, count, smooth=True)


PLACES = [in_a_called_function, in_a_branch, in_a_loop]


@pytest.mark.parametrize(
    ("name", "place"), [(name, PLACES[index % len(PLACES)]) for index, name in enumerate(RECIPES)]
)
def test_one_call_in_one_place(name, place):
    check_nesting(name, place, 1)


@pytest.mark.slow
@pytest.mark.parametrize("place", PLACES)
@pytest.mark.parametrize("name", RECIPES)
def test_several_calls_in_every_place(name, place):
    check_nesting(name, place, max(3, FEWER // 5))
