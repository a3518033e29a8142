"""Write an assignment's notebook: the students', or the same with solutions."""

import json
import re
from typing import Any

from tflite_edu.grading import chapters
from tflite_edu.grading.classroom import selfcheck
from tflite_edu.grading.classroom.assignment import PUBLIC_SEEDS, Assignment
from tflite_edu.grading.format import LATEST, Exercise
from tflite_edu.grading.judge import Judge

Cell = dict[str, Any]

_INTRODUCTION = """\
# {title}

{count} exercise{s}, {points:g} points in all.

1. Run the two set-up cells. They need `tflite-edu` to be installed.
2. Write each answer in the cell under its question, and keep its name. You may add cells for helpers.
3. Run the `check` cell below it, which tries a few public cases. Grading uses other inputs, and allows
   each exercise {seconds:g} seconds.
4. Save the notebook and hand it in.

While an answer is checked, `tf` is the release of TensorFlow that its question names."""
_IMPORTS = f'import numpy as np\n\nimport tflite_edu\n\ntf = tflite_edu.as_tensorflow("{LATEST}")'
_CHECKS = '''\
# Set-up: the public cases for check(). Run this cell, and leave it as it is.
from tflite_edu.grading.classroom import self_checks

check = self_checks("""
{}""")'''


def notebook(assignment: Assignment, solved: bool) -> bytes:
    cells = opening(assignment)
    for number, exercise in enumerate(assignment.exercises, 1):
        answer = Judge(exercise, PUBLIC_SEEDS).solution_text if solved else exercise.starter_text
        cells += [
            markdown(question(number, exercise)),
            code(answer, tags=["answer"], exercise=exercise.id),
            code(f'check("{exercise.name}")', tags=["check"], exercise=exercise.id),
        ]
    return dumps(cells)


def opening(assignment: Assignment) -> list[Cell]:
    count = len(assignment.exercises)
    introduction = _INTRODUCTION.format(
        title=assignment.title,
        count=count,
        s="s" * (count != 1),
        points=assignment.max_score,
        seconds=assignment.time_limit,
    )
    checks = _CHECKS.format(selfcheck.record(assignment.exercises, PUBLIC_SEEDS))
    folded = code(checks, tags=["setup"], editable=False, jupyter={"source_hidden": True})
    return [markdown(introduction), code(_IMPORTS, tags=["setup"]), folded]


def question(number: int, exercise: Exercise) -> str:
    # Students' Jupyter may not know MyST's roles.
    prompt = re.sub(r"\{[a-z:]+\}(?=`)", "", chapters.prompt(exercise))
    return f"## {number}. {exercise.title}\n\n{prompt}"


def markdown(text: str) -> Cell:
    return {"cell_type": "markdown", "metadata": {}, "source": text.splitlines(keepends=True)}


def code(text: str, **metadata: Any) -> Cell:
    return markdown(text) | {
        "cell_type": "code",
        "metadata": metadata,
        "execution_count": None,
        "outputs": [],
    }


def dumps(cells: list[Cell]) -> bytes:
    document = {
        "cells": [cell | {"id": f"cell-{number}"} for number, cell in enumerate(cells)],
        "metadata": {
            "kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"},
            "language_info": {"name": "python"},
        },
        "nbformat": 4,
        "nbformat_minor": 5,
    }
    return (json.dumps(document, indent=1) + "\n").encode()
