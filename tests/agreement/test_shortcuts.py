"""The shortcuts of the dispatcher and of plans give what the plain rules give: values, dtypes and errors."""

from contextlib import suppress
from dataclasses import replace
from itertools import cycle

import numpy as np
import pytest

import tflite_edu as tf
from tests.agreement.calls import FEWER, accepted_calls, calls
from tests.agreement.comparison import assert_identical
from tests.agreement.drawer import EVERY, Call
from tests.agreement.exemptions import is_a_setting_beyond_64_bits
from tests.agreement.outcomes import eagerly, evaluate
from tests.agreement.recipes import RECIPES
from tflite_edu.core.dispatch import shortcuts
from tflite_edu.core.graph import optimizing
from tflite_edu.core.values import conversion

SHORTCUTS = [(shortcuts, "execute"), (conversion, "_shortcut")]
SMALL_NUMBERS = [2, 0.5, -1, -0.0, True]  # A large one, taken for a size, would fill the memory.
NUMBERS = [*SMALL_NUMBERS, 300, 2**24 + 1, 2**31 - 1, 2**31, -(2**31), -(2**31) - 1, 2**63, 2**70]
NUMBERS += [1e39, np.inf, np.nan]


def assert_shortcuts_change_nothing(cases):
    quick = [eagerly(tf, call) for call in cases]
    with pytest.MonkeyPatch.context() as patch:
        for module, name in SHORTCUTS:
            patch.setattr(module, name, lambda *_: None)
        for call, outcome in zip(cases, quick):
            assert_identical(call, outcome, eagerly(tf, call))


def other_operands(call, number):
    """The call, with each array in turn as a variable, as a Python list and as a Python number."""
    for key in call.arrays:
        forms = [f"tf.Variable({key})"]
        if len(call.arrays) > 1 or not call.name.startswith("operator."):  # Or Python alone would compute it.
            forms += [f"np.asarray({key}).tolist()", repr(number)]
        for form in forms:
            yield replace(call, code=f"(lambda {key}: {call.code})({form})")


@pytest.mark.parametrize("name", RECIPES)
def test_drawn_calls(name):
    pairs = zip(accepted_calls(name, FEWER), cycle(SMALL_NUMBERS))
    assert_shortcuts_change_nothing(calls(name) + [each for pair in pairs for each in other_operands(*pair)])


def traced_and_called_again(tf, call, tensors):
    """A plan takes its shortcuts from its second run on."""
    function = tf.function(lambda tensors: evaluate(tf, call, tensors), autograph=False)
    with suppress(tf.errors.OpError):
        function(tensors)
    return function(tensors)


@pytest.mark.parametrize("name", [name for name in RECIPES if not name.startswith("compat.v1.")])
def test_the_shortcuts_of_a_plan(name, monkeypatch):
    cases = calls(name, FEWER)
    quick = [eagerly(tf, call, traced_and_called_again) for call in cases]
    monkeypatch.setattr(optimizing, "_direct", lambda *_: None)
    monkeypatch.setattr(optimizing, "_fold", lambda *_: False)
    for call, outcome in zip(cases, quick):
        assert_identical(call, outcome, eagerly(tf, call, traced_and_called_again))


def written_out(code, dtype, numbers=NUMBERS):
    """A call for each number, which takes the place of the {} in `code`."""
    codes = [code.format(f"float('{n}')" if type(n) is float else n) for n in numbers]
    return [Call("", each, {"a": np.array([[0, 1, 3]], dtype)}, {"a": [1, 3]}) for each in codes]


@pytest.mark.parametrize("dtype", EVERY)
@pytest.mark.parametrize("code", ["a * {}", "{} - a", "tf.maximum(a, {})", "tf.constant({}, a.dtype)"])
def test_a_python_number_beside_each_dtype(code, dtype):
    assert_shortcuts_change_nothing(written_out(code, dtype))


@pytest.mark.parametrize("code", ["tf.constant({})", "tf.constant([1, {}])"])
def test_a_python_number_alone(code):
    assert_shortcuts_change_nothing(written_out(code, "float32"))


@pytest.mark.parametrize(
    "code", ["tf.reduce_sum(a, {})", "tf.reduce_sum(a, [{}])", "tf.reshape(a, (3, {}))", "tf.roll(a, {}, 1)"]
)
def test_a_python_number_as_a_setting(code):
    numbers = [number for number in NUMBERS if not is_a_setting_beyond_64_bits(number)]
    assert_shortcuts_change_nothing(written_out(code, "float32", numbers))


@pytest.mark.parametrize(("module", "name"), SHORTCUTS, ids=["dispatch", "conversion"])
def test_the_engine_takes_the_shortcuts_that_are_switched_off_here(monkeypatch, module, name):
    x, shortcut, answers = tf.constant([1.0]), getattr(module, name), []

    def spy(*arguments):
        answers.append(shortcut(*arguments))
        return answers[-1]

    monkeypatch.setattr(module, name, spy)
    tf.multiply(x, 0)
    assert any(answer is not None for answer in answers)
