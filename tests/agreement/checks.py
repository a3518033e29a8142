"""The comparisons. Each takes a call, raises `Disagreement` or says whether it compared any values."""

from dataclasses import replace

import tflite_edu
from tests.agreement import exemptions
from tests.agreement.calls import draws, gives_values
from tests.agreement.comparison import Disagreement, differences
from tests.agreement.derivatives import (
    DIFFERENTIABLE,
    first_derivatives,
    from_a_graph,
    from_a_tape,
    measured_slopes,
    predicted_slopes,
)
from tests.agreement.outcomes import eagerly, in_a_graph

WITH_SLOPES = [name for name in DIFFERENTIABLE if name not in exemptions.TOO_COARSE_FOR_SLOPES]


def check_enough(check, name, count, smooth=False):
    """Check the first `count` draws, and go on until values have been compared for `count` calls.

    A call that is refused, empty, all NaN or exempt does not count.
    """
    compared = 0
    for turn, call in enumerate(draws(name, smooth)):
        if turn < count or gives_values(call):
            compared += check(call) and gives_values(call)
        if compared == count:
            return
    raise AssertionError(f"Values were compared for only {compared} calls of {name}, not {count}.")


def compare(topic, call, got, want):
    aspects = differences(got, want)
    for aspect in aspects:
        if not exemptions.find(topic, aspect, call, got, want):
            raise Disagreement(call, aspect, got, want)
    return got.has_values and aspects in ([], ["static"])


def eager_result(tensorflow, call):
    return compare("result", call, eagerly(tflite_edu, call), eagerly(tensorflow, call))


def graph_result(tensorflow, call):
    return compare("result", call, in_a_graph(tflite_edu, call), in_a_graph(tensorflow, call))


def gradient(tensorflow, call):
    if not gives_values(call):
        return False
    return compare("gradient", call, from_a_tape(tflite_edu, call), from_a_tape(tensorflow, call))


def graph_gradient(call):
    if not gives_values(call):
        return False
    return compare("graph gradient", call, from_a_graph(tflite_edu, call), from_a_tape(tflite_edu, call))


def slope(call):
    if not gives_values(call) or exemptions.is_beside_a_jump(call):
        return False
    call = replace(call, fixed=exemptions.NO_SLOPE.get(call.name, ""))
    return compare("slope", call, predicted_slopes(call), measured_slopes(call))


def second_slope(call):
    if not gives_values(call):
        return False
    call = replace(call, fixed=exemptions.NO_SECOND_SLOPE.get(call.name, ""))
    slopes = predicted_slopes(call, first_derivatives), measured_slopes(call, first_derivatives)
    return compare("second slope", call, *slopes)
