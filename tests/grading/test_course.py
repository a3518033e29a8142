"""Every exercise of the course is sound. tests/course runs them on the real TensorFlow."""

import pytest

from tests.needs import sampled
from tflite_edu import _paths
from tflite_edu.grading import catalog, constant_answer, verify
from tflite_edu.grading.judge import PRACTICE_SEEDS

EXERCISES = catalog.select(catalog.set_names())


def by_id(exercises):
    return pytest.mark.parametrize("exercise", exercises, ids=[exercise.id for exercise in exercises])


@by_id(EXERCISES)
@pytest.mark.parametrize(
    "seeds", sampled([verify.SEEDS[1:2], verify.SEEDS], verify.SEEDS[1:2]), ids=["one_seed", "all"]
)
def test_the_solution_passes_and_the_starter_and_each_mistake_fail(exercise, seeds):
    assert verify.problems(exercise, seeds) == []


@by_id(EXERCISES)
@pytest.mark.slow
def test_no_constant_answer_passes(exercise):
    assert not constant_answer.passes(exercise, PRACTICE_SEEDS)


def test_every_exercise_is_placed_in_one_chapter():
    text = "\n".join(
        page.read_text("utf-8") for page in _paths.BOOK.rglob("*.md") if "_build" not in page.parts
    )
    placed = [each.id for names in catalog.MARKER.findall(text) for each in catalog.select(names.split())]
    assert sorted(placed) == sorted(exercise.id for exercise in EXERCISES)
