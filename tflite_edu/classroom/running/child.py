"""The process that runs one student's notebook. It never sees a solution or a seed.

It reads a job from standard input, and writes its messages to standard output. `job` describes both.
"""

import contextlib
import importlib
import json
import os
import random
import re
import signal
import sys
import warnings
from pathlib import Path
from typing import NoReturn

import numpy as np

from tflite_edu import locale
from tflite_edu.classroom.running.job import LARGEST_OUTPUT, Job, wall_seconds
from tflite_edu.classroom.running.kernel import Kernel, Report

_PRIVATE = re.compile(
    r"(^|/)(instructor(/assignment\.json)?$|_course(/|$)|exercises(/[^/]+\.py)?$|solution\.ipynb$)"
)
_OUT_OF_MEMORY = b'{"stopped": "memory"}\n'  # Made beforehand, as nothing can be made then.


def main() -> NoReturn:
    with open(0, "rb", closefd=False) as source:
        job: Job = json.load(source)
    channel = open(os.dup(1), "wb")  # noqa: SIM115
    nowhere = os.open(os.devnull, os.O_RDWR)
    for standard in (0, 1, 2):
        os.dup2(nowhere, standard)
    dumps, leave, pid = json.dumps, os._exit, os.getpid()

    def report(message: dict[str, object]) -> None:
        if os.getpid() != pid:  # A copy that a cell forked must not run the later cells too.
            leave(0)
        channel.write(dumps(message).encode() + b"\n")
        channel.flush()

    try:
        _provide(job["program"]["modules"])
        _repeat_randomness()
        warnings.simplefilter("ignore")
        kernel = Kernel(job, report)
        _limit(job)
        _watch_files(report)
        report({"started": True})
        kernel.run()
        report({"done": True})
    except MemoryError:
        os.write(channel.fileno(), _OUT_OF_MEMORY)
    finally:
        leave(0)  # At once, whatever threads and exit handlers the cells have left.


def load(modules: list[str]) -> None:
    locale.translated("any text", locale.MESSAGES)  # Or the first error would read them in a student's time.
    for name in modules:
        with contextlib.suppress(Exception):  # The cell that imports it then meets the same error.
            importlib.import_module(name)


def _provide(modules: dict[str, str]) -> None:
    """The student's other files lie beside the notebook, where `import` finds them."""
    for name, text in modules.items():
        Path(name).write_text(text, "utf-8")
    sys.path.append(os.getcwd())
    sys.path_importer_cache.pop(os.getcwd(), None)
    sys.argv[1:] = []


def _repeat_randomness() -> None:
    """Generators without a seed draw from a fixed stream, so that regrading gives the same scores."""
    random.seed(0)
    np.random.seed(0)
    os.urandom = random.Random(0).randbytes  # The engine seeds itself from this.
    stream, make = np.random.SeedSequence(0), np.random.default_rng
    np.random.default_rng = lambda seed=None: make(stream.spawn(1)[0] if seed is None else seed)


def _limit(job: Job) -> None:
    if sys.platform == "win32":
        return
    import resource

    seconds = int(job["seconds"]) + 10  # The grader watches the time. This is in case it is killed.
    signal.alarm(int(wall_seconds(seconds)))
    limits = {resource.RLIMIT_CORE: 0, resource.RLIMIT_FSIZE: LARGEST_OUTPUT, resource.RLIMIT_CPU: seconds}
    if sys.platform == "linux":
        limits[resource.RLIMIT_AS] = job["megabytes"] * 2**20
    if job["isolated"]:  # Elsewhere it would count all of the user's processes.
        limits[resource.RLIMIT_NPROC] = 64
    for kind, most in limits.items():
        with contextlib.suppress(ValueError, OSError):  # A lower limit is already in force.
            resource.setrlimit(kind, (most, most))


def _watch_files(report: Report) -> None:
    """Tell the grader of a reach for the solutions, however its path was spelt."""
    installed = tuple(os.path.join(place, "") for place in sys.path if place)

    def hook(event: str, arguments: tuple[object, ...]) -> None:
        if event in ("open", "os.listdir", "os.scandir") and isinstance(
            arguments[0], str | bytes | os.PathLike
        ):
            path = os.path.abspath(os.fsdecode(arguments[0]))
            home = max((place for place in installed if path.startswith(place)), key=len, default="")
            if _PRIVATE.search(path.removeprefix(home).replace(os.sep, "/")):
                report({"reached": path})

    sys.addaudithook(hook)


if __name__ == "__main__":
    load(sys.argv[2:])
    main()
