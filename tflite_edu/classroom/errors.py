"""The ways in which the classroom refuses something."""

from tflite_edu.common.errors import UserError


class ClassroomError(UserError):
    """A problem that the instructor can fix. It stops the command."""


class Ungradable(Exception):
    """Why one submission cannot be graded, as an `intake.reasons.Reason`. The rest of the class goes on."""


class MachineFault(Exception):
    """Trouble on the grading machine. It says nothing about the student, so it gives no score."""
