import doctest

import numpy as np
import pytest

import tflite_edu
from tests.engine.test_docstrings import CloseEnough
from tests.gpu.watching import leaks, strays
from tflite_edu._names import public_names

PUBLIC = {**dict(public_names(tflite_edu.compat.v1, "v1.")), **dict(public_names(tflite_edu))}
EXAMPLES = {
    value.__doc__: name
    for name, value in PUBLIC.items()
    if callable(value) and ">>>" in (value.__doc__ or "")
}


@pytest.mark.parametrize("text", EXAMPLES, ids=EXAMPLES.values())
def test_a_docstring_example_prints_the_same_on_a_gpu(tf, double, text):
    scope = {"tf": tf, "np": np, "tflite_edu": tflite_edu}
    example = doctest.DocTestParser().get_doctest(text, scope, EXAMPLES[text], None, None)
    report = []
    runner = doctest.DocTestRunner(CloseEnough(), verbose=False)
    with strays() as left_the_gpu:
        outcome = runner.run(example, out=report.append)
    assert outcome.attempted or "+SKIP" in text
    assert not outcome.failed, "".join(report)
    assert not left_the_gpu
    assert not leaks(double.downloads)
