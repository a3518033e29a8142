"""An author is warned of an exercise whose inputs an answer may ignore."""

import pytest

from tests.grading.test_format import GOOD, load
from tflite_edu.cli.main import main
from tflite_edu.grading import constant_answer, verify

EXERCISE = '''
import numpy as np
from tflite_edu.grading import Write

class Task(Write):
    """Title

    Prompt.
    """
    hints = ["Think."]
    {settings}

    def inputs(rng):
        yield from {cases}

    def starter({parameters}):
        return ...

    def solution({parameters}):
        return {solution}
'''
USUAL = {"settings": "", "cases": '[{"x": rng.uniform(1, 2, 3)}]', "parameters": "x", "solution": "-x"}
FIXED = {"cases": '[{"x": np.ones(3)}]'}
GRAPH = {"settings": 'release = "1.15"', "parameters": ""}
CASES = {
    "varied inputs": ({}, False),
    "a fixed input": (FIXED, True),
    "two fixed inputs": ({"cases": '[{"x": np.ones(3)}, {"x": np.zeros(3)}]'}, False),
    "inputs that never reach the bound": ({"solution": "tf.minimum(x, 0.0)"}, True),
    "Python values": ({"solution": '{"shape": x.shape, "dtypes": (x.dtype,)}'}, True),
    "a loose tolerance": ({"settings": "tolerance = 10"}, True),
    "a required op": (FIXED | {"settings": 'require = ["Neg"]'}, False),
    "no inputs": ({"cases": "[{}]", "parameters": "", "solution": "tf.ones(2)"}, False),
    "the learner's placeholder": (GRAPH | {"solution": '0 * tf.placeholder(tf.float64, name="x")'}, True),
    "only the last result is accepted everywhere": (
        {
            "cases": '[{"x": np.float32(n)} for n in (1, 2, 3)]',
            "solution": "x + 1",
            "settings": 'accept = lambda result, x: None if result > x else "Too small."',
        },
        True,
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_whether_a_constant_passes(tmp_path, name):
    parts, expected = CASES[name]
    (exercise,) = load(tmp_path, EXERCISE.format(**USUAL | parts)).exercises
    assert verify.problems(exercise) == []
    assert constant_answer.passes(exercise, (0, 1)) == expected


@pytest.mark.parametrize("command", [["exercises", "--verify"], ["assign", "--out", "hw"]])
@pytest.mark.parametrize(("values", "warned"), [("np.ones(3)", True), ("rng.normal(size=3)", False)])
def test_the_commands_warn_and_succeed(tmp_path, capsys, command, values, warned):
    (tmp_path / "mine.py").write_text(GOOD.replace("rng.normal(size=3)", values), "utf-8")
    assert main([*command, "mine.py"]) == 0
    assert (constant_answer.WARNING in capsys.readouterr().out) == warned
