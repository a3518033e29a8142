"""Every example in a docstring runs, and prints what the docstring says."""

import doctest
import re

import numpy as np
import pytest

import tflite_edu
from tflite_edu._names import public_names

NUMBER = re.compile(r"-?\d+\.\d*(?:e[+-]?\d+)?")
PUBLIC = {
    value: name
    for space in (tflite_edu.compat.v1, tflite_edu)
    for name, value in public_names(space)
    if callable(value)
}
DOCUMENTED = {
    name + "-" + value.__name__: value for value, name in PUBLIC.items() if ">>>" in (value.__doc__ or "")
}


class CloseEnough(doctest.OutputChecker):
    """The last digit of a float32 differs between processors."""

    def check_output(self, want, got, optionflags):
        wanted, printed = ([float(n) for n in NUMBER.findall(text)] for text in (want, got))
        words = [re.sub(r"\s", "", NUMBER.sub("#", text.replace("<BLANKLINE>", ""))) for text in (want, got)]
        return words[0] == words[1] and np.allclose(printed, wanted, rtol=1e-5, atol=1e-6)


def failures(text):
    scope = {"tf": tflite_edu, "np": np, "tflite_edu": tflite_edu}
    test = doctest.DocTestParser().get_doctest(text, scope, "docstring", None, 0)
    return doctest.DocTestRunner(CloseEnough()).run(test).failed


@pytest.mark.parametrize("name", DOCUMENTED)
def test_example(name):
    assert not failures(DOCUMENTED[name].__doc__)


def test_a_wrong_example_fails():
    assert failures(">>> print(tf.sqrt(4.0))\ntf.Tensor(2.1, shape=(), dtype=float32)")


def test_every_function_has_an_example_of_its_own_or_is_the_1x_form_of_one():
    functions = [
        value for value in PUBLIC if not isinstance(value, type) and not value.__module__.endswith(".logs")
    ]
    assert [f.__name__ for f in functions if ">>>" not in f.__doc__ and "1.x" not in f.__doc__] == []
