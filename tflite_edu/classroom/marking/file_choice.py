"""Choose which of a student's files to mark."""

from collections.abc import Sequence

from tflite_edu.classroom.assignment import Assignment
from tflite_edu.classroom.errors import Ungradable
from tflite_edu.classroom.intake import cells
from tflite_edu.classroom.intake.submissions import SubmittedFile
from tflite_edu.classroom.running.program import SubmittedCode


def choose_file(
    assignment: Assignment, candidates: Sequence[SubmittedFile]
) -> tuple[SubmittedFile, SubmittedCode]:
    """The first file with work in it, or else the first that is this assignment. Raises Ungradable."""
    untouched, problems = None, []
    for file in candidates:
        try:
            code = SubmittedCode(cells.read(file.path.name, file.read()), assignment.exercises)
            if not code.has_answers:
                raise Ungradable("the file defines none of this assignment's answers; is it the right one?")
        except Ungradable as problem:
            problems.append(problem)
            continue
        if code.is_edited:
            return file, code
        untouched = untouched or (file, code)
    if untouched is None:
        raise problems[0] if problems else Ungradable("no file was handed in")
    return untouched
