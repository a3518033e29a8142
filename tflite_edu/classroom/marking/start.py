"""Start the processes that marking needs, isolated as far as this machine allows."""

import contextlib
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from tflite_edu import locale
from tflite_edu.classroom.assignment import Assignment
from tflite_edu.classroom.errors import ClassroomError
from tflite_edu.classroom.marking.marker import Marker
from tflite_edu.classroom.running import pool, sandbox
from tflite_edu.classroom.running.job import Limits
from tflite_edu.classroom.running.sandbox import Confinement

NOT_ISOLATED = (
    "Students' code is not isolated ({}). It can use the network, and read or change your files, including "
    "the solutions, the seed, other submissions and the grades. Answers that reach for the solutions are "
    "flagged."
)


def confinement(isolation: str, private: Sequence[Path]) -> Confinement:
    """`isolation` is the value of --sandbox."""
    found = Confinement(obstacle="--sandbox off") if isolation == "off" else sandbox.find(private)
    if found.obstacle and isolation == "require":
        raise ClassroomError(f"--sandbox require: {found.obstacle}")
    return found


@contextlib.contextmanager
def marking(assignment: Assignment, confinement: Confinement, fork: bool) -> Iterator[Marker]:
    """A marker with its processes. Inside the block, all of them speak the assignment's language."""
    limits = Limits(assignment.time_limit, assignment.memory_limit)
    workers = pool.Pool(confinement, fork and sys.platform == "linux", limits)
    with locale.using(assignment.language), contextlib.closing(workers):
        yield Marker(assignment, workers)
