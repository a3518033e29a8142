"""Which line of the user's code made an op, so that an error found later can point back to it."""

import contextlib
import linecache
import os
import re
import sys
import warnings
from types import FrameType
from typing import Any, NamedTuple

import numpy as np

from tflite_edu.core.context import state
from tflite_edu.locale import N_, tr

_PACKAGE = os.path.dirname(os.path.dirname(__file__))
# A test fails if one of TensorFlow's names is defined outside these folders.
ENGINE = tuple(
    os.path.join(_PACKAGE, folder, "") for folder in ("core", "ops", "library", "training", "models")
)


# Decorators of the engine's functions have their frames here.
_NOT_THE_USERS = (*ENGINE, contextlib.__file__, os.path.join(os.path.dirname(np.__file__), ""))

MADE_AT = N_("The op '{}' ({}) was made at {}")  # How a graph's error ends.


class CallSite(NamedTuple):
    file: str
    line: int
    called: str  # The engine's function that was called from there.

    def describe(self) -> str:
        in_a_cell = "ipykernel" in self.file or self.file.startswith("<ipython")
        place = tr("line {} of {}", self.line, tr("a notebook cell") if in_a_cell else self.file)
        code = linecache.getline(self.file, self.line).strip()
        return f"{place}:\n    {code}" if code else f"{place}."


def origin_pattern() -> re.Pattern[str]:
    """Finds MADE_AT in a message. Its group is the line of code that `describe` quotes."""
    words = ".*".join(map(re.escape, re.split(r"{\d*}", tr(MADE_AT))))
    return re.compile(rf"^{words}(?:\n    (.*))?", re.MULTILINE)


def find_call_site(depth: int = 1) -> CallSite:
    """It looks outwards from the caller. A listener outside the engine passes 2, to start from the engine."""
    if state.call_site is not None:
        return state.call_site
    frame: FrameType = sys._getframe(depth)
    called = ""
    while (code := frame.f_code).co_filename.startswith(_NOT_THE_USERS) and (outer := frame.f_back):
        # AutoGraph makes the user's calls from the first of these, and the second is a decorator's.
        if code.co_name not in ("converted_call", "inner"):
            called = code.co_name
        frame = outer
    return CallSite(code.co_filename, frame.f_lineno, called.removesuffix("_v1"))


def warn(message: str, category: type[Warning]) -> None:
    """Warn once for each line of the user's code, unless Python's filters say otherwise."""
    frame: Any = sys._getframe(1)
    level = 2
    while frame.f_code.co_filename.startswith(_NOT_THE_USERS) and frame.f_back:
        frame, level = frame.f_back, level + 1
    warnings.warn(message, category, level)


def warn_of_leniency(reason: str) -> None:
    """For what an earlier release of this engine accepted, and so must keep working."""
    warn(tr("Real TensorFlow refuses this. {}", reason), UserWarning)
