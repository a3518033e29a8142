"""Which argument keeps a call from using a trace. It compares the keys that `tf.function` itself compares."""

import reprlib
import weakref
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from tflite_edu import Variable
from tflite_edu.common.words import counted
from tflite_edu.core.tracing.arguments import Arguments
from tflite_edu.core.values import dims, nest
from tflite_edu.core.values.dims import Dims
from tflite_edu.core.values.dtypes import OPAQUE
from tflite_edu.core.values.specs import TypeSpec

ADVICE = {
    "shape": "To serve many shapes with one trace, use `reduce_retracing`, or None in `input_signature`.",
    "dtype": "A trace serves one dtype. To reuse one, cast the argument first.",
    "value": "A Python value is fixed in its trace. To reuse one trace for many values, pass tensors.",
}
_ENTERS = object()  # Marks the place of a value that enters the graph.


def _shape(shape: Dims) -> str:
    return "any shape" if shape is None else f"shape {list(shape)}"


@dataclass(frozen=True)
class ArgumentPart:
    """An argument, or one item of an argument that is a list, a tuple or a dict."""

    key: Hashable
    text: str
    spec: TypeSpec | None = None  # Only for what enters the graph.
    shape: Dims = None
    is_value: bool = False  # Compared by value, as a Python number is.


def parts_of(arguments: Arguments, shapes: Sequence[Dims]) -> dict[str, Any]:
    """Each parameter's parts, nested as the argument is. A trace's `shapes` may be wider than the call's."""
    keys, entering = iter(arguments.leaves), zip(arguments.specs, shapes)

    def part(leaf: Any) -> ArgumentPart:
        key = next(keys)
        if leaf is _ENTERS:
            spec, shape = next(entering)
            noun = type(spec).__name__.removesuffix("Spec").replace("Tensor", " tensor").strip().lower()
            text = noun if spec.dtype in OPAQUE else f"{spec.dtype.name} {noun} of {_shape(shape)}"
            return ArgumentPart(key, text, spec, shape)
        if isinstance(leaf, Variable):
            kind = f"{leaf.dtype.name} variable of shape {leaf.shape.as_list() if leaf.shape else 'unknown'}"
            return ArgumentPart(key, kind if leaf.trainable else f"{kind}, not trainable")
        if isinstance(key, weakref.ref):
            return ArgumentPart(key, f"{type(leaf).__name__} object")
        return ArgumentPart(key, f"Python value {reprlib.repr(leaf)}", is_value=True)

    marked = arguments.with_values([_ENTERS] * len(arguments.specs)).arguments
    return {name: nest.map_leaves(part, value) for name, value in marked.items()}


def _described(value: Any) -> str:
    if isinstance(value, ArgumentPart):
        return value.text
    if isinstance(value, dict):
        return f"dict with keys {reprlib.repr(sorted(value, key=str))}"
    return f"{type(value).__name__} of {counted(len(value), 'item')}"


def signature(parts: dict[str, Any]) -> list[str]:
    """What a trace takes for each parameter."""
    return [f"`{name}`: {_described(value)}" for name, value in parts.items()]


def differences(given: dict[str, Any], taken: dict[str, Any]) -> list[tuple[str, str]]:
    """Each has a kind, which may be a key of `ADVICE`, and a sentence."""
    return [found for name in given for found in _compare(name, given[name], taken[name])]


def _compare(path: str, given: Any, taken: Any) -> Iterator[tuple[str, str]]:
    if isinstance(given, ArgumentPart) and isinstance(taken, ArgumentPart):
        yield from _compare_parts(path, given, taken)
    elif isinstance(given, dict) and isinstance(taken, dict) and given.keys() == taken.keys():
        for key in given:
            yield from _compare(f"{path}[{key!r}]", given[key], taken[key])
    elif isinstance(given, list | tuple) and type(given) is type(taken) and len(given) == len(taken):
        for index, pair in enumerate(zip(given, taken)):
            yield from _compare(f"{path}[{index}]", *pair)
    else:
        yield "kind", _contrast(path, _described(given), _described(taken))


def _contrast(path: str, given: str, taken: str) -> str:
    def with_article(noun: str) -> str:
        return (
            f"{'the' if noun.startswith('Python value') else 'an' if noun[0] in 'aeioAEIO' else 'a'} {noun}"
        )

    return f"`{path}` is {with_article(given)}, but the trace takes {with_article(taken)}."


def _compare_parts(path: str, given: ArgumentPart, taken: ArgumentPart) -> Iterator[tuple[str, str]]:
    if given.spec is not None and taken.spec is not None and type(given.spec) is type(taken.spec):
        dtypes = given.spec.dtype.name, taken.spec.dtype.name
        if dtypes[0] != dtypes[1]:
            yield "dtype", f"`{path}` has dtype {dtypes[0]}, but the trace takes {dtypes[1]}."
        elif given.key != taken.key:
            yield "kind", f"`{path}` is a {given.spec!r}, but the trace takes a {taken.spec!r}."
        if dims.common(given.shape, taken.shape) != taken.shape:
            yield "shape", f"`{path}` has {_shape(given.shape)}, but the trace takes {_shape(taken.shape)}."
    elif given.key == taken.key:
        return
    elif given.text != taken.text:
        yield (
            "value" if given.is_value and taken.is_value else "kind",
            _contrast(path, given.text, taken.text),
        )
    elif "variable of" in given.text and not given.is_value:
        yield "kind", f"One variable is passed twice in the call or in the trace, so `{path}` does not match."
    else:
        yield "kind", f"`{path}` is not the same object, with the same contents, as the trace was made for."
