"""Write an assignment's notebook: the students', or the same with solutions."""

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell

from tflite_edu.classroom.assignment import PUBLIC_SEEDS, Assignment
from tflite_edu.common.words import counted
from tflite_edu.course import install_cell, ipynb, plain_markdown
from tflite_edu.grading import chapters, selfcheck
from tflite_edu.grading.format import LATEST, Exercise
from tflite_edu.grading.judge import Judge

_INTRODUCTION = """\
# {title}

{exercises}, {points} in all.

1. Run the three set-up cells: the one above, and the two below.
2. Write each answer in the cell under its question, and keep its name. You may add cells for helpers.
3. Run the `check` cell below it, which tries a few public cases. Grading runs your cells as you did,
   uses other inputs, and allows each exercise {seconds:g} seconds.
4. Save the notebook and hand it in.

While an answer is checked, `tf` is the release of TensorFlow that its question names."""
_IMPORTS = f'import numpy as np\n\nimport tflite_edu\n\ntf = tflite_edu.as_tensorflow("{LATEST}")'
_CHECKS = '''\
# Set-up: the public cases for check(). Run this cell, and leave it as it is.
from tflite_edu.grading.classroom import self_checks

check = self_checks("""
{}""")'''


def notebook(assignment: Assignment, solved: bool, wheel_url: str = "") -> bytes:
    cells = opening(assignment, wheel_url)
    for number, exercise in enumerate(assignment.exercises, 1):
        answer = Judge(exercise, PUBLIC_SEEDS).solution_text if solved else exercise.starter_text
        cells += [
            new_markdown_cell(question(number, exercise)),
            new_code_cell(answer, metadata={"tags": ["answer"], "exercise": exercise.id}),
            new_code_cell(f'check("{exercise.name}")', metadata={"tags": ["check"], "exercise": exercise.id}),
        ]
    return ipynb.dumps(cells)


def opening(assignment: Assignment, wheel_url: str) -> list[NotebookNode]:
    introduction = _INTRODUCTION.format(
        title=assignment.title,
        exercises=counted(len(assignment.exercises), "exercise"),
        points=counted(assignment.max_score, "point"),
        seconds=assignment.time_limit,
    )
    checks = _CHECKS.format(selfcheck.record(assignment.exercises, PUBLIC_SEEDS))
    folded = {"tags": ["setup"], "editable": False, "jupyter": {"source_hidden": True}}
    return [
        install_cell.make(wheel_url, "Your instructor hands it out with this notebook."),
        new_markdown_cell(introduction),
        new_code_cell(_IMPORTS, metadata={"tags": ["setup"]}),
        new_code_cell(checks, metadata=folded),
    ]


def question(number: int, exercise: Exercise) -> str:
    return f"## {number}. {exercise.title}\n\n{plain_markdown.convert(chapters.prompt(exercise))}"
