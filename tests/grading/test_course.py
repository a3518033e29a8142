"""Every exercise of the course is sound, on this engine and on the real TensorFlow."""

import importlib.util

import pytest

from tflite_edu import _paths
from tflite_edu.grading import catalog, runner, verify
from tflite_edu.grading.backends import RealTensorFlow
from tflite_edu.grading.judge import Judge

EXERCISES = catalog.select(catalog.set_names())


def by_id(exercises):
    return pytest.mark.parametrize("exercise", exercises, ids=[exercise.id for exercise in exercises])


@by_id(EXERCISES)
def test_the_solution_passes_and_the_starter_and_each_mistake_fail(exercise):
    assert verify.problems(exercise) == []


def test_every_exercise_is_placed_in_one_chapter():
    text = "\n".join(
        page.read_text("utf-8") for page in _paths.BOOK.rglob("*.md") if "_build" not in page.parts
    )
    placed = [each.id for names in catalog.MARKER.findall(text) for each in catalog.select(names.split())]
    assert sorted(placed) == sorted(exercise.id for exercise in EXERCISES)


@pytest.fixture(scope="module")
def real():
    if importlib.util.find_spec("tensorflow") is None:
        pytest.skip("TensorFlow is not installed")
    return RealTensorFlow(importlib.import_module("tensorflow"))


@pytest.mark.tensorflow
@by_id([exercise for exercise in EXERCISES if exercise.transfers])
def test_the_real_tensorflow_gives_the_same_results(exercise, real):
    on_engine, on_real = Judge(exercise), Judge(exercise, backend=real)
    verdict = on_real.verdict(runner.run_text(on_engine.task, on_engine.solution_text))
    assert verdict.passed, verdict
