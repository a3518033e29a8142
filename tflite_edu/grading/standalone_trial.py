"""The process that `standalone` starts. It tries a file of exercises twice, and writes down what it needs.

The first trial is where the file lies, and names each file that it reads. The second is of a copy in an
empty folder. That shows what an audit hook cannot see, such as a file that C code reads.
"""

import contextlib
import json
import os
import shutil
import site
import sys
import sysconfig
import traceback
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tflite_edu.grading import catalog, verify
from tflite_edu.grading.format import ExerciseError, Explain
from tflite_edu.grading.judge import Judge

_NOT_COPIED = "which is not copied with the assignment"


class _FileWatcher:
    """An audit hook that notes the files which are read or run, other than Python's own."""

    def __init__(self, exercises: Path) -> None:
        self.data: list[Path] = []
        self.modules: list[Path] = []
        self._folder = exercises.parent
        self._ignored = [exercises, *_installation()]

    def __call__(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event == "exec" and hasattr(arguments[0], "co_filename"):
            self._note(arguments[0].co_filename, self.modules)
        elif event == "os.rename" and Path(os.fsdecode(arguments[0])).resolve() in self._ignored:
            self._ignored.append(Path(os.fsdecode(arguments[1])).resolve())
        elif event == "open" and not isinstance(arguments[0], int):
            name, flags = os.fsdecode(arguments[0]), arguments[2]
            if flags & (os.O_TRUNC | os.O_EXCL | os.O_WRONLY):  # What it writes, it can write anywhere.
                self._ignored.append(Path(name).resolve())
            elif not _importing():  # A library may read its own settings as it loads.
                self._note(name, self.data)

    def _note(self, name: str, found: list[Path]) -> None:
        # The author may have meant a file beside the exercises, and now be in another folder.
        path = next(
            (Path(each).resolve() for each in (name, self._folder / name) if os.path.isfile(each)), None
        )
        if path and path not in found and not any(path.is_relative_to(each) for each in self._ignored):
            found.append(path)


def _installation() -> list[Path]:
    """Where Python, its packages and this package are, and where Linux describes the running system."""
    folders = [sysconfig.get_path("stdlib"), Path(sys.base_prefix, "DLLs"), Path(__file__).parents[1]]
    folders += [*site.getsitepackages(), site.getusersitepackages(), "/proc", "/sys"]
    folders += [entry for entry in sys.path if any(Path(entry).glob("numpy-*.dist-info"))]
    return [Path(str(folder)).resolve() for folder in folders]


def _importing() -> bool:
    frames = traceback.walk_stack(sys._getframe())
    return any(frame.f_code.co_filename.startswith("<frozen importlib") for frame, _ in frames)


@dataclass(frozen=True)
class _Trial:
    failure: str = ""
    contents: str = ""  # The inputs, and the truth of each prediction.


def _try(path: Path) -> _Trial:
    try:
        exercises = catalog.load_set(str(path)).exercises
    except ExerciseError as error:
        return _Trial(failure=str(error))
    failures = [
        f"{each.id}: {text}" for each in exercises for text in verify.problems(each, verify.SEEDS[:1])
    ]
    if failures:
        return _Trial(failure=failures[0])
    judges = [Judge(each) for each in exercises if not isinstance(each, Explain)]
    return _Trial(contents=repr([(judge.task, judge.solution_text) for judge in judges]))


def _problems(path: Path, scratch: Path) -> list[str]:
    sys.path.append(str(path.parent))  # So that a module beside the file is found, and can be named.
    watcher = _FileWatcher(path)
    sys.addaudithook(watcher)
    original = _try(path)
    found = [f"it imports {each}, {_NOT_COPIED}; move that code into {path.name}" for each in watcher.modules]
    advice = f"write the data in {path.name} itself, or draw it from `rng`"
    found += [f"it reads {each}, {_NOT_COPIED}; {advice}" for each in watcher.data]
    if found or original.failure:
        return found

    folder = scratch.resolve() / "alone"
    folder.mkdir()
    with contextlib.chdir(folder):
        alone = _try(Path(shutil.copy(path, folder)))
    if alone == original:
        return []
    change = alone.failure.replace(f"{folder}{os.sep}", "") or "its inputs or results change"
    return [f"it needs a file {_NOT_COPIED}; {advice}. Alone in an empty folder, {change}"]


if __name__ == "__main__":
    exercises_file, report = (Path(argument).resolve() for argument in sys.argv[1:])
    report.write_text(json.dumps(_problems(exercises_file, report.parent)), "utf-8")
