"""Run a student's cells as Jupyter's kernel does, and try each answer when the notebook checks it."""

import __future__

import ast
import builtins
import contextlib
import functools
import inspect
import mmap
import sys
import types
from collections import Counter
from collections.abc import Callable
from typing import NoReturn

import numpy as np

import tflite_edu
import tflite_edu.grading.classroom
from tflite_edu import locale
from tflite_edu.classroom.running.job import Job, JobCell, Moment, Stop, statement_step, trial_step
from tflite_edu.common.sources import remember_source
from tflite_edu.grading.format import LATEST
from tflite_edu.grading.panel import Result
from tflite_edu.grading.runner import Namespace, run as run_task

Report = Callable[[dict[str, object]], None]

_RESULT = "<result>"  # A name that no code can use.
_MOST_TRIALS = 12  # Of one answer, as a loop may call `check` for ever.
# What a cell can meet here but not on the student's computer, with its other files, packages and cells.
_FOREIGN = (NameError, ImportError, OSError, EOFError, AttributeError, NotImplementedError)
# How Jupyter saves a cell that was stopped there too.
_SAVED_AS: dict[Stop, str] = {
    "time": "KeyboardInterrupt",
    "wait": "KeyboardInterrupt",
    "memory": "MemoryError",
}


class _NeedsInput(BaseException):
    """Not an Exception, so that a loop which asks again after any error ends too."""


