"""Call a `tf.function` that has no traces yet, and write down all that the tracing explorer will show."""

import copy
import io
import reprlib
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import redirect_stderr, redirect_stdout
from typing import Any

import tflite_edu as tf
from tflite_edu.core import inspection
from tflite_edu.core.tracing.arguments import Arguments
from tflite_edu.core.tracing.concrete_function import ConcreteFunction
from tflite_edu.core.tracing.function import Function
from tflite_edu.core.values import nest
from tflite_edu.locale import tr
from tflite_edu.widgets import parts
from tflite_edu.widgets.controls import InvalidValue
from tflite_edu.widgets.programs import SourceLines, definition, lines_of, shortened, written
from tflite_edu.widgets.tracing import differences
from tflite_edu.widgets.tracing.lines import LineFollower, main_ops
from tflite_edu.widgets.tracing.recording import VERSION, CallsRecording, RecordedCall, RecordedTrace

MOST_CALLS, LONGEST_OUTPUT = 12, 600
Call = Callable[[], tuple[Sequence[Any], dict[str, Any]]]  # Gives the arguments, by position and by name.


class _ValueText(str):
    def __repr__(self) -> str:
        return str(self)


def _shown(value: Any) -> str:
    def leaf(x: Any) -> _ValueText:
        if isinstance(x, tf.Tensor | tf.Variable) and inspection.is_eager(x):
            text = tr(
                "<{} tensor {}>" if isinstance(x, tf.Tensor) else "<{} variable {}>", x.dtype.name, written(x)
            )
            return _ValueText(text)
        is_plain = type(x).__repr__ is not object.__repr__  # That one has an address.
        return _ValueText(" ".join(reprlib.repr(x).split()) if is_plain else f"<{type(x).__name__}>")

    return shortened(repr(nest.map_leaves(leaf, value)))


class CallRecorder:
    def __init__(self, function: Function, source: SourceLines) -> None:
        self.function, self.source = function, source
        self.name = getattr(function, "__name__", "function")
        self.calls: list[RecordedCall] = []
        self.traces: list[RecordedTrace] = []
        self._lines = LineFollower(source, definition(function))
        self._taken: dict[ConcreteFunction, dict[str, Any]] = {}  # In the order of `traces`.

    def call(self, text: str, call: Call) -> None:
        """An error is part of the recording, since it is often the lesson."""
        made = RecordedCall(
            text=f"{self.name}({text})",
            trace=0,
            is_new=False,
            differences=[],
            advice=[],
            python=[],
            graph=[],
            python_printed="",
            graph_printed="",
            result="",
            error=None,
        )
        self.calls.append(made)
        try:
            args, kwargs = call()
            self._run(made, self._trace(made, args, kwargs), args, kwargs)
        except InvalidValue:
            raise
        except Exception as error:
            made["error"] = type(error).__name__, shortened(parts.message_of(error), 2 * LONGEST_OUTPUT)

    def _trace(self, made: RecordedCall, args: Sequence[Any], kwargs: dict[str, Any]) -> ConcreteFunction:
        """The first half of a call: find a trace that fits, or make one."""
        arguments = inspection.call_arguments(self.function, args, kwargs)
        with redirect_stdout(io.StringIO()) as printed, self._lines.tracing() as python:
            try:
                trace = self.function.get_concrete_function(*args, **kwargs)
            finally:
                made["python"] = sorted(python.items())
                made["python_printed"] = shortened(printed.getvalue().rstrip(), LONGEST_OUTPUT)
        if trace not in self._taken:
            self._add_trace(made, trace, arguments, python)
        made["trace"] = list(self._taken).index(trace) + 1
        return trace

    def _add_trace(
        self, made: RecordedCall, trace: ConcreteFunction, arguments: Arguments, python: Counter[int]
    ) -> None:
        given, shapes = differences.parts_of(arguments, arguments.shapes), inspection.traced_shapes(trace)
        found = [differences.differences(given, taken) for taken in self._taken.values()]
        made["is_new"], made["differences"] = True, [[text for _, text in each] for each in found]
        if shapes != arguments.shapes:
            made["advice"] = [
                tr("Because of `reduce_retracing`, the new trace leaves open the sizes that changed.")
            ]
        elif found:
            nearest = min(reversed(found), key=len)
            kinds = dict.fromkeys(kind for kind, _ in nearest)
            made["advice"] = [tr(differences.ADVICE[kind]) for kind in kinds if kind in differences.ADVICE]
        self._taken[trace] = differences.parts_of(arguments, shapes)
        self.traces.append(
            RecordedTrace(
                takes=differences.signature(self._taken[trace]),
                lines=self._lines.lines_in(trace.graph),
                statements=self._lines.statements_in(trace.graph, python),
            )
        )

    def _run(
        self, made: RecordedCall, trace: ConcreteFunction, args: Sequence[Any], kwargs: dict[str, Any]
    ) -> None:
        """The second half: run the trace's graph."""
        printed = io.StringIO()
        with redirect_stdout(printed), redirect_stderr(printed), self._lines.running(trace.graph) as ops:
            try:
                made["result"] = _shown(self.function(*args, **kwargs))
            finally:
                made["graph"] = main_ops(ops, self.traces[made["trace"] - 1]["statements"])
                made["graph_printed"] = shortened(printed.getvalue().rstrip(), LONGEST_OUTPUT)

    def recording(self, with_rewritten: bool) -> CallsRecording:
        rewritten = ""
        if with_rewritten and self.source.lines and inspection.uses_autograph(self.function):
            try:
                rewritten = tf.autograph.to_code(self.function.python_function)
            except Exception as error:  # Tracing has warned of it, and has used the function as it is.
                rewritten = tr("# AutoGraph could not convert this function: {}", error)
        return CallsRecording(
            version=VERSION,
            code=list(self.source.lines),
            rewritten=rewritten,
            traces=self.traces,
            calls=self.calls,
        )


def record(function: Any, calls: Any) -> CallsRecording:
    """A call is a tuple of arguments, or else the only argument."""
    if not isinstance(function, Function):
        raise InvalidValue(
            tr(
                "The tracing explorer needs a tf.function, or the name of an example.\n"
                "Decorate your function with @tf.function, or pass tf.function(f)."
            )
        )
    if not isinstance(calls, list) or not 1 <= len(calls) <= MOST_CALLS:
        raise InvalidValue(
            tr(
                "`calls` must be a list of 1 to {} calls.\n"
                "Each is a tuple of arguments, or one argument: calls=[(x, 2), (x, 3)], or calls=[x, "
                "y].",
                MOST_CALLS,
            )
        )
    if not tf.executing_eagerly() or tf.config.functions_run_eagerly():
        raise InvalidValue(tr("The tracing explorer needs eager execution, with run_functions_eagerly off."))
    recorder = CallRecorder(copy.copy(function), lines_of(function))  # A copy has no traces.
    for call in calls:
        args = call if type(call) is tuple else (call,)
        recorder.call(", ".join(map(_shown, args)), lambda: (args, {}))  # noqa: B023 (It is called at once.)
    return recorder.recording(with_rewritten=True)
