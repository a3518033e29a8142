"""Following the reader's code line by line, as a debugger does.

Adding calls to the code would not do: AutoGraph compiles a function afresh from its text, without them. It
does keep the file's name, the line numbers and the variables' names, and those are all that is used here.
"""

import dis
import inspect
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from types import FrameType
from typing import Any

from tflite_edu.core.context import overridden, state
from tflite_edu.core.primitives.events import Event
from tflite_edu.core.tracing.traced_graph import ALIAS
from tflite_edu.core.values.tensor import SymbolicTensor
from tflite_edu.locale import tr
from tflite_edu.playground.eager_flow import EagerFlow
from tflite_edu.playground.findings import LineFindings, RunFindings, SeenShapes, SeenTensor
from tflite_edu.playground.op_watcher import OpWatcher
from tflite_edu.playground.pasted import file_name
from tflite_edu.playground.statements import SourceStatement
from tflite_edu.playground.values import FoundValue, tensors_in

MOST_ON_A_LINE, MOST_TENSORS = 16, 1500
_FIRST_PAUSE, _PAUSE = 0.5, 1.0  # Seconds between reports of progress.
_SCRATCH_GRAPHS = {"rehearsal", "shapes"}  # The engine traces into these, and throws them away.
_RETURNED = "retval_"  # Where AutoGraph puts the value of a `return`.
_ENDS_A_LOOP = ("FOR_ITER", "END_FOR", "SEND", "END_SEND")
_COPIES = ("Identity", "IdentityN")  # Eagerly, these are nearly always the engine's own steps.
_ABSENT = object()


class LineWatcher:
    def __init__(
        self, statements: dict[int, SourceStatement], findings: RunFindings, on_progress: Callable[[], None]
    ) -> None:
        self.statements, self.findings = statements, findings
        self.ops, self._flow = OpWatcher(findings), EagerFlow(findings)
        self._scratch = _SCRATCH_GRAPHS - {each.function for each in statements.values()}
        self._on_progress = on_progress
        self._next_report = time.monotonic() + _FIRST_PAUSE
        self._tensors_left = MOST_TENSORS
        self.move_to(0)

    @contextmanager
    def watching(self) -> Iterator[None]:
        file = file_name()

        def on_call(frame: FrameType, _event: str, _argument: object) -> Any:
            code = frame.f_code
            if code.co_filename != file or (code.co_name[0] == "<" and code.co_name != "<module>"):
                return None  # A lambda or a comprehension is part of the statement that calls it.
            return None if self._is_in_scratch_graph() else _CallWatcher(self, frame).hear

        before = sys.gettrace()
        with overridden(listeners=(self._hear_op,)):
            sys.settrace(on_call)
            try:
                yield
            finally:
                sys.settrace(before)
                self.ops.update_static_shapes()

    @property
    def line(self) -> LineFindings:
        return self.findings.lines[self.findings.line]

    def move_to(self, line: int) -> None:
        self.findings.line = line
        if line not in self.findings.lines:
            self.findings.lines[line] = LineFindings()
        self._report_if_due()

    def see(self, value: Any, label: str, with_none: bool = False) -> Any:
        """Note the tensors in a value of the current line. Returns the value."""
        if not self._is_in_scratch_graph():
            with suppress(Exception):  # An unusual object must not stop the reader's code.
                for found in tensors_in(label, value, with_none=with_none):
                    self._note(found)
        return value

    def _note(self, found: FoundValue) -> None:
        line, key = self.line, (found.label, found.kind, found.dtype, found.static)
        is_symbolic = isinstance(found.source, SymbolicTensor)
        if (seen := line.tensors.get(key)) is None:
            if len(line.tensors) >= MOST_ON_A_LINE or not self._tensors_left:
                line.has_more = True
                return
            self._tensors_left -= 1
            shapes = SeenShapes() if is_symbolic or found.shape is not None else None
            seen = line.tensors[key] = SeenTensor(*key, shapes)
        if seen.dynamic is not None and is_symbolic:
            self.ops.follow(found.source, seen.dynamic)
        elif seen.dynamic is not None and found.shape is not None:
            seen.dynamic.add(found.shape)
            if found.source is not None and not line.runs:
                self._flow.named(found, self.findings.line)

    def _hear_op(self, event: Event) -> None:
        if not event.ran:
            if event.node is not None and not self._is_in_scratch_graph():
                self.line.ops[event.type] = None
                # Tracing itself makes a function's inputs and outputs.
                is_edge = event.op is ALIAS or (event.type == "Placeholder" and _is_tracing())
                self.ops.built(event.node, 0 if is_edge else self.findings.line)
        elif (node := self.ops.node_of(event)) is not None:
            self.ops.ran(node.inputs, event.inputs)
            self.ops.ran(node.outputs, event.outputs)
        elif state.call_site is None and event.type not in _COPIES:
            self.line.ops[event.type] = None
            if not self.line.runs:
                self._flow.ran(event, self.findings.line)
        self._report_if_due()

    def _is_in_scratch_graph(self) -> bool:
        return any(getattr(graph, "name", "") in self._scratch for graph in state.graphs)

    def _report_if_due(self) -> None:
        if (start := time.monotonic()) >= self._next_report:
            self.ops.update_static_shapes()
            self._on_progress()
            now = time.monotonic()
            self._next_report = now + max(_PAUSE, 10 * (now - start))


