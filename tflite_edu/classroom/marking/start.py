"""Start the processes that marking needs, isolated as far as this machine allows."""

import contextlib
import sys
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from tflite_edu.classroom.assignment import Assignment
from tflite_edu.classroom.errors import ClassroomError
from tflite_edu.classroom.marking.marker import Marker
from tflite_edu.classroom.running import pool, sandbox

NOT_ISOLATED = (
    "Students' code is not isolated ({}). It can use the network, and read or change your files, including "
    "the solutions, the seed, other submissions and the grades. Answers that reach for the solutions are "
    "flagged."
)


@contextlib.contextmanager
def marking(
    assignment: Assignment, isolation: str, fork: bool, private: Sequence[Path], notify: Callable[[str], None]
) -> Iterator[Marker]:
    """A marker with its processes. `notify` is told if they cannot be isolated here."""
    prefix, obstacle = ([], "--sandbox off") if isolation == "off" else sandbox.find(private)
    if obstacle and isolation == "require":
        raise ClassroomError(f"--sandbox require: {obstacle}")
    if obstacle:
        notify(NOT_ISOLATED.format(obstacle))
    workers = pool.Pool(
        prefix, fork and sys.platform == "linux", assignment.time_limit, assignment.memory_limit
    )
    with contextlib.closing(workers):
        yield Marker(assignment, workers)
