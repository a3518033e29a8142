"""Run a docstring's example, then repeat its call in every dtype, to learn what the function accepts.

Trying is the only way to be right about a function that is made of several ops.
"""

import ast
import contextlib
import doctest
import inspect
import io
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any, get_origin

import numpy as np

import tflite_edu as tf
from tflite_edu.common.sources import remember_source
from tflite_edu.core.exports import EXPORTS, Export
from tflite_edu.core.values import dtypes, nest
from tflite_edu.core.values.dtypes import DType
from tflite_edu.extend import Op, observe

Function = Callable[..., Any]

# The parameters that carry a function's data, as opposed to its axes, indices, shapes and options.
_DATA = {
    "a", "b", "bias", "chol", "clip_value_max", "clip_value_min", "data", "diagonal", "features", "imag",
    "image", "images", "input", "input_", "input_tensor", "inputs", "labels", "logits", "matrix", "params",
    "predictions", "q", "real", "rhs", "start", "stop", "t", "t_list", "tensor", "updates", "value", "values",
    "x", "y", "y_pred", "y_true",
}  # fmt: skip
_REQUIRED = inspect.Parameter.empty
_REFUSALS = (TypeError, ValueError, tf.errors.OpError)


@dataclass
class Findings:
    transcript: str = ""  # The example, with what it printed just now.
    ops: list[Op] = field(default_factory=list)  # Those that the example's call ran, each once.
    varied: list[str] = field(default_factory=list)  # The parameters whose dtype was varied, together.
    results: dict[DType, DType | None] = field(default_factory=dict)  # For each dtype that was accepted.
    gradient: str | None = None  # "flows", "none" or "undefined", if floats are accepted.


@cache
def probe(value: Any) -> Findings:
    examples = doctest.DocTestParser().get_examples(inspect.cleandoc(value.__doc__ or ""))
    scope = {"tf": tf, "np": np, "tflite_edu": tf}
    with tf.release("2.21"):
        found = Findings("".join(_run(example, scope) for example in examples).rstrip())
        is_an_op = inspect.isfunction(value) and value.__module__.startswith("tflite_edu.ops.")
        code = "".join(example.source for example in examples)
        export = EXPORTS.get((value.__module__, value.__name__)) if is_an_op else None
        if export and export.probe and "Graph()" not in code and (call := _first_call(value, code, scope)):
            _study(value, call, export, found)
    return found


def _run(example: doctest.Example, scope: dict[str, Any]) -> str:
    printed = io.StringIO()
    try:
        with contextlib.redirect_stdout(printed):
            if not example.options.get(doctest.SKIP):  # One that would change the whole process.
                filename = f"<example {hash(example.source)}>"
                remember_source(filename, example.source)
                exec(compile(example.source, filename, "single"), scope)
    except Exception as error:
        if example.exc_msg is None:
            raise
        printed.write(f"Traceback (most recent call last):\n{type(error).__name__}: {error}\n")
    source = example.source.replace("  # doctest: +SKIP", "")
    return ">>> " + "\n... ".join(source.splitlines()) + "\n" + printed.getvalue()


def _first_call(function: Any, code: str, scope: dict[str, Any]) -> inspect.BoundArguments | None:
    """The arguments with which the example calls the function."""
    for node in ast.walk(ast.parse(code)):
        name = ast.unparse(node.func) if isinstance(node, ast.Call) else ""
        if name.startswith("tf.") and "(" not in name and eval(name, scope) is function:
            binding = ast.unparse(node).replace(name, "bind", 1)
            return eval(binding, {**scope, "bind": inspect.signature(function).bind})
    return None


def _study(function: Function, call: inspect.BoundArguments, export: Export, found: Findings) -> None:
    with observe() as events:
        function(*call.args, **call.kwargs)
    found.ops = list({event.type: event.op for event in events if event.type != "ReadVariableOp"}.values())

    parameters = call.signature.parameters
    data = [name for name in call.arguments if name in (_DATA if export.data is None else export.data)]
    found.varied = data or [name for name in parameters if name == "dtype"]

    # An option of the example, such as a precision, may suit some dtypes only. So try without them first.
    needed = [name for name in call.arguments if parameters[name].default is _REQUIRED or name in _DATA]
    for names in (needed, list(call.arguments)) if found.varied else ():
        given = {name: call.arguments[name] for name in names}
        for dtype in dtypes.ALL - found.results.keys():
            with contextlib.suppress(*_REFUSALS):
                result = _first_result(function, given | _in_dtype(function, given, found.varied, dtype))
                found.results[dtype] = None if "dtype" in needed else getattr(result, "dtype", None)

    for dtype in (tf.float32, tf.complex64) if data else ():
        if found.results.get(dtype) and found.gradient != "flows":
            sources = _in_dtype(function, call.arguments, data, dtype)
            found.gradient = _gradient(function, call.arguments | sources, list(sources.values()))


def _first_result(function: Function, arguments: dict[str, Any]) -> Any:
    call = inspect.BoundArguments(inspect.signature(function), arguments)
    result = function(*call.args, **call.kwargs)
    while isinstance(result, list | tuple):
        result = result[0]
    return result


def _in_dtype(function: Function, given: dict[str, Any], names: list[str], dtype: DType) -> dict[str, Any]:
    if names == ["dtype"]:
        return {"dtype": dtype}
    first = inspect.signature(function).parameters[names[0]]
    if first.kind is first.VAR_POSITIONAL or get_origin(first.annotation) is Sequence:
        return {name: [_recast(part, dtype) for part in given[name] if part is not None] for name in names}
    return {name: _recast(given[name], dtype) for name in names}


def _recast(value: Any, dtype: DType) -> Any:
    """A tensor like `value` in another dtype. Which values it holds hardly matters."""
    tensor = tf.convert_to_tensor(value)
    if tensor.dtype is dtype:
        return tensor
    if tf.string in (dtype, tensor.dtype):
        return tf.fill(tensor.shape, "1") if dtype is tf.string else tf.ones(tensor.shape, dtype)
    return tf.cast(tensor, dtype)


def _gradient(function: Function, arguments: dict[str, Any], sources: list[Any]) -> str | None:
    try:
        with tf.GradientTape() as tape:
            tape.watch(sources)
            result = _first_result(function, arguments)
        gradients = tape.gradient(result, sources)
    except _REFUSALS:  # Such as a sparse result.
        return None
    except LookupError:
        return "undefined"
    return "flows" if any(each is not None for each in nest.flatten(gradients)) else "none"
