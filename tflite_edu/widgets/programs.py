"""The Python that an explorer runs and shows: a ready example, or the learner's own function."""

import inspect
import linecache
import sys
import textwrap
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from types import FrameType, ModuleType
from typing import Any

import numpy as np
from markupsafe import Markup

from tflite_edu.common.sources import remember_source
from tflite_edu.core import inspection
from tflite_edu.core.autodiff.backprop import as_source
from tflite_edu.library.autograph.source import Definition, definition_of
from tflite_edu.locale import tr
from tflite_edu.widgets.controls import InvalidValue
from tflite_edu.widgets.grids import number
from tflite_edu.widgets.markup import Content, tag

MOST_LINES, LONGEST_LINE = 80, 200


@dataclass(frozen=True)
class SourceLines:
    """Some lines of a file or a cell. In a recording they are numbered from 1."""

    file: str = ""
    first: int = 1
    lines: Sequence[str] = ()

    def number(self, file: str, line: int) -> int:
        """0 for a line that is not one of these."""
        place = line - self.first + 1
        return place if file == self.file and 1 <= place <= len(self.lines) else 0

    def innermost(self) -> int:
        """The line that is running now, or that called what is running now."""
        return next(filter(None, (self.number(f.f_code.co_filename, f.f_lineno) for f in callers())), 0)


def callers() -> Iterator[FrameType]:
    """From the innermost outwards."""
    frame: FrameType | None = sys._getframe(1)
    while frame is not None:
        yield frame
        frame = frame.f_back


def shortened(text: str, longest: int = LONGEST_LINE) -> str:
    return text if len(text) <= longest else text[:longest] + "…"


def written(tensor: Any) -> str:
    """A tensor's value on one line. Of a large one, the shape and the corners."""
    handle: Any = as_source(tensor)
    array = inspection.contents(handle)
    if array is None:
        return tr("a list of tensors")
    formats: Any = {"all": lambda value: number(value + 0 if tensor.dtype.is_floating else value)}  # Not -0.
    text = np.array2string(array, separator=", ", threshold=12, edgeitems=2, formatter=formats)
    text = shortened(" ".join(text.split()), 160)
    return tr("{} of shape {}", text, list(array.shape), context="value") if array.size > 12 else text


def _plain(function: Callable[..., Any]) -> Any:
    function = inspect.unwrap(function)
    return getattr(function, "__func__", function)


def definition(function: Callable[..., Any]) -> Definition | None:
    """Its syntax tree. None for one of the engine's functions, or if Python has not kept the source."""
    plain = _plain(function)
    if not inspect.isfunction(plain) or str(plain.__module__).startswith("tflite_edu."):
        return None
    try:
        return definition_of(plain)
    except (OSError, SyntaxError, IndexError):
        return None


def lines_of(function: Callable[..., Any]) -> SourceLines:
    """The lines that define a function, with its decorators."""
    if (tree := definition(function)) is None:
        return SourceLines()
    plain = _plain(function)
    file, first = plain.__code__.co_filename, plain.__code__.co_firstlineno
    lines = textwrap.dedent("".join(linecache.getlines(file)[first - 1 : tree.end_lineno])).splitlines()
    if len(lines) > MOST_LINES:
        raise InvalidValue(
            tr(
                "{} has {:,} lines, and this explorer draws at most {}.\nTry it on a part of the function.",
                plain.__name__,
                len(lines),
                MOST_LINES,
            )
        )
    return SourceLines(file, first, [shortened(line) for line in lines])


def example_lines(name: str, source: str) -> SourceLines:
    """Give an example a file's name, under which AutoGraph and error messages can find its lines."""
    remember_source(f"<{name}>", source)
    return SourceLines(f"<{name}>", 1, source.splitlines())


def run_example(source: SourceLines, tf: ModuleType) -> dict[str, Any]:
    """The names that it defines."""
    names = {"__name__": "example", "tf": tf}
    exec(compile("\n".join(source.lines), source.file, "exec"), names)
    return names


@contextmanager
def following_python(on_call: Callable[[FrameType, str, Any], Any]) -> Iterator[None]:
    """Hear of each call of a Python function, as a debugger does. See `sys.settrace`."""
    earlier = sys.gettrace()
    sys.settrace(on_call)
    try:
        yield
    finally:
        sys.settrace(earlier)


def listing(lines: Sequence[str], current: int = 0, notes: Mapping[int, Content] | None = None) -> Markup:
    """Numbered code. A line may have a note beside it."""

    def draw(place: int, line: str) -> Markup:
        return tag(
            "div.program-line.program-current" if place == current else "div.program-line",
            tag("span.program-number", "▶" if place == current else place),
            tag("span.program-text", line, style=f"--tfx-indent: {len(line) - len(line.lstrip())}"),
            (notes or {}).get(place),
            role="listitem",
        )

    rows = (draw(place, line) for place, line in enumerate(lines, 1))
    return tag("div.program", rows, role="list", aria_label=tr("The code"))