class _CallWatcher:
    """One call of one of the reader's functions. A statement has finished when the next one starts."""

    def __init__(self, watcher: LineWatcher, frame: FrameType) -> None:
        self._watcher = watcher
        self._caller = watcher.findings.line
        self._is_traced = _is_tracing()
        self._current: SourceStatement | None = None
        self._returning: SourceStatement | None = None
        self._before: dict[str, Any] = {}

        code, head = frame.f_code, watcher.statements.get(frame.f_lineno)
        if head is not None and head.function == code.co_name:
            watcher.move_to(head.first)
            for name in head.parameters:
                watcher.see(frame.f_locals.get(name), name)

    def hear(self, frame: FrameType, event: str, argument: Any) -> Any:
        watcher = self._watcher
        if event == "line":
            statement = watcher.statements.get(frame.f_lineno)
            if statement is not self._current or (statement and statement.holds_its_body):
                self._finish(frame, frame.f_lineno)
                self._start(frame, statement)
            if statement is not None:
                watcher.move_to(statement.first)
        elif event == "exception":
            if not (issubclass(argument[0], StopIteration) and _instruction(frame) in _ENDS_A_LOOP):
                self._current = self._returning = None
        elif event == "return":
            self._finish(frame, 0)
            if self._returning is not None:
                watcher.move_to(self._returning.first)
                watcher.see(argument, tr("returns", context="playground"))
            watcher.findings.line = self._caller
        return self.hear

    def _start(self, frame: FrameType, statement: SourceStatement | None) -> None:
        self._current = statement
        if statement is not None and statement.holds_its_body:
            self._before = {name: _look_up(frame, name) for name in statement.names}

    def _finish(self, frame: FrameType, next_line: int) -> None:
        statement, watcher = self._current, self._watcher
        before, self._before = self._before, {}
        if statement is None:
            return
        if statement.body and not statement.holds_its_body and next_line not in statement.body:
            return  # Python also visits the head of a block as it leaves the block.
        watcher.findings.line = statement.first
        for name in statement.names:
            value = _look_up(frame, name)
            if value is not before.get(name, _ABSENT):
                watcher.see(value, name, with_none=True)
        if statement.returns and _RETURNED in frame.f_locals:
            watcher.see(frame.f_locals[_RETURNED], tr("returns", context="playground"))
        elif statement.returns:
            self._returning = statement
        if not (self._is_traced or statement.holds_its_body or _instruction(frame) == "YIELD_VALUE"):
            watcher.line.runs += 1


def _is_tracing() -> bool:
    return any(graph.building_function for graph in state.graphs)


def _instruction(frame: FrameType) -> str:
    return dis.opname[frame.f_code.co_code[frame.f_lasti]]


def _look_up(frame: FrameType, dotted: str) -> Any:
    name, *attributes = dotted.split(".")
    is_global = name not in frame.f_locals and name in frame.f_code.co_names
    value = (frame.f_globals if is_global else frame.f_locals).get(name, _ABSENT)
    for attribute in attributes:
        value = inspect.getattr_static(value, attribute, _ABSENT)
    return value
