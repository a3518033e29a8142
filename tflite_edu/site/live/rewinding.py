"""What a copy of Python's memory (see static/checkpoints.js) would miss, or must not repeat."""

import functools
import importlib
import os
import pickle
import random
import shutil
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, NoReturn

import numpy as np
from pyodide import webloop

from tflite_edu.locale import tr

# JavaScript remembers which compiled modules are loaded, so every checkpoint must have them all.
_COMPILED = ("numpy.fft", "numpy.linalg.lapack_lite", "numpy.random")
_FOLDERS = (Path.home(), Path("/tmp"))
# Each global generator, and the functions with which code takes charge of its state.
_GENERATORS = {random: ("seed", "getstate", "setstate"), np.random: ("seed", "get_state", "set_state")}


class Rewinder:
    def __init__(self) -> None:
        for name in _COMPILED:
            importlib.import_module(name)
        sys.dont_write_bytecode = False  # A module that is lost by going back then loads quickly again.
        webloop.scheduleCallback = _no_callbacks  # One could arrive after the memory had gone back.
        self._unseeded = {
            module.__name__: (module.seed, getattr(module, getter))
            for module, (_, getter, _) in _GENERATORS.items()
        }
        for module, names in _GENERATORS.items():
            for name in names:
                setattr(module, name, self._noticed(module.__name__, getattr(module, name)))
        self.note_files()

    def note_files(self) -> None:
        """Files are outside the memory. Their copies here are inside, and so go back with it."""
        self._files = _read_files()
        self._current_folder = os.getcwd()

    def resume(self) -> None:
        """The memory has just gone back."""
        os.chdir("/")
        if _read_files() != self._files:
            _write_files(self._files)
        os.chdir(self._current_folder)
        for seed, _ in self._unseeded.values():  # Or a cell would draw the same numbers each time.
            seed()

    def unseeded_states(self) -> set[bytes]:
        """A new one appears whenever numbers are drawn that another run would not repeat."""
        return {pickle.dumps(get_state()) for _, get_state in self._unseeded.values()}

    def _noticed(self, generator: str, function: Callable[..., Any]) -> Callable[..., Any]:
        @functools.wraps(function)
        def noticed(*args: Any, **kwargs: Any) -> Any:
            self._unseeded.pop(generator, None)
            return function(*args, **kwargs)

        return noticed


def _no_callbacks(*_: object) -> NoReturn:
    raise RuntimeError(tr("asyncio is not available in the page."))


def _read_files() -> dict[Path, bytes | None]:
    """None stands for a folder."""
    paths = [path for folder in _FOLDERS for path in (folder, *folder.rglob("*"))]
    return {path: path.read_bytes() if path.is_file() else None for path in paths if path.exists()}


def _write_files(files: dict[Path, bytes | None]) -> None:
    for folder in _FOLDERS:
        shutil.rmtree(folder, ignore_errors=True)
    for path, contents in sorted(files.items()):
        if contents is None:
            path.mkdir(exist_ok=True)
        else:
            path.write_bytes(contents)
