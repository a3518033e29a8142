"""Export an assignment as a source notebook for nbgrader."""

from nbformat.v4 import new_code_cell, new_markdown_cell

from tflite_edu.classroom.assigning import handout
from tflite_edu.classroom.assignment import PUBLIC_SEEDS, Assignment, wording
from tflite_edu.course import ipynb
from tflite_edu.grading import selfcheck
from tflite_edu.grading.format import Explain
from tflite_edu.grading.judge import Judge
from tflite_edu.locale import tr

_TEST = '''\
display(check("{name}"))
### BEGIN HIDDEN TESTS
from tflite_edu.grading.classroom import hidden_test

hidden_test("""
{stored}""")
### END HIDDEN TESTS'''


def notebook(assignment: Assignment, wheel_url: str = "") -> bytes:
    cells = handout.opening(assignment, wheel_url)
    for number, cell in enumerate(cell for cell in cells if cell.cell_type == "code"):
        if "setup" in cell.metadata.tags:
            cell.metadata.nbgrader = _metadata(f"setup-{number}", locked=True)
    for number, exercise in enumerate(assignment.exercises, 1):
        label = f"exercise-{number}"
        if isinstance(exercise, Explain):
            by_hand = {"nbgrader": _metadata(label, solution=True, grade=True, points=exercise.points)}
            cells.append(new_markdown_cell(wording.question(number, exercise)))
            cells.append(
                new_markdown_cell(exercise.solution, metadata=handout.tagged("answer", exercise) | by_hand)
            )
            continue
        # nbgrader replaces a solution with its own stub, so the starter has to stand in the question.
        starter = tr("Start from this:") + f"\n\n```python\n{wording.starter(exercise)}\n```"
        answer = f"### BEGIN SOLUTION\n{Judge(exercise, PUBLIC_SEEDS).solution_text}\n### END SOLUTION"
        hidden = {
            "id": exercise.id,
            "source": assignment.sources[exercise.set_name].decode("latin-1"),
            # nbgrader's feedback shows its seeds, so they differ from those of `grade`.
            "seeds": assignment.seeds(exercise, "nbgrader"),
            "points": exercise.points,
        }
        test = _TEST.format(name=exercise.name, stored=selfcheck.pack(hidden))
        as_answer = _metadata(label, solution=True)
        as_test = _metadata(f"{label}-test", grade=True, locked=True, points=exercise.points)
        cells += [
            new_markdown_cell(f"{wording.question(number, exercise)}\n\n{starter}"),
            *handout.own_questions(exercise),
            new_code_cell(answer, metadata=handout.tagged("answer", exercise) | {"nbgrader": as_answer}),
            new_code_cell(test, metadata={"nbgrader": as_test}),
        ]
    return ipynb.dumps(cells)


def _metadata(grade_id: str, **settings: object) -> dict[str, object]:
    flags = dict.fromkeys(["grade", "solution", "locked", "task"], False)
    return {"schema_version": 3, "grade_id": grade_id, **flags, **settings}
