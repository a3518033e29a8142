"""Run chapters and exercises on the real TensorFlow: `python -m tests.course.on_tensorflow WORK.json`.

The file names them, and is replaced by what happened. This is a process of its own because graphs, seeds
and 1.x's switches are global in TensorFlow.
"""

import json
import sys
from pathlib import Path

import tensorflow

from tests.course.cells import cells_of, run
from tflite_edu.grading import catalog, runner
from tflite_edu.grading.backends import RealTensorFlow
from tflite_edu.grading.judge import Judge


def start_afresh():
    tensorflow.compat.v1.reset_default_graph()
    tensorflow.random.set_seed(None)
    tensorflow.config.set_soft_device_placement(True)


def chapter_outcomes(chapter):
    start_afresh()
    return run(cells_of(chapter, engine_only=False), "tensorflow")


def objection(exercise_id):
    """Why the engine's answer fails when TensorFlow supplies the right one, or None if it passes."""
    start_afresh()
    exercise = catalog.find(exercise_id)
    try:
        on_engine, on_real = Judge(exercise), Judge(exercise, backend=RealTensorFlow(tensorflow))
        verdict = on_real.verdict(runner.run_text(on_engine.task, on_engine.solution_text))
    except Exception as error:
        return f"{type(error).__name__}: {error}"
    return None if verdict.passed else repr(verdict)


if __name__ == "__main__":
    path = Path(sys.argv[1])
    work = json.loads(path.read_text("utf-8"))
    results = {
        "chapter": {name: chapter_outcomes(name) for name in work["chapter"]},
        "exercise_id": {name: objection(name) for name in work["exercise_id"]},
    }
    path.write_text(json.dumps(results), encoding="utf-8")
