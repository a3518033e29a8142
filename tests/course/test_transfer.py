"""What the course teaches holds in TensorFlow: its cells and solutions give the same results there."""

import importlib.util
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

import tflite_edu
from tests.course.cells import CHAPTERS, cells_of, run
from tflite_edu.grading import catalog

pytestmark = pytest.mark.slow
EXERCISES = catalog.select(catalog.set_names())


@pytest.fixture(scope="module")
def on_tensorflow(request, tmp_path_factory):
    """What TensorFlow did with the chapters and exercises of the selected tests."""
    if importlib.util.find_spec("tensorflow") is None:
        pytest.skip("TensorFlow is not installed")
    selected = [
        item.callspec.params for item in request.session.items if "on_tensorflow" in item.fixturenames
    ]
    work = {kind: [each[kind] for each in selected if kind in each] for kind in ("chapter", "exercise_id")}
    path = tmp_path_factory.mktemp("transfer") / "work.json"
    path.write_text(json.dumps(work), encoding="utf-8")
    process = subprocess.run(
        [sys.executable, "-m", "tests.course.on_tensorflow", path],
        cwd=Path(__file__).parents[2],
        env={**os.environ, "CUDA_VISIBLE_DEVICES": "-1", "TF_CPP_MIN_LOG_LEVEL": "3"},
        capture_output=True,
    )
    assert process.returncode == 0, process.stderr.decode(errors="replace")[-3000:]
    return json.loads(path.read_text("utf-8"))


def comparable(cell, outcome):
    # An error's wording differs, but the cell's `except` has checked its class.
    if {"prints-error", "machine-dependent"} & set(cell.tags):
        return outcome["raised"], bool(outcome["shown"])
    return outcome["raised"], outcome["shown"]


@pytest.mark.tensorflow
@pytest.mark.parametrize("chapter", CHAPTERS)
def test_a_chapter_prints_the_same_on_tensorflow(chapter, on_tensorflow):
    cells = cells_of(chapter, engine_only=False)
    with tflite_edu.release("2.21"):
        outcomes = run(cells)
    differences = [
        f"{cell.file}\n{cell.source}\nhere:       {here}\nTensorFlow: {there}"
        for cell, here, there in zip(cells, outcomes, on_tensorflow["chapter"][chapter], strict=True)
        if comparable(cell, here) != comparable(cell, there)
        or bool(here["raised"]) != ("raises-exception" in cell.tags)
    ]
    if differences:
        pytest.fail("\n\n".join(differences), pytrace=False)


@pytest.mark.tensorflow
@pytest.mark.parametrize("exercise_id", [exercise.id for exercise in EXERCISES if exercise.transfers])
def test_a_solution_gives_the_same_on_tensorflow(exercise_id, on_tensorflow):
    assert on_tensorflow["exercise_id"][exercise_id] is None


def test_at_most_a_fifth_of_the_exercises_need_this_engine():
    assert sum(not exercise.transfers for exercise in EXERCISES) * 5 <= len(EXERCISES)
