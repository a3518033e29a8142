"""What the grader sends to the process that runs an answer, as JSON."""

from typing import TypedDict

from tflite_edu.grading.runner import Task


class ProgramStep(TypedDict):
    """One statement of a student's."""

    text: str
    own: bool  # Whether it is in the answer's own cell.
    fatal: bool  # Whether an error in it ends that cell.


class Job(TypedDict):
    task: Task
    steps: list[ProgramStep]
    seconds: float
    megabytes: int
    isolated: bool
