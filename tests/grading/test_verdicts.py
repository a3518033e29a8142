"""No wrong answer passes, and no right answer fails.

answers/ holds model-written, model-labelled answers to the course's function exercises. Each line has the
exercise's `id`, the `code`, whether it is `right`, and otherwise the `mistake`. Those of audit.jsonl look
for gaps in the exercises. The others were written from the prompts alone.
"""

import json
from pathlib import Path

import pytest

from tflite_edu.grading import catalog, runner
from tflite_edu.grading.format import FunctionExercise
from tflite_edu.grading.judge import PRACTICE_SEEDS, Judge

FILES = sorted(Path(__file__).with_name("answers").glob("*.jsonl"))
ANSWERS = [json.loads(line) for path in FILES for line in path.read_text("utf-8").splitlines()]
EXERCISES = [each for each in catalog.select(catalog.set_names()) if isinstance(each, FunctionExercise)]
# Those whose verdict rests on more than the results, and two that are traced.
SAMPLE = [each for each in EXERCISES if each.method or each.name in ("batch_accuracy", "last_or_default")]


def misjudged(exercise, seeds):
    judge = Judge(exercise, seeds)
    found = []
    for answer in ANSWERS:
        if answer["id"] == exercise.id:
            verdict = judge.verdict(runner.run_text(judge.task, answer["code"]))
            if verdict.passed != answer["right"]:
                found.append(f"{answer.get('mistake', 'right')}:\n{answer['code']}{verdict.summary}")
    return found


@pytest.mark.parametrize("exercise", SAMPLE, ids=lambda exercise: exercise.id)
def test_a_sample_of_the_answers_is_judged_as_labelled(exercise):
    assert misjudged(exercise, PRACTICE_SEEDS[:1]) == []


@pytest.mark.slow
@pytest.mark.parametrize("seeds", [PRACTICE_SEEDS, (20, 21)], ids=["practice", "other_seeds"])
@pytest.mark.parametrize("exercise", EXERCISES, ids=lambda exercise: exercise.id)
def test_every_answer_is_judged_as_labelled(exercise, seeds):
    assert misjudged(exercise, seeds) == []


def test_every_function_exercise_has_a_right_and_a_wrong_answer():
    labels = {(answer["id"], answer["right"]) for answer in ANSWERS}
    assert labels == {(each.id, right) for each in EXERCISES for right in (True, False)}
