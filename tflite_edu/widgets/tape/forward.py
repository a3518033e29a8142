"""Listen to a forward pass: every op, on the tape or not, and the names that the code gives to tensors."""

import contextlib
import os
from collections.abc import Iterator
from dataclasses import dataclass
from types import FrameType
from typing import Any

import numpy as np

import tflite_edu
from tflite_edu import Tensor, Variable
from tflite_edu.core import inspection
from tflite_edu.core.autodiff.backprop import as_source
from tflite_edu.core.call_site import ENGINE
from tflite_edu.core.context import overridden, state
from tflite_edu.core.primitives.events import Event, Listener
from tflite_edu.locale import tr
from tflite_edu.widgets.controls import InvalidValue
from tflite_edu.widgets.programs import SourceLines, callers, following_python, written

MOST_OPS = 2000
_LIBRARIES = (*(os.path.join(each.__path__[0], "") for each in (tflite_edu, np)), contextlib.__file__)
_LEAVING = {"numpy", "__array__", "__float__", "__int__", "__complex__"}


@dataclass(frozen=True)
class ForwardOp:
    event: Event
    line: int
    listeners: tuple[Listener, ...]  # Among them, each tape that was recording.


class ForwardPass:
    """Tensors are known by their ids. It keeps every one, so that no id is used twice."""

    sees_traces = False  # As a tape does, it hears of a tf.function's ops when that is called.

    def __init__(self, source: SourceLines) -> None:
        self.source = source
        self.ops: list[ForwardOp] = []
        self.names: dict[int, str] = {}
        self.first_values: dict[int, str] = {}  # Of the variables, which the code may go on to change.
        self.left: list[tuple[Tensor, int]] = []  # Each tensor whose value was taken out, and the line.
        self._named: list[Tensor] = []
        self._outer_frames = set(callers())
        self._frames: dict[FrameType, None] = {}

    @contextlib.contextmanager
    def listening(self) -> Iterator[None]:
        with overridden(listeners=(self,)), following_python(self._note_leaving):
            yield
        for frame in self._frames:
            self._read_names(frame)

    def name(self, names: dict[str, Any]) -> None:
        """A tensor keeps the first name that it is seen under."""
        for name, value in names.items():
            if isinstance(value, Tensor | Variable) and not name.startswith("_"):
                self._named.append(as_source(value))
                self.names.setdefault(id(self._named[-1]), name)

    def __call__(self, event: Event) -> None:
        if len(self.ops) == MOST_OPS:
            raise InvalidValue(
                tr(
                    "This function runs more than {:,} ops, which is too many for the tape explorer.\n"
                    "Try it on a part of the computation.",
                    MOST_OPS,
                )
            )
        for frame in reversed(list(callers())):
            if frame not in self._outer_frames and not frame.f_code.co_filename.startswith(_LIBRARIES):
                self._frames[frame] = None
                self._read_names(frame)
        for x in event.inputs:
            if isinstance(x, Tensor) and inspection.variable_of(x) is not None:
                self.first_values.setdefault(id(x), written(x))
        site = state.call_site  # Set while a tf.function runs, whose Python is not running.
        line = (site and self.source.number(site.file, site.line)) or self.source.innermost()
        self.ops.append(ForwardOp(event, line, state.listeners))

    def _read_names(self, frame: FrameType) -> None:
        self.name(dict(frame.f_locals))
        self.name({name: frame.f_globals.get(name) for name in frame.f_code.co_names})

    def _note_leaving(self, frame: FrameType, _event: str, _argument: Any) -> None:
        """Printing a tensor calls `numpy` too, but from inside the engine."""
        if frame.f_code.co_name in _LEAVING and frame.f_back:
            value = frame.f_locals.get("self")
            if isinstance(value, Tensor | Variable) and not frame.f_back.f_code.co_filename.startswith(
                ENGINE
            ):
                self.left.append((as_source(value), self.source.innermost()))

    def leading_from(self, tensors: list[Tensor]) -> set[int]:
        """These tensors, and all that were computed from them."""
        found = set(map(id, tensors))
        for op in self.ops:
            if not found.isdisjoint(map(id, op.event.inputs)):
                found.update(map(id, op.event.outputs))
        return found

    def leading_to(self, tensor: Tensor) -> set[int]:
        """This tensor, and all that it was computed from."""
        found = {id(tensor)}
        for op in reversed(self.ops):
            if not found.isdisjoint(map(id, op.event.outputs)):
                found.update(map(id, op.event.inputs))
        return found
