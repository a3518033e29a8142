"""Grade one submission inside Gradescope's container. `assigning.gradescope` exports this module."""

import sys
from pathlib import Path

from tflite_edu.classroom import assignment as stored
from tflite_edu.classroom.errors import Ungradable
from tflite_edu.classroom.intake import submissions
from tflite_edu.classroom.marking import start
from tflite_edu.classroom.marking.file_choice import choose_file
from tflite_edu.classroom.marking.grade import Grade
from tflite_edu.classroom.marking.marker import Mark
from tflite_edu.common import files


def results(root: Path) -> dict[str, object]:
    folder, handed_in = root / "source" / "assignment", root / "submission"
    assignment = stored.load(folder)
    with submissions.opened(handed_in, assignment.name) as found:
        candidates = sorted(
            (file for each in found for file in each.files), key=submissions.recency, reverse=True
        )
        try:
            file, code = choose_file(assignment, candidates)
        except Ungradable as problem:  # Gradescope insists on a score, and the student can send another file.
            return {"score": 0, "output": f"Not graded: {problem}.", "visibility": "visible", "tests": []}
    private = [folder, handed_in, root / "results"]
    notices: list[str] = []
    with start.marking(assignment, "auto", fork=True, private=private, notify=notices.append) as marker:
        marked = marker.mark(code)
    grade = Grade(found[0])
    grade.take(marked, assignment.points)
    grade.settle({})
    tests: list[dict[str, object]] = [
        {
            "name": exercise.title,
            "number": str(number),
            "score": grade.scores[exercise.id],
            "max_score": exercise.points,
            "output": _output(marked.marks[exercise.id]),
            "visibility": "after_published",  # Or predictions could be found by handing in again and again.
        }
        for number, exercise in enumerate(assignment.exercises, 1)
    ]
    if for_staff := [*grade.flags, *notices]:
        note = {"name": "For the instructor", "number": str(len(tests) + 1), "score": 0, "max_score": 0}
        tests.append(note | {"output": "\n".join(for_staff), "visibility": "hidden"})
    return {"score": grade.score, "output": f"Graded {file.path}.", "visibility": "visible", "tests": tests}


def _output(mark: Mark) -> str:
    return f"{mark.summary}\n\n{mark.text}".strip()


if __name__ == "__main__":
    files.write_json(Path(sys.argv[1], "results", "results.json"), results(Path(sys.argv[1])))
