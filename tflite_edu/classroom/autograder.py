"""Grade one submission inside Gradescope's container. `assigning.gradescope` exports this module."""

import contextlib
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from tflite_edu import locale
from tflite_edu.classroom import assignment as stored
from tflite_edu.classroom.assignment import Assignment, wording
from tflite_edu.classroom.errors import MachineFault
from tflite_edu.classroom.intake import reasons, sources
from tflite_edu.classroom.intake.submissions import Submission
from tflite_edu.classroom.marking import parallel, start
from tflite_edu.classroom.marking.grader import Graded, Grader
from tflite_edu.classroom.marking.marks import Mark
from tflite_edu.classroom.marking.scoring import Scoring
from tflite_edu.classroom.running import sandbox
from tflite_edu.classroom.running.sandbox import Confinement
from tflite_edu.common import files
from tflite_edu.locale import tr

MOST_MEGABYTES = 512  # The default container has 768, and the grader needs some.
# A hidden test would hide the student's total, so notes for the staff go to standard output.
_SETTINGS = {"visibility": "visible", "stdout_visibility": "hidden"}


def results(root: Path) -> dict[str, object]:
    """Raises MachineFault."""
    folder, handed_in = root / "source" / "assignment", root / "submission"
    assignment = stored.load(folder)
    assignment = assignment.with_limits(None, min(assignment.memory_limit, MOST_MEGABYTES))
    confinement = _confinement([folder, handed_in, root / "results"])
    if confinement.obstacle:
        as_nobody = (
            f"Students' code runs as the user nobody, and can use the network ({confinement.obstacle})."
        )
        print(as_nobody if confinement.user else start.NOT_ISOLATED.format(confinement.obstacle))
    with sources.opened(handed_in) as found, start.marking(assignment, confinement, fork=True) as marker:
        submission = Submission("", "", files=tuple(found))
        (result,) = parallel.grade_all(Grader(assignment, marker), [submission], jobs=1)
    if result.grade.is_machines_fault:
        raise MachineFault(result.grade.reason)
    for flag in result.grade.flags if result.marked else ():
        print(f"Flag: {flag}")
    with locale.using(assignment.language):
        return _for_the_student(assignment, result) | _SETTINGS


def _for_the_student(assignment: Assignment, result: Graded) -> dict[str, object]:
    grade, marked = result.grade, result.marked
    if marked is None:  # Gradescope insists on a score, and the student can send another file.
        return {"score": 0, "output": tr("Not graded: {}.", reasons.translated(grade.reason)), "tests": []}
    Scoring(assignment).settle(grade, {})
    tests = [
        {
            "name": wording.title(exercise),
            "number": str(number),
            "score": grade.scores[exercise.id],
            "max_score": exercise.points,
            "output": _output(marked.marks[exercise.id]),
            "visibility": "after_published",  # Or predictions could be found by handing in again and again.
        }
        for number, exercise in enumerate(assignment.exercises, 1)
    ]
    output = tr("Graded {}.", grade.file)
    return {"score": grade.score, "output": output, "extra_data": {"flags": grade.flags}, "tests": tests}


def _confinement(private: Sequence[Path]) -> Confinement:
    if sys.platform == "win32" or os.geteuid() != 0:
        return sandbox.find(private)
    for folder in private:
        folder.mkdir(exist_ok=True)
        with contextlib.suppress(OSError):  # A read-only mount.
            folder.chmod(0o700)
    return sandbox.find_without_root(private)


def _output(mark: Mark) -> str:
    return f"{mark.summary}\n\n{mark.text}".strip()


if __name__ == "__main__":
    try:
        files.write_json(Path(sys.argv[1], "results", "results.json"), results(Path(sys.argv[1])))
    except MachineFault as fault:  # Without results, Gradescope gives no score and offers to run it again.
        sys.exit(f"Not graded: {fault}.")
