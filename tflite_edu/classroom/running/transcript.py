"""Run a program to its end: a step that ends the process is dropped, and the rest runs again without it."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, get_args

from tflite_edu.classroom.errors import Ungradable
from tflite_edu.classroom.intake.reasons import Reason
from tflite_edu.classroom.running.job import Job, Moment, Program, Stop
from tflite_edu.classroom.running.pool import Pool
from tflite_edu.grading.runner import Task

MOST_DROPPED = 30


@dataclass(frozen=True)
class AnswerTrial:
    """One try of an answer."""

    moment: Moment
    cell: int  # The one that defined it.
    attempt: object = None
    stop: Stop | None = None


@dataclass
class Transcript:
    """What one run did. Its text and its attempts come from the student's process, so trust none of it."""

    trials: dict[str, list[AnswerTrial]] = field(default_factory=lambda: defaultdict(list))
    errors: dict[str, str] = field(default_factory=dict)  # By step, as are the stops.
    stops: dict[str, Stop] = field(default_factory=dict)
    reached: str = ""


def run(pool: Pool, program: Program, tasks: Sequence[Task], dropped: dict[str, Stop]) -> Transcript:
    """Adds to `dropped`, so that the next run of the same code does not wait for those steps again."""
    while True:
        job = Job(
            program=program,
            tasks=list(tasks),
            dropped=dict(dropped),
            seconds=pool.limits.seconds_in_all,
            megabytes=pool.limits.megabytes,
            isolated=pool.isolated,
        )
        messages = pool.run(job)
        if not messages.stop:
            return _read(messages.received)
        if messages.step in dropped:
            raise Ungradable(Reason.ENDS_PYTHON)
        if len(dropped) >= MOST_DROPPED:
            raise Ungradable(Reason.TOO_MANY_STOPS.format(MOST_DROPPED))
        dropped[messages.step] = messages.stop


def _read(received: list[dict[str, Any]]) -> Transcript:
    found = Transcript()
    for message in received:
        stop = message["stop"] if message.get("stop") in get_args(Stop) else None
        match message:
            case {"failed": str(step)} if stop:
                found.stops[step] = stop
            case {"failed": str(step), "error": str(error)}:
                found.errors.setdefault(step, error[:1100])
            case {"reached": str(path)}:
                found.reached = path[:200]
            case {"tried": str(name), "cell": int(cell)} if message.get("moment") in get_args(Moment):
                trials = found.trials[name]
                if trials and not stop and "attempt" not in message:
                    trials.append(replace(trials[-1], moment=message["moment"], cell=cell))
                else:
                    trials.append(AnswerTrial(message["moment"], cell, message.get("attempt"), stop))
    return found
