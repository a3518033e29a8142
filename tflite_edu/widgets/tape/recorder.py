"""Run a computation under a real tape once, and write down all that the tape explorer will show."""

import copy
import inspect
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

import tflite_edu as tf
from tflite_edu import GradientTape, Tensor, Variable
from tflite_edu.core import inspection
from tflite_edu.core.autodiff.backprop import as_source
from tflite_edu.core.context import overridden
from tflite_edu.core.values import dtypes, nest
from tflite_edu.locale import tr
from tflite_edu.widgets import trials
from tflite_edu.widgets.controls import InvalidValue
from tflite_edu.widgets.programs import SourceLines, example_lines, lines_of, run_example, written
from tflite_edu.widgets.tape.backward import RuleCall, local_gradient, walk
from tflite_edu.widgets.tape.forward import ForwardPass
from tflite_edu.widgets.tape.reasons import BrokenPaths
from tflite_edu.widgets.tape.recording import VERSION, HandedOn, SourceGradient, TapeRecording, WalkStep
from tflite_edu.widgets.tape.rows import TensorRows


def _text(gradient: Any) -> str | None:
    return None if gradient is None else written(tf.convert_to_tensor(gradient))


def _steps(calls: list[RuleCall], rows: TensorRows) -> list[WalkStep]:
    totals: dict[int, Any] = {}

    def handed(call: RuleCall, position: int) -> HandedOn:
        row, gradient = rows.row_of[id(call.event.inputs[position])], call.gradients[position]
        local = product = None
        if gradient is not None:
            gradient = tf.convert_to_tensor(gradient)
            can_add = row in totals and gradient.dtype in dtypes.INEXACT
            totals[row] = totals[row] + gradient if can_add else gradient
            local, product = local_gradient(call, position) or (None, None)
        return HandedOn(
            row=row,
            gradient=_text(gradient),
            local=_text(local) or "",
            product=_text(product) or "",
            total=_text(totals.get(row)) or "",
        )

    def step(call: RuleCall) -> WalkStep:
        arrived = zip(call.event.outputs, call.upstream)
        return WalkStep(
            type=call.event.type,
            upstream=[(rows.row_of[id(y)], _text(g) or "") for y, g in arrived if g is not None],
            handed=[handed(call, index) for index in range(len(call.gradients)) if call.wanted[index]],
        )

    return [step(call) for call in calls if id(call.event.outputs[0]) not in rows.plain_reads]


def _walk_back(forward: ForwardPass, tape: GradientTape, target: Any, sources: Any) -> TapeRecording:
    target, sources = as_source(target), list(map(as_source, nest.flatten(sources)))
    recorded = copy.copy(inspection.tape_recorder(tape))  # The tape forgets once it has answered.
    rows = TensorRows(forward, recorded, target, sources)
    gradients, calls = walk(tape, target, sources)
    by_event = {call.event: call for call in calls}
    broken = BrokenPaths(forward, inspection.tape_recorder(tape), recorded, by_event, rows, target)

    def result(source: Tensor, gradient: Any) -> SourceGradient:
        found = list(broken.of(source)) if gradient is None else []
        return SourceGradient(
            row=rows.row_of[id(source)],
            gradient=_text(gradient),
            reasons=[reason for reason, _ in found],
            breaks=[rows.row_of[id(tensor)] for _, tensor in found],
        )

    has_started = calls or any(gradient is not None for gradient in gradients)
    return TapeRecording(
        version=VERSION,
        code=list(forward.source.lines),
        rows=rows.rows,
        target=rows.row_of[id(target)],
        seed=written(tf.ones(target.shape)) if has_started else "",
        steps=_steps(calls, rows),
        sources=list(map(result, sources, gradients)),
    )


def record_example(text: str) -> TapeRecording:
    """Its last line is `tape.gradient(target, sources)`."""
    source = example_lines("tape example", text)
    *program, question = source.lines
    forward = ForwardPass(source)
    with tf.release(trials.RELEASE) as module, overridden(device="", listeners=()):
        with forward.listening():
            names = run_example(SourceLines(source.file, 1, program), module)
        target, sources = eval(question.removeprefix("tape.gradient"), names)
        return _walk_back(forward, names["tape"], target, sources)


def _is_a_value(value: Any) -> bool:
    return isinstance(value, Tensor | Variable) and inspection.is_eager(value)


def record(
    function: Callable[..., Any], arguments: Sequence[Any], sources: Any, watch: bool
) -> TapeRecording:
    if not tf.executing_eagerly():
        raise InvalidValue(
            tr("The tape explorer needs eager execution. For a graph, use widgets.graph_stepper.")
        )
    if sources is None:  # Beside a variable, a tensor is usually data.
        given = list(filter(_is_a_value, nest.flatten(list(arguments))))
        sources = [each for each in given if watch or isinstance(each, Variable)] or given
    sources = nest.flatten(sources)
    if not sources or not all(map(_is_a_value, sources)):
        raise InvalidValue(
            tr(
                "A gradient needs a source, which is an eager tensor or a variable, and not a Python "
                "number.\n"
                "Pass one as an argument, as in gradient_tape(f, tf.Variable(3.0)), or list them in "
                "`sources`."
            )
        )
    forward = ForwardPass(lines_of(function))
    with suppress(TypeError, ValueError):  # The call itself will explain wrong arguments.
        forward.name(dict(inspect.signature(function).bind(*arguments).arguments))
    with forward.listening(), GradientTape() as tape:
        if watch:
            tape.watch(sources)
        target = function(*arguments)
    if not _is_a_value(target):
        raise InvalidValue(
            tr(
                "The function must return one tensor, the target, but it returned a {}.\n"
                "A result of NumPy or of Python is not a tensor: a tape cannot follow it. Use "
                "TensorFlow's ops.",
                type(target).__name__,
            )
        )
    with overridden(listeners=()):
        return _walk_back(forward, tape, target, sources)
