"""What pasted code finds around it: a release under the name `tensorflow`, and streams that are kept.

Afterwards all is put back, so that the second release starts as the first did.
"""

import builtins
import importlib
import io
import logging
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, redirect_stderr, redirect_stdout
from typing import Any, NoReturn

import numpy as np

import tflite_edu
from tflite_edu.core import releases
from tflite_edu.locale import tr
from tflite_edu.playground.findings import RunFindings

_PACKAGES = ("tensorflow", "keras")
_NUMPY_1 = {"float": float, "int": int, "object": object, "mat": np.asmatrix, "NaN": np.nan, "Inf": np.inf}


@contextmanager
def _changed(owner: object, **changes: object) -> Iterator[None]:
    attributes = vars(owner)
    before = {name: attributes[name] for name in changes if name in attributes}
    attributes.update(changes)
    try:
        yield
    finally:
        for name in changes:
            attributes.pop(name, None)
        attributes.update(before)


def _take_out_tensorflow() -> dict[str, Any]:
    return {name: sys.modules.pop(name) for name in list(sys.modules) if name.split(".")[0] in _PACKAGES}


@contextmanager
def _as_tensorflow(release: str) -> Iterator[Any]:
    before = _take_out_tensorflow()
    try:
        with tflite_edu.release(release), _changed(sys, meta_path=[*sys.meta_path]):
            yield tflite_edu.as_tensorflow(release)
    finally:
        _take_out_tensorflow()
        sys.modules.update(before)


def _no_input(prompt: object = "") -> NoReturn:
    raise RuntimeError(
        tr("input() cannot ask anything in the playground.\nAssign the value in the code instead.")
    )


@contextmanager
def surroundings(
    source: str, findings: RunFindings, display: Callable[..., None]
) -> Iterator[dict[str, Any]]:
    """Gives the code's global names. `tf`, `np` and `keras` need no import."""
    printed: Any = findings.printed
    handler = logging.StreamHandler(printed)
    handler.setFormatter(logging.Formatter(logging.BASIC_FORMAT))
    is_v2 = releases.find(findings.release).is_v2
    with ExitStack() as stack:
        tf = stack.enter_context(_as_tensorflow(findings.release))
        changes: list[Any] = [
            redirect_stdout(printed),
            redirect_stderr(printed),
            warnings.catch_warnings(),
            _changed(logging.getLogger("tensorflow"), handlers=[handler], propagate=False),
            _changed(sys, argv=["playground"], stdin=io.StringIO()),
            _changed(builtins, display=display, input=_no_input),
            # As `tflite-edu run` does, since 1.x code was written for NumPy 1.
            _changed(np, **({} if is_v2 else _NUMPY_1)),
            np.printoptions(legacy=False if is_v2 else "1.25"),
        ]
        for change in changes:
            stack.enter_context(change)
        names = {"__name__": "__main__", "tf": tf, "np": np}
        if "keras" in source and "keras" in tf.__all__:
            names["keras"] = keras = importlib.import_module("keras")
            keras.backend.clear_session()  # So that layers have the same names under both releases.
        yield names
