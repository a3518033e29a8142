"""The process that runs one student's answer to one exercise. It never sees a solution or a seed.

It reads a job from standard input, and writes lines of JSON to standard output, the last being its result.
"""

import builtins
import contextlib
import json
import linecache
import os
import random
import re
import sys
import types
import warnings
from collections.abc import Callable
from typing import NoReturn

import numpy as np

from tflite_edu import as_tensorflow
from tflite_edu.classroom.running.job import Job, ProgramStep
from tflite_edu.grading import runner
from tflite_edu.grading.format import LATEST

LARGEST_OUTPUT = 32 * 2**20
_PRIVATE = re.compile(
    r"(^|/)(instructor(/assignment\.json)?$|_course(/|$)|exercises(/[^/]+\.py)?$|solution\.ipynb$)"
)
# What a cell can meet here, but not on the student's computer.
_NOT_THEIR_FAULT = (NameError, ImportError, OSError)


class _NeedsInput(BaseException):
    """Not an Exception, so that a loop which asks again after any error ends too."""


def main() -> NoReturn:
    with open(0, "rb", closefd=False) as source:
        job = json.load(source)
    channel = open(os.dup(1), "wb", buffering=0)  # noqa: SIM115
    nowhere = os.open(os.devnull, os.O_RDWR)
    for standard in (0, 1, 2):
        os.dup2(nowhere, standard)
    dumps, leave = json.dumps, os._exit

    def report(message: dict[str, object]) -> None:
        channel.write(dumps(message).encode() + b"\n")

    try:
        _limit(job)
        _watch_files(report)
        report({"started": True})
        report(_attempt(job))
    except _NeedsInput:
        report({"stopped": "input"})
    except SystemExit:
        report({"stopped": "exit"})
    except MemoryError:
        report({"stopped": "memory"})
    finally:
        leave(0)  # At once, whatever threads and exit handlers the answer has left.


def _limit(job: Job) -> None:
    if sys.platform == "win32":
        return
    import resource

    limits = {
        resource.RLIMIT_CORE: 0,
        resource.RLIMIT_FSIZE: LARGEST_OUTPUT,
        resource.RLIMIT_CPU: int(job["seconds"]) + 5,  # In case the grader is killed before it can end this.
    }
    if sys.platform == "linux":
        limits[resource.RLIMIT_AS] = job["megabytes"] * 2**20
    if job["isolated"]:  # Elsewhere it would count all of the user's processes.
        limits[resource.RLIMIT_NPROC] = 64
    for kind, most in limits.items():
        with contextlib.suppress(ValueError, OSError):  # A lower limit is already in force.
            resource.setrlimit(kind, (most, most))


def _watch_files(report: Callable[[dict[str, object]], None]) -> None:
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


def _attempt(job: Job) -> dict[str, object]:
    warnings.simplefilter("ignore")
    random.seed(0)
    np.random.seed(0)
    _repeat_randomness()
    module = sys.modules["__main__"] = types.ModuleType("__main__")
    namespace = vars(module)
    namespace.update(np=np, tf=as_tensorflow(LATEST))
    vars(builtins).update(
        input=_refuse_input,
        exit=sys.exit,
        quit=sys.exit,
        display=lambda *values, **options: None,
        breakpoint=lambda *values, **options: None,
        get_ipython=_InertIPython,
    )
    error = _run_steps(job["steps"], namespace)
    as_tensorflow(job["task"]["release"])  # For an import inside the answer.
    return {"attempt": runner.run(job["task"], namespace), "error": error}


def _repeat_randomness() -> None:
    """Generators without a seed draw from a fixed stream, so that regrading gives the same scores."""
    os.urandom = random.Random(0).randbytes  # The engine seeds itself from this.
    stream, make = np.random.SeedSequence(0), np.random.default_rng
    np.random.default_rng = lambda seed=None: make(stream.spawn(1)[0] if seed is None else seed)


def _refuse_input(prompt: object = "") -> NoReturn:
    raise _NeedsInput


def _run_steps(steps: list[ProgramStep], namespace: runner.Namespace) -> str:
    """Run statements, and describe the error that matters most. As in Jupyter, an error ends its cell."""
    stopped = ""
    for _ in range(3):  # A cell that was moved up may need a name from further down.
        early, passed_over = [], ""
        for step in steps:
            if stopped and step["own"]:
                continue
            try:
                _execute(step["text"], namespace)
            except MemoryError:
                raise
            except Exception as error:
                first_line = step["text"].partition("\n")[0]
                problem = f"{type(error).__name__}: {str(error)[:1000]}\n    {first_line[:200]}"
                if step["own"] and step["fatal"] and not isinstance(error, _NOT_THEIR_FAULT):
                    stopped = problem
                passed_over = passed_over or problem
                if isinstance(error, NameError):
                    early.append(step)
        if len(early) in (0, len(steps)):
            break
        steps = early
    return stopped or passed_over


def _execute(text: str, namespace: runner.Namespace) -> None:
    name = f"<cell {len(linecache.cache)}>"
    linecache.cache[name] = (len(text), None, text.splitlines(keepends=True), name)
    exec(compile(text, name, "exec", dont_inherit=True), namespace)


class _InertIPython:
    """What magics and shell lines turn into when Jupyter exports a notebook as a script."""

    def __getattr__(self, name: str) -> Callable[..., None]:
        return lambda *arguments, **options: None


if __name__ == "__main__":
    main()
