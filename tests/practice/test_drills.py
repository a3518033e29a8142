"""The questions vary, can be drawn again, and have TensorFlow's answers."""

import subprocess
import sys
from collections import Counter

import numpy as np
import pytest

import tflite_edu
from tflite_edu import practice
from tflite_edu.common.sources import remember_source
from tflite_edu.practice import questions

each_skill = pytest.mark.parametrize("skill", practice.SKILLS)


@each_skill
def test_questions_vary_and_each_has_its_working(skill):
    drawn = [practice.question(skill, seed) for seed in range(45)]
    answers = Counter(each.answer for each in drawn)
    assert len({each.code for each in drawn}) >= 40 and max(answers.values()) <= 20 and answers["an error"]
    assert [each.level for each in drawn[:4]] == [1, 2, 3, 1]
    for each in drawn:
        assert each.is_right(each.answer) and each.is_right("error") == bool(each.error)
    assert all('role="table"' in questions.worked_picture(each) for each in drawn[:24])


def test_a_question_is_the_same_in_another_process():
    program = "from tflite_edu.practice import *; print(ascii([question(s, 10**30 + 7) for s in SKILLS]))"
    here = ascii([practice.question(skill, 10**30 + 7) for skill in practice.SKILLS])
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == here


def test_the_notebooks_release_and_graph_do_not_matter():
    expected = [practice.question(skill, 4) for skill in practice.SKILLS]
    questions._question.cache_clear()
    with tflite_edu.release("1.8") as old, old.Graph().as_default() as graph:
        assert [practice.question(skill, 4) for skill in practice.SKILLS] == expected
    assert graph.get_operations() == []


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("slices",), "The skills are: dtypes"),
        (("gather", -1), "0 or more"),
        (("gather", 1.5), "whole number"),
    ],
)
def test_a_bad_call_is_refused(arguments, message):
    with pytest.raises(ValueError, match=message):
        practice.drill(*arguments)


def answer_on(tensorflow, asked):
    """The answer as a learner would copy it from TensorFlow, and the class of any error."""
    names, file = {"tf": tensorflow, "np": np, "__name__": "question"}, f"<{asked.skill} {asked.seed}>"
    remember_source(file, asked.code)
    try:
        with tensorflow.device("cpu:0"):
            exec(compile(asked.code, file, "exec"), names)
    except Exception as error:
        return "error", type(error).__name__
    result = names["result"]
    if asked.kind == "value":
        return str(np.asarray(result).tolist()), ""
    return (str(result.shape) if asked.kind == "shape" else result.dtype.name), ""


@pytest.mark.tensorflow
@pytest.mark.parametrize("count", [15, pytest.param(300, marks=pytest.mark.slow)])
@each_skill
def test_tensorflow_gives_the_same_answers(tensorflow, skill, count):
    for seed in range(count):
        asked = practice.question(skill, seed)
        answer, error = answer_on(tensorflow, asked)
        assert asked.is_right(answer) and error == asked.error.partition(":")[0], (asked, answer, error)
        questions.worked_picture(asked)
