"""What the grader and the process that runs a notebook tell each other, as JSON.

The grader sends one `Job`. The process answers with one object a line:

    {"started": true}                    Python and the engine are loaded
    {"step": STEP}                       what runs now; the clock starts again
    {"stopped": STOP}                    that step cannot go on, and the process ends
    {"failed": STEP, "error": TEXT}      a statement raised an error ("stop": STOP if it asked or exited)
    {"tried": NAME, "moment": MOMENT, "cell": NUMBER, and "attempt": DATA, "stop": STOP or neither}
    {"reached": PATH}                    the code opened a file that holds solutions
    {"done": true}

A step is a top-level statement, as "CELL.INDEX", or one trial of an answer, as "NAME CELL CHECK". A trial
with neither an attempt nor a stop gave the same as the one before it.
"""

from dataclasses import dataclass
from typing import Literal, TypedDict

from tflite_edu.grading.runner import Task

LARGEST_OUTPUT = 32 * 2**20

Stop = Literal["time", "wait", "memory", "output", "input", "exit", "crash"]
Moment = Literal["check", "defined", "end"]
# Which errors a cell goes on after. In Jupyter it is none.
Tolerance = Literal["none", "foreign", "all"]


class JobCell(TypedDict):
    number: int
    text: str  # Plain Python.
    count: int | None  # Its execution count.
    saved_error: str  # The class of the error that the student saw here.


class Program(TypedDict):
    cells: list[JobCell]  # In the order in which to run them.
    modules: dict[str, str]  # The student's other Python files, by name.
    unchecked: list[str]  # Answers to try after each cell that defines them, as no cell checks them.
    tolerance: Tolerance
    twice: bool  # Whether to run the cells once beforehand, so that each finds what later ones define.


class Job(TypedDict):
    program: Program
    tasks: list[Task]
    dropped: dict[str, Stop]  # Steps that have ended an earlier process.
    seconds: float  # Of processor time, for the whole job.
    megabytes: int
    isolated: bool


@dataclass(frozen=True)
class Limits:
    seconds: float  # Of processor time, for one step.
    megabytes: int

    @property
    def seconds_in_all(self) -> float:
        return 30 * self.seconds + 60


def wall_seconds(processor_seconds: float) -> float:
    """The backstop for code that waits, and so uses no processor time."""
    return 3 * processor_seconds + 5


def statement_step(cell: int, index: int) -> str:
    return f"{cell}.{index}"


def trial_step(name: str, cell: int, check: int) -> str:
    return f"{name} {cell} {check}"
