"""Write an assignment's folder: the notebook to hand out, and the instructor's side."""

from dataclasses import dataclass, replace
from pathlib import Path

from tflite_edu import locale
from tflite_edu.classroom import assignment as stored
from tflite_edu.classroom.assigning import choosing, gradescope, handout, nbgrader_source
from tflite_edu.classroom.assignment import Assignment
from tflite_edu.common import files
from tflite_edu.course import wheel


@dataclass(frozen=True)
class AssignmentFolder:
    path: Path

    @property
    def name(self) -> str:
        return self.path.resolve().name

    @property
    def handout(self) -> Path:
        return self.path / "student" / f"{self.name}.ipynb"

    @property
    def wheel(self) -> Path:
        return self.handout.with_name(wheel.NAME)

    @property
    def page(self) -> Path:
        return self.handout.with_name("page")

    @property
    def instructor(self) -> Path:
        return self.path / "instructor"

    @property
    def solution(self) -> Path:
        return self.instructor / "solution.ipynb"

    def is_used(self) -> bool:
        return any(path.exists() for path in (self.handout, self.solution, self.path / stored.RECORD))

    def proven(self, assignment: Assignment) -> Assignment:
        """The assignment as it may be written here. It keeps the seed of one that is already here."""
        if secret := stored.secret_in(self.path):
            assignment = replace(assignment, secret=secret)
        return choosing.proven(assignment, may_redraw=not secret)

    def write(
        self, assignment: Assignment, *, for_gradescope: bool, for_nbgrader: bool, wheel_url: str = ""
    ) -> list[Path]:
        """Returns the exports that were written."""
        # An export that is already there would otherwise go on grading the old assignment.
        exports = {}
        if (path := self.instructor / "gradescope.zip").exists() or for_gradescope:
            exports[path] = gradescope.autograder(assignment)
        with locale.using(assignment.language):
            if (path := self.instructor / "nbgrader" / f"{self.name}.ipynb").exists() or for_nbgrader:
                exports[path] = nbgrader_source.notebook(assignment, wheel_url)
            written = {
                self.handout: handout.notebook(assignment, solved=False, wheel_url=wheel_url),
                self.solution: handout.notebook(assignment, solved=True, wheel_url=wheel_url),
                self.wheel: wheel.contents(),
            }
        for path, contents in (written | exports).items():
            files.write(path, contents)
        stored.save(assignment, self.path)
        return list(exports)
