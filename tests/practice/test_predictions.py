"""A prediction holds its cell's output back, and its truth comes from the code."""

import json
import subprocess
import sys

import jupytext
import pytest

import tflite_edu as tf
from tests.practice.learner import asked
from tests.site.tiny import NOTEBOOK
from tflite_edu import _paths
from tflite_edu.course import mastery, notebooks, predictions, toc
from tflite_edu.practice import saving

pytestmark = pytest.mark.usefixtures("workspace")


@pytest.mark.parametrize(
    ("case", "truth"),
    [
        ({"value": "x / 2"}, "[3.5, -3.5]"),
        ({"value": "tf.constant(0.1)"}, "0.1"),
        ({"value": "tf.constant(['a'])"}, "['a']"),
        ({"value": "printed('halves')"}, "[ 3 -4]"),
        ({"shape": "x[:, None]"}, "(2, 1)"),
        ({"shape": "tf.TensorSpec(None)"}, "unknown"),
        ({"shape": "x + tf.ones([3], tf.int32)"}, "an error"),
        ({"dtype": "x > 0"}, "bool"),
        ({"works": "x * 2"}, "it works"),
        ({"works": "x * 2.5"}, "an error"),
        ({"choice": "x[0] > 0"}, "yes"),
        ({"choice": "tf.size(x)", "options": [1, 2]}, "2"),
        ({"choice": "printed(1).split()[0]", "options": ["halves", "thirds"]}, "halves"),
    ],
)
def test_the_truth_of_each_kind_of_case(case, truth):
    box = asked([case])
    assert box.state["card"]["asks"][0]["truth"] == truth and "Right." in box.check(truth).text


@pytest.mark.parametrize(
    ("case", "message"),
    [
        ({"value": "y"}, "NameError"),
        ({"value": "tf.no_such_op(x)"}, "AttributeError"),
        ({"valeu": "x"}, "needs one of"),
        ({"value": "tf"}, "can be typed"),
        ({"value": "printed(9)"}, "no line 9"),
        ({"choice": "'c'", "options": ["a", "b"]}, "not among"),
        ({"choice": "x[0] > 0", "options": [True, False]}, "in quotes"),
    ],
)
def test_a_slip_in_a_case_is_reported_and_never_becomes_the_answer(case, message, capsys):
    assert asked([case]) is None
    shown = capsys.readouterr()
    assert message in shown.err and shown.out == "halves [ 3 -4]\n"


def test_an_error_is_an_answer_only_if_the_cell_catches_one(capsys):
    assert asked([{"shape": "x[5]"}], "x = tf.ones([2])") is None
    assert "catches no error" in capsys.readouterr().err
    assert "Right." in asked([{"works": "printed(1)"}], "print('ValueError')").check("an error").text


def test_nothing_shows_or_counts_until_every_answer_can_be_read(capsys):
    cases = [{"value": "x // 2", "why": "It rounds down."}, {"dtype": "x / 2"}]
    box = asked(cases).check("3 -3", "float")
    assert "-4" not in box.text + capsys.readouterr().out and "number of bits" in box.text
    assert saving.log().count() == 0
    text = box.check("3 -3", "float64").text
    assert "1 of 2 right" in text and "It rounds down." in text and "halves [ 3 -4]" in text
    assert "1 of 2 right" in asked(cases).text  # On the next visit.
    assert "All 2" in box.press("again").check("3 -4", "float64").text
    assert mastery.due(saving.log()) == ["page#cell"]  # Copying the answer has not cleared the miss.
    assert "Check" in asked(cases, "x = tf.constant([1])").text  # Other code is asked afresh.


def test_a_right_prediction_is_never_due(clock):
    asked([{"shape": "x"}]).check("2")
    clock.wait(100)
    assert saving.log().count() == 1 and mastery.due(saving.log()) == []


def test_a_review_is_told_what_the_cell_found_above_it():
    box = asked([{"value": "v"}], "v.assign_add(1)", v=tf.Variable(5))
    assert box.state["card"]["given"] == "v: int32, shape (), 5"


CHAPTER = f"""{NOTEBOOK}# Title

```{{admonition}} Predict
:class: tip predict

How many?
```

```{{code-cell}}
---
id: count
predict:
  - value: len(letters)
---
letters = "abc"
print("secret", len(letters))
```

```{{dropdown}} Why
There are **three**.
```
"""


@pytest.mark.parametrize(
    "fault", [("{dropdown} Why", "{note}"), ("} Predict", "} Guess"), ("id: count\n", "")]
)
def test_a_prediction_that_lacks_a_part_is_refused(fault):
    with pytest.raises(predictions.PredictionError, match="page#"):
        notebooks.from_pages([toc.Page("page", CHAPTER.replace(*fault))])


def test_a_notebooks_set_up_cell_makes_any_kernel_ask_and_an_edited_cell_prints():
    [notebook] = notebooks.from_pages([toc.Page("page", CHAPTER)]).values()
    set_up, _, lesson, why, *_ = ("".join(cell["source"]) for cell in json.loads(notebook)["cells"])
    assert lesson == 'letters = "abc"\nprint("secret", len(letters))' and why.startswith("<details>")
    program = f"""
import IPython.display, os
from IPython.core.interactiveshell import InteractiveShell
os.environ["TFLITE_EDU_STILL"] = "1"
IPython.display.display = lambda box: print("asks", box.state["card"]["question"], repr(box))
for cell in {[set_up, lesson, lesson.replace("abc", "ab")]!r}:
    InteractiveShell.instance().run_cell(cell)
"""
    assert (
        subprocess.check_output([sys.executable, "-c", program], text=True)
        == "asks How many? secret 3\nsecret 2\n"
    )


def test_each_prediction_of_the_book_has_its_question_and_its_explanation():
    pages = [page for page in toc.pages(_paths.BOOK) if "\npredict:" in page.text]
    assert pages
    for page in pages:
        cells = jupytext.reads(page.text, fmt="md:myst").cells
        assert len(predictions.describe(page, cells)) == page.text.count("\npredict:")
