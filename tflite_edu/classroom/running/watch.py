"""Give a running process its job, collect its messages, and hold each of its steps to the limits.

Time is processor time, so a busy machine costs a student nothing.
"""

import contextlib
import json
import sys
import threading
import time
from dataclasses import dataclass, field
from typing import IO, Any

import psutil

from tflite_edu.classroom.errors import MachineFault, Ungradable
from tflite_edu.classroom.intake.reasons import Reason
from tflite_edu.classroom.running.job import LARGEST_OUTPUT, Job, Limits, Stop, wall_seconds

START_SECONDS = 120
_POLL_SECONDS = 0.1
_MOST_MESSAGES = 100_000


class Starved(MachineFault):
    """A step was ready to run, but got too little of the processor to reach its limit."""


@dataclass
class Messages:
    """The student's process wrote all of this but `stop`, which is always one of our own words."""

    received: list[dict[str, Any]] = field(default_factory=list)
    started: bool = False
    step: str = ""
    steps: int = 0
    stop: Stop | None = "crash"  # Until the process says that it is done.


def follow(pid: int, job: Job, source: IO[bytes], channel: IO[bytes], limits: Limits) -> Messages:
    """Until the process ends or breaks a limit. `pid` is it or an ancestor, which the caller then ends."""
    messages = Messages()
    listener = threading.Thread(target=_listen, args=(job, source, channel, messages), daemon=True)
    listener.start()
    first = current = _Usage(time.monotonic(), None)
    steps = 0
    while True:
        listener.join(_POLL_SECONDS)
        if not listener.is_alive():
            return messages
        if not messages.started:  # Loading the engine is not the student's time.
            if time.monotonic() - first.wall > START_SECONDS:
                return messages
            continue
        step, members = messages.step, family(pid)
        now = _Usage(time.monotonic(), _processor_seconds(members))
        if first.processor is None:
            first = now
        if steps != messages.steps or current.processor is None:
            steps, current = messages.steps, now
        elif stop := _broken_limit(now.since(current), limits, members):
            return Messages(started=True, step=step, stop=stop)
        wall, processor = now.since(first)
        if processor > limits.seconds_in_all or wall > wall_seconds(limits.seconds_in_all):
            raise Ungradable(Reason.TOO_SLOW.format(f"{limits.seconds_in_all:g}"))


@dataclass(frozen=True)
class _Usage:
    wall: float
    processor: float | None

    def since(self, earlier: "_Usage") -> tuple[float, float]:
        return self.wall - earlier.wall, (self.processor or 0) - (earlier.processor or 0)


def _broken_limit(used: tuple[float, float], limits: Limits, members: list[psutil.Process]) -> Stop | None:
    wall, processor = used
    if processor > limits.seconds:
        return "time"
    if _megabytes(members) > limits.megabytes:
        return "memory"
    if wall > wall_seconds(limits.seconds):
        if _is_starved(members):
            raise Starved("the machine is too busy to run it")
        return "wait"
    return None


def _listen(job: Job, source: IO[bytes], channel: IO[bytes], messages: Messages) -> None:
    with contextlib.suppress(OSError), source:  # A process that did not start takes nothing.
        source.write(json.dumps(job).encode())
    with channel:
        size = 0
        while line := channel.readline(LARGEST_OUTPUT):
            size += len(line)
            if (
                len(line) >= LARGEST_OUTPUT
                or size > 4 * LARGEST_OUTPUT
                or len(messages.received) > _MOST_MESSAGES
            ):
                messages.stop = "output"
                return
            message = None
            with contextlib.suppress(ValueError, RecursionError):
                message = json.loads(line)
            match message:
                case {"started": True}:
                    messages.started = True
                case {"step": str(step)}:
                    messages.step, messages.steps = step[:200], messages.steps + 1
                case {"stopped": "memory"}:
                    messages.stop = "memory"
                    return
                case {"done": True}:
                    messages.stop = None
                    return
                case dict():
                    messages.received.append(message)


def family(pid: int) -> list[psutil.Process]:
    """The process and its descendants. In a virtual environment on Windows, Python is such a descendant."""
    with contextlib.suppress(psutil.Error):
        first = psutil.Process(pid)
        return [first, *first.children(recursive=True)]
    return []


def _processor_seconds(members: list[psutil.Process]) -> float:
    seconds = 0.0
    for member in members:
        with contextlib.suppress(psutil.Error):  # It has just ended.
            seconds += sum(member.cpu_times()[:4])  # With those of its children that have ended.
    return seconds


def _megabytes(members: list[psutil.Process]) -> float:
    if sys.platform == "linux":  # There the kernel enforces the limit.
        return 0
    with contextlib.suppress(psutil.Error):
        return sum(member.memory_info().rss for member in members) / 2**20
    return 0


def _is_starved(members: list[psutil.Process]) -> bool:
    if sys.platform == "win32":  # There a process that sleeps counts as running.
        return False
    with contextlib.suppress(psutil.Error):
        return any(member.status() in (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP) for member in members)
    return False