class Kernel:
    def __init__(self, job: Job, report: Report) -> None:
        self._job, self._program, self._report = job, job["program"], report
        self._tasks = {task["name"]: task for task in job["tasks"]}
        self._namespace = _new_namespace(self._check)
        self._flags = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
        self._step, self._cell = "", 0
        self._language = locale.language()
        self._may_try = False
        self._trials: Counter[tuple[str, Moment]] = Counter()
        self._last_found: dict[str, str] = {}
        self._definitions: dict[str, tuple[object, int]] = {}  # Each answer, and the cell that made it.

    def run(self) -> None:
        if self._program["twice"]:
            for cell in self._program["cells"]:
                self._run_cell(cell)
        self._may_try = True
        for cell in self._program["cells"]:
            self._run_cell(cell)
        for name in self._tasks:
            self._try(name, "end")

    def _run_cell(self, cell: JobCell) -> None:
        self._cell, text = cell["number"], cell["text"]
        filename = f"<cell {self._cell}>"
        remember_source(filename, text)
        statements = ast.parse(text).body
        if isinstance(last := statements[-1], ast.Expr):
            result = ast.Assign([ast.Name(_RESULT, ast.Store())], last.value)
            statements[-1] = ast.fix_missing_locations(ast.copy_location(result, last))
        for index, node in enumerate(statements):
            goes_on = self._run_statement(cell, statement_step(self._cell, index), node, filename)
            self._note_definitions()
            if not goes_on:
                break
        self._keep_result(cell["count"])
        for name in self._program["unchecked"]:
            if name in self._definitions and self._definitions[name][1] == self._cell:
                self._try(name, "defined")

    def _keep_result(self, count: int | None) -> None:
        """Under IPython's names for a cell's result. It leaves `_` alone once the notebook has set it."""
        if (result := self._namespace.pop(_RESULT, None)) is not None:
            vars(builtins).update({"_": result, f"_{count}": result})
            vars(builtins)["Out"][count] = result

    def _run_statement(self, cell: JobCell, step: str, node: ast.stmt, filename: str) -> bool:
        """Whether the cell goes on."""
        tolerance = self._program["tolerance"]
        if stop := self._job["dropped"].get(step):
            self._report({"failed": step, "stop": stop})
            return tolerance != "none" and stop != "crash" and cell["saved_error"] != _SAVED_AS.get(stop)
        self._begin(step)
        try:
            self._execute(node, filename)
        except MemoryError:
            raise  # Only a new process gives back what the statement holds.
        except _NeedsInput:
            self._report({"failed": step, "stop": "input"})
            return tolerance != "none"
        except SystemExit:
            self._report({"failed": step, "stop": "exit"})
            return False
        except BaseException as error:
            self._report({"failed": step, "error": _described(error)})
            is_tolerated = tolerance == "all" or (tolerance == "foreign" and isinstance(error, _FOREIGN))
            return is_tolerated and cell["saved_error"] != type(error).__name__
        finally:
            _need_room(self._job["megabytes"] // 8)
        return True

    def _execute(self, node: ast.stmt, filename: str) -> None:
        code = compile(ast.Module([node], []), filename, "exec", self._flags, dont_inherit=True)
        self._flags |= code.co_flags & __future__.annotations.compiler_flag
        result = eval(code, self._namespace)
        if code.co_flags & inspect.CO_COROUTINE:
            import asyncio  # Slow to load, and seldom needed.

            asyncio.run(result)

    def _begin(self, step: str) -> None:
        self._step = step
        locale.choose(self._language)  # A cell may have chosen another. Mistakes are known by their errors.
        self._report({"step": step})

    def _note_definitions(self) -> None:
        for name in self._tasks.keys() & self._namespace.keys():
            if name not in self._definitions or self._definitions[name][0] is not self._namespace[name]:
                self._definitions[name] = self._namespace[name], self._cell

    def _check(self, name: object, *answer: object) -> Result:
        """Stands in for the notebook's `check`. It never says whether the answer was right."""
        if (name := str(name).rpartition(".")[2]) in self._tasks and not answer:
            statement = self._step
            if self._try(name, "check"):
                self._begin(statement)
        return Result("info", "", (), True)

    def _try(self, name: str, moment: Moment) -> bool:
        """Whether a trial was made."""
        if not self._may_try or (self._trials[name, moment] >= _MOST_TRIALS):
            return False
        self._trials[name, moment] += 1
        self._note_definitions()
        _, cell = self._definitions.get(name, (None, 0))
        # The last trial shares its step with the last check, so that an endless loop is waited for once.
        step = trial_step(name, cell, self._trials[name, "check"] or 1)
        self._may_try = False  # The answer may itself call `check`.
        try:
            found = self._attempt(name, step)
        finally:
            self._may_try = True
        is_new = repr(found) != self._last_found.get(name)
        self._last_found[name] = repr(found)
        self._report({"tried": name, "moment": moment, "cell": cell, **(found if is_new else {})})
        return True

    def _attempt(self, name: str, step: str) -> dict[str, object]:
        if stop := self._job["dropped"].get(step):
            return {"stop": stop}
        self._begin(step)
        try:
            attempt = run_task(self._tasks[name], self._namespace)
        except _NeedsInput:
            return {"stop": "input"}
        except MemoryError:
            raise
        except BaseException:  # Such as a prediction that holds itself.
            return {"attempt": None}
        errors = [outcome["error"] for outcome in attempt.get("outcomes", ()) if "error" in outcome]
        if any("MemoryError" in error["classes"] for error in errors):
            raise MemoryError
        return {"attempt": attempt}


def _new_namespace(check: Callable[..., Result]) -> Namespace:
    """What a notebook has once its set-up cells have run."""
    vars(builtins).update(
        input=_refuse_input,
        exit=sys.exit,
        quit=sys.exit,
        display=lambda *values, **options: None,
        breakpoint=lambda *values, **options: None,
        get_ipython=_InertIPython,
        Out={},
    )
    check = functools.partial(check)  # A method takes no attributes.
    vars(check).update(questions=lambda name: None)
    vars(tflite_edu.grading).update(check=check)
    vars(tflite_edu.grading.classroom).update(self_checks=lambda stored: check)
    module = sys.modules["__main__"] = types.ModuleType("__main__")
    vars(module).update(np=np, tflite_edu=tflite_edu, tf=tflite_edu.as_tensorflow(LATEST), check=check)
    return vars(module)


def _refuse_input(prompt: object = "") -> NoReturn:
    raise _NeedsInput


def _need_room(megabytes: int) -> None:
    """A statement that leaves too little memory is the one to blame, and not a later one."""
    try:
        mmap.mmap(-1, megabytes * 2**20).close()
    except OSError:
        raise MemoryError from None


def _described(error: BaseException) -> str:
    with contextlib.suppress(Exception):
        return f"{type(error).__name__}: {str(error)[:1000]}"
    return type(error).__name__


class _InertIPython:
    """What magics and shell lines turn into when Jupyter exports a notebook as a script."""

    def __getattr__(self, name: str) -> Callable[..., None]:
        return lambda *arguments, **options: None
