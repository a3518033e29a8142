"""Write an assignment's notebook: the students', or the same with solutions."""

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell

from tflite_edu.classroom.assignment import PUBLIC_SEEDS, Assignment, wording
from tflite_edu.common.words import counted
from tflite_edu.course import install_cell, ipynb
from tflite_edu.grading import selfcheck, variants
from tflite_edu.grading.format import LATEST, Exercise, Explain, Predict
from tflite_edu.grading.judge import Judge
from tflite_edu.locale import N_, tr

_STEPS = N_(
    """\
1. Run the three set-up cells: the one above, and the two below.
2. Write each answer in the cell under its question, and keep its name. You may add cells for helpers.
3. Run the `check` cell below it, which tries a few public cases. Grading runs your cells as you did,
   uses other inputs, and allows each exercise {} seconds.
4. Save the notebook and hand it in."""
)
_IMPORTS = f'import numpy as np\n\nimport tflite_edu\n\ntf = tflite_edu.as_tensorflow("{LATEST}")'
_CHECKS = '''\
# {}
from tflite_edu.grading.classroom import self_checks

check = self_checks("""
{}""")'''


def notebook(assignment: Assignment, solved: bool, wheel_url: str = "") -> bytes:
    cells = opening(assignment, wheel_url, solved)
    for number, exercise in enumerate(assignment.exercises, 1):
        cells += [new_markdown_cell(wording.question(number, exercise)), *own_questions(exercise)]
        if isinstance(exercise, Explain):
            answer = (solved and exercise.solution) or wording.starter(exercise)
            cells.append(new_markdown_cell(answer, metadata=tagged("answer", exercise)))
        else:
            answer = Judge(exercise, PUBLIC_SEEDS).solution_text if solved else wording.starter(exercise)
            cells.append(new_code_cell(answer, metadata=tagged("answer", exercise)))
            cells.append(new_code_cell(f'check("{exercise.name}")', metadata=tagged("check", exercise)))
    return ipynb.dumps(cells)


def tagged(tag: str, exercise: Exercise) -> dict[str, object]:
    return {"tags": [tag], "exercise": exercise.id}


def own_questions(exercise: Exercise) -> list[NotebookNode]:
    """The cell that shows a student's questions, if each has others."""
    if not (isinstance(exercise, Predict) and exercise.pick):
        return []
    return [new_code_cell(f'check.questions("{exercise.name}")', metadata=tagged("questions", exercise))]


def opening(assignment: Assignment, wheel_url: str, solved: bool = False) -> list[NotebookNode]:
    comment = tr("Set-up: the public cases for check(). Run this cell, and leave it as it is.")
    checks = _CHECKS.format(comment, selfcheck.record(assignment.exercises, PUBLIC_SEEDS))
    folded = {"tags": ["setup"], "editable": False, "jupyter": {"source_hidden": True}}
    cells = [
        install_cell.make(wheel_url, tr("Your instructor hands it out with this notebook.")),
        new_markdown_cell(_introduction(assignment)),
        new_code_cell(_IMPORTS, metadata={"tags": ["setup"]}),
        new_code_cell(checks, metadata=folded),
    ]
    if any(map(own_questions, assignment.exercises)):
        source = _asking_for_id(variants.SAMPLE if solved else "")
        cells.append(new_code_cell(source, metadata={"tags": ["student"]}))
    return cells


def _introduction(assignment: Assignment) -> str:
    """marking/prose.py tells it from a student's text by its shape."""
    exercises, points = counted(len(assignment.exercises), "exercise"), counted(assignment.max_score, "point")
    parts = [
        f"# {assignment.title}",
        tr("{}, {} in all.", exercises, points),
        tr(_STEPS, f"{assignment.time_limit:g}"),
    ]
    if assignment.written:
        parts.append(
            tr(
                "Some questions ask for words. Write those in the text cell under the question. "
                "A person marks them."
            )
        )
    parts.append(tr("While an answer is checked, `tf` is the release of TensorFlow that its question names."))
    return "\n\n".join(parts)


def _asking_for_id(student_id: str) -> str:
    what = tr("Put your student number or login between the quotes, and run this cell.")
    why = tr("It picks your questions, so do not change it after you have answered them.")
    return f'# {what}\n# {why}\n{variants.VARIABLE} = "{student_id}"'
